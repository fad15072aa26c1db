# `cpack` in the build folder makes a Debian package of each component.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The flockd project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "flocking simulator")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_SERVER_PACKAGE_NAME flockd)
set(CPACK_DEBIAN_SERVER_DESCRIPTION "The daemon, its shell client, its gateway for browsers and the lab.")
set(CPACK_DEBIAN_SERVER_PACKAGE_SUGGESTS "flockview, gnuplot-nox, librsvg2-bin, openmpi-bin")

set(CPACK_DEBIAN_VIEWER_PACKAGE_NAME flockview)
set(CPACK_DEBIAN_VIEWER_DESCRIPTION "A window on a daemon or a recording.")
set(CPACK_DEBIAN_VIEWER_PACKAGE_DEPENDS fonts-dejavu-core)
set(CPACK_DEBIAN_VIEWER_PACKAGE_SUGGESTS "ffmpeg, flockd")

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libflockd0)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The engine as a shared library with a C API.")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # with it comes the call of ldconfig

set(CPACK_DEBIAN_DEV_PACKAGE_NAME libflockd-dev)
set(CPACK_DEBIAN_DEV_DESCRIPTION "The C API's header, and the engine and the optimiser as C++ libraries.")
set(CPACK_DEBIAN_DEV_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEV_PACKAGE_DEPENDS
  "libflockd0 (= ${PROJECT_VERSION})" libcsv-dev libfmt-dev libgeos-dev libhwy-dev libtbb-dev
  nlohmann-json3-dev)
list(JOIN CPACK_DEBIAN_DEV_PACKAGE_DEPENDS ", " CPACK_DEBIAN_DEV_PACKAGE_DEPENDS)

include(CPack)
