# The files of kernels/ are compiled twice: here for Thrust's TBB system, and in cuda/ by nvcc.
file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cpp)
find_path(THRUST_INCLUDE_DIR thrust/version.h PATH_SUFFIXES cccl REQUIRED CMAKE_FIND_ROOT_PATH_BOTH)

add_library(flockd_gpu devices.cpp ${kernels})
target_link_libraries(flockd_gpu PUBLIC flockd_control PRIVATE TBB::tbb)
target_include_directories(flockd_gpu SYSTEM PRIVATE ${THRUST_INCLUDE_DIR})
target_compile_definitions(flockd_gpu PRIVATE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_TBB)
# Thrust 1 names its system by a reference to null, which the sanitizers of .ci/full would report.
set_source_files_properties(kernels/system.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS $<$<CONFIG:Checked>:-fno-sanitize=null>)

option(FLOCKD_CUDA "Build --device cuda, if nvcc is installed" ON)
if(FLOCKD_CUDA AND NOT CMAKE_CROSSCOMPILING)
  find_program(CMAKE_CUDA_COMPILER nvcc HINTS /usr/local/cuda/bin)
  if(CMAKE_CUDA_COMPILER)
    add_subdirectory(cuda)
    target_link_libraries(flockd_gpu PRIVATE flockd_cuda)
    set_source_files_properties(devices.cpp PROPERTIES COMPILE_DEFINITIONS FLOCKD_HAS_CUDA)
  endif()
endif()
