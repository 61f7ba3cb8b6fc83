/* Putting a formula to Z3, and putting its answer to the evaluator. */
#ifndef TOOLS_PROVE_SOLVER_H
#define TOOLS_PROVE_SOLVER_H

#include "tools/eval/eval.h"
#include "tools/prove/side.h"

/* All its questions share one allowance of effort. */
struct solver {
    struct owned owned;
    terms *t;
    uint64_t steps_left;
    Z3_model model; /* of the latest formula that had one */
};

/* It must be freed, with owned_free, before its terms. */
struct solver *solver_new(terms *t, uint64_t steps);
/* Whether the formula can be true. "Maybe" if the effort runs out. */
enum answer solver_can_satisfy(struct solver *solver, term formula);

/* witness.c: the solver's model as an input for the evaluator, in the scratch arena. */
struct eval_input witness_of(const struct solver *solver, const struct query *query, const struct signature *source,
                             const lanes *arguments, const struct signature *lowered, const lanes *parts);

#endif
