/* Telling what each step did: to the trace, and to the short history that a violation shows. */
#include "dag/text/format.h"
#include "legalize/engine/engine.h"

#include <stdarg.h>
#include <stdio.h>

enum { LONGEST_LINE = 1024 };

void trace(struct engine *e, const char *format, ...)
{
    char line[LONGEST_LINE];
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

void trace_step(struct engine *e, node_id node, const char *rule)
{
    lgl_function *f = e->b.f;
    const struct node *fields = node_at(f, node);
    e->past[e->step_count++ % REMEMBERED_STEPS] = (struct past_step){fields->serial, fields->op, fields->type, rule};
    if (!e->options.trace)
        return;
    if (e->step_count == 1)
        trace(e, "%s:", describe_place(f, NO_BLOCK));
    trace(e, "step %llu: %s; action %s; rule %s", (unsigned long long)e->step_count, describe_node(f, node),
          action_of(e, node), rule);
    for (uint32_t i = 0; i < e->made.count; i++)
        if (node_at(f, e->made.items[i])->op != OP_PARTS)
            trace(e, "  new %s", describe_node(f, e->made.items[i]));
}
