file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX small_worlds_test)
flockd_add_test(sim_test SOURCES ${sources} LIBRARIES flockd_control)
# A program of its own, since it replaces operator new.
flockd_add_test(small_worlds_test SOURCES small_worlds_test.cpp worlds.cpp LIBRARIES flockd_control)
set_source_files_properties(same_bits_test.cpp small_worlds_test.cpp PROPERTIES
  COMPILE_DEFINITIONS FLOCKD_STORED_HASHES="${CMAKE_CURRENT_SOURCE_DIR}/stored_hashes.json")
