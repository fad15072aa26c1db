#include "viewer/ui/inspector.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>

#include "viewer/model/numbers.h"
#include "viewer/ui/widgets.h"

namespace flockd::viewer {
namespace {

constexpr float kLongestForcePixels = 130;
constexpr size_t kMostNeighborLines = 400;

// A rule's radius and its force share a colour.
Color ruleColor(const std::string& rule) {
  static const std::map<std::string, Color> kColors{
      {"perception", palette::kQuietText}, {"separation", palette::kRed},
      {"alignment", palette::kBlue},       {"cohesion", palette::kYellow},
      {"goal", palette::kGreen},           {"food", palette::kGreen},
      {"chase", palette::kText},           {"flee", palette::kText}};
  const auto found = kColors.find(rule);
  return found == kColors.end() ? palette::kMauve : found->second;
}

void drawFieldOfView(const Inspection& agent, Projection seen, const Canvas& canvas) {
  const auto sight = agent.radii.find("perception");
  if (sight == agent.radii.end()) return;
  const float radius = static_cast<float>(sight->second) * seen.scale;
  const Color tint = palette::kText.faded(0.06F);
  if (agent.fov >= 360 || canvas.camera().hasDepth() || agent.velocity == Vec3{}) {
    return canvas.circle(seen.at, radius, {tint, tint});
  }
  const Pixel ahead = canvas.camera().projector().across(agent.velocity.as<float>());
  const float heading = std::atan2(ahead.y, ahead.x);
  const auto half = static_cast<float>(agent.fov * std::numbers::pi / 360);
  ImDrawList& list = canvas.list();
  list.PathLineTo(toImGui(seen.at));
  list.PathArcTo(toImGui(seen.at), radius, heading - half, heading + half, 64);
  list.PathFillConvex(packed(tint));
}

void drawNeighbors(const Inspection& agent, Vec3 place, const InterpolatedFrame& moment,
                   const Canvas& canvas) {
  const bool with_lines = agent.neighbors.size() <= kMostNeighborLines;
  for (const ViewGroup& group : moment.frame.groups) {
    for (size_t row = 0; row < group.id.size() && with_lines; ++row) {
      if (!std::ranges::binary_search(agent.neighbors, group.id[row])) continue;
      canvas.line(place, place + moment.offset(place, moment.position(group, row)),
                  palette::kText.faded(0.18F));
    }
  }
}

void drawForces(const Inspection& agent, Pixel at, const Canvas& canvas) {
  double strongest = 0;
  for (const auto& [rule, force] : agent.forces) strongest = std::max(strongest, length(force));
  if (strongest == 0) return;
  for (const auto& [rule, force] : agent.forces) {
    const Pixel way = canvas.camera().projector().across((force / strongest).as<float>());
    canvas.arrow(at, at + way * (kLongestForcePixels * canvas.uiScale()), ruleColor(rule), 2.6F);
  }
}

void showFigure(const std::string& name, const std::string& value,
                Color color = palette::kQuietText) {
  showText(name, color);
  ImGui::SameLine(em(8));
  showText(value);
}

}  // namespace

std::optional<Vec3> followedPosition(const Session& session) {
  if (!session.followed) return std::nullopt;
  if (const auto drawn = session.moment().positionOf(*session.followed)) return drawn;
  const std::optional<Inspection>& agent = session.watched.inspection;
  return agent && agent->id == session.followed ? std::optional(agent->position) : std::nullopt;
}

void drawInspection(const Session& session, const Canvas& canvas) {
  const std::optional<Vec3> place = followedPosition(session);
  const Projection seen = place ? canvas.camera().project(*place) : Projection{};
  if (!place || seen.scale == 0) return;
  if (const std::optional<Inspection>& agent = session.watched.inspection) {
    drawFieldOfView(*agent, seen, canvas);
    float inset = 0;  // so that equal radii all show
    for (const auto& [rule, radius] : agent->radii) {
      canvas.circle(seen.at, static_cast<float>(radius) * seen.scale - inset,
                    {{0, 0, 0, 0}, ruleColor(rule).faded(0.6F)});
      inset += 1.2F;
    }
    drawNeighbors(*agent, *place, session.moment(), canvas);
    drawForces(*agent, seen.at, canvas);
  }
  canvas.circle(seen.at, 11 * canvas.uiScale(), {{0, 0, 0, 0}, palette::kText});
}

void showInspectorCard(Session& session) {
  const std::optional<Inspection>& agent = session.watched.inspection;
  if (!agent) return;
  beginCard("inspector", session.camera.viewport().min + Pixel{em(0.8F), em(0.8F)}, {0, 0});
  showText(fmt::format("Agent {}", agent->id));
  ImGui::SameLine(em(8));
  showText(agent->species);
  ImGui::Separator();
  const Vec3 at = session.watched.scene.origin + agent->position;
  showFigure("position", fmt::format("{:.1f}, {:.1f}", at.x, at.y) +
                             (session.camera.hasDepth() ? fmt::format(", {:.1f}", at.z) : ""));
  showFigure("speed", fmt::format("{:.3g}", length(agent->velocity)));
  if (agent->energy) showFigure("energy", fmt::format("{:.0f}%", 100 * *agent->energy));
  for (const auto& [key, value] : agent->own)
    showFigure(labelOf(key), fmt::format("{:.3g}", value));
  showFigure("neighbours", groupedDigits(agent->neighbors.size()));
  if (!agent->sums.empty()) showText("Sums");
  for (const auto& [name, parts] : agent->sums)
    showFigure(name, fmt::format("{:.3g}", fmt::join(parts, ", ")));
  showText("Forces");
  for (const auto& [rule, force] : agent->forces) {
    showFigure(rule, fmt::format("{:.4f}", length(force)), ruleColor(rule));
  }
  ImGui::Checkbox("follow", &session.camera_follows);
  ImGui::SameLine(em(8));
  if (ImGui::Button("Close", {em(9), 0})) session.followed.reset();
  ImGui::End();
}

}  // namespace flockd::viewer
