/* Giving code the shape that its target asks for (targets/model/code_shape.h).
 *
 * These rules run before and after the engine, not in it. Some add blocks, which the engine's rules may not; the others
 * change compares, shifts and loads, which the views look through and must find in their usual form. What is built
 * before the engine may have any type. What is built after it must be legal. */
#ifndef LEGALIZE_SHAPE_H
#define LEGALIZE_SHAPE_H

#include "legalize/rules/rule.h"

void shape_input(lgl_function *f, lgl_target *target);
void shape_output(lgl_function *f, const lgl_options *options);

/* A rule here returns 0 for a node that has the right shape, and anything else for one that gives no value. */
rule drop_hint, copy_list, inline_memory, compare_exchanged;
rule align_by_hand, move_slot, widen_access, spell_test, size_condition, size_compare, size_count, size_offset;

/* For the engine: the usual forms of what size_count and fuse_access leave. */
rule match_count, define_signed_load;

/* These change more than one node, so they replace for themselves. */
void search_cases(builder *b, node_id terminator);
void fuse_access(builder *b, node_id node);
void place_block_params(builder *b);

/* Builds in a node's place from now on. */
static inline void build_at(builder *b, node_id node)
{
    builder_enter(b, node_at(b->f, node)->block);
    b->location = node_at(b->f, node)->location;
    if (op_is(node_at(b->f, node)->op, TRAIT_CHAINED))
        b->chain = operand(b->f, node, 0);
}

/* A node's operands but its chain, in the scratch arena. */
struct operation operation_at(builder *b, node_id id);

#endif
