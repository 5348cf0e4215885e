# pathbake-mpi, where there is an MPI: the command's own objects, under another main.
find_package(MPI QUIET COMPONENTS C)
if(NOT MPI_C_FOUND)
  return()
endif()

file(GLOB mpi_sources CONFIGURE_DEPENDS src/cli/mpi/*.c)
add_executable(pathbake-mpi ${mpi_sources}
               "$<FILTER:$<TARGET_OBJECTS:pathbake-cli>,EXCLUDE,/main[.]c[.]o$>")
add_dependencies(pathbake-mpi pathbake-cli)
target_include_directories(pathbake-mpi PRIVATE src .)
target_link_libraries(pathbake-mpi PRIVATE pathbake-cli-links MPI::MPI_C Threads::Threads)
pathbake_strict(pathbake-mpi)
