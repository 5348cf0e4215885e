/* Opening a file for reading. */
#ifndef PB_BASE_INPUT_FILE_H
#define PB_BASE_INPUT_FILE_H

#include <stdio.h>

/* As fopen(path, "rb"), but the path is UTF-8 on every system, and child processes do not inherit
 * the file. */
FILE *pb_open_input(const char *path);

#endif
