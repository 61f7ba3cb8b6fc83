/* A step: asking the rules about a Ready node, and making their answer so. It is inline, so that engine.c gets a copy
 * for each kind of node and of run. */
#ifndef LEGALIZE_STEP_H
#define LEGALIZE_STEP_H

#include "dag/graph/hollow.h"
#include "legalize/engine/records.h"
#include "legalize/rules/lower.h"

/* A copy of a node, which stays good while rules move the graph's arrays. A short one needs no allocation. */
struct task {
    struct operation o;
    value *results;
    value few_operands[MOST_MERGEABLE_OPERANDS], few_results[2];
    type_id few_types[2];
};

/* How many operands and results a node has, chains included. Where these are constants, the compiler drops the loops.
 */
struct form {
    uint32_t operands, results;
    bool is_chained;
};

ALWAYS_INLINE void decode(builder *b, node_id id, struct task *task, struct form form)
{
    lgl_function *f = b->f;
    const struct node *node = node_at(f, id);
    const struct use *uses = use_at(f, node->operands);
    uint32_t count = form.operands - form.is_chained;
    uint32_t results = form.results - (form.is_chained && form.results);
    value *in = count > MOST_MERGEABLE_OPERANDS ? SCRATCH(f->context, value, count) : task->few_operands;
    type_id *types = results > 2 ? SCRATCH(f->context, type_id, results) : task->few_types;
    task->results = results > 2 ? SCRATCH(f->context, value, results) : task->few_results;
    in[0] = in[1] = in[2] = types[0] = task->results[0] = 0;
#pragma GCC unroll 3
    for (uint32_t i = 0; i < count; i++)
        in[i] = uses[form.is_chained + i].value;
    for (uint32_t i = 0, v = id; i < results; i++, v = node_at(f, v)->next_result)
        types[i] = value_type(f, v);
    task->o = (struct operation){node->op, node->flags, node->detail, count, results, in, types};
    b->block = node->block;
    b->location = node->location;
    b->chain = form.is_chained ? uses[0].value : block_at(f, node->block)->entry;
}

/* Gives a result the parts of the value that a rule found for it or, if that has none yet, replaces it. */
ALWAYS_INLINE void settle(struct engine *e, value result, value found)
{
    struct node *old = node_at(e->b.f, result);
    const struct node *new = node_at(e->b.f, found);
    if (UNLIKELY(found == result || new->type != old->type))
        violation(e, "one-record", result, "it got neither parts nor a replacement of its type");
    if (new->state &MARK_PARTS) {
        old->note = new->note;
        old->state |= MARK_PARTS;
    } else {
        engine_replace(e, result, found);
    }
}

/* A node that is only its parts is deleted with its last user, so that its slot is reused while it is warm. One with
 * many results is left to the sweep, since each of its users would look through them all. */
ALWAYS_INLINE bool is_spent(const lgl_function *f, node_id id)
{
    enum { MOST_RESULTS = 4 };
    const struct node *node = node_at(f, id);
    if (node->op != OP_PARTS)
        return false;
    for (uint32_t i = 0; i < MOST_RESULTS && !node->first_use && !(node->state & MARK_HELD); i++) {
        if (!node->next_result)
            return true;
        node = node_at(f, node->next_result);
    }
    return false;
}

/* What node_destroy and the listener do for a spent node, in a bare run. */
ALWAYS_INLINE void delete_spent(struct engine *e, node_id id)
{
    lgl_function *f = e->b.f;
    f->node_count--;
    do {
        value next = node_at(f, id)->next_result;
        detach_cell(e, node_at(f, id));
        free_slot_by(f, id, REUSE_LIFO);
        id = next;
    } while (id);
}

ALWAYS_INLINE void reclaim(struct engine *e, value v, bool bare)
{
    lgl_function *f = e->b.f;
    if (node_at(f, v)->op == OP_FREE || node_at(f, v)->first_use)
        return;
    node_id id = node_of(f, v);
    if (!is_spent(f, id))
        return;
    if (bare)
        delete_spent(e, id);
    else
        node_destroy(f, id, 0);
}

ALWAYS_INLINE void commit(struct engine *e, node_id node, const struct task *task, value first, struct form form,
                          bool bare)
{
    lgl_function *f = e->b.f;
    uint32_t count = form.operands - form.is_chained;
    const value *in = count > MOST_MERGEABLE_OPERANDS ? task->o.in : task->few_operands;
    node_hollow(f, node, form.operands);
#pragma GCC unroll 2
    for (uint32_t i = 0, v = node; i < form.results; i++, v = node_at(f, v)->next_result)
        settle(e, v, form.is_chained && i + 1 == form.results ? e->b.chain : i ? task->results[i] : first);
    if (form.results == 1)
        mark_value_processed(e, node);
    else
        mark_processed(e, node);
#pragma GCC unroll 3
    for (uint32_t i = 0; i < count; i++)
        reclaim(e, in[i], bare);
    if (is_spent(f, e->latest_parts))
        e->spare = e->latest_parts;
    e->latest_parts = 0;
    reclaim(e, node, bare);
}

static inline bool is_lowered_by_hook(struct engine *e, node_id node, value *results)
{
    value chain = e->b.chain;
    e->rule = "hook";
    if (e->options.hook(e->options.hook_user, &e->b, node, results))
        return true;
    e->b.chain = chain;
    return false;
}

/* The `both` that a rule made last has served its purpose. */
static inline value unwrap_both(struct engine *e, node_id both, value *results)
{
    value first = first_of(&e->b, both);
    results[1] = second_of(&e->b, both);
    if (e->analysed < e->made.count && e->made.items[e->made.count - 1] == both)
        node_delete(e->b.f, VECTOR_POP(e->made));
    return first;
}

ALWAYS_INLINE void process(struct engine *e, node_id node, struct form form, bool bare)
{
    builder *b = &e->b;
    uint32_t queued = e->worklist.count;
    struct task task;
    decode(b, node, &task, form);
    bool is_hooked = !bare && e->options.hook && is_lowered_by_hook(e, node, task.results);
    value first = is_hooked ? task.results[0] : lower(b, node, &task.o, task.results);
    if (task.o.result_count == 2 && !is_hooked && node_at(b->f, first)->op == OP_BOTH)
        first = unwrap_both(e, first, task.results);
    if (!bare && e->is_observed)
        trace_step(e, node, e->rule);
    if (e->analysed < e->made.count)
        engine_analyse_made(e);
    commit(e, node, &task, first, form, bare);
    /* The new nodes go before the old one's users, which then mostly find their parts already legal. */
    if (e->worklist.count > queued + 1)
        reverse_worklist(e, queued);
    e->made.count = e->analysed = 0;
}

#endif
