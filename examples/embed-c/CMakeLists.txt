cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES C CXX) # the package also finds the libraries of the C++ API

find_package(flockd 0.1 REQUIRED)

add_executable(game game.c)
target_link_libraries(game PRIVATE flockd::c)
