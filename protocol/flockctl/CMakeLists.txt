find_library(WSLAY_LIBRARY wslay REQUIRED)
add_library(flockd_ctl feed.cpp load_viewers.cpp loadtest.cpp output.cpp recorder.cpp send.cpp
                       state.cpp streams.cpp web_socket.cpp)
target_link_libraries(flockd_ctl PUBLIC flockd_protocol PRIVATE OpenSSL::SSL ${WSLAY_LIBRARY})

add_executable(flockctl main.cpp)
target_link_libraries(flockctl PRIVATE flockd_ctl)
target_compile_options(flockctl PRIVATE -O0) # it only reads the options, and is slow to optimise
