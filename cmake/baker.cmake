# libpathbake, which is everything, the runtime included; and the command.
include(cmake/dependencies.cmake)
include(cmake/layers.cmake)

list(REMOVE_ITEM pathbake_layers cli)
pathbake_layer_sources(library_sources ${pathbake_layers})
file(GLOB kernel_sources CONFIGURE_DEPENDS kernels/*.c kernels/ref/*.c)
list(APPEND library_sources ${kernel_sources})
# Only these files are compiled for more than the baseline CPU; the engine picks one at run time.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  file(GLOB avx2_sources CONFIGURE_DEPENDS kernels/x86/*_avx2.c)
  file(GLOB avx512_sources CONFIGURE_DEPENDS kernels/x86/*_avx512.c)
  set(avx2_flags -mavx2 -mbmi -mbmi2 -mpopcnt)
  set(avx512_flags ${avx2_flags} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
  set_source_files_properties(${avx2_sources} PROPERTIES COMPILE_OPTIONS "${avx2_flags}")
  set_source_files_properties(${avx512_sources} PROPERTIES COMPILE_OPTIONS "${avx512_flags}")
  list(APPEND library_sources ${avx2_sources} ${avx512_sources})
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  file(GLOB neon_sources CONFIGURE_DEPENDS kernels/arm/*.c)
  list(APPEND library_sources ${neon_sources})
endif()
# The calls into Recast and into a competition's entry are C++. The C compiler's driver builds them,
# since a library with that language would make CMake ask it of every project that links pathbake.
separate_arguments(c_flags NATIVE_COMMAND "${CMAKE_C_FLAGS}")
set(cxx_objects)
foreach(source mesh/geometry/recast sweep/contenders/classic)
  get_filename_component(name ${source} NAME)
  set(source ${PROJECT_SOURCE_DIR}/src/${source})
  add_custom_command(OUTPUT ${name}.o DEPENDS ${source}.cpp ${source}.h VERBATIM
                     COMMAND ${CMAKE_C_COMPILER} ${c_flags} -O2 -fPIC -fvisibility=hidden
                             -fno-exceptions -fno-rtti -Wall -Wextra -Wconversion
                             -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/src
                             -isystem ${PATHBAKE_RECAST_INCLUDE_DIR} -c ${source}.cpp -o ${name}.o)
  list(APPEND cxx_objects ${PROJECT_BINARY_DIR}/${name}.o)
endforeach()
pathbake_add_libraries(pathbake pathbake SOURCES ${library_sources}
                       OBJECTS ${cxx_objects} LINKS ${pathbake_links}
                       INSTALLED_LINKS ${pathbake_link_flags})
if(WIN32)
  target_link_directories(pathbake INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_LIBDIR}>)
  set_property(SOURCE src/engine/topology.c APPEND PROPERTY COMPILE_DEFINITIONS PB_WITHOUT_HWLOC)
endif()

pathbake_layer_sources(cli_sources cli)
pathbake_port(cli_sources)
if(WIN32)
  enable_language(RC)
  list(APPEND cli_sources src/cli/windows/pathbake.rc)
endif()
# What a program made of the command's objects links. src/cli/memory_limit.c counts allocations.
add_library(pathbake-cli-links INTERFACE)
target_link_libraries(pathbake-cli-links INTERFACE pathbake m)
target_link_options(pathbake-cli-links INTERFACE
  LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc,--wrap=free
  LINKER:--wrap=pb_meter_memory)
add_executable(pathbake-cli ${cli_sources})
add_executable(pathbake::cli ALIAS pathbake-cli)
set_target_properties(pathbake-cli PROPERTIES OUTPUT_NAME pathbake EXPORT_NAME cli)
target_include_directories(pathbake-cli PRIVATE src .)
target_link_libraries(pathbake-cli PRIVATE pathbake-cli-links ${pathbake_links})
pathbake_strict(pathbake-cli)

# A subproject that installs nothing has no use for it, and the sanitizers would report on MPI.
if(PATHBAKE_INSTALL AND NOT PATHBAKE_SANITIZE AND NOT CMAKE_CROSSCOMPILING
   AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  include(cmake/mpi.cmake)
endif()
