add_library(flockd_optimize
  cholesky.cpp constraint.cpp covariance.cpp differential.cpp encoding.cpp evolution.cpp
  functions.cpp genetic.cpp learning_swarm.cpp least_squares.cpp minimize.cpp objective.cpp
  polish.cpp repair.cpp search.cpp textbook_swarm.cpp walk.cpp)
target_link_libraries(flockd_optimize PUBLIC flockd_common PRIVATE TBB::tbb)
# Its loops over coordinates have no known length, and -O2 alone leaves such loops scalar.
target_compile_options(flockd_optimize PRIVATE -ftree-vectorize)
