# What `cmake --install` copies. Nothing installed holds the prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/pathbake)
foreach(target pathbake pathbake-shared pathbake-runtime pathbake-runtime-shared pathbake-cli)
  if(TARGET ${target})
    install(TARGETS ${target} EXPORT pathbake-targets)
    add_dependencies(pathbake-products ${target})
  endif()
endforeach()
install(DIRECTORY include/pathbake TYPE INCLUDE)
install(FILES ${drop_in} DESTINATION ${CMAKE_INSTALL_DATADIR}/pathbake)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

install(EXPORT pathbake-targets NAMESPACE pathbake:: DESTINATION ${package_folder})
write_basic_package_version_file(pathbake-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/pathbake-config.cmake cmake/pathbake-add-table.cmake
        ${PROJECT_BINARY_DIR}/pathbake-config-version.cmake DESTINATION ${package_folder})

# The loader does not search most prefixes, so under any but /usr the flags include a run path.
# The prefix is known only when installing, so both files are made now.
function(pathbake_install_pc name description)
  file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
  string(REGEX REPLACE "/$" "" pc_to_prefix ${pc_to_prefix})
  foreach(folder LIBDIR INCLUDEDIR)
    file(RELATIVE_PATH prefix_to_${folder} ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_${folder}})
  endforeach()
  list(JOIN ARGN " " private)
  set(rpath "")
  configure_file(cmake/pathbake.pc.in pkgconfig/system/${name}.pc @ONLY)
  if(NOT WIN32)
    set(rpath " -Wl,-rpath,\${libdir}")
  endif()
  configure_file(cmake/pathbake.pc.in pkgconfig/elsewhere/${name}.pc @ONLY)
  install(CODE "set(pathbake_place elsewhere)
                if(CMAKE_INSTALL_PREFIX STREQUAL /usr)
                  set(pathbake_place system)
                endif()")
  install(FILES "${PROJECT_BINARY_DIR}/pkgconfig/\${pathbake_place}/${name}.pc"
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

list(TRANSFORM runtime_links PREPEND -l OUTPUT_VARIABLE runtime_flags)
pathbake_install_pc(pathbake-runtime "Queries on a baked path table" ${runtime_flags})
if(TARGET pathbake)
  pathbake_install_pc(pathbake "${PROJECT_DESCRIPTION}" ${pathbake_link_flags})
endif()

# The command writes these from its own option tables.
function(pathbake_install_printed name folder)
  set(file ${PROJECT_BINARY_DIR}/manual/${name})
  add_custom_command(OUTPUT ${file} COMMAND pathbake-cli ${ARGN} > ${file} DEPENDS pathbake-cli
                     VERBATIM)
  target_sources(pathbake-products PRIVATE ${file})
  install(FILES ${file} DESTINATION ${folder})
endfunction()

if(TARGET pathbake-cli AND NOT WIN32 AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/manual)
  set(data ${CMAKE_INSTALL_DATADIR})
  pathbake_install_printed(pathbake.1 ${CMAKE_INSTALL_MANDIR}/man1 --manual)
  pathbake_install_printed(pathbake ${data}/bash-completion/completions --completion bash)
  pathbake_install_printed(_pathbake ${data}/zsh/vendor-completions --completion zsh)
  pathbake_install_printed(pathbake.fish ${data}/fish/vendor_completions.d --completion fish)
endif()
