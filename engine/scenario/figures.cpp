#include "engine/scenario/figures.h"

#include <fmt/core.h>

#include "common/csv.h"
#include "engine/scenario/drawings/drawing.h"
#include "engine/scenario/figure_design.h"

namespace flockd {
namespace {

constexpr size_t kMostDrawings = 200;

Json colorIn(CsvReader& table, const std::array<size_t, 3>& columns) {
  Light light{};
  for (size_t channel = 0; channel < 3; ++channel) {
    const double value = table.number(columns[channel]);
    if (value < 0 || value > 255 || value != std::floor(value))
      throw table.error("red, green and blue must be whole numbers from 0 to 255");
    light[channel] = static_cast<uint8_t>(value);
  }
  return textOf(light);
}

// Of the first species that flies it now, or else of the first that flies any.
uint64_t agentsFor(const Settings& settings, const std::string& figure) {
  const auto& all = settings.species;
  auto found = std::ranges::find(all, figure, &Species::formation);
  if (found == all.end())
    found = std::ranges::find_if(all, [](const Species& one) { return one.formation.has_value(); });
  return found != all.end() ? found->count : all[0].count;
}

}  // namespace

void readFigure(CsvReader& table, Json& figure) {
  std::vector<size_t> columns{table.column("x"), table.column("y")};
  if (const std::optional<size_t> z = table.findColumn("z")) columns.push_back(*z);
  const auto red = table.findColumn("red"), green = table.findColumn("green"),
             blue = table.findColumn("blue");
  Json points = Json::array(), colors = Json::array();
  while (table.next()) {
    if (points.size() == kMostFigurePoints)
      throw table.error(fmt::format("a figure may have at most {} points", kMostFigurePoints));
    Json& point = points.emplace_back();
    for (const size_t column : columns) point.push_back(table.number(column));
    if (red && green && blue) colors.push_back(colorIn(table, {*red, *green, *blue}));
  }
  figure["points"] = std::move(points);
  if (!colors.empty()) figure["colors"] = std::move(colors);
}

Figures::Figures(Json list, const Space& space, const Variables& variables)
    : list_(std::move(list)) {
  size_t drawings = 0;
  for (const Json& figure : list_) {
    const auto design = std::make_shared<FigureDesign>(figure, space, variables,
                                                       fmt::format("figures[{}]", designs_.size()));
    const std::string name = figure["name"];
    if (!designs_.emplace(name, design).second)
      throw InputError("bad_value", "two figures have the name '" + excerpt(name) + "'");
    if (!figure.contains("points") && ++drawings > kMostDrawings)
      throw InputError("limit",
                       fmt::format("at most {} figures may be texts or pictures", kMostDrawings));
  }
}

void Figures::resolve(Settings& settings) const {
  for (const auto& [name, design] : designs_) {
    try {
      settings.figures[name] = design->figureFor(settings, agentsFor(settings, name));
    } catch (const InputError& error) {
      throw error.within("the figure '" + excerpt(name) + "'");
    }
  }
  for (Species& species : settings.species) {
    if (!species.formation) continue;
    try {
      const auto& figure = figureNamed(settings, *species.formation);
      species.slots = {figure, &figure->points};
    } catch (const InputError& error) {
      throw error.within("formation");
    }
    if (species.hasRoute()) {
      throw InputError("bad_value", "the species '" + excerpt(species.name) +
                                        "' has a 'formation', so it can have no goal or waypoints");
    }
  }
}

const std::shared_ptr<const Figure>& figureNamed(const Settings& settings,
                                                 const std::string& name) {
  const auto found = settings.figures.find(name);
  if (found != settings.figures.end()) return found->second;
  Names known;
  for (const auto& named : settings.figures) known.push_back(named.first);
  throw unknownName("figure", name, known);
}

}  // namespace flockd
