/* The rules, as the engine sees them. */
#ifndef LEGALIZE_LOWER_H
#define LEGALIZE_LOWER_H

#include "legalize/rules/rule.h"

/* dispatch.c */
SELDOM void index_rows(builder *b, enum op op, uint8_t *rows);
/* Turns what a rule returned, in the first of these, into its two results. */
void split_results(builder *b, value *results);

/* Tries the rows that match, and returns whether a rule applied. It has then built a value of the same type for each
 * result but the chain. `results` has room for at least two. */
ALWAYS_INLINE bool try_rows(builder *b, node_id node, const operation *o, value *results)
{
    uint8_t *rows = b->engine->rules[o->op];
    if (UNLIKELY(!*rows))
        index_rows(b, o->op, rows);
    enum action action = action_for(b, o->types[0]);
    unsigned wanted = action == ACTION_LEGAL && type_lanes(b, o->types[0]) ? ON_VECTOR_REGISTER : 1U << action;
    for (; *rows; rows++) {
        const struct rule_row *row = &rule_table[*rows];
        if (!(row->actions & wanted))
            continue;
        if (row->apply) {
            results[0] = row->apply(b, o);
            if (!results[0])
                continue;
            if (o->result_count > 1)
                split_results(b, results);
        } else {
            row->apply_at_boundary(b, node, o, results);
        }
        b->engine->row = row;
        return true;
    }
    return false;
}

/* Decides which block parameters arrive extended. It reads the function as it was given. */
void settle_block_params(builder *b);

/* Lowers the function's signature, and sees that it has a `params` node if it will need one. */
void lower_signature(builder *b);

#endif
