/* Legalizing: a whole function, or one operation for a compiler that has no graph. */
#ifndef LGL_LOWER_H
#define LGL_LOWER_H

#include <legalize/graph.h>
#include <legalize/target.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The defaults, with their own copy of the target; or NULL. One set of options serves any number of functions. */
LGL_API lgl_options *lgl_options_new(lgl_target *target);
/* NULL is allowed. */
LGL_API void lgl_options_free(lgl_options *options);

typedef enum lgl_option {
    LGL_OPTION_CHECK = 0,     /* the invariants: 0 not checked, 1 as they change, 2 all after every step */
    LGL_OPTION_ANY_LAYOUT = 1 /* 1: take a module whose byte order or pointer width is not the target's */
} lgl_option;

LGL_API lgl_status lgl_options_set(lgl_options *options, lgl_option option, uint64_t value);

/* Rewrites the function and its signature for the options' target, and adds to its module any routine that it needs.
 * After a failure the function can only be freed; the module's others are as they were. */
LGL_API lgl_status lgl_legalize(lgl_function *function, const lgl_options *options);

/* Writes .dag text that holds the function as it is now, the target and the options, for `legalize replay` to repeat
 * the run step for step. Call it before lgl_legalize. A hook is not recorded. */
LGL_API lgl_status lgl_reproducer(lgl_function *function, const lgl_options *options, lgl_writer *write, void *user);

/* The hook */

typedef enum lgl_verdict {
    LGL_DECLINED = 0, /* leave it to the rules */
    LGL_LOWERED = 1,
    LGL_REFUSED = 2 /* fail the legalization, with what was given to lgl_context_report */
} lgl_verdict;

/* Is offered, before any rule, each node that has an illegal type or that the target lacks; so to lower a legal
 * operation, make the target lack it. The hook builds in the node's place, from the node's operands, and stores a value
 * of the same type for each result. What it builds need not be legal, and is offered to it in turn. Parameters,
 * terminators, pins and debug values are not offered. A hook may read and build, and nothing more. */
typedef lgl_verdict lgl_hook(void *user, lgl_function *function, const lgl_node_info *node, lgl_value *results);

LGL_API lgl_status lgl_options_set_hook(lgl_options *options, lgl_hook *hook, void *user);

/* What the bits of a last part hold beyond the value's own. */
typedef enum lgl_spare_bits { LGL_SPARE_ANY = 0, LGL_SPARE_ZERO = 1, LGL_SPARE_SIGN = 2 } lgl_spare_bits;

/* Only in a hook. lgl_split stores at most `room` of a value's legal parts, in memory order, and returns how many
 * there are. lgl_join makes a value of such parts. */
LGL_API size_t lgl_split(lgl_function *function, lgl_value value, lgl_spare_bits spare, lgl_value *parts, size_t room);
LGL_API lgl_value lgl_join(lgl_function *function, lgl_type type, lgl_spare_bits spare, const lgl_value *parts,
                           size_t count);

/* One operation. Here an lgl_value is a handle of your own, any number at all, for a value of a legal type. */

/* An operand: either its parts, as lgl_target_parts lists them, or a constant's bits as in lgl_operation. */
typedef struct lgl_input {
    lgl_type type;
    const lgl_value *parts;
    const uint64_t *words;
    size_t count; /* of the one that is not NULL */
} lgl_input;

/* Emits one legal operation, and stores a handle for each result. Any status but LGL_OK stops the lowering. */
typedef lgl_status lgl_emitter(void *user, const lgl_operation *operation, lgl_value *results);

/* Lowers an operation that is no terminator, with one of `inputs` in place of each operand. `emit` is called for each
 * legal operation in a schedulable order; a leaf comes once, ahead of the glued run or the node that first uses it. The
 * parts of each result in turn go to `parts`, which must have room for them. Routines are added to the module. */
LGL_API lgl_status lgl_lower(lgl_module *module, const lgl_options *options, const lgl_operation *operation,
                             const lgl_input *inputs, lgl_emitter *emit, void *user, lgl_value *parts, size_t room);

#ifdef __cplusplus
}
#endif

#endif
