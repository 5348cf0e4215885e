pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)
pkg_check_modules(PNG REQUIRED IMPORTED_TARGET libpng)

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS unit/*.c support/*.c)
add_executable(unit-tests ${unit_sources})
target_include_directories(unit-tests PRIVATE . ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(unit-tests PRIVATE PB_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(unit-tests PRIVATE pathbake PkgConfig::CRITERION PkgConfig::PNG OpenMP::OpenMP_C
                      Threads::Threads m)
if(PATHBAKE_SANITIZE) # for build time
  target_compile_options(unit-tests PRIVATE -O0)
else()
  target_compile_options(unit-tests PRIVATE -O1)
endif()
if(PATHBAKE_SANITIZE MATCHES "address")
  target_compile_definitions(unit-tests PRIVATE PB_CHECK_ADDRESSES)
endif()
add_test(NAME unit COMMAND unit-tests)

# Plain programs, since ThreadSanitizer does not work inside Criterion.
foreach(subject engine flood)
  add_executable(${subject}-stress stress/${subject}_stress.c)
  target_include_directories(${subject}-stress PRIVATE . ${PROJECT_SOURCE_DIR}
                                                       ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${subject}-stress PRIVATE pathbake Threads::Threads)
  pathbake_strict(${subject}-stress)
  add_test(NAME ${subject}-stress COMMAND ${subject}-stress)
endforeach()

# The command with a solver that lies on request, to show that `bench` catches it.
add_executable(pathbake-faulty cli/faulty_solver.c $<TARGET_OBJECTS:pathbake-cli>)
target_link_libraries(pathbake-faulty PRIVATE pathbake-cli-links)
target_link_options(pathbake-faulty PRIVATE LINKER:--wrap=pb_solve,--wrap=pb_solver_path)
pathbake_strict(pathbake-faulty)

find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
add_test(NAME cli COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/cli/run.py
                          $<TARGET_FILE:pathbake-cli>)
if(PATHBAKE_SANITIZE)
  set_tests_properties(cli PROPERTIES ENVIRONMENT PATHBAKE_SANITIZED=1)
endif()

add_test(NAME build-order COMMAND Python3::Interpreter
         ${CMAKE_CURRENT_SOURCE_DIR}/examples/build_order_test.py $<TARGET_FILE:build-order>)

# It links with the runtime alone, which shows that the runtime needs nothing else.
add_test(NAME walk-table COMMAND walk-table ${CMAKE_CURRENT_SOURCE_DIR}/tables/v1-plain.pbt 0 0 2 2)
set_tests_properties(walk-table PROPERTIES PASS_REGULAR_EXPRESSION "^ok, cost 3.414: 1,0 .* 2,2\n$")

add_subdirectory(isa)

# Tests that need more set-up have a file each.
file(GLOB parts CONFIGURE_DEPENDS *.cmake)
foreach(part ${parts})
  include(${part})
endforeach()
