# The Python package, on the library of this build. The first python3 on the path may lack NumPy.
if(PATHBAKE_SANITIZE)
  return() # a sanitized library can't be loaded into a plain interpreter
endif()
execute_process(COMMAND ${Python3_EXECUTABLE} -c "import numpy" RESULT_VARIABLE lacks_numpy
                ERROR_QUIET)
set(python ${Python3_EXECUTABLE})
if(lacks_numpy)
  set(python /usr/bin/python3)
endif()
add_test(NAME python COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/cli/run.py
                             $<TARGET_FILE:pathbake-cli>)
set_tests_properties(python PROPERTIES
                     ENVIRONMENT PATHBAKE_SUITE=${CMAKE_CURRENT_SOURCE_DIR}/python)
