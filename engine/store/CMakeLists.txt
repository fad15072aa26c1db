add_library(flockd_store checkpoint_file.cpp journal.cpp keyframe_files.cpp migration.cpp
                         recovery.cpp replay.cpp run_folder.cpp run_store.cpp upgrade.cpp)
target_link_libraries(flockd_store PUBLIC flockd_control PRIVATE flockd_log)

# The scenarios that were shipped with model 1, whose runs name them. These files never change.
flockd_embed(released_scenarios.inc ${CMAKE_CURRENT_SOURCE_DIR}/released/1/*.json STEM)
flockd_embed(released_data.inc ${CMAKE_CURRENT_SOURCE_DIR}/released/1/data/* FILENAME)
target_include_directories(flockd_store PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
