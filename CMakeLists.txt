cmake_minimum_required(VERSION 3.25)
project(flockd VERSION 0.1.0 LANGUAGES CXX)

option(FLOCKD_VIEWER "Build flockview, which needs SFML" ON)
option(FLOCKD_WEB "Build flockweb, if Boost and esbuild are installed" ON)
option(FLOCKD_PYTHON "Build the Python package, with its native part" ON)
option(FLOCKD_TESTS "Build the tests and benchmarks" ON)
option(FLOCKD_WERROR "Treat warnings as errors" OFF)

# -DFLOCKD_POSTPONE="CUDA;VIEWER" turns options off until CMake runs again. deploy/run.sh uses it to
# build a first few programs before the libraries of the others are installed.
foreach(part IN LISTS FLOCKD_POSTPONE)
  set(FLOCKD_${part} OFF)
endforeach()
unset(FLOCKD_POSTPONE CACHE)

include(cmake/Toolchain.cmake)
include(cmake/Embed.cmake)
include(cmake/Layers.cmake)
include(cmake/Precompiled.cmake)

find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(TBB REQUIRED)

# From version 12.2 on, <fmt/core.h> gives fmt::format only on request.
if(fmt_VERSION VERSION_GREATER_EQUAL 12.2)
  add_compile_definitions(FMT_DEPRECATED_HEAVY_CORE)
endif()

flockd_add_precompiled(flockd_headers)

add_subdirectory(common)
add_subdirectory(protocol)
add_subdirectory(engine)
flockd_check_layers(common protocol engine)
if(FLOCKD_WEB)
  add_subdirectory(viewer/web)
endif()
if(FLOCKD_VIEWER)
  add_subdirectory(viewer)
  flockd_check_layers(viewer)
  flockd_use_precompiled(flockd_headers viewer)
endif()
foreach(folder protocol engine/scenario engine/control engine/io engine/store engine/server engine/lab)
  flockd_use_precompiled(flockd_headers ${folder})
endforeach()

include(cmake/Install.cmake)

if(FLOCKD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples/embed)
endif()
