# gppc-driver runs the entry for the Grid-based Path Planning Competition, given a C++ compiler.
include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
  enable_language(CXX)
  add_executable(gppc-driver gppc/Entry.cpp gppc/driver.cpp)
  set_target_properties(gppc-driver PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                        CXX_STANDARD 17 EXCLUDE_FROM_ALL $<NOT:$<BOOL:${PATHBAKE_TESTS}>>)
  target_link_libraries(gppc-driver PRIVATE pathbake m)
  pathbake_strict(gppc-driver)
  add_dependencies(benchmarks gppc-driver)
endif()
