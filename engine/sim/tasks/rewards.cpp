#include "engine/sim/tasks/rewards.h"

#include "engine/sim/lanes/batch.h"
#include "engine/sim/tasks/goal_way.h"

namespace flockd {
namespace {

float worthOf(const Earning& earning, const Species& to) {
  return static_cast<float>(to.role.rewards.of_deed[static_cast<size_t>(earning.deed)] *
                            earning.amount);
}

bool countsForDeliverers(Deed deed) { return deed == Deed::kArrival || deed == Deed::kProgress; }

}  // namespace

// The direction is taken at the end of the move, so going to and fro never pays.
void claimProgress(Batch& batch) {
  if (batch.actions == nullptr || !batch.actions->isOfTask()) return;
  for (size_t i = 0; i < batch.size; ++i) {
    if (!hasGoal(batch.world, batch.speciesOf(i))) continue;
    const size_t row = batch.first + i;
    const GoalWay way = goalWayOf(batch.world, batch.agents, row, batch.back->placeOf(row));
    batch.scratch.output.claims.push_back(
        {Claim::Kind::kProgress, batch.where(i), {}, dot(batch.moveOf(i), way.direction)});
  }
}

void payRewards(const WorldState& state, const Actions& actions) {
  std::ranges::fill(actions.rewards, 0);
  if (state.output.earnings.empty()) return;
  const std::vector<Species>& species = state.model->settings.species;
  thread_local std::vector<float> for_each_member;  // of each species
  for_each_member.assign(species.size(), 0);
  for (const Earning& earning : state.output.earnings) {
    const Species& own = species[earning.species];
    const uint32_t index = actions.selection.indexOf(earning.agent_id);
    if (own.role.rewards.shared) for_each_member[earning.species] += worthOf(earning, own);
    if (index != AgentSelection::kAbsent) actions.rewards[index] += worthOf(earning, own);
    for (size_t other = 0; other < species.size() && countsForDeliverers(earning.deed); ++other) {
      if (species[other].role.delivered_species == earning.species)
        for_each_member[other] += worthOf(earning, species[other]);
    }
  }
  // One that has left in this tick keeps just what it has earned itself.
  for (const Population& population : state.populations) {
    const Agents& agents = population.grid.agents();
    for (size_t row = 0; row < agents.size(); ++row) {
      const uint32_t index = actions.selection.indexOf(agents.id[row]), kind = agents.species[row];
      if (index == AgentSelection::kAbsent) continue;
      float& reward = actions.rewards[index];
      reward = for_each_member[kind] + (species[kind].role.rewards.shared ? 0 : reward);
    }
  }
}

}  // namespace flockd
