#include "engine/control/reversal.h"

#include <algorithm>
#include <map>

#include "common/error.h"
#include "engine/scenario/plan.h"
#include "engine/sim/state/populations.h"

namespace flockd {
namespace {

// A checkpoint has the scenario as it is now, and the one that `reset` starts from.
constexpr std::array kScenarios{"live", "given"};

// Things have ids, and species and gauges have names.
const Json& identityOf(const Json& entry) {
  return memberOrNull(entry, entry.contains("id") ? "id" : "name");
}

using Identities = std::map<Json, const Json*>;

// Nothing, unless it is a list whose entries can all be told apart.
std::optional<Identities> identitiesIn(const Json& list) {
  if (!list.is_array()) return std::nullopt;
  Identities entries;
  for (const Json& entry : list) {
    if (identityOf(entry).is_null() || !entries.emplace(identityOf(entry), &entry).second)
      return std::nullopt;
  }
  return entries;
}

// A group of keys, or a list of named entries. The run may have added to it since an edit made it.
bool isCollection(const std::string& name, const Json& value) {
  return value.is_object() ? !value.contains("shape") : name != "species" && identitiesIn(value);
}

// Undoes in `now` what differs between `before` and `after`. Null stands for an absent member.
void revert(Json& now, const Json& before, const Json& after) {
  if (before == after) return;
  if (now.is_object() && before.is_object() && after.is_object()) {
    for (const auto& item : before.items())
      revert(now[item.key()], item.value(), memberOrNull(after, item.key()));
    for (const auto& [name, added] : after.items()) {
      if (before.contains(name) || !now.contains(name)) continue;
      const bool is_collection = isCollection(name, added);
      if (is_collection) revert(now[name], Json(added.type()), added);
      if (!is_collection || now[name].empty()) now.erase(name);
    }
    std::erase_if(now.get_ref<Json::object_t&>(),
                  [](const auto& member) { return member.second.is_null(); });
    return;
  }
  const auto present = identitiesIn(now), old = identitiesIn(before), edited = identitiesIn(after);
  if (!present || !old || !edited) {
    now = before;
    return;
  }
  Json::array_t list;
  for (const Json& entry : now) {
    const Json& id = identityOf(entry);
    if (edited->contains(id) && !old->contains(id)) continue;
    list.push_back(entry);
    if (edited->contains(id)) revert(list.back(), *old->at(id), *edited->at(id));
  }
  for (size_t i = 0; i < before.size(); ++i) {
    if (edited->contains(identityOf(before[i])) || present->contains(identityOf(before[i])))
      continue;
    list.insert(list.begin() + static_cast<ptrdiff_t>(std::min(i, list.size())), before[i]);
  }
  now = std::move(list);
}

std::vector<uint32_t> sortedIds(const Agents& agents) {
  std::vector<uint32_t> ids(agents.id.begin(), agents.id.end());
  std::ranges::sort(ids);
  return ids;
}

void eraseAgents(Agents& agents, auto is_doomed) {
  std::vector<uint32_t> rows;
  for (uint32_t row = 0; row < agents.size(); ++row) {
    if (is_doomed(agents.id[row])) rows.push_back(row);
  }
  agents.erase(rows);
}

Names speciesNamesIn(const Json& scenario) {
  Names names;
  for (const Json& species : memberOrNull(scenario, "species")) names.push_back(species["name"]);
  return names.empty() ? Names{std::string(kDefaultSpecies)} : names;
}

// They come back where they were. Those of a species that has gone since stay away.
void putBack(const Reversal& reversal, const Settings& settings, Agents& agents) {
  const std::vector<uint32_t> present = sortedIds(agents);
  const Columns columns = columnsFor(settings);
  size_t count = agents.size();
  agents.resize(count + reversal.removed.size(), columns);
  for (size_t row = 0; row < reversal.removed.size(); ++row) {
    Agent agent = reversal.removed.get(row);
    const auto species =
        std::ranges::find(settings.species, reversal.species[agent.species], &Species::name);
    if (species == settings.species.end() || std::ranges::binary_search(present, agent.id))
      continue;
    agent.species = species - settings.species.begin();
    for (NamedColumn& column : agents.named) {
      const Column<float>* values = reversal.removed.find(column.name);
      column.values[count] = values != nullptr ? (*values)[row] : NAN;
    }
    agents.set(count++, agent);
  }
  agents.resize(count, columns);
}

// The agents that come back must be as safe as any that a user places.
void revertAgents(std::span<const Reversal> reversals, const World& world, Checkpoint& state) {
  bool has_put_back = false;
  for (size_t i = reversals.size(); i-- > 0;) {
    const Reversal& reversal = reversals[i];
    eraseAgents(state.agents,
                [&](uint32_t id) { return std::ranges::binary_search(reversal.added, id); });
    if (reversal.removed.size() == 0) continue;
    putBack(reversal, world.settings(), state.agents);
    has_put_back = true;
  }
  if (!has_put_back || state.agents.size() == 0) return;
  const uint64_t next_id =
      std::max(world.progress().next_id, uint64_t{std::ranges::max(state.agents.id)} + 1);
  state.agents = World(world.settings(), state.agents, {state.tick, next_id}).agents();
  Json run = parseJson(state.run, kMaxWrittenJsonDepth);
  run["next_agent_id"] = next_id;
  state.run = toText(run);
}

}  // namespace

Reversal::Reversal(const Checkpoint& before_edit, const Checkpoint& after_edit)
    : before(parseJson(before_edit.run, kMaxWrittenJsonDepth)),
      after(parseJson(after_edit.run, kMaxWrittenJsonDepth)),
      species(speciesNamesIn(before["live"])) {
  for (const char* scenario : kScenarios) {
    std::erase_if(before[scenario].get_ref<Json::object_t&>(), [&](const auto& member) {
      return member.second == memberOrNull(after[scenario], member.first) &&
             after[scenario].erase(member.first) > 0;
    });
  }
  if (before_edit.agents.id == after_edit.agents.id) return;
  const std::vector<uint32_t> old = sortedIds(before_edit.agents),
                              ids = sortedIds(after_edit.agents);
  std::ranges::set_difference(ids, old, std::back_inserter(added));
  removed = before_edit.agents;
  eraseAgents(removed, [&](uint32_t id) { return std::ranges::binary_search(ids, id); });
  if (removed.size() == 0) removed = {};
}

Checkpoint reversed(const Run& run, std::span<const Reversal> reversals) {
  Json scenarios = parseJson(run.checkpoint().run, kMaxWrittenJsonDepth);
  for (size_t i = reversals.size(); i-- > 0;) {
    for (const char* scenario : kScenarios)
      revert(scenarios[scenario], reversals[i].before[scenario], reversals[i].after[scenario]);
  }
  try {
    const Run edited(run, std::move(scenarios));
    if (edited.world().settings().world != run.world().settings().world)
      throw InputError("bad_value", "the edit was made in another world");
    Checkpoint state = edited.checkpoint();
    revertAgents(reversals, edited.world(), state);
    return state;
  } catch (const InputError& error) {
    throw error.within("that edit cannot be undone now");
  }
}

}  // namespace flockd
