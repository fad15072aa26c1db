find_program(FLATC flatc REQUIRED)
add_custom_command(
  OUTPUT view_generated.h
  COMMAND ${FLATC} --cpp -o ${CMAKE_CURRENT_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/view.fbs
  DEPENDS view.fbs)

add_library(flockd_view_protocol frame.cpp topic.cpp view_generated.h)
target_include_directories(flockd_view_protocol PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}>)
target_link_libraries(flockd_view_protocol PUBLIC flockd_common)
