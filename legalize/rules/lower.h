/* The rules, as the engine sees them. */
#ifndef LEGALIZE_LOWER_H
#define LEGALIZE_LOWER_H

#include "dag/graph/build.h"

/* Builds what a node that is not legal becomes: a value of the same type for each result but the chain. `results` has
 * room for at least two. */
void lower(builder *b, node_id node, const struct operation *o, value *results);

/* Decides which block parameters arrive extended. It reads the function as it was given. */
void settle_block_params(builder *b);

/* Lowers the function's signature, and sees that it has a `params` node if it will need one. */
void lower_signature(builder *b);

#endif
