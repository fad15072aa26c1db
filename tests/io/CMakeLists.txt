flockd_add_test(io_test SOURCES csv_test.cpp formula_test.cpp outputs_test.cpp LIBRARIES flockd_common)
