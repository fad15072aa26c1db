#pragma once

#include <map>
#include <memory>
#include <string>

#include "common/json.h"
#include "engine/sim/settings.h"

// The figures that formations and shows draw. Each function throws InputError.
namespace flockd {

class CsvReader;
class FigureDesign;

// Gives a figure the `points` of the columns x, y and perhaps z, and `colors` if it has those.
void readFigure(CsvReader& table, Json& figure);

// A scenario's `figures`, checked.
class Figures {
 public:
  // The list may be null.
  Figures(Json list, const Space& space, const Variables& variables);

  const Json& list() const { return list_; }

  // Gives the settings their figures, and each species with a `formation` its slots.
  void resolve(Settings& settings) const;

 private:
  Json list_;
  std::map<std::string, std::shared_ptr<const FigureDesign>> designs_;
};

// Throws InputError unless the settings have a figure of that name.
const std::shared_ptr<const Figure>& figureNamed(const Settings& settings, const std::string& name);

}  // namespace flockd
