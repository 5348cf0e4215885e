# `cpack` makes a .deb (a .zip for Windows), and the target package_source a source archive.
set(CPACK_PACKAGE_CONTACT "The pathbake project"
    CACHE STRING "The maintainer that the .deb names")
set(CPACK_PACKAGE_DESCRIPTION
    "Bakes a map's paths into one table that a game reads with a small runtime,
and solves batches, floods and distance matrices on every core. This package
holds the command, the libraries and their headers.")
set(CPACK_STRIP_FILES ON)
# All but the component mpi, which would make the package depend on one MPI library.
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} pathbake Unspecified /)
if(WIN32)
  set(CPACK_GENERATOR ZIP)
else()
  set(CPACK_GENERATOR DEB)
endif()

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# Only linking with the static library needs these.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "libhwloc-dev, libcsv-dev, libpng-dev, libjansson-dev, libexpat1-dev, libyaml-dev, \
libzstd-dev, libtiff-dev, librecast-dev")

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME pathbake-${PROJECT_VERSION})
set(CPACK_VERBATIM_VARIABLES ON)
string(REGEX REPLACE "[][+.*?^$()|\\]" "\\\\\\0" top "${PROJECT_SOURCE_DIR}")
set(CPACK_SOURCE_IGNORE_FILES "^${top}/build(-[^/]*)?(/|$)" "^${top}/\\.git(/|$)"
    "/(__pycache__|\\.mypy_cache|_CPack_Packages|node_modules|js/dist)(/|$)"
    "\\.(deb|tar\\.gz)$")
if(NOT PROJECT_BINARY_DIR STREQUAL PROJECT_SOURCE_DIR)
  string(REGEX REPLACE "[][+.*?^$()|\\]" "\\\\\\0" built "${PROJECT_BINARY_DIR}")
  list(APPEND CPACK_SOURCE_IGNORE_FILES "^${built}(/|$)")
endif()
include(CPack)
