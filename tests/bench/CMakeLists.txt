add_executable(library_bench library_bench.cpp)
target_link_libraries(library_bench PRIVATE flockd::control)
set_target_properties(library_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
