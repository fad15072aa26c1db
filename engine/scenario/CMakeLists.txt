file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(flockd_scenario ${sources})
target_link_libraries(flockd_scenario PUBLIC flockd_sim)

# Writes a {"NAME", "TEXT"} for each file. NAME is a part of its path, as cmake_path(GET) calls it.
function(flockd_embed output pattern name_part)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/deploy/scenarios/${pattern})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  foreach(file ${files})
    cmake_path(GET file ${name_part} name)
    file(READ ${file} text)
    string(APPEND entries "{\"${name}\", R\"json(${text})json\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "@entries@" @ONLY)
endfunction()

# The shipped scenarios are compiled in, so a program finds them wherever it is. So are the figures
# and weights that they name.
flockd_embed(shipped_scenarios.inc *.json STEM)
flockd_embed(shipped_data.inc data/* FILENAME)
target_include_directories(flockd_scenario PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
