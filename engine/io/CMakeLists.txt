add_library(flockd_io state_reader.cpp state_writer.cpp)
target_link_libraries(flockd_io PUBLIC flockd_sim PRIVATE TBB::tbb)
