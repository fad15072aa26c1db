# Reading these headers is a third of the time that a typical source takes to compile.
# A source with other options than theirs reads them as text, which is no fault.
set(CMAKE_PCH_WARN_INVALID OFF)

function(flockd_add_precompiled name)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PRIVATE fmt::fmt)
  target_precompile_headers(${name} PRIVATE
    <algorithm> <atomic> <chrono> <filesystem> <mutex> <optional> <span> <variant>
    <fmt/core.h> <common/json.h> ${ARGN})
endfunction()

function(flockd_reuse_precompiled name target)
  if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS) # CMake 4 would warn of each target
    target_precompile_headers(${target} REUSE_FROM ${name})
  endif()
endfunction()

# Gives the headers to each target of a folder and of those below it.
function(flockd_use_precompiled name folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type MATCHES "STATIC_LIBRARY|OBJECT_LIBRARY|EXECUTABLE")
      flockd_reuse_precompiled(${name} ${target})
    endif()
  endforeach()
  get_directory_property(folders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(below IN LISTS folders)
    flockd_use_precompiled(${name} ${below})
  endforeach()
endfunction()
