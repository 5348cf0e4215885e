/* A checkpoint: a file to which the results of numbered jobs are added as they are finished, so a
 * kill can tear only the last. Each result is an entry, in the form that also goes from a member to
 * its leader. A job does without a journal rather than touch a file that another job holds, or
 * that is somebody's own. */
#ifndef PB_BASE_JOURNAL_H
#define PB_BASE_JOURNAL_H

#include <pathbake/status.h>

#include "base/bytes.h"
#include "base/work_file.h"

/* Byte offsets in an entry. The CRC-32C at 0 covers all that follows it. */
enum {
    PB_JOURNAL_JOB = 4,
    PB_JOURNAL_SIZE = 8, /* of the whole entry */
    PB_JOURNAL_KEY = 16, /* a hash of all that the result depends on */
    PB_JOURNAL_BODY = 24,
};

static inline uint32_t pb_entry_job(const uint8_t *entry) {
    return pb_get32(entry + PB_JOURNAL_JOB);
}

static inline size_t pb_entry_bytes(const uint8_t *entry) {
    return (size_t)pb_get64(entry + PB_JOURNAL_SIZE);
}

static inline uint64_t pb_entry_key(const uint8_t *entry) {
    return pb_get64(entry + PB_JOURNAL_KEY);
}

/* Fills in the rest of the head of an entry that has its size and its body. */
void pb_entry_seal(uint8_t *entry, uint32_t job, uint64_t key);

/* Whether the bytes are one sealed entry, undamaged. */
bool pb_entry_is_intact(const uint8_t *bytes, size_t size);

/* Set the first four fields, and zero the rest. */
typedef struct pb_journal {
    const char *path;      /* NULL if there is to be none; also cleared if it can't be had */
    const char *signature; /* the file's first 8 bytes */
    uint64_t key;
    bool key_in_head;   /* it follows the signature; otherwise every entry has it */
    pb_work_file *file; /* NULL until there is one */
    uint64_t end;       /* 0 until the file has our head */
    double synced_at;
} pb_journal;

/* Takes over an intact entry, which starts at `offset`. PB_ERR_DAMAGED cuts the journal off there.
 */
typedef pb_status pb_journal_visitor(uint8_t *entry, uint64_t offset, void *context,
                                     pb_error *error);

/* Visits the entries that an earlier run with the same key left. Close it also on failure. */
pb_status pb_journal_resume(pb_journal *journal, pb_journal_visitor *visit, void *context,
                            pb_error *error);

/* Makes sure of a file, for entries that don't fit in memory. If it can't be the journal's own, it
 * is a nameless one in the folder of `beside`, or with NULL in the one for temporary files. */
pb_status pb_journal_require_file(pb_journal *journal, const char *beside, pb_error *error);

/* Sets *offset to where the sealed entry went, or to 0 if there is no file to be had. */
pb_status pb_journal_append(pb_journal *journal, const uint8_t *entry, uint64_t *offset,
                            pb_error *error);

/* Waits until the disk has all that was added. */
pb_status pb_journal_sync(pb_journal *journal, pb_error *error);

/* Any thread may call it. */
pb_status pb_journal_read(const pb_journal *journal, uint64_t offset, void *bytes, size_t size,
                          pb_error *error);

/* Removes the file if the work is `done`, or it has no entry. */
void pb_journal_close(pb_journal *journal, bool done);

#endif
