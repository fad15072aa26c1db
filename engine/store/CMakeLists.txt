add_library(flockd_store checkpoint_file.cpp journal.cpp keeper.cpp recovery.cpp replay.cpp
                         run_folder.cpp)
target_link_libraries(flockd_store PUBLIC flockd_control PRIVATE flockd_log)
