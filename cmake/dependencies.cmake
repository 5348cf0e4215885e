# Finds what libpathbake links with. Every outside library is optional: for one that is left out,
# the sources get PB_WITHOUT_NAME, and whatever needs it fails with a message that says so.
#
# Sets pathbake_links (for this build), pathbake_link_flags (for users of the installed static
# library) and pathbake_missing.

set(pathbake_links)
set(pathbake_link_flags)
set(pathbake_missing)

find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
find_package(PkgConfig QUIET)

string(TOUPPER "${PATHBAKE_WITHOUT}" unwanted)
string(REPLACE "," ";" unwanted "${unwanted}")
set(known HWLOC CSV PNG JANSSON EXPAT YAML ZLIB ZSTD XXHASH)
if("ALL" IN_LIST unwanted)
  set(unwanted ${known})
endif()
foreach(name IN LISTS unwanted)
  if(NOT name IN_LIST known)
    string(TOLOWER "'${name}'; the valid ones are all;${known}" choices)
    string(REGEX REPLACE ";([^ ])" ", \\1" choices "${choices}")
    message(FATAL_ERROR "PATHBAKE_WITHOUT: unknown library ${choices}")
  endif()
endforeach()

macro(pathbake_use_module name module)
  if(PKG_CONFIG_FOUND AND NOT "${name}" IN_LIST unwanted)
    pkg_check_modules(PATHBAKE_${name} QUIET IMPORTED_TARGET ${module})
  endif()
  if(PATHBAKE_${name}_FOUND AND NOT "${name}" IN_LIST unwanted)
    list(APPEND pathbake_links PkgConfig::PATHBAKE_${name})
    list(APPEND pathbake_link_flags ${PATHBAKE_${name}_LDFLAGS})
  else()
    list(APPEND pathbake_missing ${name})
  endif()
endmacro()

pathbake_use_module(HWLOC hwloc)
pathbake_use_module(PNG libpng)
pathbake_use_module(JANSSON jansson)
pathbake_use_module(EXPAT expat)
pathbake_use_module(YAML yaml-0.1)
pathbake_use_module(ZLIB zlib)
pathbake_use_module(ZSTD libzstd)

find_library(PATHBAKE_CSV_LIBRARY csv)
find_path(PATHBAKE_CSV_INCLUDE_DIR csv.h)
if(PATHBAKE_CSV_LIBRARY AND PATHBAKE_CSV_INCLUDE_DIR AND NOT "CSV" IN_LIST unwanted)
  list(APPEND pathbake_links ${PATHBAKE_CSV_LIBRARY})
  list(APPEND pathbake_link_flags -lcsv)
  include_directories(SYSTEM ${PATHBAKE_CSV_INCLUDE_DIR})
else()
  list(APPEND pathbake_missing CSV)
endif()

find_path(PATHBAKE_XXHASH_INCLUDE_DIR xxhash.h) # only its header is used
if(PATHBAKE_XXHASH_INCLUDE_DIR AND NOT "XXHASH" IN_LIST unwanted)
  include_directories(SYSTEM ${PATHBAKE_XXHASH_INCLUDE_DIR})
else()
  list(APPEND pathbake_missing XXHASH)
endif()
mark_as_advanced(PATHBAKE_CSV_LIBRARY PATHBAKE_CSV_INCLUDE_DIR PATHBAKE_XXHASH_INCLUDE_DIR)

if(pathbake_missing)
  string(TOLOWER "${pathbake_missing}" names)
  string(REPLACE ";" ", " names "${names}")
  if(PATHBAKE_TESTS)
    message(FATAL_ERROR "The tests need every library; these are missing: ${names}")
  endif()
  message(NOTICE "pathbake: building without ${names} (see docs/installing.md)")
endif()

if(MINGW)
  # OpenMP's target names a DLL, where the flag lets the linker take the static library.
  add_compile_options(${OpenMP_C_FLAGS})
  list(APPEND pathbake_links ${OpenMP_C_FLAGS})
else()
  list(APPEND pathbake_links OpenMP::OpenMP_C)
endif()
list(APPEND pathbake_links Threads::Threads m)

# By name, since the user's compiler may not be ours. gcc's folder is on every compiler's path.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  list(APPEND pathbake_link_flags -lgomp)
else()
  list(APPEND pathbake_link_flags ${OpenMP_C_LIBRARIES})
endif()
list(APPEND pathbake_link_flags -lpthread -lm)
