# libflockd.so. Raise SOVERSION with any change that breaks a program built on the old header.
add_library(flockd_c SHARED flockd.cpp)
target_link_libraries(flockd_c PRIVATE flockd_control)
target_include_directories(flockd_c INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)

# Hidden visibility alone would still export the standard library's templates.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(flockd_c PRIVATE LINKER:--version-script=${exports} LINKER:--as-needed)
set_target_properties(flockd_c PROPERTIES
  OUTPUT_NAME flockd VERSION ${PROJECT_VERSION} SOVERSION 0 LINK_DEPENDS ${exports}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
