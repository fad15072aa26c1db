find_package(OpenGL REQUIRED)
find_package(X11 REQUIRED)
# Later versions report events and keys in other ways.
find_package(SFML 2.5 QUIET COMPONENTS graphics)
pkg_check_modules(IMGUI IMPORTED_TARGET imgui>=1.86 imgui<1.91)
if(NOT SFML_FOUND OR NOT IMGUI_FOUND)
  message(FATAL_ERROR "flockview needs SFML 2.5 or 2.6 (not SFML 3) and Dear ImGui 1.86 to 1.90. "
                      "Install those, or leave flockview out with -DFLOCKD_VIEWER=OFF.")
endif()
find_file(FLOCKD_VIEWER_FONT DejaVuSans.ttf REQUIRED PATHS /usr/share/fonts
          PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF)

# All that needs no window.
add_library(
  flockd_viewer_core
  feed/channel.cpp
  feed/live_feed.cpp
  feed/notices.cpp
  feed/player.cpp
  feed/remote_control.cpp
  feed/watched_run.cpp
  model/camera.cpp
  model/crowd_density.cpp
  model/density.cpp
  model/framing.cpp
  model/geometry.cpp
  model/marks.cpp
  model/numbers.cpp
  model/palette.cpp
  model/picking.cpp
  model/playhead.cpp
  model/scene.cpp
  model/scene_view.cpp
  model/series.cpp
  model/trails.cpp
  output/output_file.cpp
  output/video.cpp
  pointer.cpp
  session.cpp
  sketch.cpp)
target_link_libraries(flockd_viewer_core PUBLIC flockd_protocol)

add_executable(
  flockview
  display.cpp
  draw/canvas.cpp
  draw/density_overlay.cpp
  draw/draft_painter.cpp
  draw/flock_painter.cpp
  draw/opaque_image.cpp
  draw/scenery_painter.cpp
  draw/silhouettes.cpp
  draw/sprites.cpp
  draw/task_painter.cpp
  draw/texture.cpp
  input.cpp
  keys.cpp
  main.cpp
  output/capture.cpp
  output/exporter.cpp
  output/picture.cpp
  ui/bars.cpp
  ui/file_dialog.cpp
  ui/formula_editor.cpp
  ui/gui.cpp
  ui/inspector.cpp
  ui/overlays.cpp
  ui/parameter_controls.cpp
  ui/plots.cpp
  ui/side_panel.cpp
  ui/time_line.cpp
  ui/tool_column.cpp
  ui/widgets.cpp
  viewer.cpp
  x11.cpp)
target_compile_definitions(flockview PRIVATE FLOCKD_FONT="${FLOCKD_VIEWER_FONT}")
target_link_libraries(flockview PRIVATE flockd_viewer_core sfml-graphics PkgConfig::IMGUI
                                        OpenGL::GL X11::X11)
set_source_files_properties(x11.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_UNITY_BUILD_INCLUSION ON)
