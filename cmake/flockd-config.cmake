# Gives flockd::c, the C API, and for C++, flockd::control, which runs a flock, and flockd::optimize.
include(CMakeFindDependencyMacro)
find_dependency(fmt)
find_dependency(hwy)
find_dependency(nlohmann_json)
find_dependency(TBB)

include(${CMAKE_CURRENT_LIST_DIR}/flockd-targets.cmake)
