/* Nodes are marked by serial. A value of the input marks its neighbours before the run, and one that a rule makes when
 * it appears. A step on a marked node marks what it makes. */
#include "tools/view/around.h"
#include "legalize/engine/engine.h"
#include "tools/view/value_names.h"

#include <stdlib.h>

struct around {
    const struct command *command;
    lgl_module *module;
    struct arena *arena;
    uint32_t serial; /* that was asked for, or 0 for a name */
    bool is_found;
    VECTOR(struct marks { VECTOR(bool) by_serial; }) by_symbol;
    bool is_marked; /* the node of the step that is under way */
    bool is_near;   /* that step touches some marked node */
    struct {
        void (*print)(void *user, const char *line);
        void *user;
        const char *heading; /* the function's. It and the step's lines are held until the step is known to be near. */
        VECTOR(char) held;
    } trace;
};

static bool *mark_of(struct around *a, const lgl_function *f, value v)
{
    while (a->by_symbol.count <= f->symbol->id)
        ARENA_PUSH(f->context, a->arena, a->by_symbol, (struct marks){0});
    struct marks *marks = &a->by_symbol.items[f->symbol->id];
    uint32_t serial = node_at(f, node_of(f, v))->serial;
    while (marks->by_serial.count <= serial)
        ARENA_PUSH(f->context, a->arena, marks->by_serial, false);
    return &marks->by_serial.items[serial];
}

/* Leaves are shared by nodes that have nothing to do with one another, and so are a block's first values. */
static bool is_hub(const struct node *node)
{
    return node->block == NO_BLOCK || node->op == OP_ENTRY || node->op == OP_PARAMS;
}

static void reach(const lgl_function *f, id_list *reached, bool *is_reached, value v)
{
    if (!is_reached[node_of(f, v)])
        SCRATCH_PUSH(f->context, *reached, node_of(f, v));
    is_reached[node_of(f, v)] = true;
}

static void mark_neighbourhood(struct around *a, const lgl_function *f, value centre)
{
    struct arena_mark mark = arena_mark(&f->context->scratch);
    bool *is_reached = SCRATCH_ZEROED(f->context, bool, f->nodes.count);
    id_list reached = {0};
    reach(f, &reached, is_reached, centre);
    for (uint32_t distance = 0, next = 0; distance < a->command->radius; distance++) {
        for (uint32_t end = reached.count; next < end; next++) {
            node_id node = reached.items[next];
            if (next && is_hub(node_at(f, node)))
                continue;
            for (uint32_t i = 0; i < node_at(f, node)->operand_count; i++)
                reach(f, &reached, is_reached, operand(f, node, i));
            FOR_EACH_RESULT (f, v, node)
                if (next || node_at(f, node)->op != OP_PARAMS || v == centre)
                    FOR_EACH_USE (f, u, v)
                        reach(f, &reached, is_reached, use_at(f, u)->user);
        }
    }
    for (uint32_t i = 0; i < reached.count; i++)
        *mark_of(a, f, reached.items[i]) = true;
    a->is_found = true;
    arena_release(f->context, &f->context->scratch, mark);
}

static void print_held(struct around *a)
{
    if (a->trace.heading)
        a->trace.print(a->trace.user, a->trace.heading);
    for (uint32_t at = 0; at < a->trace.held.count; at += (uint32_t)strlen(a->trace.held.items + at) + 1)
        a->trace.print(a->trace.user, a->trace.held.items + at);
    a->trace.heading = NULL;
    a->trace.held.count = 0;
}

static void follow_event(void *user, const struct engine *e, const struct event *event)
{
    struct around *a = user;
    const lgl_function *f = e->b.f;
    if (event->kind == EVENT_TAKE || event->kind == EVENT_STEP_END) {
        a->is_near = a->is_marked = event->kind == EVENT_TAKE && *mark_of(a, f, event->node);
        a->trace.held.count = 0;
    }
    if (event->kind == EVENT_MERGE && *mark_of(a, f, event->node))
        *mark_of(a, f, event->to) = true;
    if (event->kind == EVENT_UPDATED || event->kind == EVENT_MERGE)
        a->is_near |= *mark_of(a, f, event->kind == EVENT_MERGE ? event->to : event->node);
    if (a->is_near && a->trace.held.count)
        print_held(a);
    if (event->kind != EVENT_MADE)
        return;
    FOR_EACH_RESULT (f, v, event->node)
        if (node_at(f, v)->serial == a->serial) {
            mark_neighbourhood(a, f, v);
            a->is_near = true;
        }
    *mark_of(a, f, event->node) |= a->is_marked;
}

/* A step may turn out to be near only at its end. */
static void filter_trace(void *user, const char *line)
{
    struct around *a = user;
    lgl_context *context = a->command->context;
    if (!strncmp(line, "in @", strlen("in @"))) {
        a->trace.heading = arena_string(context, a->arena, line, strlen(line));
        return;
    }
    for (size_t i = 0, length = strlen(line); i <= length; i++)
        ARENA_PUSH(context, a->arena, a->trace.held, line[i]);
    if (a->is_near)
        print_held(a);
}

struct around *around_start(const struct command *command, const struct source *source, const struct input *input)
{
    const char *wanted = command->given[OPTION_AROUND];
    if (!wanted)
        return NULL;
    if (!command->given[OPTION_TRACE] && command->emit != EMIT_DOT)
        usage_error(command, "--around narrows --trace and --emit=dot, and neither is given");
    lgl_context *context = command->context;
    struct around *a = arena_zeroed(context, &context->permanent, sizeof *a);
    wanted += *wanted == '%';
    *a = (struct around){command, input->module, &context->permanent,
                         .trace = {.print = input->options->trace, .user = input->options->trace_user}};
    a->serial = wanted[strspn(wanted, "0123456789")] ? 0 : (uint32_t)strtoul(wanted, NULL, 10);
    struct value_names names = value_names_of(source, input);
    for (symbol_id id = 1; id <= input->module->symbols.count; id++) {
        const lgl_function *f = symbol_at(input->module, id)->function;
        for (value v = 1; f && v < f->nodes.count; v++)
            if (node_at(f, v)->op != OP_FREE &&
                (a->serial ? node_at(f, v)->serial == a->serial : *wanted && !strcmp(value_name(&names, f, v), wanted)))
                mark_neighbourhood(a, f, v);
    }
    if (!a->serial)
        around_finish(a);
    input->options->observe = follow_event;
    input->options->observer_user = input->options->trace_user = a;
    input->options->trace = a->trace.print ? filter_trace : NULL;
    return a;
}

void around_finish(struct around *around)
{
    if (around && !around->is_found)
        fail(around->command->context, LGL_ERROR_INVALID, "--around: there is no value %s",
             around->command->given[OPTION_AROUND]);
}

bool around_shows(void *around, const lgl_function *f, node_id node)
{
    return !around || *mark_of(around, f, node);
}
