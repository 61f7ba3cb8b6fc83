/* The rules, as the engine sees them. */
#ifndef LEGALIZE_LOWER_H
#define LEGALIZE_LOWER_H

#include "legalize/rules/rule.h"

/* dispatch.c */
/* The index starts as zeros. */
void index_rules(struct rule_index *index);
SELDOM uint64_t rows_serving(struct rule_index *index, enum op op);
/* Turns what a rule returned, in the first of these, into its two results. */
void split_results(builder *b, value *results);

/* Tries the rows that match, and returns the one whose rule applied, or NULL. That has built a value of the same type
 * for each result but the chain. `results` has room for at least two. */
ALWAYS_INLINE const struct rule_row *try_rows(builder *b, node_id node, const operation *o, value *results)
{
    struct rule_index *index = &b->engine->rules;
    uint64_t rows = UNLIKELY(!index->serving[o->op]) ? rows_serving(index, o->op) : index->serving[o->op];
    enum action action = action_for(b, o->types[0]);
    rows &= index->on[action == ACTION_LEGAL && type_lanes(b, o->types[0]) ? VECTOR_REGISTER_BIT : action];
    for (; rows; rows &= rows - 1) {
        const struct rule_row *row = rule_table + __builtin_ctzll(rows);
        if (UNLIKELY(!row->apply)) {
            row->apply_at_boundary(b, node, o, results);
            return row;
        }
        results[0] = row->apply(b, o);
        if (results[0]) {
            if (UNLIKELY(o->result_count > 1))
                split_results(b, results);
            return row;
        }
    }
    return NULL;
}

/* Decides which block parameters arrive extended. It reads the function as it was given. */
void settle_block_params(builder *b);

/* Lowers the function's signature, and sees that it has a `params` node if it will need one. */
void lower_signature(builder *b);

#endif
