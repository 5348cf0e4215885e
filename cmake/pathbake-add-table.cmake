# pathbake_add_table(NAME MAP FILE [OUTPUT FILE] [OPTIONS ARGUMENT...] [DEPENDS FILE...]
#                    [EXCLUDE_FROM_ALL])
#
# Adds the target NAME, which bakes MAP into OUTPUT (NAME.pbt by default), and sets NAME_TABLE to
# that file's full path. It bakes again only when the map, a file that the bake read, OPTIONS or a
# file in DEPENDS changes. OPTIONS go to `pathbake bake`. OUTPUT is relative to the current binary
# folder, and every other path to the current source folder.
#
# When cross-compiling, set PATHBAKE_EXECUTABLE to a pathbake that runs on the build machine.
cmake_policy(VERSION 3.20)

function(pathbake_add_table name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "EXCLUDE_FROM_ALL" "MAP;OUTPUT" "OPTIONS;DEPENDS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "pathbake_add_table(${name}): unexpected '${arg_UNPARSED_ARGUMENTS}'; "
                        "the keywords are MAP, OUTPUT, OPTIONS, DEPENDS and EXCLUDE_FROM_ALL")
  elseif(NOT DEFINED arg_MAP)
    message(FATAL_ERROR "pathbake_add_table(${name}): MAP is missing")
  endif()
  if(PATHBAKE_EXECUTABLE)
    set(baker "${PATHBAKE_EXECUTABLE}")
  elseif(TARGET pathbake::cli AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
    set(baker pathbake::cli)
  else()
    message(FATAL_ERROR "pathbake_add_table(${name}): this build has no pathbake that runs here; "
                        "set PATHBAKE_EXECUTABLE to one")
  endif()

  if(NOT DEFINED arg_OUTPUT)
    set(arg_OUTPUT ${name}.pbt)
  endif()
  cmake_path(ABSOLUTE_PATH arg_MAP NORMALIZE OUTPUT_VARIABLE map)
  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE
             OUTPUT_VARIABLE table)
  cmake_path(GET table PARENT_PATH folder)
  # The depfile repeats paths as they were given, and CMake takes relative ones to start at the
  # binary folder. So the bake runs there, and options that name source files get full paths.
  set(options)
  foreach(word IN LISTS arg_OPTIONS)
    if(word MATCHES "^(--[a-z-]+=)?(.*[./].*)$")
      set(file "${CMAKE_CURRENT_SOURCE_DIR}/${CMAKE_MATCH_2}")
      if(EXISTS "${file}")
        set(word "${CMAKE_MATCH_1}${file}")
      endif()
    endif()
    list(APPEND options "${word}")
  endforeach()

  set(depfile "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.pbt.d")
  add_custom_command(
    OUTPUT "${table}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND "${baker}" bake "${map}" -o "${table}" --depfile "${depfile}" ${options}
    DEPENDS "${map}" ${arg_DEPENDS}
    DEPFILE "${depfile}"
    COMMENT "Baking ${arg_OUTPUT}"
    VERBATIM)
  if(arg_EXCLUDE_FROM_ALL)
    add_custom_target(${name} DEPENDS "${table}")
  else()
    add_custom_target(${name} ALL DEPENDS "${table}")
  endif()
  set(${name}_TABLE "${table}" PARENT_SCOPE)
endfunction()
