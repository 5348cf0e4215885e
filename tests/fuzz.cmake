# The fuzzer, which shares the sanitized library with the other tests. Only code that reads or
# checks a file's content reports its coverage, so searches and kernels lose no speed.
if(NOT CMAKE_C_COMPILER_ID STREQUAL "Clang" OR NOT PATHBAKE_SANITIZE MATCHES "address")
  return()
endif()

set(guided formats/*.c runtime/*.c map/from_table.c map/make.c map/mesh*.c map/scale.c
    world/world*.c flood/seed_file.c flood/matrix_sites.c bake/merge.c bake/shard_set.c
    bake/sheet_store.c bake/rows.c solve/sweep_checkpoint.c solve/sweep_piece.c)
list(TRANSFORM guided PREPEND ${PROJECT_SOURCE_DIR}/src/)
file(GLOB guided CONFIGURE_DEPENDS ${guided})
set_property(SOURCE ${guided} DIRECTORY ${PROJECT_SOURCE_DIR} APPEND
             PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link
             -fno-sanitize-coverage=stack-depth) # which differs from run to run

file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.c)
add_executable(pathbake-fuzz ${fuzz_sources})
target_include_directories(pathbake-fuzz PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(pathbake-fuzz PRIVATE pathbake z m)
target_link_options(pathbake-fuzz PRIVATE -fsanitize=fuzzer
                    LINKER:--wrap=pb_open_input,--wrap=pb_identify_file
                    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)
pathbake_strict(pathbake-fuzz)
add_test(NAME fuzz COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/run.py
         $<TARGET_FILE:pathbake-fuzz> $<TARGET_FILE:pathbake-cli> --keep ${PROJECT_BINARY_DIR}/fuzz)
