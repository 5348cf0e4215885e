# The linker redirects the library's calls to the system, so that each of them can be made to fail.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

set(wrapped malloc calloc realloc aligned_alloc free mmap64 munmap fopen64 scandir64 pb_scratch
    write pwrite64 fsync fdatasync sync_file_range ftruncate64 open64 openat64 mkstemp64 linkat
    renameat)
list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
file(GLOB fault_sources CONFIGURE_DEPENDS faults/*.c)
add_executable(faults ${fault_sources})
set_target_properties(faults PROPERTIES OUTPUT_NAME faults-test)
target_include_directories(faults PRIVATE . ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(faults PRIVATE pathbake m)
target_compile_options(faults PRIVATE -O0)
target_link_options(faults PRIVATE ${wrapped})
pathbake_strict(faults)
add_test(NAME faults COMMAND faults)
