file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(flockd_scenario ${sources})
target_link_libraries(flockd_scenario PUBLIC flockd_sim)

# The shipped scenarios are compiled in, so a program finds them wherever it is.
file(GLOB shipped CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/deploy/scenarios/*.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shipped})
foreach(file ${shipped})
  cmake_path(GET file STEM name)
  file(READ ${file} text)
  string(APPEND entries "{\"${name}\", R\"json(${text})json\"},\n")
endforeach()
file(CONFIGURE OUTPUT shipped_scenarios.inc CONTENT "@entries@" @ONLY)

# So are the figures and weights that they name.
file(GLOB data CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/deploy/scenarios/data/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${data})
foreach(file ${data})
  cmake_path(GET file FILENAME name)
  file(READ ${file} text)
  string(APPEND data_entries "{\"data/${name}\", R\"data(${text})data\"},\n")
endforeach()
file(CONFIGURE OUTPUT shipped_data.inc CONTENT "@data_entries@" @ONLY)
target_include_directories(flockd_scenario PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
