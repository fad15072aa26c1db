# Machine code for Turing, Ampere, Ada and Hopper. The driver compiles Hopper's PTX for later ones.
set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90 CACHE STRING "The GPUs to compile for")
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20) # CMake knows it only from 3.25.2 on
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_EXTENSIONS OFF)
set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
enable_language(CUDA)

# The same bits need each operation rounded by itself, and correctly.
set(options --fmad=false --ftz=false --prec-div=true --prec-sqrt=true -Xcompiler=-ffp-contract=off
  --expt-relaxed-constexpr $<$<BOOL:${FLOCKD_WERROR}>:--Werror=all-warnings>)
set_directory_properties(PROPERTIES COMPILE_OPTIONS "${options}")

# As one file, since nvcc spends most of its time on the headers.
file(GLOB kernels RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS ../kernels/*.cpp)
list(TRANSFORM kernels REPLACE ".+" "#include \"\\0\"\n")
string(JOIN "" includes ${kernels})
set(source ${CMAKE_CURRENT_BINARY_DIR}/kernels.cu)
file(CONFIGURE OUTPUT ${source} CONTENT "${includes}")

add_library(flockd_cuda ${source})
set_target_properties(flockd_cuda PROPERTIES POSITION_INDEPENDENT_CODE ON) # for the Python module
find_package(CUDAToolkit REQUIRED)
target_link_libraries(flockd_cuda PRIVATE flockd_sim CUDA::cudart_static)

# The same kernels as text, for .ci/full to read.
add_library(flockd_ptx OBJECT EXCLUDE_FROM_ALL ${source})
target_include_directories(flockd_ptx PRIVATE ${PROJECT_SOURCE_DIR})
set_target_properties(flockd_ptx PROPERTIES CUDA_PTX_COMPILATION ON CUDA_ARCHITECTURES 90-virtual)
