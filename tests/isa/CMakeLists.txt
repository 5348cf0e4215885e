# One program checks the kernels three ways: natively, with AVX-512 emulated, and NEON under qemu.
set(top ${PROJECT_SOURCE_DIR})
set(check_sources ${CMAKE_CURRENT_SOURCE_DIR}/isa_check.c ${top}/tests/support/sample_map.c)
set(check_includes ${top} ${top}/include ${top}/src ${top}/tests)

add_executable(isa-check ${check_sources})
target_include_directories(isa-check PRIVATE ${check_includes})
target_link_libraries(isa-check PRIVATE pathbake m)
add_test(NAME isa-native COMMAND isa-check)

if(PATHBAKE_SANITIZE OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  return()
endif()

# These objects come before the library, so the linker takes them in place of its own.
add_executable(isa-check-emulated ${check_sources} emulated_cpu.c ${avx512_sources})
target_include_directories(isa-check-emulated PRIVATE ${check_includes})
target_link_libraries(isa-check-emulated PRIVATE pathbake m)
set_target_properties(isa-check-emulated PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
set_source_files_properties(${avx512_sources} PROPERTIES COMPILE_OPTIONS
                            "-O1;-Wno-psabi;-include;${CMAKE_CURRENT_SOURCE_DIR}/emulated_avx512.h")
add_test(NAME isa-avx512-emulated COMMAND isa-check-emulated avx512)

# Only the folders that need no outside library are cross-compiled.
find_program(ARM_COMPILER aarch64-linux-gnu-gcc REQUIRED)
find_program(ARM_EMULATOR qemu-aarch64 REQUIRED)
pathbake_layer_sources(arm_sources base engine runtime map flood hierarchy matrix bake
                       influence/field agents/particles agents/flock)
file(GLOB arm_extras CONFIGURE_DEPENDS ${top}/kernels/*.c ${top}/kernels/ref/*.c
     ${top}/kernels/arm/*.c ${top}/src/agents/range.c ${top}/src/formats/array_writer.c)
list(APPEND arm_sources ${arm_extras})
list(TRANSFORM check_includes PREPEND -I OUTPUT_VARIABLE arm_flags)
foreach(source ${arm_sources} ${check_sources})
  file(RELATIVE_PATH name ${top} ${source})
  string(MAKE_C_IDENTIFIER ${name} name)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
  set(warnings)
  if(name MATCHES "^kernels")
    set(warnings -Wall -Wextra -Wconversion -Werror)
  endif()
  add_custom_command(OUTPUT ${object} DEPENDS ${source} DEPFILE ${object}.d VERBATIM
                     COMMAND ${ARM_COMPILER} -std=c11 -O1 -fopenmp -ffp-contract=off ${warnings}
                             -ffunction-sections -fdata-sections -D_DEFAULT_SOURCE -DPB_WITHOUT_HWLOC ${arm_flags}
                             -MD -MF ${object}.d -c ${source} -o ${object})
  list(APPEND arm_objects ${object})
endforeach()
add_custom_command(OUTPUT isa-check-arm DEPENDS ${arm_objects} VERBATIM
                   COMMAND ${ARM_COMPILER} -fopenmp ${arm_objects} -Wl,--gc-sections -lm
                           -o isa-check-arm)
add_custom_target(isa-check-neon ALL DEPENDS isa-check-arm)
add_test(NAME isa-neon-qemu COMMAND ${ARM_EMULATOR} -L /usr/aarch64-linux-gnu
                                    ${CMAKE_CURRENT_BINARY_DIR}/isa-check-arm neon)
