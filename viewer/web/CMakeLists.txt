find_package(Boost 1.74 CONFIG QUIET)
find_program(ESBUILD esbuild)
if(NOT Boost_FOUND OR NOT ESBUILD)
  message(WARNING "flockweb is left out, since it needs Boost and esbuild")
  return()
endif()

set(page ${CMAKE_CURRENT_SOURCE_DIR}/page)
set(bundle ${CMAKE_CURRENT_BINARY_DIR}/page.js)
file(GLOB scripts CONFIGURE_DEPENDS ${page}/*.ts)
add_custom_command(
  OUTPUT ${bundle}
  COMMAND ${ESBUILD} ${page}/main.ts --bundle --minify --target=es2020 --log-level=error
          --outfile=${bundle}
  DEPENDS ${scripts})

add_library(flockd_web access.cpp channel.cpp command_relay.cpp frame_feed.cpp gateway.cpp
                       hosts.cpp message.cpp run_watcher.cpp server.cpp tls.cpp visitor.cpp)
target_link_libraries(flockd_web PUBLIC flockd_protocol flockd_log OpenSSL::SSL
                                 PRIVATE Boost::headers)
target_compile_definitions(flockd_web PRIVATE BOOST_ASIO_DISABLE_CO_AWAIT) # broken in Boost 1.74
# Beast takes twice as long to compile at -O2, and the time goes on system calls anyway.
set_source_files_properties(server.cpp PROPERTIES COMPILE_OPTIONS -O1)
target_sources(flockd_web PRIVATE page_files.cpp ${bundle})
set_source_files_properties(
  page_files.cpp
  PROPERTIES COMPILE_DEFINITIONS "FLOCKD_PAGE=\"${page}\";FLOCKD_BUNDLE=\"${bundle}\""
             OBJECT_DEPENDS "${page}/index.html;${page}/page.css;${bundle}"
             SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(flockweb main.cpp)
target_link_libraries(flockweb PRIVATE flockd_web)
target_compile_options(flockweb PRIVATE -O0) # it only reads the options, and is slow to optimise
