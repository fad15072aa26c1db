flockd_add_test(common_test SOURCES common_test.cpp limits_test.cpp LIBRARIES flockd_common)
