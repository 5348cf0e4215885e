# It links with the shared library where there is one, so a name that is not exported fails too.
add_executable(released-api api/released.c)
if(TARGET pathbake-shared)
  target_link_libraries(released-api PRIVATE pathbake-shared m)
else()
  target_link_libraries(released-api PRIVATE pathbake m)
endif()
pathbake_strict(released-api)
add_test(NAME released-api COMMAND released-api)

add_test(NAME route-mesh COMMAND route-mesh)
set_tests_properties(route-mesh PROPERTIES PASS_REGULAR_EXPRESSION
                     "^ok, length 8.325: 1,4 4,3 6,3 9,4\ngoal-blocked\n$")
add_test(NAME cross-crowd COMMAND cross-crowd)
set_tests_properties(cross-crowd PROPERTIES PASS_REGULAR_EXPRESSION "\n6 of 6 arrived in [0-9]+ ticks")
add_test(NAME follow-scent COMMAND follow-scent)
set_tests_properties(follow-scent PROPERTIES PASS_REGULAR_EXPRESSION "^found the prey in [0-9][0-9]? steps")
