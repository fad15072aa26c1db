#pragma once

#include <string>
#include <vector>

#include "common/json_fwd.h"

// A scenario is a JSON object that holds only the keys that were given.
namespace flockd {

// Reads a file, or a shipped scenario by name, applies each KEY=VALUE and checks the result.
// A map file is read into it, so the result stands alone. Errors name the file.
Json loadScenario(const std::string& file_or_name,
                  const std::vector<std::string>& assignments = {});

// Sets one dotted key, such as "species.shark.max_speed". Null returns it to its default.
void setKey(Json& scenario, const std::string& key, const Json& value);

// Throws the InputError that starting a run on it would, without placing an agent.
void checkScenario(const Json& scenario);

std::vector<std::string> shippedScenarioNames();

}  // namespace flockd
