/* The verifier: all that the rules, the printer and the backends may assume of a graph.
 *
 * Each check fails with LGL_ERROR_INVALID and a message that names the cause, and leaves nothing in the scratch arena.
 * Values and types must be live ids; nothing else is trusted. */
#ifndef DAG_VERIFY_H
#define DAG_VERIFY_H

#include "dag/graph/build.h"

/* While the engine rewrites a function, `parts` and `part` may appear, an operand that must be constant may not be so
 * yet, glue may have a second user, and branches, parameters and returns need not agree with each other or with the
 * signature. */
enum verify_mode { VERIFY_FINISHED, VERIFY_REWRITING };

/* The types, flags and detail of an operation that is yet to be built, its chain left out. A `debug_value` and a
 * `join` are not CHAINED, so their chains are among the operands. */
void verify_operation(lgl_function *f, const struct operation *operation);
/* All of that for a terminator, and that it agrees with its successors' parameters or the function's signature. */
void verify_terminator(lgl_function *f, const struct operation *operation, const block_id *successors, uint32_t count);
void verify_signature(lgl_context *context, const struct signature *signature);

/* These two take time in proportion to the node's operands and results. */
/* As verify_operation; also that its chains and glue stay in its block, and that its glue has at most one user. */
void verify_node(lgl_function *f, node_id node, enum verify_mode mode);
/* Its operands are live and on their use lists, its results point back at it, and CSE holds it if it is mergeable. */
void verify_links(lgl_function *f, node_id node);

/* All of the above for every node; and blocks, terminators, dominance, whole use lists and the CSE table. There must be
 * no cycle, through glue either. */
void verify_function(lgl_function *f, enum verify_mode mode);

/* The rest of that, for a function whose operations each passed verify_operation or verify_terminator as they were
 * built, and in which nothing has been replaced since. */
void verify_structure(lgl_function *f);

/* For a reader that has its own way to show a place. */
struct blame {
    const char *const *names; /* given: by value, what to call it in a message; NULL where there is no name */
    node_id node;             /* on failure: the node at fault, or 0 */
};

/* As verify_function, but the message holds only the cause. `blame` must outlive the caller's guard unchanged by
 * longjmp, so it belongs in an outer frame. */
void verify_function_blaming(lgl_function *f, struct blame *blame);

/* A symbol's own fields and relocations, without its body. */
void verify_symbol(lgl_module *module, const struct symbol *symbol);
/* An alias that leads back to itself, or NULL. Each symbol must have been verified. */
const struct symbol *find_alias_cycle(lgl_module *module);
/* Every symbol and every body. */
void verify_module(lgl_module *module);

/* Whether two values of a type are all that the operation needs to give a third. Most are such. */
ALWAYS_INLINE bool is_plain_arithmetic(const lgl_context *context, enum op op, type_id type)
{
    enum shape shape = op_table[op].shape;
    return (shape == SHAPE_INT_BINARY || shape == SHAPE_FLOAT_BINARY) && op_table[op].detail == DETAIL_NONE &&
           type_at(context, type)->kind == (shape == SHAPE_INT_BINARY ? KIND_INT : KIND_FLOAT);
}

#endif
