file(GLOB sources CONFIGURE_DEPENDS *.cpp)
flockd_add_test(sim_test SOURCES ${sources} LIBRARIES flockd_control)
