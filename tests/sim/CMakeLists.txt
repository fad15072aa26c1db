file(GLOB sources CONFIGURE_DEPENDS *.cpp)
flockd_add_test(sim_test SOURCES ${sources} LIBRARIES flockd_control)
set_source_files_properties(same_bits_test.cpp PROPERTIES
  COMPILE_DEFINITIONS FLOCKD_STORED_HASHES="${CMAKE_CURRENT_SOURCE_DIR}/stored_hashes.json")
