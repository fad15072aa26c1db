file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(flockd_sim ${sources})
target_link_libraries(flockd_sim PUBLIC flockd_common PRIVATE hwy::hwy hwy::hwy_contrib TBB::tbb)

# The instruction sets of the enum Simd. SVE is left out because its vectors cannot be members of a
# struct. Unless it is asked for all, Highway leaves out the portable code on ARM.
# The portable code is HWY_SCALAR, because HWY_EMU128 gives 0 for a division by 0.
target_compile_definitions(flockd_sim PRIVATE HWY_COMPILE_ALL_ATTAINABLE HWY_BROKEN_EMU128=1
  "HWY_DISABLED_TARGETS=(~(HWY_SCALAR|HWY_SSE4|HWY_AVX2|HWY_AVX3|HWY_NEON))")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  # Highway marks its NEON functions "+crypto", and g++ inlines them into implicit constructors only
  # if those are marked too. No such instruction is used, so the processor need not have them.
  target_compile_options(flockd_sim PRIVATE -march=armv8-a+crypto)
endif()

# Highway compiles a kernel once for every instruction set, by including its file again.
# With the sanitizers of .ci/full, optimising one takes many minutes.
foreach(source ${sources})
  file(STRINGS ${source} is_kernel REGEX "define HWY_TARGET_INCLUDE")
  if(is_kernel)
    set_source_files_properties(${source} PROPERTIES
      SKIP_UNITY_BUILD_INCLUSION ON
      COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fpeel-loops>;$<$<CONFIG:Checked>:-O0>")
  endif()
endforeach()
