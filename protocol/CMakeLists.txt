add_subdirectory(view)

pkg_check_modules(ZMQ REQUIRED IMPORTED_TARGET GLOBAL libzmq)
pkg_check_modules(PACKING REQUIRED IMPORTED_TARGET libxxhash libzstd)

# File formats, which need no socket.
add_library(flockd_records message.cpp recording.cpp records.cpp system.cpp)
target_link_libraries(flockd_records PUBLIC flockd_common PRIVATE PkgConfig::PACKING)

add_custom_command(
  OUTPUT snapshot_generated.h
  COMMAND ${FLATC} --cpp -o ${CMAKE_CURRENT_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/snapshot.fbs
  DEPENDS snapshot.fbs)

add_library(flockd_protocol address.cpp client.cpp keys.cpp percentiles.cpp snapshot.cpp socket.cpp
                            subscriber.cpp snapshot_generated.h)
target_link_libraries(flockd_protocol PUBLIC flockd_records flockd_view_protocol PkgConfig::ZMQ)

add_subdirectory(flockctl)
