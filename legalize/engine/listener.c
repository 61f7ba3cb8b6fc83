/* The update listener and the pending set.
 *
 * RAUW makes each user that it changes New. Such a node may be what an earlier value was replaced by, so "nothing
 * resolves to a New node" is false while RAUW runs. The pending set holds exactly those nodes until they are analysed
 * again, which makes the invariant exact: a replaced value resolves to a New node only if that node is pending. */
#include "legalize/engine/engine.h"

bool is_pending(const struct engine *e, node_id node)
{
    return node_at(e->b.f, node)->state & MARK_PENDING && !INJECTED(&e->options, FAULT_NO_PENDING);
}

static void make_pending(struct engine *e, node_id id)
{
    struct node *node = node_at(e->b.f, id);
    if (node->state & MARK_PENDING)
        return;
    if (stage_of(e->b.f, id) == STAGE_NEW)
        engine_survey(e, id);
    set_stage(node, STAGE_NEW);
    node->state |= MARK_PENDING;
    VECTOR_PUSH(e->b.context, e->pending, id);
}

/* The count is adjusted here, not taken afresh, or a call with a thousand replaced arguments would cost a million. */
static NEVER_INLINE void recount(struct engine *e, node_id user, value from, value to)
{
    lgl_function *f = e->b.f;
    ASSERT(f->context, stage_of(f, user) <= STAGE_WAITING);
    node_at(f, user)->note -= stage_of(f, from) != STAGE_PROCESSED;
    if (stage_of(f, to) != STAGE_PROCESSED) {
        node_at(f, user)->note++;
        node_at(f, to)->state |= MARK_AWAITED;
    }
    make_pending(e, user);
    if (UNLIKELY(e->options.check))
        check_event(e, user);
}

static void on_updated(struct listener *listener, node_id user, value from, value to)
{
    struct engine *e = (struct engine *)listener;
    if (is_admitted(node_at(e->b.f, user)))
        recount(e, user, from, to);
}

static NEVER_INLINE void on_merged(struct engine *e, node_id node, node_id twin)
{
    lgl_function *f = e->b.f;
    node_at(f, node)->state &= (uint8_t)~MARK_PENDING;
    e->statistics->cse_merges++;
    if (e->options.trace)
        trace(e, "  merge %%%u into %%%u", node_at(f, node)->serial, node_at(f, twin)->serial);
    if (stage_of(f, twin) == STAGE_NEW)
        make_pending(e, twin);
    replaced_expunge(e, node, twin);
    if (e->options.check)
        check_event(e, twin);
}

static void on_deleted(struct listener *listener, node_id node, node_id twin)
{
    struct engine *e = (struct engine *)listener;
    if (UNLIKELY(twin))
        on_merged(e, node, twin);
    else
        replaced_expunge(e, node, 0);
}

void listener_init(struct engine *e)
{
    e->listener = (struct listener){on_updated, on_deleted, e->b.f->listeners};
    e->b.f->listeners = &e->listener;
}

/* RAUW makes no node, so the slot of one that was deleted while pending is still free. */
static NEVER_INLINE void analyse_pending(struct engine *e)
{
    if (e->pending.count > e->statistics->pending_peak)
        e->statistics->pending_peak = e->pending.count;
    for (uint32_t i = 0; i < e->pending.count; i++) {
        struct node *node = node_at(e->b.f, e->pending.items[i]);
        if (!(node->state & MARK_PENDING))
            continue;
        engine_classify(e, e->pending.items[i]);
        node->state &= (uint8_t)~MARK_PENDING;
    }
    e->pending.count = 0;
}

void engine_replace(struct engine *e, value from, value to)
{
    lgl_function *f = e->b.f;
    to = replaced_link(e, from, to);
    if (to == from)
        return;
    e->statistics->replacements++;
    if (UNLIKELY(e->options.trace))
        trace(e, "  replace %%%u with %%%u", node_at(f, from)->serial, node_at(f, to)->serial);
    replace_all_uses(f, from, to);
    if (e->pending.count)
        analyse_pending(e);
}
