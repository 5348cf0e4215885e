# Helpers for the targets of the top CMakeLists.txt.

function(pathbake_strict target)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wshadow
                           $<$<BOOL:${PATHBAKE_WERROR}>:-Werror>)
  endif()
  if(MINGW) # its isfinite and isnan set this off
    target_compile_options(${target} PRIVATE -Wno-float-conversion)
  endif()
endfunction()

# Lists the C files of these folders of src/, but for other systems' forms and other programs.
function(pathbake_layer_sources list)
  list(TRANSFORM ARGN REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/\\0/*.c")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  list(FILTER sources EXCLUDE REGEX "/(windows|mpi)/[^/]*$")
  set(${list} ${sources} PARENT_SCOPE)
endfunction()

# On Windows, FOLDER/windows/NAME.c takes the place of FOLDER/NAME.c in the list.
function(pathbake_port list)
  set(sources)
  foreach(source IN LISTS ${list})
    string(REGEX REPLACE "/([^/]*)$" "/windows/\\1" ported ${source})
    if(WIN32 AND EXISTS ${ported})
      set(source ${ported})
    endif()
    list(APPEND sources ${source})
  endforeach()
  set(${list} ${sources} PARENT_SCOPE)
endfunction()

# The linker's list of what a shared library exports. Windows has no hidden symbols, so there it
# names each function of the public headers.
function(pathbake_write_exports file)
  set(names "pb_*")
  if(WIN32)
    set(names)
    file(GLOB headers CONFIGURE_DEPENDS include/pathbake/*.h)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
    foreach(header IN LISTS headers)
      file(READ ${header} text)
      string(REGEX MATCHALL "\nPB_API [^(;]*" declared "${text}")
      list(TRANSFORM declared REPLACE ".*[ *\n]" "")
      list(APPEND names ${declared})
    endforeach()
  endif()
  file(CONFIGURE OUTPUT ${file} CONTENT "{ global: ${names}; local: *; };\n")
endfunction()

# Makes the static library `target`, which users know as pathbake::NAME-static, and from the same
# objects the shared library `target`-shared, which they know as pathbake::NAME.
function(pathbake_add_libraries target name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;OBJECTS;LINKS;INSTALLED_LINKS")
  pathbake_port(arg_SOURCES)
  add_library(${target} STATIC ${arg_SOURCES} ${arg_OBJECTS})
  add_library(pathbake::${name}-static ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name}-static)
  target_include_directories(${target} PUBLIC ${public_headers} PRIVATE src .)
  target_link_libraries(${target} PRIVATE "$<BUILD_INTERFACE:${arg_LINKS}>"
                        INTERFACE "$<INSTALL_INTERFACE:${arg_INSTALLED_LINKS}>")
  pathbake_strict(${target})
  if(NOT pathbake_shared)
    add_library(pathbake::${name} ALIAS ${target})
    return()
  endif()

  set(shared ${target}-shared)
  set(abi_version 1) # raise it when programs must be compiled again
  add_library(${shared} SHARED $<TARGET_OBJECTS:${target}> ${arg_OBJECTS})
  add_library(pathbake::${name} ALIAS ${shared})
  add_dependencies(${shared} ${target})
  set_target_properties(${shared} PROPERTIES EXPORT_NAME ${name} OUTPUT_NAME ${target}
                        LINKER_LANGUAGE C SOVERSION ${abi_version}
                        VERSION ${abi_version}.${PROJECT_VERSION_MINOR}.${PROJECT_VERSION_PATCH})
  target_include_directories(${shared} INTERFACE ${public_headers})
  target_link_libraries(${shared} PRIVATE ${arg_LINKS})
  if(NOT APPLE)
    pathbake_write_exports(${PROJECT_BINARY_DIR}/exports.map)
    target_link_options(${shared} PRIVATE LINKER:--version-script=${PROJECT_BINARY_DIR}/exports.map)
    set_target_properties(${shared} PROPERTIES LINK_DEPENDS ${PROJECT_BINARY_DIR}/exports.map)
  endif()
endfunction()
