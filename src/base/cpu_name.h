/* What the processor calls itself. */
#ifndef PB_BASE_CPU_NAME_H
#define PB_BASE_CPU_NAME_H

typedef struct pb_cpu_name {
    char text[80]; /* empty if it is unknown */
} pb_cpu_name;

pb_cpu_name pb_name_cpu(void);

#endif
