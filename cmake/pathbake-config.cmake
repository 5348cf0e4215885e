# What find_package(pathbake) loads. docs/installing.md lists the targets.
include("${CMAKE_CURRENT_LIST_DIR}/pathbake-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/pathbake-add-table.cmake")

# Without shared libraries, the plain names mean the static ones.
foreach(pathbake_part pathbake runtime)
  if(TARGET pathbake::${pathbake_part}-static AND NOT TARGET pathbake::${pathbake_part})
    add_library(pathbake::${pathbake_part} ALIAS pathbake::${pathbake_part}-static)
  endif()
endforeach()
unset(pathbake_part)
