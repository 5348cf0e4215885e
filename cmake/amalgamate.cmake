# Joins sources into a drop-in pair, pathbake_NAME.c and pathbake_NAME.h.
#
#     cmake -DNAME=runtime -DSOURCES=a.c;b.c -DFOLDER=out -DVERSION=1.2.3 -P amalgamate.cmake
#
# Each header of ours comes once, before the first file that includes it: the public ones in the .h
# and the others in the .c. So no two sources may use one static name, and all must be C++ too.
cmake_minimum_required(VERSION 3.20)
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH top)

function(append_file path)
  get_property(seen GLOBAL PROPERTY seen)
  if(path IN_LIST seen)
    return()
  endif()
  set_property(GLOBAL APPEND PROPERTY seen "${path}")
  file(READ "${top}/${path}" text)

  set(own_include "#include (\"|<pathbake/)([^\">\n]+)[\">]")
  string(REGEX MATCHALL "${own_include}" includes "${text}")
  cmake_path(GET path PARENT_PATH folder)
  foreach(include IN LISTS includes)
    string(REGEX MATCH "${own_include}" include "${include}")
    if(CMAKE_MATCH_1 STREQUAL "<pathbake/")
      append_file(include/pathbake/${CMAKE_MATCH_2})
    elseif(EXISTS "${top}/src/${CMAKE_MATCH_2}")
      append_file(src/${CMAKE_MATCH_2})
    elseif(EXISTS "${top}/${CMAKE_MATCH_2}")
      append_file(${CMAKE_MATCH_2})
    else()
      append_file(${folder}/${CMAKE_MATCH_2})
    endif()
  endforeach()
  string(REGEX REPLACE "${own_include}[^\n]*\n+" "" text "${text}")

  if(path MATCHES "\\.c$") # its macros end with it
    string(REGEX MATCHALL "\n#define [A-Z][A-Z0-9_]*" macros "${text}")
    list(REMOVE_DUPLICATES macros)
    list(JOIN macros "" macros)
    string(REPLACE "\n#define" "#undef" macros "${macros}")
    string(REGEX REPLACE "#undef [A-Z0-9_]+" "\\0\n" macros "${macros}")
    string(APPEND text "${macros}")
  endif()
  cmake_path(GET path FILENAME name)
  if(folder MATCHES "/windows$")
    set(text "#ifdef _WIN32\n${text}#endif\n")
  elseif(EXISTS "${top}/${folder}/windows/${name}")
    set(text "#ifndef _WIN32\n${text}#endif\n")
    set_property(GLOBAL APPEND PROPERTY ports ${folder}/windows/${name})
  endif()
  set(part source)
  if(path MATCHES "^include/" AND NOT path MATCHES "/map\\.h$") # a pair has no calls for maps
    set(part header)
  endif()
  set_property(GLOBAL APPEND_STRING PROPERTY ${part} "\n/* ---- ${path} ---- */\n\n${text}")
endfunction()

foreach(source IN LISTS SOURCES)
  file(RELATIVE_PATH source "${top}" "${source}")
  append_file(${source})
endforeach()
# Last, since windows.h takes many names.
get_property(ports GLOBAL PROPERTY ports)
foreach(source IN LISTS ports)
  append_file(${source})
endforeach()

get_property(header GLOBAL PROPERTY header)
get_property(source GLOBAL PROPERTY source)
set(about_runtime "The runtime of pathbake ${VERSION}: queries on baked tables.")
set(about_live "Live maps of pathbake ${VERSION}: queries on maps that change during play.
 * This pair holds the whole runtime too, so it takes the place of pathbake_runtime.c and .h.")
set(banner "/* ${about_${NAME}}
 * Add pathbake_${NAME}.c to your build, and include pathbake_${NAME}.h.
 * Both are generated, so change pathbake's sources instead. */\n")
file(WRITE "${FOLDER}/pathbake_${NAME}.h" "${banner}${header}")
file(WRITE "${FOLDER}/pathbake_${NAME}.c" "${banner}" [[
#if defined(__linux__) && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE
#endif
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif

#include <math.h>
#ifndef M_SQRT2
#define M_SQRT2 1.41421356237309504880
#endif

]] "#include \"pathbake_${NAME}.h\"\n" [[

#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#pragma clang diagnostic ignored "-Wunused-function" /* inline helpers that only the baker uses */
#pragma clang diagnostic ignored "-Wc99-designator"
#endif
#ifdef __cplusplus
#define restrict __restrict
#ifndef _Static_assert
#define _Static_assert static_assert
#endif
#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#endif
#endif
]] "${source}")
