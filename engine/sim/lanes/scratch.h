#pragma once

#include <cstdint>
#include <vector>

#include "engine/sim/safety/planes.h"
#include "engine/sim/state/column.h"
#include "engine/sim/state/records.h"

namespace flockd {

// The lists that grow with a batch's work. Each thread keeps its own, so a step allocates nothing.
struct Scratch {
  static Scratch& ofThisThread();

  StepOutput output;
  std::vector<uint32_t> near_solids;  // agents that may have something solid within their reach
  std::vector<uint32_t> near_goals;   // that may reach a goal or waypoint in this step

  struct Window {
    uint32_t row_begin, row_end, begin, end;
  };
  struct Run {
    uint32_t begin, end;
  };
  struct Search {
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
    std::vector<Vec3> offsets;
    std::vector<Plane> planes;
  } safety;
};

}  // namespace flockd
