# Four components: `server` needs no graphics, `viewer` is flockview, `library` is the shared library
# of the C API, and `dev` is what a program that embeds flockd is built with.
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

add_library(flockd::c ALIAS flockd_c)
set_target_properties(flockd_c PROPERTIES EXPORT_NAME c)
install(TARGETS flockd_c EXPORT flockd LIBRARY COMPONENT library NAMELINK_COMPONENT dev
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES engine/c/flockd/flockd.h DESTINATION ${include_dir} COMPONENT dev)

# Its paths are relative, since the prefix may be chosen as late as the installation.
file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(engine/c/flockd.pc.in flockd.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/flockd.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig
  COMPONENT dev)

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/flockd)
install(EXPORT flockd NAMESPACE flockd:: FILE flockd-targets.cmake
  DESTINATION ${config_dir} COMPONENT dev)
write_basic_package_version_file(flockd-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/flockd-config.cmake ${PROJECT_BINARY_DIR}/flockd-config-version.cmake
  DESTINATION ${config_dir} COMPONENT dev)

include(cmake/Packages.cmake)
include(cmake/Notices.cmake)
