/* One trial: legalize a module with the checker on, and hold the result against the original in the evaluator. */
#ifndef TESTS_FUZZ_TRIAL_H
#define TESTS_FUZZ_TRIAL_H

#include "tests/fuzz/dice.h"
#include "tools/eval/eval.h"

struct trial {
    lgl_module *original;
    lgl_module *copy; /* it means the same, and gets legalized */
    lgl_options options;
    uint32_t inputs;
};

struct trial_result {
    const char *failure; /* NULL if there is none; in the scratch arena */
    bool refused;        /* the failure is a refusal as unsupported */
    bool is_exact;       /* on some input, every output was compared bit for bit */
};

/* The checker is on, and the reuse policy and the order are random. */
lgl_options trial_options(lgl_target *target, struct dice *dice);
/* Legalizes the module, and verifies the result's structure. */
lgl_status try_legalizing(lgl_module *module, const lgl_options *options);
struct trial_result run_trial(const struct trial *trial);
/* If LEGALIZE_FAILURES names a folder, writes a reproducer there. */
void save_trial(const struct trial *trial, const char *name);

/* The number in an environment variable, if it is set. */
uint64_t setting(const char *name, uint64_t otherwise);

/* graph.c: a trial of a random module on a random target. Returns what went wrong, or NULL. */
const char *fuzz_once(lgl_context *context, struct dice dice, const char *name, bool *is_exact);

#endif
