file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(flockd_scenario ${sources})
target_link_libraries(flockd_scenario PUBLIC flockd_sim)

# The shipped scenarios are compiled in, so a program finds them wherever it is. So are the figures
# and weights that they name.
flockd_embed(shipped_scenarios.inc ${PROJECT_SOURCE_DIR}/deploy/scenarios/*.json STEM)
flockd_embed(shipped_data.inc ${PROJECT_SOURCE_DIR}/deploy/scenarios/data/* FILENAME)

# And the font of figures made of text, so that the programs need no file for it.
find_file(FLOCKD_FONT DejaVuSans-Bold.ttf REQUIRED NO_CMAKE_FIND_ROOT_PATH PATHS /usr/share/fonts
  PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF)
flockd_embed(font.inc ${FLOCKD_FONT} STEM)
target_include_directories(flockd_scenario PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
