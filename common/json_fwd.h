#pragma once

#include <nlohmann/json_fwd.hpp>

namespace flockd {
using Json = nlohmann::json;
}
