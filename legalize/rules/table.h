/* The form of the table that chooses a node's rule. Its rows are in table.c. */
#ifndef LEGALIZE_TABLE_H
#define LEGALIZE_TABLE_H

#include "dag/graph/build.h"
#include "targets/model/target.h"

/* What a row may name in place of an operation. */
enum op_group {
    EVERY_INTEGER_OP = OP_FREE + 1, /* lanewise, with a shape of integers alone */
    EVERY_FLOAT_OP,                 /* lanewise, with a shape that has a float */
    EVERY_LANEWISE_OP,
    EVERY_REDUCTION,
    EVERY_STRUCTURAL_OP,
    EVERY_MEMORY_OP,
    EVERY_BOUNDARY_OP
};

/* A set of actions. A node's is that of its first result's type; legal scalars and legal vectors are told apart. */
enum {
    ON_REGISTER = 1 << ACTION_LEGAL,
    ON_PROMOTED = 1 << ACTION_PROMOTE,
    ON_EXPANDED = 1 << ACTION_EXPAND,
    ON_SCALAR = ON_REGISTER | ON_PROMOTED | ON_EXPANDED | 1 << ACTION_SOFTEN | 1 << ACTION_PAIR,
    ON_VECTOR_REGISTER = 1 << 15,
    ON_ANY = 0xffff,
    ON_VECTOR = ON_ANY & ~ON_SCALAR
};

/* The law that every rule obeys: a node that it makes is legal, or goes to a rule of a lower rank, or to one of the
 * same rank with a smaller type. Anything else is a detour, such as a high product by way of a wider multiply, and at
 * most MOST_DETOURS of those lead to any node. So rewriting ends. A checked run holds each step to this. */
enum rank {
    RANK_PARTS,      /* hands on what is there */
    RANK_REGISTER,   /* fits an integer to its registers */
    RANK_LIMBS,      /* works limb by limb */
    RANK_CALL,       /* crosses to another function */
    RANK_DEFINITION, /* spells an integer operation in simpler ones */
    RANK_ACCESS,     /* moves a value's bits, to memory or to another type */
    RANK_FLOAT,
    RANK_LANES, /* works lane by lane */
    RANK_VECTOR,
    RANK_COMPOUND /* stands for several operations of any kind */
};

enum { MOST_DETOURS = 8 };

enum { MOST_OPS_A_ROW = 6, MOST_ROWS_AN_OP = 15 };

struct rule_row {
    uint16_t ops[MOST_OPS_A_ROW]; /* operations or groups, up to the first 0 */
    uint16_t actions;
    uint8_t rank;
    const char *name;
    /* One of the two: see rule.h. */
    value (*apply)(builder *b, const struct operation *o);
    void (*apply_at_boundary)(builder *b, node_id node, const struct operation *o, value *results);
};

/* Row 0 is empty, and so is the one after the last. */
extern const struct rule_row rule_table[];

/* For each operation, the numbers of its rows and then 0. An entry is filled when it is first needed. */
typedef uint8_t rule_index[OP_COUNT][MOST_ROWS_AN_OP + 1];

#endif
