if(TARGET gppc-driver)
  add_test(NAME gppc COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/examples/gppc_test.py
                             $<TARGET_FILE:gppc-driver>)
endif()
