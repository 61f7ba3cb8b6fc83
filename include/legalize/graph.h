/* Building and reading a function: one graph of nodes, in blocks that have parameters in place of phis.
 *
 * A node may use the values of the blocks that dominate its own. Effects happen in the order of their building; other
 * nodes are folded, and merged with their equals, as they are built.
 *
 * A failure while building sticks: every later call on the function fails with the same message, and the function can
 * only be freed. So it is enough to check the status of lgl_legalize. */
#ifndef LGL_GRAPH_H
#define LGL_GRAPH_H

#include <legalize/module.h>
#include <legalize/operation.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Building */

/* Returns LGL_NO_BLOCK on failure. */
LGL_API lgl_block lgl_block_new(lgl_function *function, const lgl_type *params, size_t count);
/* The entry block's parameters are the function's. */
LGL_API lgl_value lgl_block_param(lgl_function *function, lgl_block block, size_t index);
/* For text and messages. The name is copied, and may be NULL. */
LGL_API lgl_status lgl_block_set_name(lgl_function *function, lgl_block block, const char *name);
/* Builds at the end of this block from now on. After its terminator, it takes no more effects. */
LGL_API lgl_status lgl_block_enter(lgl_function *function, lgl_block block);

/* Checks the operation, builds it and stores its results. `results` may be NULL. The library makes each entry, params,
 * join, pin and debug_value itself. A name that no symbol has yet becomes an external declaration. */
LGL_API lgl_status lgl_build(lgl_function *function, const lgl_operation *operation, lgl_value *results);
/* Shorthand for an operation that has one result, and only operands to describe it. Spare ones are 0. */
LGL_API lgl_value lgl_apply(lgl_function *function, lgl_op op, lgl_type type, lgl_value x, lgl_value y);
/* Shorthand for a constant. The bits are cut to the type, or extended with zeros. */
LGL_API lgl_value lgl_constant(lgl_function *function, lgl_type type, uint64_t bits);

/* Effects that need not follow each other. The next effect of the current block comes after the one that
 * lgl_last_effect names, which starts as the block's `entry`. lgl_set_after makes it follow these effects of the block
 * instead, or nothing if there are none. An effect that the terminator neither follows nor needs is dead. */
LGL_API lgl_node lgl_last_effect(lgl_function *function);
LGL_API lgl_status lgl_set_after(lgl_function *function, const lgl_node *effects, size_t count);

/* Checks all that one operation cannot show: that each block ends, that each definition dominates its uses, that glue
 * can be scheduled. lgl_legalize and lgl_schedule_new do this for you. */
LGL_API lgl_status lgl_function_verify(lgl_function *function);

/* Reading */

/* A place in the source. Line 0 is nowhere. */
typedef struct lgl_location {
    const char *file; /* or NULL */
    uint32_t line, column;
} lgl_location;

/* `bits` of a source variable, from `offset` on in the order of memory; or all of it if `bits` is 0. */
typedef struct lgl_fragment {
    uint64_t offset, bits;
    bool is_address; /* the variable lives where the value points */
} lgl_fragment;

/* Only the library makes these, so later releases may add members. */
typedef struct lgl_node_info {
    lgl_operation operation;
    lgl_node node;
    const lgl_value *results;
    const lgl_node *after; /* the nodes whose effects come just before its own */
    size_t after_count;
    lgl_block block; /* LGL_NO_BLOCK for a leaf: a const, undef, address or block_address */
    lgl_location location;
    /* A debug_value gives this much of the variable that its operation names. Its `data` is a DWARF expression to apply
     * first, a uint64_t for each opcode and argument. An undef operand means that the variable is optimized out. */
    lgl_fragment fragment;
    lgl_debug_entry variable; /* of a debug_value */
    lgl_debug_entry scope;    /* of the location, or 0 */
} lgl_node_info;

/* Describes a node, or the one that defines a value; or returns NULL. The description lasts until the function is
 * legalized, has a value replaced or is freed. One asked for in a callback lasts until that returns. */
LGL_API const lgl_node_info *lgl_read(lgl_function *function, lgl_node node);
LGL_API lgl_type lgl_value_type(lgl_function *function, lgl_value value);
/* A value's or a node's own small number, for your tables. It is below the function's bound, and 0 on failure. */
LGL_API size_t lgl_value_index(lgl_function *function, lgl_value value);
LGL_API size_t lgl_function_index_bound(const lgl_function *function);
LGL_API size_t lgl_function_block_count(const lgl_function *function);
LGL_API size_t lgl_block_param_count(lgl_function *function, lgl_block block);
/* NULL if it has none. */
LGL_API const char *lgl_block_name(lgl_function *function, lgl_block block);
/* How many operands it is, not counting those of debug values. It takes that many steps. */
LGL_API size_t lgl_value_use_count(lgl_function *function, lgl_value value);

/* Pins. Legalization deletes nodes, and their handles go stale. A pin keeps a value alive, and finds it afterwards. */

typedef uint64_t lgl_pin;

LGL_API lgl_pin lgl_pin_new(lgl_function *function, lgl_value value);
/* One pin for several values of one block, whose parts then follow each other. */
LGL_API lgl_pin lgl_pin_values(lgl_function *function, const lgl_value *values, size_t count);
/* Stores at most `room` of the value's parts, and returns how many there are. Before legalization the value is its own
 * one part. Afterwards its parts are legal and in memory order, and their spare bits or lanes may hold anything. */
LGL_API size_t lgl_pin_parts(lgl_function *function, lgl_pin pin, lgl_value *parts, size_t room);

/* Replacing */

/* Makes every user of `from` use `to`, which has the same type and does not depend on it. A user that becomes equal to
 * another node is merged into it, and so on through their users. */
LGL_API lgl_status lgl_replace(lgl_function *function, lgl_value from, lgl_value to);

/* One operand of the node has changed; or one of the nodes that it comes after, and then `from` and `to` are nodes. */
typedef void lgl_updated(void *user, lgl_node node, lgl_value from, lgl_value to);
/* The node is about to go. It was merged into `twin`, which has its users now; or else `twin` is 0. */
typedef void lgl_deleted(void *user, lgl_node node, lgl_node twin);

/* Tells `user` what lgl_replace and lgl_legalize do to the function. Either callback may be NULL. They may read the
 * function, and nothing more. A second call with the same `user` replaces its callbacks. */
LGL_API lgl_status lgl_listen(lgl_function *function, lgl_updated *updated, lgl_deleted *deleted, void *user);

/* Debug information. It follows values into their parts, and never changes the code. The context keeps each
 * distinct name of a file or a variable for its own life. */

/* Where the nodes that are built from now on come from. */
LGL_API lgl_status lgl_set_location(lgl_function *function, lgl_location location);
/* From here on, the source variable with this name and size holds the value. A debug_value keeps nothing alive. */
LGL_API lgl_status lgl_debug_value(lgl_function *function, const char *variable, uint64_t bits, lgl_value value);

#ifdef __cplusplus
}
#endif

#endif
