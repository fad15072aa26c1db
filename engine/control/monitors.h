#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "common/formula.h"
#include "common/json.h"
#include "engine/control/formula_scope.h"
#include "engine/sim/world.h"

namespace flockd {

// Its `name`, or with none, its condition.
std::string monitorName(const Json& monitor);

// The conditions on metrics that a scenario watches.
class Monitors {
 public:
  // One monitor's result: the metrics in its formula if the condition held, and otherwise null.
  struct Reading {
    size_t monitor;
    Json values;
  };

  struct Alarm {
    std::string name;
    Json values;
    Json command;  // null for none
  };

  // Reads the scenario's `monitors`. Throws InputError.
  Monitors(const Json& scenario, const Settings& settings);

  bool empty() const { return monitors_.empty(); }

  // Whether these settings have the metrics that the monitors were read with.
  bool suit(const Settings& settings) const;

  // Evaluates the monitors that are due. It changes no counter, so the step may still be abandoned.
  std::vector<Reading> check(const World& world);

  // Whether count() would give an alarm that has a command.
  bool wouldAct(const std::vector<Reading>& readings) const;

  // Counts the readings, and gives an alarm for each condition that has now held long enough.
  std::vector<Alarm> count(const std::vector<Reading>& readings);

  // How many ticks each condition has held, by name.
  Json held() const;
  void resume(const Json& held);

  // Monitors that are also in `earlier` keep their counts.
  void takeOverFrom(const Monitors& earlier);

 private:
  struct Monitor {
    Json given;
    mutable Formula condition;
    uint64_t ticks, every;
    Json command;  // null for none
    uint64_t held = 0;
  };

  Monitor read(const Json& given, const Variables& variables) const;
  Json valuesIfHolds(Formula& condition, const std::vector<double>& values) const;

  FormulaScope scope_;
  std::vector<Monitor> monitors_;
};

}  // namespace flockd
