cmake_minimum_required(VERSION 3.25)
project(flockd VERSION 0.1.0 LANGUAGES CXX)

option(FLOCKD_VIEWER "Build flockview, which needs SFML" ON)
option(FLOCKD_TESTS "Build the tests and benchmarks" ON)
option(FLOCKD_WERROR "Treat warnings as errors" OFF)

include(cmake/Toolchain.cmake)
include(cmake/Layers.cmake)
include(cmake/Precompiled.cmake)

find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(TBB REQUIRED)

flockd_add_precompiled(flockd_headers)

add_subdirectory(common)
add_subdirectory(protocol)
add_subdirectory(engine)
flockd_check_layers(common protocol engine)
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
