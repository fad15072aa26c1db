#pragma once

#include <pybind11/pybind11.h>

#include "common/json_fwd.h"

// Between JSON and Python's objects. Going through text would take longer than a small step.
namespace flockd {

// Bytes become binary. Throws InputError for what the daemon would refuse as text.
Json jsonOf(pybind11::handle object);

// Binary becomes a bytearray.
pybind11::object objectOf(const Json& value);

}  // namespace flockd
