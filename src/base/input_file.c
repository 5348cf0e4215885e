/* Opens a file for reading. */
#include "base/input_file.h"

FILE *pb_open_input(const char *path) {
    return fopen(path, "rbe");
}
