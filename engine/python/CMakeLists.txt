# Makes build/python, a whole package: links to the files of protocol/python, and the native part.
find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
set(PYBIND11_NOPYTHON ON) # only its headers are used
find_package(pybind11 CONFIG)
if(NOT Python_FOUND OR NOT pybind11_FOUND)
  message(STATUS "No Python headers or pybind11, so the Python package has no native part")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
Python_add_library(flockd_python MODULE WITH_SOABI ${sources})
target_link_libraries(flockd_python PRIVATE flockd_server pybind11::headers TBB::tbb)
# So that it needs only the libraries that it uses, and none of the daemon's.
target_link_options(flockd_python PRIVATE LINKER:--as-needed)
set_target_properties(flockd_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/python/flockd)

set(package ${PROJECT_SOURCE_DIR}/protocol/python)
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${package}
  ${package}/flockd/*.py ${package}/flockd/*.pyi ${package}/flockd/py.typed
  ${package}/pyproject.toml ${package}/setup.py)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/python/flockd)
foreach(file IN LISTS files)
  file(CREATE_LINK ${package}/${file} ${PROJECT_BINARY_DIR}/python/${file} SYMBOLIC)
endforeach()
