# The linker sends the baker's forks and loops to this program, which times them.
add_executable(task-times EXCLUDE_FROM_ALL task_times.c)
set_target_properties(task-times PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(task-times PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(task-times PRIVATE pathbake)
target_link_options(task-times PRIVATE LINKER:--wrap=pb_fork,--wrap=pb_for)
pathbake_strict(task-times)
add_dependencies(benchmarks task-times)
