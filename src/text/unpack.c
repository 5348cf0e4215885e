/* Decompression, through zlib and Zstandard. */
#include "text/unpack.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/error.h"
#include "base/span.h"

typedef struct unpacking {
    const void *packed;
    size_t packed_size;
    void *bytes;
    size_t room;
    size_t size; /* above `room` if the data goes on */
} unpacking;

static pb_status inflate_all(unpacking *job, pb_error *error) {
    enum { EITHER_HEADER = 32 };
    z_stream stream = {.next_in = job->packed,
                       .avail_in = (uInt)job->packed_size,
                       .next_out = job->bytes,
                       .avail_out = (uInt)job->room};
    if (inflateInit2(&stream, MAX_WBITS + EITHER_HEADER) != Z_OK)
        return pb_fail_memory(error);
    int result = inflate(&stream, Z_FINISH);
    bool goes_on = result == Z_BUF_ERROR && stream.avail_in;
    const char *cause = stream.msg ? stream.msg : "it is cut short";
    job->size = stream.total_out + goes_on;
    inflateEnd(&stream);
    if (result == Z_MEM_ERROR)
        return pb_fail_memory(error);
    if (result != Z_STREAM_END && !goes_on)
        return pb_fail(error, PB_ERR_FORMAT, "the compressed data is damaged: %s", cause);
    return PB_OK;
}

static pb_status unpack_zstd(unpacking *job, pb_error *error) {
    job->size = ZSTD_decompress(job->bytes, job->room, job->packed, job->packed_size);
    ZSTD_ErrorCode code = ZSTD_getErrorCode(job->size);
    if (code == ZSTD_error_memory_allocation)
        return pb_fail_memory(error);
    if (code == ZSTD_error_dstSize_tooSmall)
        job->size = job->room + 1;
    else if (code != ZSTD_error_no_error)
        return pb_fail(error, PB_ERR_FORMAT, "the compressed data is damaged: %s",
                       ZSTD_getErrorString(code));
    return PB_OK;
}

pb_status pb_unpack(const char *method, const void *packed, size_t packed_size, void *bytes,
                    size_t size, pb_error *error) {
    bool zstd = strcmp(method, "zstd") == 0;
    if (!zstd && strcmp(method, "zlib") != 0 && strcmp(method, "gzip") != 0)
        return pb_fail(error, PB_ERR_FORMAT, "unknown compression %s; expected zlib, gzip or zstd",
                       pb_quoted(pb_span_of(method)).text);
    unpacking job = {packed, packed_size, bytes, size, 0};
    pb_status status = zstd ? unpack_zstd(&job, error) : inflate_all(&job, error);
    if (status == PB_OK && job.size != size)
        return pb_fail(error, PB_ERR_FORMAT,
                       "the data unpacks to %s than the %zu bytes that its size calls for",
                       job.size > size ? "more" : "fewer", size);
    return status;
}
