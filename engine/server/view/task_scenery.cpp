#include "engine/server/view/task_scenery.h"

#include <algorithm>

#include "engine/sim/state/model.h"
#include "engine/sim/tasks/cover_field.h"
#include "engine/sim/tasks/own_goals.h"
#include "engine/sim/world.h"
#include "protocol/view/frame.h"

namespace flockd {

flatbuffers::Offset<flatbuffers::Vector<const view::OwnGoal*>> writeOwnGoals(
    flatbuffers::FlatBufferBuilder& builder, const World& world) {
  constexpr size_t kMostAgents = 1000;
  const StepView& step = world.model()->view;
  if (step.own_goal_column == kNoColumn || world.count() > kMostAgents) return {};
  std::vector<view::OwnGoal> goals;
  for (const Agents* table : world.tables()) {
    for (size_t row = 0; row < table->size(); ++row) {
      const SpeciesParams& species = step.species[table->species[row]];
      if (!species.has_own_goal) continue;
      goals.emplace_back(wirePoint(step.space.point(table->placeOf(row))),
                         wirePoint(ownGoalOf(step, *table, row)), species.waypoint_radius,
                         table->species[row]);
    }
  }
  return builder.CreateVectorOfStructs(goals);
}

flatbuffers::Offset<view::Field> writeField(flatbuffers::FlatBufferBuilder& builder,
                                            const World& world) {
  const CoverField& field = world.field();
  if (!field.exists()) return {};
  const auto [width, height] = field.sides();
  const int stride = (std::max(width, height) - 1) / static_cast<int>(kViewFieldSide) + 1;
  std::vector<uint8_t> values;
  for (int y = 0; y < height; y += stride) {
    for (int x = 0; x < width; x += stride) {
      const float value = field.valueLeftIn({x, y}, world.progress().tallies.covered_cells);
      values.push_back(static_cast<uint8_t>(255 * std::min(value, 1.0F)));
    }
  }
  return view::CreateFieldDirect(builder, field.cellSize() * stride, (width - 1) / stride + 1,
                                 &values);
}

}  // namespace flockd
