/* Well-typed uses of any operation on values or memory, planned from the op table and then built. */
#ifndef TESTS_FUZZ_RECIPE_H
#define TESTS_FUZZ_RECIPE_H

#include "tests/fuzz/dice.h"

enum { MOST_LANES = 20, SHARED_BYTES = 64 };

/* What an operand should be, for the operation to be defined. */
enum role {
    ROLE_ANY,
    ROLE_BELOW,   /* less than `limit` */
    ROLE_DIVISOR, /* not zero */
    ROLE_FLAG,    /* 0 or 1, and nothing else will do */
    ROLE_ADDRESS  /* of SHARED_BYTES bytes or the value's own, aligned to `limit` */
};

struct recipe {
    enum op op;
    unsigned flags;
    uint32_t detail;
    struct ingredient {
        type_id type;
        enum role role;
        uint32_t limit;
    } in[MOST_LANES];
    type_id out[2];
    uint32_t in_count, out_count;
    uint32_t mask[MOST_LANES];
    enum op arithmetic; /* what it computes with: the operation itself, or what a reduction or an update applies */
};

/* Builds a function, with the folder or with every node as it is asked for. The choices are the same either way. */
struct maker {
    builder b;
    lgl_target *target;
    struct dice *dice;
    bool folds;
};

type_id random_scalar(struct dice *dice, lgl_context *context, enum type_kind kind);

/* Returns false if the operation does not work on that type, or is a leaf, a boundary, glued or about the stack. */
bool plan_recipe(struct recipe *recipe, lgl_target *target, struct dice *dice, enum op op, type_id type);
void make_recipe(struct maker *maker, const struct recipe *recipe, const value *in, value *out);

value make_operation(struct maker *maker, const struct operation *operation, value *results);
/* One result or none, and up to two operands. */
value make(struct maker *maker, enum op op, type_id type, uint32_t detail, value x, value y);
/* An edge-heavy constant that fits the role. */
value make_constant(struct maker *maker, struct ingredient ingredient);
/* Something computed from x that fits the role. */
value make_fit(struct maker *maker, struct ingredient ingredient, value x);
value make_offset(struct maker *maker, value pointer, uint64_t offset);
/* At the next free place after *offset, with some alignment that the place has. */
value make_load(struct maker *maker, type_id type, value base, uint64_t *offset);
void make_store(struct maker *maker, value x, value base, uint64_t *offset);

/* Some integers are extended. With `body`, it gets a first block, in which the maker's builder is left. */
struct symbol *make_function(struct maker *maker, lgl_module *module, const char *name, const type_id *params,
                             uint32_t param_count, const type_id *results, uint32_t result_count, bool body);

#endif
