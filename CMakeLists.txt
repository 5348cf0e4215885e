cmake_minimum_required(VERSION 3.20)

file(STRINGS include/pathbake/status.h version_line REGEX "define PB_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(pathbake VERSION ${version} LANGUAGES C
        DESCRIPTION "Exact shortest paths in bulk, on grids, hexes and graphs")

# Inside another project, pathbake adds no settings to the cache and builds only what is used.
if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(top_level ON)
  option(PATHBAKE_TESTS "Build the tests (needs Criterion)" OFF)
  option(PATHBAKE_WERROR "Treat warnings in the source as errors" OFF)
  option(PATHBAKE_INSTALL "Add the rules that install and package" ON)
  option(PATHBAKE_RUNTIME_ONLY "Build only the runtime, which needs no OpenMP" OFF)
  set(PATHBAKE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
else()
  set(top_level OFF)
  set(PATHBAKE_TESTS OFF)
  if(NOT PATHBAKE_INSTALL)
    set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
  endif()
  add_compile_options($<$<CONFIG:>:-O2>) # an unoptimised baker is too slow to be a default
endif()
if(MSVC OR EMSCRIPTEN OR CMAKE_SYSTEM_NAME STREQUAL "WASI")
  set(PATHBAKE_RUNTIME_ONLY ON)
  set(pathbake_shared OFF)
else()
  get_property(pathbake_shared GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

add_compile_definitions(_DEFAULT_SOURCE _FILE_OFFSET_BITS=64)
if(NOT MSVC)
  add_compile_options(-ffp-contract=off) # fused multiply-adds would make results depend on the CPU
  set(runtime_links m)
else()
  set(runtime_links "")
endif()
if(WIN32)
  add_compile_definitions(_USE_MATH_DEFINES)
endif()
if(MINGW)
  add_link_options(-static) # so that no DLL of the compiler's has to be shipped
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    # gcc spills AVX registers to a stack that it aligns to only 16 bytes (its bug 54412).
    add_compile_options(-Wa,-muse-unaligned-vector-move)
  endif()
endif()
if(PATHBAKE_SANITIZE)
  add_compile_options(-fsanitize=${PATHBAKE_SANITIZE} -fno-sanitize-recover=all -g1)
  # With a sanitizer's checks in every copy, forced inlining takes minutes to compile.
  add_compile_definitions(always_inline=unused)
  add_link_options(-fsanitize=${PATHBAKE_SANITIZE})
endif()

if(top_level OR PATHBAKE_INSTALL)
  include(GNUInstallDirs)
endif()
set(public_headers $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
include(cmake/libraries.cmake)
include(cmake/pathbake-add-table.cmake)

# libpathbake-runtime: what a game ships.
file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS src/runtime/*.c)
file(GLOB runtime_base src/base/error.c src/base/crc32c.c src/base/file_image.c)
list(PREPEND runtime_sources ${runtime_base})
pathbake_add_libraries(pathbake-runtime runtime SOURCES ${runtime_sources} LINKS ${runtime_links}
                       INSTALLED_LINKS ${runtime_links})

# The same as two files, to drop into a game; and as two more, with live maps and all that they use.
file(GLOB live_sources CONFIGURE_DEPENDS src/live/*.c)
list(FILTER live_sources EXCLUDE REGEX "/from_map\\.c$")
foreach(shared base/bucket_queue base/radix_queue map/doors map/layers/layers map/rules
               search/heuristic search/smooth
               search/jps/planes search/jps/rules search/jps/scan search/jps/search)
  list(APPEND live_sources ${PROJECT_SOURCE_DIR}/src/${shared}.c)
endforeach()
list(PREPEND live_sources ${runtime_sources})
file(GLOB_RECURSE drop_in_parts CONFIGURE_DEPENDS include/pathbake/*.h kernels/*.h src/runtime/*.h
     src/base/*.h src/base/windows/* src/map/*.h src/search/*.h src/live/*.h)
set(drop_in)
foreach(name runtime live)
  set(pair ${PROJECT_BINARY_DIR}/pathbake_${name}.c ${PROJECT_BINARY_DIR}/pathbake_${name}.h)
  add_custom_command(OUTPUT ${pair} VERBATIM
                     DEPENDS cmake/amalgamate.cmake ${${name}_sources} ${drop_in_parts}
                     COMMAND ${CMAKE_COMMAND} -DNAME=${name} "-DSOURCES=${${name}_sources}"
                             -DFOLDER=${PROJECT_BINARY_DIR} -DVERSION=${PROJECT_VERSION}
                             -P ${PROJECT_SOURCE_DIR}/cmake/amalgamate.cmake)
  list(APPEND drop_in ${pair})
endforeach()
add_custom_target(pathbake-drop-in DEPENDS ${drop_in})

if(NOT PATHBAKE_RUNTIME_ONLY)
  include(cmake/baker.cmake)
endif()

if(PATHBAKE_INSTALL)
  add_custom_target(pathbake-products ALL) # all that is installed
  add_dependencies(pathbake-products pathbake-drop-in)
  include(cmake/install.cmake)
endif()
if(NOT top_level)
  return()
endif()
if(PATHBAKE_INSTALL)
  include(cmake/packages.cmake)
endif()

add_executable(walk-table examples/walk_table.c)
target_link_libraries(walk-table PRIVATE pathbake-runtime)
pathbake_strict(walk-table)
if(PATHBAKE_RUNTIME_ONLY)
  return()
endif()

foreach(example build_order cross_crowd follow_scent route_mesh)
  string(REPLACE _ - program ${example})
  add_executable(${program} examples/${example}.c)
  target_link_libraries(${program} PRIVATE pathbake)
  pathbake_strict(${program})
endforeach()

file(GLOB fleet_sources examples/fleet/*.c)
add_executable(run-fleet ${fleet_sources})
target_link_libraries(run-fleet PRIVATE pathbake)
pathbake_strict(run-fleet)

add_subdirectory(bench)

if(PATHBAKE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
