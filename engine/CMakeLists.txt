# Each part is a library that links only the parts listed before it.
foreach(part sim scenario control gpu io optimize store server lab c)
  add_subdirectory(${part})
endforeach()
if(FLOCKD_PYTHON)
  add_subdirectory(python)
endif()
