# It reads dynamic scenarios itself, to play them on fresh maps too.
target_include_directories(live-bench PRIVATE ${PROJECT_SOURCE_DIR}/src)
