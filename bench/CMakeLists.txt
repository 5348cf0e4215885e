# NAME_bench.c is the program NAME-bench, and `benchmarks` builds them all.
add_custom_target(benchmarks)
file(GLOB drivers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_bench.c)
foreach(driver ${drivers})
  string(REPLACE _bench.c -bench program ${driver})
  add_executable(${program} EXCLUDE_FROM_ALL ${driver})
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_link_libraries(${program} PRIVATE pathbake m)
  target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
  pathbake_strict(${program})
  add_dependencies(benchmarks ${program})
endforeach()

# Programs that need more, such as a peer's library.
file(GLOB parts CONFIGURE_DEPENDS *.cmake)
foreach(part ${parts})
  include(${part})
endforeach()
