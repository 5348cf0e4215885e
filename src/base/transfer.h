/* Moves all of a buffer to or from a POSIX descriptor, however little each call takes. */
#ifndef PB_BASE_TRANSFER_H
#define PB_BASE_TRANSFER_H

#include <errno.h>
#include <poll.h>
#include <stdint.h>
#include <unistd.h>

/* Reads into `to`, or if that is NULL, writes `from`. A write at a negative offset goes to the
 * descriptor's position. Returns 0 or an errno. */
static inline int pb_transfer(int file, int64_t offset, char *to, const char *from, size_t size) {
    for (size_t done = 0; done < size;) {
        off_t at = offset + (off_t)done;
        ssize_t moved = to           ? pread(file, to + done, size - done, at)
                        : offset < 0 ? write(file, from + done, size - done)
                                     : pwrite(file, from + done, size - done, at);
        if (moved > 0)
            done += (size_t)moved;
        else if (moved == 0)
            return to ? EIO : ENOSPC;
        else if (errno == EAGAIN && !to)
            poll(&(struct pollfd){.fd = file, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

#endif
