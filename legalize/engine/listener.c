/* The update listener and the pending set.
 *
 * RAUW makes New each analysed user that it changes. Such a node may be what an earlier value was replaced by, so
 * "nothing resolves to a New node" is false while RAUW runs. The pending set holds those nodes until it ends, which
 * makes the invariant exact: a replaced value resolves to a New node only if that node is pending. */
#include "legalize/rules/views.h"

static struct engine *engine_of(struct listener *listener)
{
    return (struct engine *)((char *)listener - offsetof(struct engine, listener));
}

static void make_pending(struct engine *e, node_id id)
{
    struct node *node = node_at(e->b.f, id);
    if (node->pass_state & MARK_PENDING)
        return;
    set_stage(node, STAGE_NEW);
    if (INJECTED(&e->options, FAULT_NO_PENDING))
        return;
    node->pass_state |= MARK_PENDING;
    VECTOR_PUSH(e->b.context, e->pending, id);
}

/* The count is adjusted here, not taken afresh, or a call with a thousand replaced arguments would cost a million. */
static NEVER_INLINE void recount(struct engine *e, node_id user, value from, value to)
{
    ASSERT(e->b.context, stage_of(e->b.f, user) <= STAGE_WAITING);
    notes_on(e, user)->unprocessed += await_value(e, to) - !is_processed(node_at(e->b.f, from));
    make_pending(e, user);
    observe(e, EVENT_UPDATED, user, from, to);
}

void engine_updated(struct listener *listener, node_id user, value from, value to)
{
    if (is_unanalysed(node_at(engine_of(listener)->b.f, user)))
        observe(engine_of(listener), EVENT_UPDATED, user, from, to);
    else
        recount(engine_of(listener), user, from, to);
}

/* A twin that was never analysed now has the users, and the cells, of a node that was. Its operands are not analysed
 * here, or one could become Processed behind the back of a pending user. */
static void note_merge(struct engine *e, node_id node, node_id twin)
{
    e->statistics->cse_merges++;
    observe(e, EVENT_MERGE, node, 0, twin);
    if (is_unanalysed(node_at(e->b.f, twin)) && !is_unanalysed(node_at(e->b.f, node))) {
        node_at(e->b.f, twin)->pass_state |= node_at(e->b.f, node)->pass_state & MARK_LEGAL;
        notes_on(e, twin)->unprocessed = 0;
        for (uint32_t i = 0; i < node_at(e->b.f, twin)->operand_count; i++)
            notes_on(e, twin)->unprocessed += await_value(e, operand(e->b.f, twin, i));
        make_pending(e, twin);
    }
}

static NEVER_INLINE void forget(struct engine *e, node_id node, node_id twin)
{
    const struct node *nodes = e->b.f->nodes.items;
    if (twin)
        note_merge(e, node, twin);
    for (value v = node, same = twin; v; v = nodes[v].next_result, same = nodes[same].next_result)
        if (entry_of(e, v))
            replaced_expunge(e, v, same);
    observe(e, EVENT_DELETE, node, 0, twin);
}

void engine_deleted(struct listener *listener, node_id node, node_id twin)
{
    struct engine *e = engine_of(listener);
    if (twin || e->watch.is_on || (e->cells.count > 1 && (entry_of(e, node) || node_at(e->b.f, node)->next_result)))
        forget(e, node, twin);
}

/* RAUW makes no node, so the slot of one that was deleted while pending is still free. */
static NEVER_INLINE void requeue_pending(struct engine *e)
{
    if (e->pending.count > e->statistics->pending_peak)
        e->statistics->pending_peak = e->pending.count;
    for (const node_id *node = e->pending.items; node < e->pending.items + e->pending.count; node++) {
        if (node_at(e->b.f, *node)->op == OP_FREE)
            continue;
        node_at(e->b.f, *node)->pass_state &= (uint8_t)~MARK_PENDING;
        engine_queue(e, *node, notes_on(e, *node)->unprocessed);
        observe(e, EVENT_REQUEUED, *node, 0, 0);
    }
    e->pending.count = 0;
}

/* The map is told only if it may be asked: the replacement may change, or the value has a cell or is illegal. */
void engine_replace(struct engine *e, value from, value to)
{
    if (!is_processed(node_at(e->b.f, to)) || entry_of(e, from) || !is_legal_type(&e->b, type_of(&e->b, from)))
        to = replaced_link(e, from, to);
    if (to == from)
        return;
    e->statistics->replacements++;
    observe(e, EVENT_REPLACE, 0, from, to);
    replace_all_uses(e->b.f, from, to);
    if (e->pending.count)
        requeue_pending(e);
}
