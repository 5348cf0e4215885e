/* The command's own calls to the system, on POSIX. */
#include "cli/system.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

void pb_system_start(void) {
    /* Otherwise an output file could become descriptor 1 or 2, and receive our messages. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            (void)!open("/dev/null", O_RDONLY);
    /* A failed write is an error to report. */
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    /* hwloc's plugins look for GPUs and displays, which is slow and of no use here. */
    setenv("HWLOC_PLUGINS_PATH", "", 0);
}

double pb_cli_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bool pb_stderr_is_terminal(void) {
    return isatty(STDERR_FILENO);
}

int pb_terminal_columns(void) {
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

void pb_system_on_interrupt(void (*handler)(int)) {
    struct sigaction action = {.sa_handler = handler};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGALRM, &action, NULL);
}

void pb_system_interrupt_after(unsigned seconds) {
    alarm(seconds);
}

bool pb_system_identify(const char *path, pb_file_identity *identity) {
    struct stat facts;
    if (stat(path, &facts) != 0)
        return false;
    *identity = (pb_file_identity){S_ISREG(facts.st_mode), facts.st_dev, facts.st_ino};
    return true;
}

const char *pb_system_last_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool pb_system_same_name(const char *one, const char *other) {
    return strcmp(one, other) == 0;
}
