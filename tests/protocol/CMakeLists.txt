flockd_add_test(protocol_test SOURCES protocol_test.cpp LIBRARIES flockd_ctl flockd_store)
target_compile_definitions(protocol_test PRIVATE FLOCKD_FORMATS="${PROJECT_SOURCE_DIR}/tests/formats")
