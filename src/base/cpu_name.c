/* Asks an x86 processor for its name, and Linux for any other's numbers. */
#include "base/cpu_name.h"

#include <stdio.h>

#include "base/input_file.h"
#include "base/span.h"

#if defined(__x86_64__)
#include <cpuid.h>

pb_cpu_name pb_name_cpu(void) {
    unsigned words[13] = {0};
    for (size_t part = 0; part < 3; part++)
        __get_cpuid(0x80000002 + (unsigned)part, &words[4 * part], &words[4 * part + 1],
                    &words[4 * part + 2], &words[4 * part + 3]);
    pb_span brand = pb_span_trim(pb_span_of((const char *)words));
    pb_cpu_name name = {0};
    memcpy(name.text, brand.bytes, brand.size);
    return name;
}
#else
pb_cpu_name pb_name_cpu(void) {
    pb_cpu_name name = {0};
    FILE *file = pb_open_input("/proc/cpuinfo");
    if (!file)
        return name;
    char line[256], maker[16] = "", part[16] = "";
    while (!*part && fgets(line, sizeof line, file)) {
        (void)sscanf(line, "model name : %79[^\n]", name.text);
        (void)sscanf(line, "CPU implementer : %15s", maker);
        (void)sscanf(line, "CPU part : %15s", part);
    }
    fclose(file);
    if (*part)
        snprintf(name.text, sizeof name.text, "Arm (implementer %s, part %s)", maker, part);
    return name;
}
#endif
