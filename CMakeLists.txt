cmake_minimum_required(VERSION 3.20)

file(STRINGS include/pathbake/status.h version_line REGEX "define PB_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(pathbake VERSION ${version} LANGUAGES C)

option(PATHBAKE_TESTS "Build the tests (needs Criterion)" OFF)
option(PATHBAKE_WERROR "Treat warnings in the source as errors" OFF)
set(PATHBAKE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_DEFAULT_SOURCE _FILE_OFFSET_BITS=64)
# Fused multiply-adds would make results depend on the CPU.
add_compile_options(-ffp-contract=off)
if(PATHBAKE_SANITIZE)
  add_compile_options(-fsanitize=${PATHBAKE_SANITIZE} -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=${PATHBAKE_SANITIZE})
endif()

function(pathbake_strict target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wshadow
                         $<$<BOOL:${PATHBAKE_WERROR}>:-Werror>)
endfunction()

find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(HWLOC REQUIRED IMPORTED_TARGET hwloc)
find_library(CSV_LIBRARY csv REQUIRED)
pkg_check_modules(PNG REQUIRED IMPORTED_TARGET libpng)
pkg_check_modules(READERS REQUIRED IMPORTED_TARGET jansson expat yaml-0.1 zlib libzstd)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# libpathbake-runtime: what a game ships.
file(GLOB runtime_sources CONFIGURE_DEPENDS src/runtime/*.c src/base/error.c src/base/crc32c.c
     src/base/mapped_file.c)
add_library(pathbake-runtime ${runtime_sources})
target_include_directories(pathbake-runtime PUBLIC include PRIVATE src .)
pathbake_strict(pathbake-runtime)

# libpathbake: everything, the runtime included.
file(GLOB library_sources CONFIGURE_DEPENDS src/*/*.c kernels/*.c kernels/ref/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/[^/]*$")
# Only these files are compiled for more than the baseline CPU; the engine picks one at run time.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  file(GLOB avx2_sources CONFIGURE_DEPENDS kernels/x86/*_avx2.c)
  file(GLOB avx512_sources CONFIGURE_DEPENDS kernels/x86/*_avx512.c)
  set(avx2_flags -mavx2 -mbmi -mbmi2 -mpopcnt)
  set(avx512_flags ${avx2_flags} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
  set_source_files_properties(${avx2_sources} PROPERTIES COMPILE_OPTIONS "${avx2_flags}")
  set_source_files_properties(${avx512_sources} PROPERTIES COMPILE_OPTIONS "${avx512_flags}")
  list(APPEND library_sources ${avx2_sources} ${avx512_sources})
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  file(GLOB neon_sources CONFIGURE_DEPENDS kernels/arm/*.c)
  list(APPEND library_sources ${neon_sources})
endif()
if(PATHBAKE_SANITIZE)
  file(GLOB tile_sources kernels/*/tile_flood_*.c)
  set_property(SOURCE ${tile_sources} APPEND PROPERTY COMPILE_OPTIONS -O1 -DPB_SANITIZED)
endif()
add_library(pathbake ${library_sources})
target_include_directories(pathbake PUBLIC include PRIVATE src .)
target_link_libraries(pathbake PRIVATE OpenMP::OpenMP_C Threads::Threads PkgConfig::HWLOC
                      ${CSV_LIBRARY} PkgConfig::PNG PkgConfig::READERS m)
target_include_directories(pathbake SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
pathbake_strict(pathbake)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
if(cli_sources)
  add_executable(pathbake-cli ${cli_sources})
  set_target_properties(pathbake-cli PROPERTIES OUTPUT_NAME pathbake)
  target_link_libraries(pathbake-cli PRIVATE pathbake m)
  pathbake_strict(pathbake-cli)
endif()

add_executable(build-order examples/build_order.c)
target_link_libraries(build-order PRIVATE pathbake)
pathbake_strict(build-order)

add_executable(walk-table examples/walk_table.c)
target_link_libraries(walk-table PRIVATE pathbake-runtime)
pathbake_strict(walk-table)

add_subdirectory(bench)

if(PATHBAKE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
