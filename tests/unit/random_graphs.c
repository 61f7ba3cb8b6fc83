/* The graph fuzzer as a seeded property test. LEGALIZE_GRAPHS=N tries N graphs a batch, and LEGALIZE_SEED others. */
#include "tests/fuzz/trial.h"
#include "tests/unit/harness.h"

#include <stdio.h>

enum { BATCHES = 4, GRAPHS_PER_BATCH = 100 };

TEST(random_graphs_keep_their_invariants_and_their_meaning)
{
    uint64_t count = setting("LEGALIZE_GRAPHS", GRAPHS_PER_BATCH);
    uint64_t first = setting("LEGALIZE_SEED", 0) + (uint64_t)iteration * count;
    uint32_t failures = 0;
    uint32_t exact = 0;
    for (uint64_t seed = first; seed < first + count; seed++) {
        lgl_context *own = lgl_context_new(NULL);
        struct guard guard;
        if (GUARD_FAILED(own, &guard))
            ck_abort_msg("graph-%ju: %s", (uintmax_t)seed, own->message);
        bool is_exact;
        const char *name = scratch_format(own, "graph-%ju", (uintmax_t)seed);
        const char *failure = fuzz_once(own, (struct dice){.seed = hash_mix(0, seed)}, name, &is_exact);
        if (failure)
            fprintf(stderr, "%s: %s\n", name, failure);
        failures += failure != NULL;
        exact += is_exact;
        lgl_context_free(own);
    }
    ck_assert_uint_eq(failures, 0);
    ck_assert_uint_ge(exact, count / 2);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, random_graphs_keep_their_invariants_and_their_meaning, 0, BATCHES);
}
