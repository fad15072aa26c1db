#include "engine/control/agent_events.h"

#include "common/json.h"

namespace flockd {

AgentEvents::AgentEvents(const World& world, std::vector<Event> events)
    : tick_(world.tick()), events_(std::move(events)) {
  if (events_.empty()) return;
  for (const Species& species : world.settings().species)
    species_.push_back({species.name, species.goal});
}

Json AgentEvents::describe(const Event& event) const {
  const SpeciesWords& species = species_[event.species];
  constexpr std::array kCauses{"by", "goal_id", "with"};
  const auto kind = static_cast<size_t>(event.kind);
  Json description;
  description["event"] = Event::kNames[kind];
  description["tick"] = tick_;
  description["agent_id"] = event.agent_id;
  description["species"] = species.name;
  if (event.cause) description[kCauses[kind]] = *event.cause;
  if (event.kind == Event::Kind::kArrived && species.goal) description["goal"] = *species.goal;
  return description;
}

}  // namespace flockd
