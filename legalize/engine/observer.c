/* Handing events to the observers. Two of them are here: the trace, and the short history that a violation shows. */
#include "dag/text/format.h"
#include "legalize/engine/records.h"

#include <stdarg.h>
#include <stdio.h>

enum { LONGEST_TRACE_LINE = 1024 };

PRINTF_LIKE(2) static void trace(struct engine *e, const char *format, ...)
{
    char line[LONGEST_TRACE_LINE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    e->options.trace(e->options.trace_user, line);
}

/* The action of its first illegal result or, failing that, operand. */
static const char *action_of(struct engine *e, node_id node)
{
    lgl_function *f = e->b.f;
    enum action action = ACTION_LEGAL;
    FOR_EACH_RESULT (f, v, node)
        if (!action)
            action = target_breakdown(e->b.target, value_type(f, v))->action;
    for (uint32_t i = 0; i < node_at(f, node)->operand_count && !action; i++)
        action = target_breakdown(e->b.target, value_type(f, operand(f, node, i)))->action;
    return action ? action_name(action) : "lacking";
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
        if (e->step_count == 1)
            trace(e, "%s:", describe_place(f, NO_BLOCK));
        trace(e, "step %llu: %s; action %s; rule %s", (unsigned long long)e->step_count, describe_node(f, node),
              action_of(e, node), event->name);
        break;
    case EVENT_ANALYSED:
        if (!event->from && serial_of(e, node) > e->last_input_serial && node_at(f, node)->op != OP_PARTS &&
            node_at(f, node)->block != NO_BLOCK)
            trace(e, "  new %s", describe_node(f, node));
        break;
    case EVENT_REPLACE: trace(e, "  replace %%%u with %%%u", serial_of(e, event->from), serial_of(e, event->to)); break;
    case EVENT_UPDATED:
        if (is_pending(f, node))
            trace(e, "  pending %%%u", serial_of(e, node));
        break;
    case EVENT_COMPRESS:
        trace(e, "  shortcut from %%%u to %%%u", e->cells.items[node].serial, e->cells.items[event->to].serial);
        break;
    case EVENT_MERGE: trace(e, "  merge %%%u into %%%u", serial_of(e, node), serial_of(e, event->to)); break;
    case EVENT_EXPUNGE: trace(e, "  expunge %%%u", serial_of(e, node)); break;
    default: break;
    }
}

static void deliver(struct engine *e, enum event_kind kind, uint32_t node, uint32_t from, uint32_t to)
{
    struct event event = {kind, node, from, to, kind != EVENT_RULE ? NULL : e->row ? e->row->name : "hook"};
    if (kind == EVENT_RULE) {
        const struct node *fields = node_at(e->b.f, node);
        e->past[e->step_count++ % REMEMBERED_STEPS] =
            (struct past_step){fields->serial, fields->op, fields->type, event.name};
    }
    if (e->options.observe)
        e->options.observe(e->options.observer_user, e, &event);
    if (e->options.trace)
        trace_event(e, &event);
    if (e->options.check)
        check_event(e, &event);
}

void tell_observers(struct engine *e, enum event_kind kind, uint32_t node, uint32_t from, uint32_t to)
{
    if (kind == EVENT_ANALYSED && !from && serial_of(e, node) > e->serial_before_step)
        VECTOR_PUSH(e->b.context, e->made, node);
    else
        deliver(e, kind, node, from, to);
}

static void note_if_made(struct engine *e, struct numbering *made, value v)
{
    node_id node = node_of(e->b.f, v);
    if (serial_of(e, node) > e->serial_before_step && stage_of(e->b.f, node) != STAGE_NEW)
        numbering_add(e->b.context, made, (uint64_t)serial_of(e, node) << 32 | node);
}

/* Analysis has not seen those that were born Processed, so they are sought here. */
void announce_made(struct engine *e, const value *values, uint32_t count)
{
    const lgl_function *f = e->b.f;
    struct numbering made = {.index.arena = &f->context->scratch};
    while (e->made.count)
        note_if_made(e, &made, VECTOR_POP(e->made));
    for (uint32_t i = 0; i < count; i++)
        note_if_made(e, &made, values[i]);
    for (uint32_t i = 0; i < made.keys.count; i++) {
        node_id node = (node_id)made.keys.items[i];
        for (uint32_t k = 0; k < node_at(f, node)->operand_count; k++)
            note_if_made(e, &made, operand(f, node, k));
        for (uint32_t k = 0; has_record(&e->b, node) && k < recorded_count(&e->b, node); k++)
            if (!(record_of(&e->b, node)[1 + k] & ENTRY_IS_CELL))
                note_if_made(e, &made, record_of(&e->b, node)[1 + k]);
    }
    if (made.keys.count)
        sort_keys(made.keys.items, made.keys.count);
    for (uint32_t i = 0; i < made.keys.count; i++)
        deliver(e, EVENT_ANALYSED, (node_id)made.keys.items[i], 0, 0);
}

void violation(struct engine *e, const char *invariant, value v, const char *what)
{
    lgl_function *f = e->b.f;
    struct text text = {.context = f->context};
    text_format(&text, "invariant '%s' is broken: %s", invariant, what);
    if (v)
        text_format(&text, "\n  at %s", describe_node(f, node_of(f, v)));
    for (uint64_t i = e->step_count > REMEMBERED_STEPS ? e->step_count - REMEMBERED_STEPS : 0; i < e->step_count; i++) {
        const struct past_step *step = &e->past[i % REMEMBERED_STEPS];
        text_format(&text, "\n  after step %llu: %%%u = %s : %s; rule %s", (unsigned long long)i + 1, step->serial,
                    op_table[step->op].name, type_name(f->context, step->type), step->rule);
    }
    if (e->options.observe)
        e->options.observe(e->options.observer_user, e, &(struct event){EVENT_VIOLATION, v, 0, 0, invariant});
    fail(f->context, LGL_ERROR_INVARIANT, "%s", text_string(&text));
}
