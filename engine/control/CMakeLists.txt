file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(flockd_control ${sources})
target_link_libraries(flockd_control PUBLIC flockd_scenario)
