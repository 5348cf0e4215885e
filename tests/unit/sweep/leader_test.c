/* Shared sweeps and their checkpoints, with a link that calls the leader directly. */
#include <criterion/criterion.h>
#include <string.h>

#include <pathbake/sweep_crew.h>

#include "support/scratch_dir.h"
#include "sweep/cluster.h"
#include "sweep/sweep.h"

enum { MAPS = 3 };

static scratch_dir *dir;
static pb_engine *engine;
static const char *paths[MAPS];
static pb_sweep_options options;

static void set_up(void) {
    static const char *const algorithms[] = {"bfs", "dijkstra"};
    static const unsigned one_thread = 1;
    dir = scratch_dir_create();
    paths[0] = scratch_dir_write_text(dir, "a.csv", "1,2\n0,3\n");
    paths[1] = scratch_dir_write_text(dir, "b.gr", "p sp 2 2\na 1 2 5\na 2 1 7\n");
    paths[2] = scratch_dir_write_text(dir, "c.csv", "1,1,4\n1,0,1\n");
    cr_assert_eq(pb_engine_create(NULL, &engine, NULL), PB_OK);
    pb_sweep_options_default(&options, sizeof options);
    options.algorithms = algorithms;
    options.algorithm_count = 2;
    options.threads = &one_thread;
    options.thread_count = 1;
    options.checkpoint = scratch_dir_path(dir, "saved");
}

static void tear_down(void) {
    pb_engine_destroy(engine);
    scratch_dir_remove(dir);
}

TestSuite(sweep_leader, .init = set_up, .fini = tear_down);

static pb_sweep_leader *open_leader(void) {
    pb_sweep_leader *leader;
    cr_assert_eq(pb_sweep_leader_open(engine, paths, MAPS, &options, &leader, NULL), PB_OK);
    return leader;
}

static pb_status ask(unsigned threads, pb_piece_range *range, void *leader, pb_error *error) {
    (void)threads, (void)error;
    *range = pb_sweep_leader_assign(leader);
    return PB_OK;
}

/* Each piece arrives cut short, then damaged, and then twice. */
static pb_status deliver(const void *bytes, size_t size, void *leader, pb_error *error) {
    uint8_t damaged[4096];
    cr_assert_leq(size, sizeof damaged);
    memcpy(damaged, bytes, size);
    damaged[size / 2] ^= 1;
    cr_expect_eq(pb_sweep_leader_accept(leader, bytes, size - 1, NULL), PB_ERR_DAMAGED);
    cr_expect_eq(pb_sweep_leader_accept(leader, damaged, size, NULL), PB_ERR_DAMAGED);
    (void)pb_sweep_leader_accept(leader, bytes, size, NULL);
    return pb_sweep_leader_accept(leader, bytes, size, error);
}

static pb_status work_for(pb_sweep_leader *leader, pb_error *error) {
    pb_leader_link link = {sizeof link, ask, deliver, leader};
    return pb_sweep_for_leader(engine, paths, MAPS, &options, &link, error);
}

/* Checks the records against those of a fresh sweep, and returns the pieces that were resumed. */
static size_t finish(pb_sweep_leader *leader) {
    pb_sweep *shared, *fresh;
    pb_sweep_options plain = options;
    plain.checkpoint = NULL;
    cr_assert_eq(pb_sweep_leader_finish(leader, &shared, NULL), PB_OK);
    cr_assert_eq(pb_sweep_run(engine, paths, MAPS, &plain, &fresh, NULL), PB_OK);
    size_t i = 0;
    for (const pb_sweep_record *want; (want = pb_sweep_record_at(fresh, i)); i++) {
        const pb_sweep_record *got = pb_sweep_record_at(shared, i);
        cr_assert_not_null(got);
        cr_expect_str_eq(got->map, want->map);
        cr_expect_str_eq(got->chosen, want->chosen);
        cr_expect_str_eq(got->message, want->message);
        cr_expect(got->verdict == want->verdict && got->nodes == want->nodes &&
                  got->expansions == want->expansions && got->cost == want->cost);
    }
    cr_expect_null(pb_sweep_record_at(shared, i));
    size_t resumed = pb_sweep_resumed_pieces(shared);
    pb_sweep_destroy(shared);
    pb_sweep_destroy(fresh);
    return resumed;
}

static void leave_checkpoint(void) {
    pb_sweep_leader *leader = open_leader();
    cr_assert_eq(pb_sweep_leader_work(leader, NULL), PB_OK);
    pb_sweep_leader_abandon(leader);
}

Test(sweep_leader, records_keep_their_order_and_a_lost_piece_is_made_up) {
    pb_sweep_leader *leader = open_leader();
    cr_expect_eq(pb_sweep_leader_assign(leader).count, 1);
    cr_expect_eq(work_for(leader, NULL), PB_OK);
    cr_expect_eq(finish(leader), 0);
    cr_expect_eq(scratch_dir_count(dir), MAPS);
}

Test(sweep_leader, a_member_with_other_options_or_files_is_refused) {
    pb_sweep_leader *leader = open_leader();
    pb_error error;
    options.seed++;
    cr_expect_eq(work_for(leader, &error), PB_ERR_DAMAGED);
    cr_expect(strstr(error.message, "a.csv"), "%s", error.message);
    options.seed--;
    paths[1] = scratch_dir_write_text(dir, "b2.csv", "1,1\n");
    cr_expect_eq(work_for(leader, NULL), PB_ERR_DAMAGED);
    pb_sweep_leader_abandon(leader);
}

Test(sweep_leader, only_pieces_of_the_same_files_and_options_are_resumed) {
    leave_checkpoint();
    cr_expect_eq(finish(open_leader()), MAPS);

    leave_checkpoint();
    scratch_dir_write_text(dir, "a.csv", "1,2\n0,4\n");
    scratch_dir_write_text(dir, "b.co", "p aux sp co 2\nv 1 0 0\nv 2 1 0\n");
    cr_expect_eq(finish(open_leader()), 1);

    leave_checkpoint();
    options.random_queries = 7;
    cr_expect_eq(finish(open_leader()), 0);
}

Test(sweep_leader, a_piece_that_failed_is_tried_again) {
    scratch_dir_write_text(dir, "a.csv", "1,-2\n");
    leave_checkpoint();
    cr_expect_eq(finish(open_leader()), MAPS - 1);
}

Test(sweep_leader, a_torn_checkpoint_gives_its_whole_pieces) {
    leave_checkpoint();
    size_t size, resumed = 0;
    const char *saved = scratch_dir_read(dir, "saved", &size);
    for (size_t kept = 0; kept < size; kept += kept < 48 ? 6 : 600) {
        scratch_dir_write(dir, "saved", saved, kept);
        size_t now = finish(open_leader());
        cr_expect(now >= resumed && now < MAPS);
        resumed = now;
    }
    cr_expect_eq(resumed, MAPS - 1);
}

Test(sweep_leader, a_file_that_is_no_checkpoint_is_left_alone) {
    scratch_dir_write_text(dir, "saved", "my notes");
    cr_expect_eq(finish(open_leader()), 0);
    cr_expect_str_eq(scratch_dir_read(dir, "saved", NULL), "my notes");
}
