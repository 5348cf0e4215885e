# Cross-builds for 64-bit Windows:  cmake -S . -B build-windows --toolchain cmake/mingw-w64.cmake
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)

# Take the libraries that `./dev windows-libraries` builds, and keep the host's out.
get_filename_component(PATHBAKE_WINDOWS_LIBRARIES ../build-windows-libraries ABSOLUTE
                       BASE_DIR ${CMAKE_CURRENT_LIST_DIR})
list(APPEND CMAKE_FIND_ROOT_PATH ${PATHBAKE_WINDOWS_LIBRARIES} /usr/x86_64-w64-mingw32)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(ENV{PKG_CONFIG_LIBDIR} ${PATHBAKE_WINDOWS_LIBRARIES}/lib/pkgconfig)
