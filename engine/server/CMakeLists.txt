add_subdirectory(view)

pkg_check_modules(SYSTEMD REQUIRED IMPORTED_TARGET libsystemd)

add_library(flockd_server audience.cpp client_limits.cpp commands.cpp connection_gate.cpp
                          control_thread.cpp daemon.cpp endpoints.cpp event_publisher.cpp
                          listener.cpp mailbox.cpp memory_reserve.cpp peer.cpp publisher.cpp
                          start_watch.cpp state_encoder.cpp stepper.cpp switchboard.cpp
                          time_slice.cpp vitals.cpp)
target_link_libraries(flockd_server PUBLIC flockd_protocol flockd_store flockd_view_encoder
                                    PRIVATE flockd_log PkgConfig::SYSTEMD)

add_executable(flockd main.cpp)
target_link_libraries(flockd PRIVATE flockd_server)
target_compile_options(flockd PRIVATE -O0) # it only reads the options, and is slow to optimise
