option(FLOCKD_FUZZ "Build the fuzz targets, which need clang" OFF)
if(NOT FLOCKD_FUZZ)
  return()
endif()

add_library(flockd_fuzz_support support.cpp)
target_link_libraries(flockd_fuzz_support PUBLIC flockd_ctl flockd_io flockd_server)

add_custom_target(fuzzers)
foreach(name checkpoint commands csv drawing floor_plan formula map recording scenario snapshot
             tracks web)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE flockd_fuzz_support -fsanitize=fuzzer)
  set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_dependencies(fuzzers fuzz_${name})
  add_test(NAME fuzz_${name} COMMAND fuzz_${name} -runs=0 ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${name})
endforeach()
target_link_libraries(fuzz_tracks PRIVATE flockd_lab)
target_link_libraries(fuzz_web PRIVATE flockd_web)
