add_test(NAME fleet COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/examples/fleet_test.py
                            $<TARGET_FILE:run-fleet>)
