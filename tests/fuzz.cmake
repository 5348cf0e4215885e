# The fuzzer, which shares the sanitized library with the other tests. Only code that reads or
# checks a file's content reports its coverage, so searches and kernels lose no speed.
if(NOT CMAKE_C_COMPILER_ID STREQUAL "Clang" OR NOT PATHBAKE_SANITIZE MATCHES "address")
  return()
endif()

pathbake_layer_sources(guided text formats runtime)
set(checkers map/from_table.c map/make.c map/scale.c mesh/*.c world/*.c bake/moves/merge.c
    bake/moves/shard_set.c bake/moves/fragment_store.c bake/moves/rows.c base/journal.c
    sweep/piece.c)
list(TRANSFORM checkers PREPEND ${PROJECT_SOURCE_DIR}/src/)
file(GLOB checkers CONFIGURE_DEPENDS ${checkers})
list(APPEND guided ${checkers})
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
