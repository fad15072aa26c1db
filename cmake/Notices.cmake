# Each package and the wheel get the copyright notices of what they link or compile in. The texts
# are those of the Debian packages that are installed, so other systems give an empty list.

# Writes the files that match the patterns, and then the common licences that these refer to.
function(flockd_write_notices output)
  file(GLOB notices ${ARGN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${notices})
  set(licences)
  foreach(notice IN LISTS notices)
    file(READ ${notice} text)
    string(REGEX MATCHALL "/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]" named "${text}")
    list(APPEND licences ${named})
  endforeach()
  file(GLOB licences ${licences} "") # each once, and only those that exist
  file(WRITE ${output} "The notices of the works that this part of flockd links or contains.\n")
  foreach(source IN LISTS notices licences)
    file(READ ${source} text)
    file(APPEND ${output} "\n======== ${source}\n\n${text}")
  endforeach()
endfunction()

set(engine fonts-dejavu-core libcsv-dev libfmt-dev libgeos-dev libhwy-dev librandom123-dev libstb-dev
  libtbb-dev libxxhash-dev nlohmann-json3-dev tao-pegtl-dev)
set(protocol cppzmq-dev libflatbuffers-dev libspdlog-dev libzmq3-dev libzstd-dev)

set(notices_of_library ${engine})
set(notices_of_dev ${engine})
set(notices_of_wheel ${engine} ${protocol} libpython3.*-dev libsystemd-dev libthrust-dev pybind11-dev)
set(notices_of_server ${engine} ${protocol} libboost1*-dev libcli11-dev libopenmpi-dev libssl-dev
  libsystemd-dev libthrust-dev libwslay-dev libzip-dev)
set(notices_of_viewer ${engine} ${protocol} libcli11-dev libgl-dev libimgui-dev libsfml-dev
  libx11-dev x11proto-dev)
foreach(part library dev wheel server viewer)
  list(TRANSFORM notices_of_${part} REPLACE ".+" "/usr/share/doc/\\0/copyright")
endforeach()

if(TARGET flockd_cuda)
  # NVIDIA's installer and its Python packages keep the runtime's licence in different places.
  cmake_path(SET toolkit NORMALIZE ${CMAKE_CUDA_COMPILER}/../..)
  list(APPEND notices_of_server ${toolkit}EULA.txt
    ${toolkit}dist-info/nvidia_cuda_runtime-*/licenses/*
    ${toolkit}dist-info/nvidia_cuda_cccl-*/licenses/*)
endif()

set(components library dev server)
if(TARGET flockview)
  list(APPEND components viewer)
endif()
foreach(component IN LISTS components)
  string(TOUPPER ${component} upper)
  set(package ${CPACK_DEBIAN_${upper}_PACKAGE_NAME})
  set(notices ${PROJECT_BINARY_DIR}/notices/${package}/copyright)
  flockd_write_notices(${notices} ${notices_of_${component}})
  install(FILES ${notices} DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/${package} COMPONENT ${component})
endforeach()

if(TARGET flockd_python)
  flockd_write_notices(${PROJECT_BINARY_DIR}/python/NOTICE ${notices_of_wheel})
endif()
