find_package(CLI11 REQUIRED)

add_library(flockd_lab
  interruption.cpp missing_state.cpp output_files.cpp plot.cpp progress.cpp ranks.cpp report.cpp
  saves.cpp setup.cpp statistics.cpp subcommand.cpp trial.cpp workers.cpp
  bench.cpp diverge.cpp replay.cpp run.cpp twins.cpp
  sweep.cpp sweep_file.cpp sweep_grid.cpp sweep_summary.cpp
  optimize.cpp optimize_fit.cpp optimize_history.cpp optimize_problem.cpp optimize_program.cpp
  optimize_setup.cpp train.cpp tune.cpp tune_keys.cpp tuning.cpp)
target_link_libraries(flockd_lab PUBLIC flockd_control
                                 PRIVATE flockd_io flockd_optimize flockd_store TBB::tbb)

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
