find_package(GTest REQUIRED)

flockd_add_precompiled(flockd_test_headers <gmock/gmock.h>)
target_link_libraries(flockd_test_headers PRIVATE GTest::gmock)
target_compile_options(flockd_test_headers PRIVATE -O0)

# One GoogleTest program, left unoptimised because compiling it costs more than running it.
function(flockd_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 TEST "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${TEST_SOURCES})
  target_link_libraries(${name} PRIVATE ${TEST_LIBRARIES} GTest::gmock_main)
  target_compile_options(${name} PRIVATE -O0)
  flockd_reuse_precompiled(flockd_test_headers ${name})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
endfunction()

foreach(part common sim gpu io optimize protocol bench fuzz)
  add_subdirectory(${part})
endforeach()
if(FLOCKD_VIEWER)
  add_subdirectory(viewer)
endif()
