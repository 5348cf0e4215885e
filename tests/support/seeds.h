/* How many seeded cases a test tries. */
#ifndef TESTS_SUPPORT_SEEDS_H
#define TESTS_SUPPORT_SEEDS_H

/* The address sanitizer is five times slower, and meets the same code in fewer. */
#ifdef PB_CHECK_ADDRESSES
#define TRIED(count) (((count) + 3) / 4)
#else
#define TRIED(count) (count)
#endif

#endif
