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
    VECTOR_REGISTER_BIT = ACTION_PROMOTE_LANES + 1,
    ON_REGISTER = 1 << ACTION_LEGAL,
    ON_PROMOTED = 1 << ACTION_PROMOTE,
    ON_EXPANDED = 1 << ACTION_EXPAND,
    ON_SCALAR = ON_REGISTER | ON_PROMOTED | ON_EXPANDED | 1 << ACTION_SOFTEN | 1 << ACTION_PAIR,
    ON_VECTOR_REGISTER = 1 << VECTOR_REGISTER_BIT,
    ON_ANY = 2 * ON_VECTOR_REGISTER - 1,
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

enum { MOST_OPS_A_ROW = 6 };

struct rule_row {
    uint16_t ops[MOST_OPS_A_ROW]; /* operations or groups, up to the first 0 */
    uint16_t actions;
    uint8_t rank;
    const char *name;
    /* One of the two: see rule.h. */
    value (*apply)(builder *b, const struct operation *o);
    void (*apply_at_boundary)(builder *b, node_id node, const struct operation *o, value *results);
};

/* An empty row ends it. */
extern const struct rule_row rule_table[];

/* Sets of rows, a bit for each. */
struct rule_index {
    uint64_t naming[EVERY_BOUNDARY_OP + 1]; /* by operation or group: those that name it */
    uint64_t serving[OP_COUNT];             /* those that name the operation or a group of it; 0 until it is needed */
    uint64_t on[VECTOR_REGISTER_BIT + 1];   /* by a bit of `actions` */
};

#endif
