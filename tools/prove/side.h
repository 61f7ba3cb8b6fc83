/* Symbolic execution: what its parts share.
 *
 * The original and the legalized function are the two sides of a query. Each runs once, down all its paths at a time,
 * on the same arguments and memory. A value is an array of lanes, with one for a scalar; floats and pointers are bits.
 *
 * Where the semantics leave a choice (undef, freeze), the legalized side gets an unknown, so every choice must be
 * right. The original needs only one that matches: it records its choices, each with a first guess. */
#ifndef TOOLS_PROVE_SIDE_H
#define TOOLS_PROVE_SIDE_H

#include "tools/prove/term.h"

enum { OBJECT_NUMBER_BITS = 16 };

struct lane {
    term bits, poison;
    /* Ones where any bit would do, as in undef, padding or a NaN's payload; NULL for none. It lasts while the lane is
     * only moved, and spares most queries a quantifier. */
    term open;
    term object; /* the number of the private object that a pointer is into; NULL for the memory outside */
};

typedef const struct lane *lanes;

/* A byte's place. Its address is `base`, if there is one, plus `offset`. */
struct place {
    term object, base;
    uint64_t offset;
};

/* A byte that is read or written if `guard` holds. */
struct touch {
    term guard;
    struct place place;
    bool is_write;
    struct lane byte;
};

/* A stack slot, or a copy that is passed by pointer. Object n is at n - 1. */
struct object {
    term base, size;
    bool escaped; /* an integer or memory may hold its address */
};

/* The original makes a promise that no term can check (inbounds, fast math) about this value. */
struct promise {
    unsigned flags;
    term subject;
};

struct global {
    const char *name;
    term address;
};

struct side {
    struct query *query;
    terms *t;
    term reach;     /* control is at the node being encoded */
    term undefined; /* the behaviour is */
    term trapped;
    VECTOR(struct touch) touches;
    VECTOR(struct object) objects;
};

struct query {
    terms *t;
    lgl_context *context;
    lgl_target *target;
    struct side original, legalized;
    term assumed;   /* about the inputs */
    term preferred; /* in a counterexample, since the evaluator can be given only such inputs */
    term_list choices, guesses;
    VECTOR(struct promise) promises;
    VECTOR(struct touch) initial_bytes;
    VECTOR(struct global) globals;
    /* Unless exact, division and float arithmetic are uninterpreted: a proof still holds, but a model may be false. */
    bool is_exact, was_inexact;
    bool has_loop;
};

/* One node, with its chain left out. */
struct step {
    enum op op;
    unsigned flags;
    uint32_t detail;
    uint32_t count, result_count;
    const lanes *in;
    const type_id *in_types, *out_types;
    lanes *out;
    const uint32_t *mask; /* a shuffle's */
};

/* One lane of a lanewise operation. The encoders return its first result, and fill in the last three fields. */
struct scalar_step {
    enum op op;
    unsigned flags;
    uint32_t detail;
    term x, y, z;
    type_id from, to;             /* of the first operand and result */
    uint32_t width, second_width; /* of the results */
    term second, poison, open;
};

/* side.c */

_Noreturn void side_cannot_model(const struct side *side, const char *what);
_Noreturn void side_cannot_model_op(const struct side *side, enum op op);
bool side_is_original(const struct side *side);
/* The behaviour is undefined if control is here and this holds. */
void side_forbid(struct side *side, term condition);
/* Any bits, as wide as the guess. */
term side_choose(struct side *side, term guess);
term query_with_guesses(const struct query *query, term x);
/* Whether a promise is known to be true: the original's are, and those that the legalized side repeats. */
term side_promise(struct side *side, unsigned flags, term subject);

uint32_t side_lane_count(const struct side *side, type_id type);
uint32_t side_lane_width(const struct side *side, type_id type);
struct lane *side_new_lanes(const struct side *side, uint32_t count);

struct lane lane_of_bits(terms *t, term bits);
struct lane lane_of_undef(struct side *side, uint32_t width);
struct lane lane_of_poison(terms *t, uint32_t width);
term lane_object(terms *t, struct lane x);
struct lane lane_if(terms *t, term condition, struct lane x, struct lane y);
struct lane lane_poisoned_if(terms *t, term condition, struct lane x);
struct lane lane_slice(terms *t, struct lane x, uint32_t low, uint32_t width);
struct lane lane_concat(terms *t, struct lane high, struct lane low);
/* Cut or zero-extended. */
struct lane lane_resize(terms *t, struct lane x, uint32_t width);
/* The same bits, in the target's memory order, as lanes of another width. */
lanes lanes_regroup(const struct side *side, lanes in, uint32_t count, uint32_t width);
/* To or from the order that memory and bitcasts use, which differs only for ppc_fp128. */
lanes lanes_in_memory_order(const struct side *side, type_id type, lanes in);

/* integer.c and float.c give NULL for an operation that is not theirs. */

term encode_integer(struct side *side, struct scalar_step *s);
term encode_float(struct side *side, struct scalar_step *s);
/* Whether the outcome of comparing two floats is one of those in `test`. */
term float_test(struct side *side, type_id type, unsigned test, term x, term y);
/* Whether `x`, which may be NULL or no float, is what nnan or ninf rules out. */
term float_breaks_promise(terms *t, unsigned flags, type_id type, term x);
/* A result under the other fast-math flags: strict if the original has them too, and otherwise anything. */
term float_relaxed(struct side *side, unsigned flags, term strict);
term float_both_nan(terms *t, type_id type, term x, term y);

/* lanewise.c, vector.c, regroup.c and access.c */

void encode_lanewise(struct side *side, const struct step *step);
/* One lane of a binary operation that has no chain. */
struct lane encode_binary(struct side *side, enum op op, unsigned flags, type_id scalar, struct lane x, struct lane y);
void encode_vector(struct side *side, const struct step *step);
struct lane encode_regrouped_lane(struct side *side, const struct step *step, uint32_t i);
void encode_access(struct side *side, const struct step *step);

/* run.c: the function's results. */
const lanes *encode_function(struct side *side, lgl_function *f, const lanes *arguments);

/* routine.c: a call of one of the target's runtime routines. The callee is not among its operands. */
void encode_routine(struct side *side, const struct symbol *callee, const struct step *call);

#endif
