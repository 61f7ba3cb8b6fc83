/* Evaluation: putting values for a term's variables, and folding the operators whose operands are then known. */
#ifndef RECORDS_EVALUATE_H
#define RECORDS_EVALUATE_H

#include "targets/records/records.h"

/* Values for variables, by name. A value may mention the other variables. */
struct bindings {
    struct table table;
    const struct bindings *outer;
};

/* For each field: which field first needed it, and which then needed it before it was done. Both count from 1. */
struct demand {
    uint32_t first, circular;
};

/* It remembers what it has resolved, so each term and each variable costs it one visit. */
struct resolver {
    struct records *records;
    const struct bindings *bindings;
    uint32_t slot_stamp, term_stamp; /* on what it remembers */

    /* Only for the last resolution of a def, in which the bindings are its own fields. */
    const struct record *def;
    const struct term *provisional_name;
    struct demand *demands; /* NULL: not traced */
    uint32_t field;         /* at work, counting from 1 */
    bool met_cycle;
};

struct resolver td_resolver_new(struct records *records, const struct bindings *bindings);
/* A variable that has no value, or that needs its own, stays as it is. */
struct term *td_resolve(struct resolver *resolver, struct term *term);

/* The term of this head and these items, evaluated if enough of them is known. */
struct term *td_fold(struct records *records, struct head head, struct term *const *items);
struct term *td_fold_concatenation(struct records *records, place_id place, struct term *a, struct term *b);

#endif
