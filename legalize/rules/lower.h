/* The rules, as the engine sees them. */
#ifndef LEGALIZE_LOWER_H
#define LEGALIZE_LOWER_H

#include "dag/build.h"

/* Builds what a node that is not legal becomes, stores a value of the same type for each result but the chain, and
 * returns the name of the rule. `results` has room for at least two. */
const char *lower(builder *b, node_id node, const struct operation *o, value *results);

/* Decides which block parameters arrive extended. It reads the function as it was given. */
void settle_block_params(builder *b);

/* Lowers the function's signature, and sees that it has a `params` node if it will need one. */
void lower_signature(builder *b);

/* Lowers the debug values of illegal constants, ahead of the engine. Left to it, such a constant would be processed
 * when the code's own is not, which changes the order of the work and so of the output. */
void lower_debug_constants(lgl_function *f, lgl_target *target);

#endif
