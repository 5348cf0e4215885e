# The example's fleet with cached searches in place of its table, and a flood beside one of those.
add_library(cached-searches OBJECT EXCLUDE_FROM_ALL baselines/cached_searches.c)
target_link_libraries(cached-searches PUBLIC pathbake)
target_include_directories(cached-searches PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_options(cached-searches PRIVATE -O3 -march=native)
target_link_libraries(heading-bench PRIVATE cached-searches)

list(FILTER fleet_sources EXCLUDE REGEX /guide\\.c$)
add_executable(fleet-baseline EXCLUDE_FROM_ALL ${fleet_sources})
set_target_properties(fleet-baseline PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(fleet-baseline PRIVATE cached-searches)
add_dependencies(benchmarks fleet-baseline run-fleet)
