add_subdirectory(view)

pkg_check_modules(ZMQ REQUIRED IMPORTED_TARGET GLOBAL libzmq)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)

add_custom_command(
  OUTPUT snapshot_generated.h
  COMMAND ${FLATC} --cpp -o ${CMAKE_CURRENT_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/snapshot.fbs
  DEPENDS snapshot.fbs)

add_library(flockd_protocol address.cpp client.cpp connection.cpp keys.cpp missed_events.cpp
                            percentiles.cpp recording.cpp scenario_file.cpp snapshot.cpp socket.cpp
                            subscriber.cpp snapshot_generated.h)
target_link_libraries(flockd_protocol PUBLIC flockd_view_protocol PkgConfig::ZMQ
                                      PRIVATE PkgConfig::ZSTD)

add_subdirectory(flockctl)
