/* Reads and extends a journal's file. */
#include "base/journal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/crc32c.h"
#include "base/error.h"

enum { SIGNATURE_BYTES = 8, LONGEST_HEAD = SIGNATURE_BYTES + 8 };

static uint32_t checksum_of(const uint8_t *entry) {
    return pb_crc32c(0, entry + PB_JOURNAL_JOB, pb_entry_bytes(entry) - PB_JOURNAL_JOB);
}

void pb_entry_seal(uint8_t *entry, uint32_t job, uint64_t key) {
    pb_put32(entry + PB_JOURNAL_JOB, job);
    pb_put64(entry + PB_JOURNAL_KEY, key);
    pb_put32(entry, checksum_of(entry));
}

bool pb_entry_is_intact(const uint8_t *bytes, size_t size) {
    return size >= PB_JOURNAL_BODY && pb_get64(bytes + PB_JOURNAL_SIZE) == size &&
           pb_get32(bytes) == checksum_of(bytes);
}

static pb_status status_of(const pb_journal *journal, int failure, const char *action,
                           pb_error *error) {
    if (!failure)
        return PB_OK;
    return pb_fail_errno(error, failure,
                         journal->path ? journal->path : "the file of finished pieces", action);
}

static size_t head_bytes(const pb_journal *journal) {
    return journal->key_in_head ? LONGEST_HEAD : SIGNATURE_BYTES;
}

static int write_head(pb_journal *journal) {
    uint8_t head[LONGEST_HEAD];
    memcpy(head, journal->signature, SIGNATURE_BYTES);
    pb_put64(head + SIGNATURE_BYTES, journal->key);
    int failure = pb_work_file_shorten(journal->file, 0);
    if (!failure)
        failure = pb_work_file_write(journal->file, 0, head, head_bytes(journal));
    journal->end = failure ? 0 : head_bytes(journal);
    return failure;
}

/* Opens the file if it is a journal of this kind, or the start of one. Sets *size to 0 unless it
 * has our whole head. */
static int claim(pb_journal *journal, bool create, uint64_t *size) {
    uint8_t head[LONGEST_HEAD] = {0};
    *size = 0;
    int failure = pb_work_file_claim(journal->path, create, &journal->file);
    if (failure == ENOENT && !create)
        return 0;
    if (!failure)
        failure = pb_work_file_size(journal->file, size);
    size_t known = *size < sizeof head ? (size_t)*size : sizeof head;
    if (!failure)
        failure = pb_work_file_read(journal->file, 0, head, known);
    if (!failure &&
        !memcmp(head, journal->signature, known < SIGNATURE_BYTES ? known : SIGNATURE_BYTES)) {
        if (known < head_bytes(journal) ||
            (journal->key_in_head && pb_get64(head + SIGNATURE_BYTES) != journal->key))
            *size = 0;
        return 0;
    }
    pb_work_file_close(journal->file, false);
    journal->file = NULL;
    *size = 0;
    if (failure && failure != EBUSY && failure != EACCES && failure != ENAMETOOLONG)
        return failure;
    journal->path = NULL;
    return 0;
}

/* Leaves *entry NULL where the file ends, is torn, or goes on with another key. */
static int read_next(const pb_journal *journal, uint64_t file_size, uint8_t **entry) {
    uint8_t head[PB_JOURNAL_BODY];
    uint64_t left = file_size - journal->end;
    *entry = NULL;
    if (left < sizeof head)
        return 0;
    int failure = pb_work_file_read(journal->file, journal->end, head, sizeof head);
    if (failure || pb_get64(head + PB_JOURNAL_SIZE) > left || pb_entry_bytes(head) < sizeof head ||
        (!journal->key_in_head && pb_entry_key(head) != journal->key))
        return failure;
    size_t size = pb_entry_bytes(head);
    uint8_t *bytes = malloc(size);
    failure = bytes ? pb_work_file_read(journal->file, journal->end, bytes, size) : ENOMEM;
    if (!failure && pb_entry_is_intact(bytes, size))
        *entry = bytes;
    else
        free(bytes);
    return failure;
}

static pb_status replay(pb_journal *journal, uint64_t file_size, pb_journal_visitor *visit,
                        void *context, pb_error *error) {
    for (journal->end = head_bytes(journal);;) {
        uint8_t *entry;
        int failure = read_next(journal, file_size, &entry);
        if (failure)
            return status_of(journal, failure, "read", error);
        size_t size = entry ? pb_entry_bytes(entry) : 0;
        pb_status status = entry ? visit(entry, journal->end, context, error) : PB_ERR_DAMAGED;
        if (status == PB_ERR_DAMAGED)
            return status_of(journal, pb_work_file_shorten(journal->file, journal->end), "write",
                             error);
        if (status != PB_OK)
            return status;
        journal->end += size;
    }
}

pb_status pb_journal_resume(pb_journal *journal, pb_journal_visitor *visit, void *context,
                            pb_error *error) {
    journal->synced_at = pb_now();
    uint64_t size = 0;
    pb_status status =
        status_of(journal, journal->path ? claim(journal, false, &size) : 0, "read", error);
    if (status == PB_OK && size)
        status = replay(journal, size, visit, context, error);
    if (status != PB_OK) { /* the file stays as it is, for another try */
        pb_work_file_close(journal->file, false);
        *journal = (pb_journal){0};
    }
    return status;
}

static int create(pb_journal *journal) {
    uint64_t size;
    return journal->path && !journal->file ? claim(journal, true, &size) : 0;
}

pb_status pb_journal_require_file(pb_journal *journal, const char *beside, pb_error *error) {
    int failure = create(journal);
    if (!failure && !journal->file)
        failure = pb_work_file_nameless(beside, &journal->file);
    return status_of(journal, failure, "write", error);
}

pb_status pb_journal_append(pb_journal *journal, const uint8_t *entry, uint64_t *offset,
                            pb_error *error) {
    *offset = 0;
    int failure = create(journal);
    if (failure || !journal->file)
        return status_of(journal, failure, "write", error);
    failure = journal->end ? 0 : write_head(journal);
    if (!failure)
        failure = pb_work_file_write(journal->file, journal->end, entry, pb_entry_bytes(entry));
    if (!failure) {
        *offset = journal->end;
        journal->end += pb_entry_bytes(entry);
    }
    return status_of(journal, failure, "write", error);
}

pb_status pb_journal_sync(pb_journal *journal, pb_error *error) {
    int failure = journal->file ? pb_work_file_sync(journal->file) : 0;
    journal->synced_at = pb_now();
    return status_of(journal, failure, "write", error);
}

pb_status pb_journal_read(const pb_journal *journal, uint64_t offset, void *bytes, size_t size,
                          pb_error *error) {
    return status_of(journal, pb_work_file_read(journal->file, offset, bytes, size), "read", error);
}

void pb_journal_close(pb_journal *journal, bool done) {
    uint64_t size = 0;
    bool is_empty = journal->end ? journal->end == head_bytes(journal)
                                 : journal->file && !pb_work_file_size(journal->file, &size) &&
                                       size <= head_bytes(journal);
    pb_work_file_close(journal->file, done || is_empty);
    journal->file = NULL;
}
