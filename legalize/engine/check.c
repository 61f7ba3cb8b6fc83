/* The invariant checker. The incremental form looks only at what an event or a step touched; the full form, and the end
 * of every checked run, apply the same tests to everything. */
#include "dag/support/text.h"
#include "dag/verify/verify.h"
#include "legalize/engine/records.h"

/* A node with more operands is counted again only when it is made and when it is taken, to stay linear. */
enum { FEW_OPERANDS = 8 };

static void check_tenant(struct engine *e, value v)
{
    uint32_t serial = node_at(e->b.f, v)->serial, cell = entry_of(e, v);
    if (cell && e->cells.items[cell].serial != serial)
        violation(e, "stale-entry", v,
                  scratch_format(e->b.context, "%%%u inherited the entry of %%%u, the last tenant of its slot", serial,
                                 e->cells.items[cell].serial));
}

/* Follows the map without changing it, so that checking leaves the run as it would have been. */
static const struct cell *checked_root(struct engine *e, uint32_t id, value v)
{
    for (uint32_t steps = 0; e->cells.items[id].parent != id; id = e->cells.items[id].parent)
        if (++steps > e->cells.count)
            violation(e, "acyclic-map", v, "following its replacements never ends");
    const struct cell *root = &e->cells.items[id];
    if (node_at(e->b.f, root->value)->serial != root->serial)
        violation(e, "stale-entry", v,
                  scratch_format(e->b.context, "it resolves to %%%u, which is deleted", root->serial));
    node_id node = node_of(e->b.f, root->value);
    if (root->is_target && stage_of(e->b.f, node) == STAGE_NEW && !is_pending(e->b.f, node))
        violation(e, "new-node", node, "a replaced value resolves to a New node that is not pending");
    return root;
}

static bool is_replaced(const struct engine *e, value v)
{
    uint32_t cell = entry_of(e, v);
    return cell && e->cells.items[cell].parent != cell;
}

/* What a Processed node was replaced by may be gone too, but then nothing can ask for it. */
static void check_entries(struct engine *e, node_id node)
{
    lgl_function *f = e->b.f;
    FOR_EACH_RESULT (f, v, node) {
        check_tenant(e, v);
        if (entry_of(e, v) && stage_of(f, node) != STAGE_PROCESSED)
            checked_root(e, entry_of(e, v), v);
    }
}

static void check_count(struct engine *e, node_id id)
{
    lgl_function *f = e->b.f;
    const struct node *node = node_at(f, id);
    uint32_t unprocessed = 0;
    for (uint32_t i = 0; i < node->operand_count; i++) {
        value v = operand(f, id, i);
        if (is_replaced(e, v) || stage_of(f, node_of(f, v)) == STAGE_NEW)
            violation(e, "replaced-unused", id, "it is not New, yet it uses a replaced value or a New node");
        unprocessed += stage_of(f, v) != STAGE_PROCESSED;
    }
    if (stage_of(f, id) == STAGE_WAITING ? !unprocessed || notes_on(e, id)->unprocessed != unprocessed : unprocessed)
        violation(
            e, "ready-count", id,
            scratch_format(f->context, "its stage or count disagrees with its %u unprocessed operands", unprocessed));
}

static void check_record(struct engine *e, value v)
{
    lgl_function *f = e->b.f;
    type_id type = value_type(f, v);
    bool is_done = stage_of(f, v) == STAGE_PROCESSED;
    bool is_legal = target_holds(e->b.target, type);
    if (!has_record(&e->b, v)) {
        if (is_done && !is_legal && !is_replaced(e, v) && node_at(f, v)->block != NO_BLOCK)
            violation(e, "one-record", v, "it is illegal and processed, but has neither parts nor a replacement");
        return;
    }
    /* Glue that the target lacks is recorded as its flag. */
    if (!is_done || (is_legal && type != TYPE_GLUE) || is_replaced(e, v))
        violation(e, "one-record", v, "it has parts, but is legal, unprocessed or replaced");
    if (recorded_count(&e->b, v) != target_breakdown(e->b.target, type)->count)
        violation(e, "one-record", v, "it has the wrong number of parts");
    for (uint32_t i = 0; i < recorded_count(&e->b, v); i++) {
        uint32_t entry = record_of(&e->b, v)[1 + i];
        if (entry & ENTRY_IS_CELL)
            checked_root(e, entry & ~ENTRY_IS_CELL, v);
        else if (node_at(f, entry)->op == OP_FREE)
            violation(e, "stale-entry", v, "one of its parts is deleted");
    }
}

static void check_state(struct engine *e, node_id node)
{
    lgl_function *f = e->b.f;
    if (is_pending(f, node))
        violation(e, "new-node", node, "it is pending outside RAUW");
    check_entries(e, node);
    if (stage_of(f, node) != STAGE_NEW)
        check_count(e, node);
    else if (node_at(f, node)->op == OP_PARTS)
        return; /* a rule made it and did not need it */
    FOR_EACH_RESULT (f, v, node)
        check_record(e, v);
}

/* The law of rules/table.h. A hook is outside it, so what it makes starts afresh, as the function's own nodes do. */
static void check_descent(struct engine *e, node_id node)
{
    VECTOR_REACH(e->b.context, e->watch.makers, node);
    struct past_step maker = e->watch.makers.items[node], *step = e->watch.step;
    if (!step->row || !maker.row)
        return;
    bool descends = step->row->rank == maker.row->rank ? step->size < maker.size : step->row->rank < maker.row->rank;
    step->detours = maker.detours + !descends;
    if (step->detours > MOST_DETOURS)
        violation(e, "descent", node,
                  scratch_format(e->b.context,
                                 "%s made it for %s, which is of no lower rank, and that was one detour too many",
                                 maker.row->name, step->row->name));
}

/* A node's types are checked now, since RAUW keeps them, and its links when it is taken from the worklist. */
static void check_made(struct engine *e, node_id node)
{
    FOR_EACH_RESULT (e->b.f, v, node)
        check_tenant(e, v);
    verify_node(e->b.f, node, VERIFY_REWRITING);
    VECTOR_REACH(e->b.context, e->watch.makers, node);
    e->watch.makers.items[node] = *e->watch.step;
    VECTOR_PUSH(e->b.context, e->watch.touched, node);
}

/* After the listener has heard something about the node, if there is one. */
static void check_changed(struct engine *e, node_id node)
{
    if (!node || node_at(e->b.f, node)->operand_count > FEW_OPERANDS)
        return;
    check_entries(e, node);
    VECTOR_PUSH(e->b.context, e->watch.touched, node);
}

static void check_ready(struct engine *e, node_id node)
{
    if (node_at(e->b.f, node)->op >= OP_COUNT || stage_of(e->b.f, node) != STAGE_READY)
        violation(e, "ready-count", node, "it is on the worklist, but not Ready");
    check_count(e, node);
    verify_links(e->b.f, node);
    VECTOR_PUSH(e->b.context, e->watch.touched, node);
}

static void check_everything(struct engine *e)
{
    lgl_function *f = e->b.f;
    verify_function(f, VERIFY_REWRITING);
    bool *is_queued = SCRATCH_ZEROED(f->context, bool, f->nodes.count);
    for (uint32_t i = 0; i < e->worklist.count; i++)
        is_queued[e->worklist.items[i]] = true;
    FOR_EACH_NODE (f, n)
        check_state(e, n);
    FOR_EACH_NODE (f, n)
        if (is_queued[n] != (stage_of(f, n) == STAGE_READY))
            violation(e, "ready-count", n, "it is Ready or on the worklist, but not both");
}

static void check_step(struct engine *e)
{
    if (e->pending.count)
        violation(e, "new-node", e->pending.items[0], "the pending set is not empty outside RAUW");
    for (uint32_t i = 0; i < e->watch.touched.count; i++)
        if (node_at(e->b.f, e->watch.touched.items[i])->op < OP_COUNT)
            check_state(e, e->watch.touched.items[i]);
    e->watch.touched.count = 0;
    if (e->options.check == CHECK_FULL)
        check_everything(e);
}

static void check_drained(struct engine *e)
{
    check_everything(e);
    FOR_EACH_NODE (e->b.f, n)
        if (stage_of(e->b.f, n) != STAGE_PROCESSED &&
            (stage_of(e->b.f, n) != STAGE_NEW || node_at(e->b.f, n)->serial <= e->last_input_serial))
            violation(e, "ready-count", n, "the worklist is empty, but it is not processed");
}

static void check_swept(struct engine *e)
{
    node_id illegal = first_illegal_node(e->b.f, e->b.target);
    if (illegal)
        violation(e, "all-legal", illegal, "an illegal type, or an operation that the target lacks, is left");
    verify_function(e->b.f, VERIFY_FINISHED);
}

/* What the verifier refuses breaks the invariant `graph`. */
void check_event(struct engine *e, const struct event *event)
{
    struct guard guard;
    if (GUARD_FAILED(e->b.context, &guard)) {
        if (e->b.context->status != LGL_ERROR_INVALID)
            fail_again(e->b.context);
        violation(e, "graph", event->kind == EVENT_STEP_END ? 0 : event->node, e->b.context->message);
    }
    switch (event->kind) {
    case EVENT_MADE: check_made(e, event->node); break;
    case EVENT_TAKE: check_ready(e, event->node); break;
    case EVENT_RULE: check_descent(e, event->node); break;
    case EVENT_UPDATED: check_changed(e, event->node); break;
    case EVENT_DELETE: check_changed(e, event->to); break;
    case EVENT_STEP_END: check_step(e); break;
    case EVENT_END: check_drained(e); break;
    case EVENT_SWEPT: check_swept(e); break;
    default: break;
    }
    guard_leave(e->b.context, &guard);
}
