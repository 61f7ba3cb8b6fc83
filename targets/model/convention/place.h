/* Where a convention puts the parts of each value: in which registers, or where on the stack. */
#ifndef TARGETS_PLACE_H
#define TARGETS_PLACE_H

#include "targets/model/convention/clause.h"

enum bank { BANK_INTEGER, BANK_FLOAT, BANK_VECTOR, BANK_OTHER, BANK_STACK, BANK_ANYWHERE, BANK_NONE };

struct spot {
    enum bank bank;
    uint64_t at; /* a register's number, or a byte of the stack */
};

/* What the values so far have taken. Start from zeros. */
struct taken {
    struct bank_use {
        uint32_t next;
        uint64_t holes; /* the registers below `next` that can still be filled */
    } banks[BANK_STACK];
    uint64_t stack;
};

struct placement {
    struct spot first, last; /* of its parts. The last is in BANK_NONE if it spills. */
    uint32_t stacked;        /* how many of them are on the stack */
    struct deeds deeds;      /* of all the clauses that it met */
};

/* The clauses may change how it is passed, unless `passing` is NULL. */
struct placement place_item(lgl_target *target, struct taken *taken, struct item *item, struct passing *passing);

static inline bool is_same_spot(struct spot a, struct spot b)
{
    return a.bank == b.bank && a.at == b.at;
}

#endif
