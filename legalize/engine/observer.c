/* Handing events to the observers. Two of them are here: the trace, and the short history that a violation shows. */
#include "dag/text/format.h"
#include "legalize/engine/records.h"

#define TRACE(e, ...) (e)->options.trace((e)->options.trace_user, scratch_format((e)->b.context, __VA_ARGS__))

static void note_type(struct engine *e, struct past_step *step, value v)
{
    type_id type = value_type(e->b.f, v);
    step->action = step->action ? step->action : target_breakdown(e->b.target, type)->action;
    step->size = step->size > target_bits(e->b.target, type) ? step->size : target_bits(e->b.target, type);
}

static void note_step(struct engine *e, node_id id)
{
    const struct node *node = node_at(e->b.f, id);
    struct past_step *step = e->watch.step = &e->watch.past[++e->watch.step_count % REMEMBERED_STEPS];
    *step = (struct past_step){.serial = node->serial, .op = node->op, .type = node->type, .row = e->watch.row};
    FOR_EACH_RESULT (e->b.f, v, id)
        note_type(e, step, v);
    for (uint32_t i = 0; i < node->operand_count; i++)
        note_type(e, step, operand(e->b.f, id, i));
}

static const char *rule_name(const struct rule_row *row)
{
    return row ? row->name : "hook";
}

static uint32_t serial_of(const struct engine *e, value v)
{
    return node_at(e->b.f, v)->serial;
}

static void trace_event(struct engine *e, const struct event *event)
{
    lgl_function *f = e->b.f;
    node_id node = event->node;
    switch (event->kind) {
    case EVENT_RULE:
        if (e->watch.step_count == 1)
            TRACE(e, "%s:", describe_place(f, NO_BLOCK));
        TRACE(e, "step %ju: %s; action %s; rule %s", (uintmax_t)e->watch.step_count, describe_node(f, node),
              e->watch.step->action ? action_name(e->watch.step->action) : "lacking", event->name);
        break;
    case EVENT_MADE:
        if (node_at(f, node)->op != OP_PARTS && node_at(f, node)->block != NO_BLOCK)
            TRACE(e, "  new %s", describe_node(f, node));
        break;
    case EVENT_REPLACE: TRACE(e, "  replace %%%u with %%%u", serial_of(e, event->from), serial_of(e, event->to)); break;
    case EVENT_UPDATED:
        if (is_pending(f, node))
            TRACE(e, "  pending %%%u", serial_of(e, node));
        break;
    case EVENT_COMPRESS:
        TRACE(e, "  shortcut from %%%u to %%%u", e->cells.items[node].serial, e->cells.items[event->to].serial);
        break;
    case EVENT_MERGE: TRACE(e, "  merge %%%u into %%%u", serial_of(e, node), serial_of(e, event->to)); break;
    case EVENT_EXPUNGE: TRACE(e, "  expunge %%%u", serial_of(e, node)); break;
    default: break;
    }
}

static void deliver(struct engine *e, enum event_kind kind, uint32_t node, uint32_t from, uint32_t to)
{
    struct event event = {kind, node, from, to, kind == EVENT_RULE ? rule_name(e->watch.row) : NULL};
    if (kind == EVENT_RULE)
        note_step(e, node);
    if (e->options.observe)
        e->options.observe(e->options.observer_user, e, &event);
    if (e->options.trace)
        trace_event(e, &event);
    if (e->options.check)
        check_event(e, &event);
}

static void note_made(struct engine *e, struct numbering *made, value v, uint32_t old)
{
    node_id node = node_of(e->b.f, v);
    if (serial_of(e, node) > old)
        numbering_add(e->b.context, made, (uint64_t)serial_of(e, node) << 32 | node);
}

/* Tells of those nodes, and of the ones that they need, which were born Processed and so never met analysis. */
static void announce_made(struct engine *e)
{
    struct numbering made = {.index.arena = &e->b.context->scratch};
    while (e->watch.made.count)
        note_made(e, &made, VECTOR_POP(e->watch.made), 0);
    for (uint32_t i = 0; i < made.keys.count; i++) {
        node_id node = (node_id)made.keys.items[i];
        for (uint32_t k = 0; k < node_at(e->b.f, node)->operand_count; k++)
            note_made(e, &made, operand(e->b.f, node, k), e->serial_before_step);
        for (uint32_t k = 0; has_record(&e->b, node) && k < recorded_count(&e->b, node); k++)
            if (!(record_of(&e->b, node)[1 + k] & ENTRY_IS_CELL))
                note_made(e, &made, record_of(&e->b, node)[1 + k], e->serial_before_step);
    }
    sort_keys(made.keys.items, made.keys.count);
    for (uint32_t i = 0; i < made.keys.count; i++)
        deliver(e, EVENT_MADE, (node_id)made.keys.items[i], 0, 0);
}

/* The nodes that a rule made are told of together, oldest first, once analysis is over. */
void tell_observers(struct engine *e, enum event_kind kind, uint32_t node, uint32_t from, uint32_t to)
{
    if (kind == EVENT_MADE)
        VECTOR_PUSH(e->b.context, e->watch.made, node);
    else
        deliver(e, kind, node, from, to);
    if (kind != EVENT_MADE && kind != EVENT_ADMIT && e->watch.made.count)
        announce_made(e);
}

void violation(struct engine *e, const char *invariant, value v, const char *what)
{
    lgl_function *f = e->b.f;
    struct text text = {.context = f->context};
    text_format(&text, "invariant '%s' is broken: %s", invariant, what);
    if (v)
        text_format(&text, "\n  at %s", describe_node(f, node_of(f, v)));
    uint64_t last = e->watch.step_count;
    for (uint64_t n = last > REMEMBERED_STEPS ? last - REMEMBERED_STEPS + 1 : 1; n <= last; n++) {
        const struct past_step *step = &e->watch.past[n % REMEMBERED_STEPS];
        text_format(&text, "\n  after step %ju: %%%u = %s : %s; rule %s", (uintmax_t)n, step->serial,
                    op_table[step->op].name, type_name(f->context, step->type), rule_name(step->row));
    }
    if (e->options.observe)
        e->options.observe(e->options.observer_user, e, &(struct event){EVENT_VIOLATION, v, 0, 0, invariant});
    fail(f->context, LGL_ERROR_INVARIANT, "%s", text_string(&text));
}
