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

/* A node's types are checked when it is made, since RAUW keeps them; its links when it is taken from the worklist. */
enum scope { TYPES_OF_NODE, LINKS_OF_NODE, WHOLE_REWRITING, WHOLE_FINISHED };

static void check_graph(struct engine *e, node_id node, enum scope scope)
{
    lgl_context *context = e->b.context;
    struct guard guard;
    if (GUARD_FAILED(context, &guard)) {
        if (context->status != LGL_ERROR_INVALID)
            fail_again(context);
        violation(e, "graph", node, context->message);
    }
    if (scope == TYPES_OF_NODE)
        verify_node(e->b.f, node, VERIFY_REWRITING);
    else if (scope == LINKS_OF_NODE)
        verify_links(e->b.f, node);
    else
        verify_function(e->b.f, scope == WHOLE_FINISHED ? VERIFY_FINISHED : VERIFY_REWRITING);
    guard_leave(context, &guard);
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
    if (stage_of(f, node) == STAGE_NEW && node_at(f, node)->op == OP_PARTS)
        return; /* a rule made it and did not need it */
    if (stage_of(f, node) != STAGE_NEW)
        check_count(e, node);
    FOR_EACH_RESULT (f, v, node)
        check_record(e, v);
}

static void check_made(struct engine *e, node_id node)
{
    FOR_EACH_RESULT (e->b.f, v, node)
        check_tenant(e, v);
    check_graph(e, node, TYPES_OF_NODE);
    inherit_descent(e, node);
    VECTOR_PUSH(e->b.context, e->touched, node);
}

/* After the listener has heard something about the node. */
static void check_changed(struct engine *e, node_id node)
{
    const struct node *fields = node_at(e->b.f, node);
    if (fields->operand_count > FEW_OPERANDS)
        return;
    check_entries(e, node);
    VECTOR_PUSH(e->b.context, e->touched, node);
}

static void check_ready(struct engine *e, node_id node)
{
    if (node_at(e->b.f, node)->op >= OP_COUNT || stage_of(e->b.f, node) != STAGE_READY)
        violation(e, "ready-count", node, "it is on the worklist, but not Ready");
    check_count(e, node);
    check_graph(e, node, LINKS_OF_NODE);
    VECTOR_PUSH(e->b.context, e->touched, node);
}

static void check_step(struct engine *e)
{
    if (e->pending.count)
        violation(e, "new-node", e->pending.items[0], "the pending set is not empty outside RAUW");
    for (uint32_t i = 0; i < e->touched.count; i++)
        if (node_at(e->b.f, e->touched.items[i])->op < OP_COUNT)
            check_state(e, e->touched.items[i]);
    e->touched.count = 0;
    if (e->options.check == CHECK_FULL)
        check_everything(e);
}

static void check_worklist(struct engine *e)
{
    lgl_function *f = e->b.f;
    bool *is_queued = SCRATCH_ZEROED(f->context, bool, f->nodes.count);
    for (uint32_t i = 0; i < e->worklist.count; i++)
        is_queued[e->worklist.items[i]] = true;
    FOR_EACH_NODE (f, n)
        if (is_queued[n] != (stage_of(f, n) == STAGE_READY))
            violation(e, "ready-count", n, "it is Ready or on the worklist, but not both");
}

void check_everything(struct engine *e)
{
    lgl_function *f = e->b.f;
    struct arena_mark mark = arena_mark(&f->context->scratch);
    check_graph(e, 0, WHOLE_REWRITING);
    FOR_EACH_NODE (f, n)
        check_state(e, n);
    check_worklist(e);
    arena_release(f->context, &f->context->scratch, mark);
}

static void check_drained(struct engine *e)
{
    lgl_function *f = e->b.f;
    FOR_EACH_NODE (f, n) {
        if (stage_of(f, n) == STAGE_PROCESSED) {
            check_state(e, n);
        } else if (stage_of(f, n) != STAGE_NEW || node_at(f, n)->serial <= e->last_input_serial) {
            check_everything(e);
            violation(e, "ready-count", n, "the worklist is empty, but it is not processed");
        }
    }
}

void check_event(struct engine *e, const struct event *event)
{
    switch (event->kind) {
    case EVENT_ANALYSED:
        if (!event->from && node_at(e->b.f, event->node)->serial > e->last_input_serial)
            check_made(e, event->node);
        break;
    case EVENT_TAKE: check_ready(e, event->node); break;
    case EVENT_RULE: check_descent(e, event->node); break;
    case EVENT_UPDATED: check_changed(e, event->node); break;
    case EVENT_DELETE:
        if (event->to)
            check_changed(e, event->to);
        break;
    case EVENT_STEP_END: check_step(e); break;
    case EVENT_END: check_drained(e); break;
    default: break;
    }
}

void check_finished(struct engine *e)
{
    lgl_function *f = e->b.f;
    FOR_EACH_NODE (f, n)
        if (!node_is_legal(f, e->b.target, n))
            violation(e, "all-legal", n, "an illegal type, or an operation that the target lacks, is left");
    check_graph(e, 0, WHOLE_FINISHED);
}
