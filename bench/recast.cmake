# Given Detour and a C++ compiler, recast-bench times Recast beside `pathbake mesh`, detour-bench
# times Detour beside the mesh routers, and level-bench compares what both can reach in a level.
include(CheckLanguage)
check_language(CXX)
find_library(Detour_LIBRARY Detour)
if(Detour_LIBRARY AND CMAKE_CXX_COMPILER)
  enable_language(CXX)
  foreach(peer recast detour level)
    add_executable(${peer}-bench EXCLUDE_FROM_ALL ${peer}_bench.cpp)
    set_target_properties(${peer}-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    target_include_directories(${peer}-bench SYSTEM PRIVATE ${PATHBAKE_RECAST_INCLUDE_DIR})
    target_link_libraries(${peer}-bench PRIVATE pathbake ${Detour_LIBRARY}
                          ${PATHBAKE_RECAST_LIBRARY} m)
    add_dependencies(benchmarks ${peer}-bench)
  endforeach()
endif()
