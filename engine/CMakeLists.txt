# Each part is a library that links only the parts listed before it.
foreach(part sim scenario control io optimize store server lab)
  add_subdirectory(${part})
endforeach()
