flockd_add_test(optimize_test SOURCES optimize_test.cpp LIBRARIES flockd_optimize TBB::tbb)

# Built on request, and only where pagmo is installed, with the Eigen that it includes.
find_library(PAGMO_LIBRARY pagmo)
find_package(Eigen3 QUIET NO_MODULE)
if(PAGMO_LIBRARY AND Eigen3_FOUND)
  add_executable(optimize_bench EXCLUDE_FROM_ALL ../bench/optimize_bench.cpp)
  target_link_libraries(optimize_bench
    PRIVATE flockd_optimize TBB::tbb Eigen3::Eigen ${PAGMO_LIBRARY} boost_serialization)
  set_target_properties(optimize_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endif()
