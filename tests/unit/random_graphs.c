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

/* What the fuzzer has found, and is unlikely to find again in a short run. */
static const struct finding {
    type_id legal[2];
    enum op lacking; /* on the first type */
    const char *body;
} findings[] = {
    {{TYPE_I16, TYPE_I128}, OP_MUL, "(%x: i129) -> i129 {\n %r = ctlz %x : i129\n ret %r"},
    {{TYPE_I32, TYPE_I64},
     OP_CMPXCHG,
     "(%p: ptr, %x: i64) -> i1 {\n %old, %r = cmpxchg %p, %x, %x align 8 monotonic else monotonic : i64, i1\n ret %r"},
    {{TYPE_I8, TYPE_I32},
     OP_MUL,
     "(%p: ptr, %x: <2 x i8>) {\n %r = shl %x, %x : <2 x i8>\n store %p, %r align 2 monotonic\n ret"},
    {{TYPE_I8, TYPE_I32},
     OP_MUL,
     "(%x: <4 x i8>) -> <2 x i16> {\n %s = shl %x, %x : <4 x i8>\n %r = bitcast %s : <2 x i16>\n ret %r"},
    {{TYPE_I8, TYPE_I8}, OP_MUL, "(%p: ptr, %n: i16) -> ptr {\n %r = ptradd %p, %n : ptr\n ret %r"},
};

TEST(earlier_findings_stay_fixed)
{
    struct finding finding = findings[iteration];
    lgl_target *target = target_new(context, "finding");
    target_add_legal(target, finding.legal[0]);
    if (finding.legal[1] != finding.legal[0])
        target_add_legal(target, finding.legal[1]);
    target_add_lack(target, finding.lacking, finding.legal[0]);
    target->atomic_bits = finding.legal[1];
    target_finish(target);
    context->max_nodes = 1 << 16;
    const char *text = scratch_format(context, "dag 1\nfunction @f%s\n}\n", finding.body);
    struct trial trial = {.options = {.target = target, .check = CHECK_FULL}, .inputs = 300};
    trial.original = parse_module(context, "finding", text, strlen(text), NULL);
    trial.copy = parse_module(context, "finding", text, strlen(text), NULL);
    struct trial_result result = run_trial(&trial);
    ck_assert_msg(!result.failure, "%s", result.failure);
    ck_assert(result.is_exact);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, random_graphs_keep_their_invariants_and_their_meaning, 0, BATCHES);
    tcase_add_loop_test(tests, earlier_findings_stay_fixed, 0, COUNT_OF(findings));
}
