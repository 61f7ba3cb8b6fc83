/* The evaluator: runs a function before and after legalization, and says whether the second refines the first.
 *
 * The two functions belong to two modules of one context, in which equal names mean the same thing. The legalized one
 * has either the original's signature or the one that targets/model/abi.h makes of it. Neither is changed. */
#ifndef TOOLS_EVAL_EVAL_H
#define TOOLS_EVAL_EVAL_H

#include "dag/graph/graph.h"

struct eval_options {
    lgl_target *target;
    uint64_t seed;
    uint32_t inputs; /* how many to try; 0 means a thousand, or more to reach everything. Fewer if they are slow. */
    uint32_t haste;  /* each unit halves the steps that the original, and the whole comparison, may take */
};

enum eval_outcome {
    EVAL_AGREES,  /* on at least one input, and differs on none */
    EVAL_DIFFERS, /* there is a counterexample */
    EVAL_NOT_RUN  /* it holds something that cannot be run, or no input proved anything */
};

/* How much of the original ran, on inputs that were compared. An output is a store, or a `ret` with a value. */
struct eval_coverage {
    uint32_t blocks, blocks_reached;
    uint32_t outputs, outputs_defined;
    const char *gaps; /* in the scratch arena: what is missing, in lines that each start with a newline */
};

static inline bool eval_is_covered(struct eval_coverage coverage)
{
    return coverage.blocks_reached == coverage.blocks && coverage.outputs_defined == coverage.outputs;
}

struct eval_verdict {
    enum eval_outcome outcome;
    uint32_t agreed;     /* inputs on which the original is defined and the two agree */
    uint32_t exact;      /* those of them on which no output of the original is poison or left open */
    bool modelled_calls; /* it calls functions with no body, whose results were made up */
    const char
        *explanation; /* in the scratch arena, with no final newline: the counterexample, or why it was not run */
    struct eval_coverage coverage; /* of one function that agrees, on inputs that were not given */
};

/* Compares them on edge-heavy random arguments and memory, steered towards what has not yet run. */
struct eval_verdict eval_compare(lgl_function *original, lgl_function *legalized, const struct eval_options *options);

/* The same, with the function of the same name in another module. */
struct eval_verdict eval_compare_namesake(lgl_function *original, lgl_module *legalized,
                                          const struct eval_options *options);

/* Bytes at a fixed address. With a name, that symbol is at the address, and `size` may be 0. */
struct eval_region {
    const char *symbol;
    uint64_t address, size;
    const uint8_t *bytes;
};

/* An argument is its lanes in turn, each in word_count(bits) words, low word first; a pointer is its address. */
struct eval_input {
    const uint64_t *const *arguments;           /* one for each parameter of the original */
    const uint64_t *const *legalized_arguments; /* NULL, or the legalized one's too, which fixes the spare bits */
    const struct eval_region *regions;          /* every address can be accessed; all other bytes hold zero */
    uint32_t region_count;
};

/* Compares them on one input. `options->inputs` is how many times, each with other noise for what is undefined. */
struct eval_verdict eval_compare_on(lgl_function *original, lgl_function *legalized, const struct eval_options *options,
                                    const struct eval_input *input);

/* Compares every function that `original` defines with its namesake, and stops at the first that differs. The outcome
 * is the worst one, and its explanation starts with the function's name. */
struct eval_verdict eval_compare_modules(lgl_module *original, lgl_module *legalized,
                                         const struct eval_options *options);

/* Compares them on every value of the arguments, which have fewer than 32 bits in all. Spare bits still get noise. */
struct eval_verdict eval_compare_all(lgl_function *original, lgl_function *legalized,
                                     const struct eval_options *options, uint32_t argument_bits);

/* Whether they have the same types, whatever their flags. */
bool eval_signatures_match(lgl_context *context, signature_id a, signature_id b);

/* What a runtime routine's name says about it. */
struct eval_routine {
    enum op op;             /* OP_COUNT if it is no routine's name */
    int if_unordered;       /* for OP_FCMP: the sign that a NaN gives, or 0 if the routine tests only for that */
    signature_id signature; /* before it is lowered */
};

struct eval_routine eval_routine_named(const lgl_target *target, const char *symbol);

#endif
