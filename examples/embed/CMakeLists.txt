cmake_minimum_required(VERSION 3.25)
project(embed LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(flockd 0.1 REQUIRED)
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_executable(embed embed.cpp)
target_link_libraries(embed PRIVATE flockd::control)
