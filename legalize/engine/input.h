/* The function's own nodes, as the engine takes them in. */
#ifndef LEGALIZE_INPUT_H
#define LEGALIZE_INPUT_H

#include "legalize/engine/engine.h"

/* Makes every node of the function await admission. */
void engine_begin(struct engine *e);
/* Analyses all that are left, so that the worklist alone decides their order. */
void engine_admit_all(struct engine *e);
/* Of a node that needs no rule, and whose operands are Processed. A rule may have made its twin. */
void engine_admit_legal(struct engine *e, node_id id);

/* The next node to admit, or 0. */
ALWAYS_INLINE node_id next_input(struct engine *e)
{
    while (e->admitted < e->input_count) {
        node_id id = e->input ? e->input[e->admitted] : e->admitted;
        e->admitted++;
        if (node_at(e->b.f, id)->op < OP_COUNT && !is_admitted(node_at(e->b.f, id)))
            return id;
    }
    return 0;
}

#endif
