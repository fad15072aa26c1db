find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(zip REQUIRED IMPORTED_TARGET libzip)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_library(flockd_lab ${sources})
target_link_libraries(flockd_lab PUBLIC flockd_control
                                 PRIVATE flockd_gpu flockd_io flockd_optimize flockd_store TBB::tbb
                                         PkgConfig::zip)

add_executable(flocklab main.cpp)
target_link_libraries(flocklab PRIVATE flockd_lab CLI11::CLI11)

option(FLOCKD_MPI "Let sweeps and tuning spread over MPI ranks, if MPI is installed" ON)
if(FLOCKD_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI COMPONENTS CXX)
endif()
if(FLOCKD_MPI AND MPI_CXX_FOUND)
  target_compile_definitions(flockd_lab PRIVATE FLOCKD_HAS_MPI)
  target_link_libraries(flockd_lab PRIVATE MPI::MPI_CXX)
endif()
