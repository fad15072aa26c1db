#pragma once

#include <utility>

namespace flockd {

// Calls `change`, and if that throws, puts `state` back as it was. It costs a copy of the state.
template <class State>
auto allOrNothing(State& state, auto change) {
  State before(state);
  try {
    return change();
  } catch (...) {
    state = std::move(before);
    throw;
  }
}

}  // namespace flockd
