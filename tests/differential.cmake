file(GLOB differential_sources CONFIGURE_DEPENDS differential/*.c)
add_executable(differential ${differential_sources} support/sample_map.c support/sample_edit.c
               support/true_costs.c support/oracle.c)
set_target_properties(differential PROPERTIES OUTPUT_NAME differential-test)
target_include_directories(differential PRIVATE . ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(differential PRIVATE pathbake m)
target_compile_options(differential PRIVATE -O1)
pathbake_strict(differential)
add_test(NAME differential COMMAND differential)
