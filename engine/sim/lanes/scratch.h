#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/sim/formulas/params.h"
#include "engine/sim/safety/planes.h"
#include "engine/sim/state/column.h"
#include "engine/sim/state/records.h"

namespace flockd {

// The lists that grow with a batch's work. Each thread keeps its own, so a step allocates nothing.
struct Scratch {
  static Scratch& ofThisThread();

  // For a user's rule. Each register is a column of a batch.
  float* ruleRegisters();
  Column<float> registers;

  StepOutput output;
  std::vector<uint32_t> near_solids;  // agents that may have something solid within their reach
  std::vector<uint32_t> near_goals;   // that may reach a goal or waypoint in this step

  struct Own {
    std::vector<float> numbers;
    std::vector<SpeciesParams> params;
  } own;

  struct Window {
    uint32_t row_begin, row_end, begin, end;
  };
  struct Run {
    uint32_t begin = 0, end = 0;
  };
  // In its own row a block meets fewer candidates if lane l meets the agent j + l, for each j from
  // `begin` to `end`. Empty where that would leave the row.
  using Diagonals = Run;

  // A block of observers, and the ascending runs of its candidates, which it may use up.
  struct Plan {
    std::span<Run> runs;
    uint32_t first = 0, size = 0;
    uint32_t candidates = 0;
    Diagonals diagonals;
  };
  static constexpr size_t kMostPlans = 64;
  struct Search {
    std::array<Plan, kMostPlans> plans;
    std::vector<Run> runs;
    std::vector<Window> windows;
    std::vector<uint32_t> hints;
    Column<uint32_t> shortlist;
  } search;

  // The agents from `at` on, one for each bit of `lanes`, are near a row of a population.
  struct Meeting {
    uint32_t row;
    uint16_t lanes, at;
  };
  struct Safety {
    std::vector<Column<Meeting>> meetings;  // with each population
    std::vector<size_t> firsts;
    std::vector<Contact> contacts;
    std::vector<Plane> planes;
  } safety;
};

}  // namespace flockd
