#pragma once

#include <functional>
#include <vector>

#include "engine/scenario/plan.h"

namespace flockd {

// One part of a command that can stand alone, such as one key of a `set`. Throws InputError.
using Edit = std::function<void(Plan&)>;

// The plan that `reset` starts from, with as many of the edits as it can take. It lacks what the
// run has added by itself, so an edit to that, or one that needs it, is left out.
// `live_keys` and `live_scenery` are of a plan that has taken them all, and has been checked.
Plan withEditsThatFit(const Plan& given, const std::vector<Edit>& edits, const Plan& live_keys,
                      const Scenery& live_scenery);

// Takes the names of species that are not there out of `chases`, `flees` and the like.
void forgetMissingSpecies(Json& keys);

}  // namespace flockd
