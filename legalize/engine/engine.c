/* An engine's life on one function, and its loop over the worklist. */
#include "legalize/engine/input.h"
#include "legalize/engine/step.h"

/* Rules make types as they go, and then read their breakdowns with no test. */
static void learn_types(void *target)
{
    target_learn_types(target);
}

void engine_attach(struct engine *e, lgl_function *f, const lgl_options *options)
{
    *e = (struct engine){.b = {.context = f->context, .f = f, .target = options->target, .engine = e},
                         .options = *options,
                         .is_observed = options->check || options->trace,
                         .statistics = &f->module->statistics,
                         .order_seed = options->seed};
    e->rules = rule_index_of(f->context);
    listener_init(e);
    f->context->types.on_new = learn_types;
    f->context->types.on_new_user = options->target;
    f->made = &e->made;
    forget_room(f);
    slots_set_reuse(f, options->reuse, options->seed);
}

void engine_detach(struct engine *e)
{
    lgl_context *context = e->b.context;
    if (e->b.f->made != &e->made)
        return;
    context->types.on_new = NULL;
    e->b.f->made = NULL;
    e->b.f->shortcut = (struct shortcut){0};
    cse_drop(e->b.f); /* it lacks the nodes that took the shortcut */
    struct listener **link = &e->b.f->listeners;
    while (*link != &e->listener)
        link = &(*link)->next;
    *link = e->listener.next;
    VECTOR_FREE(context, e->worklist);
    VECTOR_FREE(context, e->pending);
    VECTOR_FREE(context, e->made);
    VECTOR_FREE(context, e->cells);
    VECTOR_FREE(context, e->records);
    VECTOR_FREE(context, e->param_extensions);
    VECTOR_FREE(context, e->touched);
}

/* Any queued node, but for the function's parameters, which are on top at first. */
static NEVER_INLINE void shuffle_top(struct engine *e)
{
    node_id *top = &e->worklist.items[e->worklist.count - 1];
    node_id *chosen = &e->worklist.items[random_next(&e->order_seed) % e->worklist.count];
    node_id node = *top;
    if (node == block_at(e->b.f, 0)->params)
        return;
    *top = *chosen;
    *chosen = node;
}

ALWAYS_INLINE node_id next_ready(struct engine *e, bool bare)
{
    if (!e->worklist.count)
        return next_illegal_input(e);
    if (!bare && e->options.order == ORDER_RANDOM)
        shuffle_top(e);
    return VECTOR_POP(e->worklist);
}

static NEVER_INLINE void process_any(struct engine *e, node_id id)
{
    const struct node *node = node_at(e->b.f, id);
    process(e, id, (struct form){node->operand_count, result_count(e->b.f, id), op_is(node->op, TRAIT_CHAINED)}, false);
}

/* The commonest forms get a copy of the step each. */
ALWAYS_INLINE void process_bare(struct engine *e, node_id id)
{
    const struct node *node = node_at(e->b.f, id);
    uint32_t pure_operands = node->next_result || op_is(node->op, TRAIT_UNIQUE) ? 0 : node->operand_count;
    if (pure_operands == 2)
        process(e, id, (struct form){2, 1, false}, true);
    else if (node->op == OP_LOAD)
        process(e, id, (struct form){2, 2, true}, true);
    else if (node->op == OP_STORE)
        process(e, id, (struct form){3, 1, true}, true);
    else if (pure_operands == 1)
        process(e, id, (struct form){1, 1, false}, true);
    else if (pure_operands == 3)
        process(e, id, (struct form){3, 1, false}, true);
    else
        process_any(e, id);
}

ALWAYS_INLINE void run(struct engine *e, uint64_t most_steps, bool bare)
{
    struct arena *scratch = &e->b.context->scratch;
    struct arena_mark mark = arena_mark(scratch);
    uint64_t steps = 0;
    for (node_id node; steps < most_steps && (node = next_ready(e, bare)); steps++) {
        if (!bare && e->options.check)
            check_ready(e, node);
        if (node_at(e->b.f, node)->state & MARK_LEGAL)
            mark_processed(e, node);
        else if (bare)
            process_bare(e, node);
        else
            process_any(e, node);
        if (!bare && e->options.check)
            check_step(e);
        arena_release(e->b.context, scratch, mark);
    }
    e->statistics->steps += steps;
}

/* A run is bare if it has the default policies, and no checker, trace, hook or other listener. The step is compiled
 * apart for it, without the tests for those. */
static bool is_bare(const struct engine *e)
{
    return !e->is_observed && !e->options.hook && e->options.reuse == REUSE_LIFO && e->options.order == ORDER_LIFO &&
           e->b.f->listeners == &e->listener && !e->listener.next;
}

void engine_run(struct engine *e, uint64_t most_steps)
{
    if (is_bare(e) && most_steps == UINT64_MAX)
        run(e, UINT64_MAX, true);
    else
        run(e, most_steps, false);
}
