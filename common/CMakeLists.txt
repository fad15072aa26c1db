add_library(flockd_common error.cpp exact_math.cpp files.cpp json.cpp limits.cpp message.cpp
                          printer.cpp process.cpp random.cpp records.cpp space.cpp state_csv.cpp
                          system.cpp table.cpp terminal_text.cpp text.cpp)
target_include_directories(flockd_common PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(flockd_common PUBLIC fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(flockd_common PUBLIC FLOCKD_VERSION="${PROJECT_VERSION}")

find_library(CSV_LIBRARY csv REQUIRED)
target_sources(flockd_common PRIVATE csv.cpp temp_file.cpp)
target_link_libraries(flockd_common PRIVATE ${CSV_LIBRARY})

find_path(PEGTL_INCLUDE_DIR tao/pegtl.hpp REQUIRED CMAKE_FIND_ROOT_PATH_BOTH)
file(GLOB language CONFIGURE_DEPENDS language/*.cpp)
target_sources(flockd_common PRIVATE formula.cpp ${language})
target_include_directories(flockd_common SYSTEM PRIVATE ${PEGTL_INCLUDE_DIR})

find_library(GEOS_LIBRARY geos_c REQUIRED)
target_sources(flockd_common PRIVATE floor_plan.cpp geometry.cpp outlines.cpp wkt_text.cpp)
target_link_libraries(flockd_common PRIVATE ${GEOS_LIBRARY})

# Apart, because the libraries that others embed must not log.
find_package(spdlog REQUIRED)
add_library(flockd_log log.cpp)
target_link_libraries(flockd_log PUBLIC flockd_common PRIVATE spdlog::spdlog)
