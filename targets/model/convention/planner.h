/* Lowering one signature.
 *
 * Each argument is placed twice: as what it is, which gives its true place (assign.c), and as its legal parts, which is
 * where a backend will put those. Padding goes in front of it until the two agree. Where that would take a register
 * from a later argument, those in registers are listed first (listing.c). */
#ifndef TARGETS_PLANNER_H
#define TARGETS_PLANNER_H

#include "targets/model/convention/place.h"

typedef VECTOR(struct param) param_list;

/* What is placed in one go: a value, an aggregate that stays whole, or a hidden pointer. */
struct argument {
    struct item item;
    struct placement truth;
    uint32_t first, count; /* among the source's parameters; a hidden pointer has none */
    struct param pointer;  /* if it is one */
};

struct planner {
    lgl_target *target;
    lgl_context *context;
    const struct signature *source;
    struct passing *params, *results;
    struct item *items; /* by source parameter */
    VECTOR(struct argument) arguments;
    uint32_t hidden_count; /* the arguments that are pointers to results, which come first */
    uint32_t spilled_from; /* the source parameters from here on share one pointer */
    struct taken true_use, lowered_use;
    param_list lowered_params, lowered_results;
};

/* The role is FACT_ARGUMENT, perhaps with FACT_VARIADIC, or FACT_RESULT. */
struct item item_for_param(const struct planner *p, struct param param, uint32_t role);
/* What each of a value's parts is declared as. */
struct param lowered_param(struct param source, const struct item *item, const struct passing *passing);
/* Lays values out behind one pointer, as a struct's members, or at their stated offsets. */
void share_pointer(const lgl_target *target, const struct param *params, struct passing *passings, uint32_t count);

/* If one result finds no room, all go to memory. */
void plan_results(struct planner *p);
/* The arguments that find no room, and as many before them as need be, share a pointer. */
void place_arguments(struct planner *p, struct taken *after_fixed);

signature_id lower_by_clauses(struct planner *p);

#endif
