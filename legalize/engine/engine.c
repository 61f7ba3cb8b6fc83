/* An engine's life on one function. */
#include "legalize/rules/lower.h"
#include "legalize/rules/rules.h"

enum { MOST_KEPT_BYTES = 1 << 17 };

/* Empties a list. Its memory stays for the next function, unless there is more than `most` of it. */
#define RECYCLE(context, vector, most)                                                                                 \
    ((vector).capacity * sizeof *(vector).items > (most) ? VECTOR_FREE(context, vector) : (void)((vector).count = 0))

static void recycle_lists(lgl_context *context, struct engine *e, size_t most)
{
    id_list *lists[] = {&e->worklist,   &e->pending,       &e->unanalysed,      &e->records,
                        &e->watch.made, &e->watch.touched, &e->param_extensions};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        RECYCLE(context, *lists[i], most);
    RECYCLE(context, e->cells, most);
    RECYCLE(context, e->notes, most);
    RECYCLE(context, e->watch.makers, most);
}

static void destroy_engine(lgl_context *context, struct owned *owned)
{
    recycle_lists(context, (struct engine *)owned, 0);
    memory_release(context, owned, sizeof(struct engine));
}

struct engine *engine_attach(lgl_function *f, const lgl_options *options)
{
    lgl_context *context = f->context;
    if (!context->workspace) {
        context->workspace = owned_new(context, sizeof(struct engine), destroy_engine);
        index_rules(&((struct engine *)context->workspace)->rules);
    }
    struct engine *e = (struct engine *)context->workspace;
    e->b = (builder){.context = context, .f = f, .block = NO_BLOCK, .target = options->target, .engine = e};
    e->options = *options;
    e->statistics = &f->module->statistics;
    e->watch.is_on = options->check || options->trace || options->observe;
    e->watch.step_count = e->source_signature = 0;
    e->watch.step = e->watch.past;
    e->listener = (struct listener){engine_updated, engine_deleted, f->listeners};
    for (value v = 1; f->has_pass_marks && v < f->nodes.count; v++)
        node_at(f, v)->pass_state = node_at(f, v)->block == NO_BLOCK ? STAGE_PROCESSED : STAGE_NEW;
    f->has_pass_marks = true;
    context->types.on_new = target_learn_types; /* so rules read the breakdown of a new type with no test */
    context->types.learner = options->target;
    forget_room(f);
    slots_set_reuse(f, options->reuse, options->seed);
    return e;
}

void engine_detach(struct engine *e)
{
    e->b.f->listeners = e->listener.next;
    e->b.f->new_roots = NULL;
    e->b.f->heredity.block = NO_BLOCK;
    e->b.context->types.on_new = NULL;
    recycle_lists(e->b.context, e, MOST_KEPT_BYTES);
}

/* A node for each register of a result, and an address besides for each that is loaded or stored. */
static uint64_t foreseen_nodes(const lgl_function *f, const uint32_t *registers)
{
    uint64_t nodes = 0;
    FOR_EACH_NODE (f, n) {
        const struct node *node = node_at(f, n);
        if (node->op == OP_LOAD || node->op == OP_STORE)
            nodes += 2 * (uint64_t)registers[value_type(f, accessed_value(f, n))];
        else if (node->block != NO_BLOCK)
            nodes += registers[node->type];
    }
    return nodes;
}

/* Makes room for the likely output, or refuses one that is far beyond the budget. */
static void size_tables(struct engine *e)
{
    enum { MOST_GUESSED = 1 << 22, MOST_RAISED = 1 << 16 };
    lgl_function *f = e->b.f;
    const uint32_t *registers = e->b.target->illegal_registers.items;
    uint64_t guess = 0, most = budget_for_estimates(f->context);
    for (const struct node *node = node_at(f, 1), *end = node_at(f, f->nodes.count); node < end; node++)
        guess += registers[node->type];
    if (guess > most / 2 / f->node_count && foreseen_nodes(f, registers) > most)
        fail_beyond_budget(f->context, "the parts would exceed");
    uint32_t parts = smaller(guess < MOST_GUESSED ? (uint32_t)guess : MOST_GUESSED, f->context->max_nodes);
    function_reserve(f, parts + 3 * smaller(parts, MOST_RAISED));
    VECTOR_RESERVE(f->context, e->records, parts + smaller(parts, f->node_count));
}

void engine_begin(struct engine *e)
{
    lgl_function *f = e->b.f;
    size_tables(e);
    VECTOR_PUSH(f->context, e->cells, (struct cell){0});
    e->next_input = 1;
    e->input_end = f->nodes.count;
    e->last_input_serial = e->serial_before_step = f->last_serial;
    f->heredity = (struct heredity){NO_BLOCK, e->b.target->has, &e->b.target->masks};
    f->listeners = &e->listener;
    f->new_roots = &e->unanalysed;
    f->is_reordered = true;
    observe(e, EVENT_BEGIN, 0, 0, 0);
    /* A `ret` may need a parameter that lowering the signature adds, so those go first to their rule, even if legal. */
    if (e->source_signature && signature_at(f->context, e->source_signature)->param_count) {
        engine_queue(e, block_at(f, 0)->params, 0);
        observe(e, EVENT_ADMIT, block_at(f, 0)->params, 0, 0);
    }
}

void engine_end(struct engine *e)
{
    lgl_function *f = e->b.f;
    e->b.block = NO_BLOCK;
    observe(e, EVENT_END, 0, 0, 0);
    /* A node that waits for ever holds up its block's terminator. */
    for (const struct block *block = f->blocks.items; block < f->blocks.items + f->blocks.count; block++)
        if (block->terminator && !is_processed(node_at(f, block->terminator)))
            violation(e, "ready-count", block->terminator, "the worklist is empty, but it is not processed");
    engine_detach(e);
    if (f->has_undef)
        fix_undefined_operands(f);
    function_sweep(f);
    /* The embedder may hold handles of its own nodes, and of all that its hook or its listeners have seen. */
    function_compact(f, e->options.hook || f->listeners ? UINT32_MAX : e->last_input_serial);
    observe(e, EVENT_SWEPT, 0, 0, 0);
}
