# Finds what libpathbake links with, or stops and says what to install.
#
# Sets pathbake_links (for this build) and pathbake_link_flags (for users of the installed static
# library).

set(pathbake_links)
set(pathbake_link_flags)
set(missing)

find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
find_package(PkgConfig QUIET)
if(NOT PKG_CONFIG_FOUND)
  list(APPEND missing pkg-config)
endif()

# `package` is Debian's name for it.
macro(pathbake_use_module module package)
  string(MAKE_C_IDENTIFIER PATHBAKE_${module} name)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(${name} QUIET IMPORTED_TARGET ${module})
  endif()
  if(${name}_FOUND)
    list(APPEND pathbake_links PkgConfig::${name})
    list(APPEND pathbake_link_flags ${${name}_LDFLAGS})
  else()
    list(APPEND missing ${package})
  endif()
endmacro()

if(NOT WIN32)
  pathbake_use_module(hwloc libhwloc-dev)
  find_package(Iconv REQUIRED)
  list(APPEND pathbake_links Iconv::Iconv)
  list(APPEND pathbake_link_flags ${Iconv_LIBRARIES})
endif()
pathbake_use_module(libpng libpng-dev)
pathbake_use_module(libtiff-4>=4.5 libtiff-dev)
pathbake_use_module(jansson libjansson-dev)
pathbake_use_module(expat libexpat1-dev)
pathbake_use_module(yaml-0.1 libyaml-dev)
pathbake_use_module(zlib zlib1g-dev)
pathbake_use_module(libzstd libzstd-dev)

# libcsv has no pkg-config file, and of xxHash only the header is used.
find_library(PATHBAKE_CSV_LIBRARY csv)
find_path(PATHBAKE_CSV_INCLUDE_DIR csv.h)
find_path(PATHBAKE_XXHASH_INCLUDE_DIR xxhash.h)
mark_as_advanced(PATHBAKE_CSV_LIBRARY PATHBAKE_CSV_INCLUDE_DIR PATHBAKE_XXHASH_INCLUDE_DIR)
if(NOT PATHBAKE_CSV_LIBRARY OR NOT PATHBAKE_CSV_INCLUDE_DIR)
  list(APPEND missing libcsv-dev)
endif()
if(NOT PATHBAKE_XXHASH_INCLUDE_DIR)
  list(APPEND missing libxxhash-dev)
endif()

# stb_image is a header for any system, so a cross build takes this one's.
find_path(PATHBAKE_STB_INCLUDE_DIR stb_image.h PATHS /usr/include PATH_SUFFIXES stb
          NO_CMAKE_FIND_ROOT_PATH)
mark_as_advanced(PATHBAKE_STB_INCLUDE_DIR)
if(NOT PATHBAKE_STB_INCLUDE_DIR)
  list(APPEND missing libstb-dev)
endif()

find_library(PATHBAKE_RECAST_LIBRARY Recast)
find_path(PATHBAKE_RECAST_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation)
mark_as_advanced(PATHBAKE_RECAST_LIBRARY PATHBAKE_RECAST_INCLUDE_DIR)
if(NOT PATHBAKE_RECAST_LIBRARY OR NOT PATHBAKE_RECAST_INCLUDE_DIR)
  list(APPEND missing librecast-dev)
endif()

if(missing AND PATHBAKE_WINDOWS_LIBRARIES)
  message(FATAL_ERROR "pathbake needs Windows builds of: ${missing}\n"
          "`./dev windows-libraries` makes them.")
elseif(missing)
  list(JOIN missing " " missing)
  message(FATAL_ERROR "pathbake needs packages that were not found. On Debian or Ubuntu:\n"
          "  apt-get install ${missing}\n"
          "The runtime alone needs none: -DPATHBAKE_RUNTIME_ONLY=ON")
endif()
include_directories(SYSTEM ${PATHBAKE_CSV_INCLUDE_DIR} ${PATHBAKE_XXHASH_INCLUDE_DIR}
                    ${PATHBAKE_STB_INCLUDE_DIR})
list(APPEND pathbake_links ${PATHBAKE_CSV_LIBRARY} ${PATHBAKE_RECAST_LIBRARY})
list(APPEND pathbake_link_flags -lcsv -lRecast)

# The zip carries the libraries, with their licences.
if(PATHBAKE_WINDOWS_LIBRARIES)
  set(carried ${PATHBAKE_WINDOWS_LIBRARIES})
  list(FILTER pathbake_link_flags EXCLUDE REGEX "^-L")
  file(COPY ${carried}/bin/libcsv.dll DESTINATION ${PROJECT_BINARY_DIR})
  if(PATHBAKE_INSTALL)
    list(TRANSFORM pathbake_link_flags REPLACE "^-l(.*)" "${carried}/lib/lib\\1.a"
         OUTPUT_VARIABLE archives)
    list(TRANSFORM archives REPLACE "libcsv\\.a$" "libcsv.dll.a")
    install(FILES ${archives} TYPE LIB)
    install(FILES ${carried}/bin/libcsv.dll TYPE BIN)
    install(DIRECTORY ${carried}/share/licences TYPE DOC)
  endif()
endif()

if(MINGW)
  # OpenMP's target names a DLL, where the flag lets the linker take the static library.
  add_compile_options(${OpenMP_C_FLAGS})
  list(APPEND pathbake_links ${OpenMP_C_FLAGS})
else()
  list(APPEND pathbake_links OpenMP::OpenMP_C)
endif()
list(APPEND pathbake_links Threads::Threads -lstdc++ m)

# By name, since the user's compiler may not be ours. gcc's folder is on every compiler's path.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  list(APPEND pathbake_link_flags -lgomp)
else()
  list(APPEND pathbake_link_flags ${OpenMP_C_LIBRARIES})
endif()
list(APPEND pathbake_link_flags -lpthread -lstdc++ -lm)
