/* The prover: asks Z3 whether a legalized function refines the original, on every input.
 *
 * The two functions are as the evaluator takes them (tools/eval/eval.h). Neither is changed. */
#ifndef TOOLS_PROVE_PROVE_H
#define TOOLS_PROVE_PROVE_H

#include "dag/graph/graph.h"

enum { PROOF_DEFAULT_EFFORT = 50 };

struct proof_options {
    lgl_target *target;
    /* When to give up, in millions of the solver's own steps, so that the answer is the same on a busy machine. */
    uint32_t effort;
    /* NULL, or from terms_new (tools/prove/term.h). Many small proofs can share one, and start Z3 only once. */
    struct terms *terms;
};

enum proof_outcome {
    PROOF_PROVED,
    PROOF_REFUTED, /* by a counterexample that the evaluator has confirmed */
    /* All the rest mean "unknown". */
    PROOF_LOOP,
    PROOF_TIMEOUT,
    PROOF_UNMODELLED,
    PROOF_UNCONFIRMED /* the solver has a counterexample, and the evaluator sees nothing wrong on it */
};

struct proof {
    enum proof_outcome outcome;
    const char *explanation; /* in the scratch arena, with no final newline: the counterexample, or why it is unknown */
};

struct proof prove_refinement(lgl_function *original, lgl_function *legalized, const struct proof_options *options);

#endif
