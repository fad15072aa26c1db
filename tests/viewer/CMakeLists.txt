# One program, which also shows that the viewer links together with the engine.
flockd_add_test(viewer_test SOURCES model_test.cpp stream_test.cpp
                LIBRARIES flockd_viewer_core flockd_view_encoder)
