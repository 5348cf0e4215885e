# A user's project. It takes pathbake from FETCH_FROM, a git URL, or else from an installation.
cmake_minimum_required(VERSION 3.20)
project(game C)

if(FETCH_FROM)
  include(FetchContent)
  FetchContent_Declare(pathbake GIT_REPOSITORY ${FETCH_FROM} GIT_TAG main)
  FetchContent_MakeAvailable(pathbake)
else()
  find_package(pathbake 0.1 REQUIRED)
endif()
enable_testing()

pathbake_add_table(level MAP "assets/town square.map" OUTPUT tables/level.pbt
                   OPTIONS --links assets/links.csv)

foreach(linkage "" -static)
  add_executable(bake${linkage} bake.c)
  target_link_libraries(bake${linkage} PRIVATE pathbake::pathbake${linkage})
  add_executable(walk${linkage} walk_table.c)
  target_link_libraries(walk${linkage} PRIVATE pathbake::runtime${linkage})
endforeach()
