# Three components: `server` needs no graphics, `viewer` is flockview, `dev` is for embedding.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS flockd flockctl flocklab COMPONENT server)
install(FILES README.md TYPE DOC COMPONENT server)
install(DIRECTORY docs TYPE DOC COMPONENT server PATTERN *.py EXCLUDE)
install(FILES deploy/flockd.service DESTINATION lib/systemd/system COMPONENT server)
install(FILES protocol/snapshot.fbs DESTINATION ${CMAKE_INSTALL_DATADIR}/flockd COMPONENT server)
# The programs carry the scenarios within them; these copies are to start one's own from.
install(DIRECTORY deploy/scenarios DESTINATION ${CMAKE_INSTALL_DATADIR}/flockd COMPONENT server)
if(TARGET flockweb)
  install(TARGETS flockweb COMPONENT server)
endif()
if(FLOCKD_VIEWER)
  install(TARGETS flockview COMPONENT viewer)
endif()

set(include_dir ${CMAKE_INSTALL_INCLUDEDIR}/flockd)
foreach(part common sim scenario control optimize)
  add_library(flockd::${part} ALIAS flockd_${part})
  set_target_properties(flockd_${part} PROPERTIES EXPORT_NAME ${part})
  target_compile_features(flockd_${part} INTERFACE cxx_std_20)
  install(TARGETS flockd_${part} EXPORT flockd COMPONENT dev INCLUDES DESTINATION ${include_dir})
endforeach()
install(DIRECTORY common DESTINATION ${include_dir} COMPONENT dev FILES_MATCHING PATTERN *.h
  PATTERN command_line.h EXCLUDE PATTERN log.h EXCLUDE) # only the programs have their libraries
install(DIRECTORY engine/sim engine/scenario engine/control engine/optimize
  DESTINATION ${include_dir}/engine COMPONENT dev FILES_MATCHING PATTERN *.h)

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/flockd)
install(EXPORT flockd NAMESPACE flockd:: FILE flockd-targets.cmake
  DESTINATION ${config_dir} COMPONENT dev)
write_basic_package_version_file(flockd-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/flockd-config.cmake ${PROJECT_BINARY_DIR}/flockd-config-version.cmake
  DESTINATION ${config_dir} COMPONENT dev)

include(cmake/Packages.cmake)
