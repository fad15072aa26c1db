#include "engine/control/plan_edits.h"

#include <algorithm>
#include <optional>
#include <span>

#include "common/error.h"
#include "engine/control/monitors.h"
#include "engine/scenario/checks.h"
#include "engine/sim/execution/abandon.h"

namespace flockd {
namespace {

// Keys name goals, and sources name species. Other things have no bearing on the keys.
bool tiesKeysToThings(const Scenery& scenery) {
  return !scenery.goals.empty() || !scenery.sources.empty();
}

class Editor {
 public:
  Editor(const Plan& given, const Plan& live_keys, const Scenery& live_scenery)
      : given_(given), live_keys_(live_keys), live_scenery_(live_scenery) {}

  // Edits may hold only together, so it tries all at once, and then halves. Adds the rest to
  // `left`.
  void apply(std::span<const Edit> edits, std::vector<Edit>& left) {
    if (tryToApply(edits)) return;
    if (edits.size() == 1) return left.push_back(edits.front());
    apply(edits.first(edits.size() / 2), left);
    apply(edits.subspan(edits.size() / 2), left);
  }

  Plan result() && { return edited_ ? std::move(*edited_) : Plan(given_); }

 private:
  bool tryToApply(std::span<const Edit> edits) {
    stopIfAbandoned();
    try {
      Plan plan = edited_ ? *edited_ : given_;
      for (const Edit& edit : edits) edit(plan);
      forgetMissingSpecies(plan.keys);
      check(plan);
      edited_ = std::move(plan);
      return true;
    } catch (const InputError& error) {
      if (error.isTemporary()) throw;
      return false;
    }
  }

  // Keys that are those of the live plan have been checked, which spares most commands half their
  // work.
  void check(const Plan& plan) const {
    checkThingCounts(plan.scenery);
    if (plan.keys == live_keys_.keys && plan.figures == live_keys_.figures &&
        !tiesKeysToThings(plan.scenery) && !tiesKeysToThings(live_scenery_))
      return;
    const Monitors readable(plan.keys, plan.settings());
  }

  const Plan &given_, &live_keys_;
  const Scenery& live_scenery_;
  std::optional<Plan> edited_;
};

}  // namespace

Plan withEditsThatFit(const Plan& given, const std::vector<Edit>& edits, const Plan& live_keys,
                      const Scenery& live_scenery) {
  Editor editor(given, live_keys, live_scenery);
  // One that failed may fit once a later one is in.
  for (std::vector<Edit> waiting = edits, left; !waiting.empty();
       waiting = std::exchange(left, {})) {
    editor.apply(waiting, left);
    if (left.size() == waiting.size()) break;
  }
  return std::move(editor).result();
}

void forgetMissingSpecies(Json& keys) {
  const bool lists_species = keys.contains("species") && keys["species"].is_array();
  const auto is_missing = [&](const Json& name) {
    if (!lists_species) return name != kDefaultSpecies;
    return std::none_of(keys["species"].begin(), keys["species"].end(),
                        [&](const Json& species) { return species.value("name", Json()) == name; });
  };
  const auto forget_in = [&](Json& owner, const char* list) {
    if (owner.contains(list) && owner[list].is_array())
      std::erase_if(owner[list].get_ref<Json::array_t&>(), is_missing);
  };
  const auto forget = [&](Json& owner) {
    for (const char* relation : {"chases", "flees", "flocks_with", "keeps_clear_of"})
      forget_in(owner, relation);
    if (owner.contains("observes")) forget_in(owner["observes"], "species");
    if (owner.contains("delivers") && is_missing(owner["delivers"])) owner.erase("delivers");
  };
  forget(keys);
  if (lists_species) std::for_each(keys["species"].begin(), keys["species"].end(), forget);
}

}  // namespace flockd
