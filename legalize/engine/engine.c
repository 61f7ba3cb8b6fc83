/* An engine's life on one function, and its loop over the worklist. */
#include "legalize/engine/engine.h"

enum { MOST_KEPT_BYTES = 1 << 17 };

/* Empties a list. Its memory stays for the next function, unless there is more than `most` of it. */
#define RECYCLE(context, vector, most)                                                                                 \
    ((vector).capacity * sizeof *(vector).items > (most) ? VECTOR_FREE(context, vector) : (void)((vector).count = 0))

static void recycle_lists(lgl_context *context, struct engine *e, size_t most)
{
    RECYCLE(context, e->worklist, most);
    RECYCLE(context, e->pending, most);
    RECYCLE(context, e->unanalysed, most);
    RECYCLE(context, e->cells, most);
    RECYCLE(context, e->records, most);
    RECYCLE(context, e->param_extensions, most);
    RECYCLE(context, e->touched, most);
    RECYCLE(context, e->made, most);
    RECYCLE(context, e->descents, most);
}

static void destroy_engine(lgl_context *context, struct owned *owned)
{
    recycle_lists(context, (struct engine *)owned, 0);
    memory_release(context, owned, sizeof(struct engine));
}

/* Rules make types as they go, and then read their breakdowns with no test. */
static void learn_types(void *target)
{
    target_learn_types(target);
}

static void clear_marks(lgl_function *f)
{
    slots_unpoison(f);
    for (value v = 1; v < f->nodes.count; v++)
        node_at(f, v)->pass_words[WORD_CELL] = node_at(f, v)->pass_state = 0;
    slots_poison(f);
}

struct engine *engine_attach(lgl_function *f, const lgl_options *options)
{
    lgl_context *context = f->context;
    if (!context->workspace)
        context->workspace = owned_new(context, sizeof(struct engine), destroy_engine);
    struct engine *e = (struct engine *)context->workspace;
    if (e->b.f)
        fail(context, LGL_ERROR_INVALID, "@%s is being legalized already", e->b.f->symbol->name);
    e->b = (builder){.context = context, .f = f, .block = NO_BLOCK, .target = options->target, .engine = e};
    e->options = *options;
    e->statistics = &f->module->statistics;
    e->is_observed = options->check || options->trace || options->observe;
    e->order_seed = options->seed;
    e->descent.row = NULL;
    e->step_count = e->source_signature = e->spare = 0;
    if (f->has_pass_marks)
        clear_marks(f);
    f->has_pass_marks = true;
    context->types.on_new = learn_types;
    context->types.on_new_user = options->target;
    forget_room(f);
    slots_set_reuse(f, options->reuse, options->seed);
    return e;
}

void engine_detach(struct engine *e)
{
    lgl_function *f = e->b.f;
    listener_detach(e);
    f->context->types.on_new = NULL;
    f->new_roots = NULL;
    f->heredity = (struct heredity){.block = NO_BLOCK};
    recycle_lists(f->context, e, MOST_KEPT_BYTES);
    e->b.f = NULL;
}

/* A `ret` may need a parameter that lowering the signature adds, so the parameters go first, and go to their rule even
 * if their types are legal. */
static void queue_params(struct engine *e)
{
    if (!e->source_signature || !signature_at(e->b.context, e->source_signature)->param_count)
        return;
    node_id params = block_at(e->b.f, 0)->params;
    node_at(e->b.f, params)->pass_words[WORD_UNPROCESSED] = 0;
    engine_classify(e, params);
}

void engine_begin(struct engine *e)
{
    lgl_function *f = e->b.f;
    engine_size_tables(e);
    VECTOR_PUSH(f->context, e->cells, (struct cell){0});
    e->next_input = 1;
    e->input_end = f->nodes.count;
    e->last_input_serial = e->last_fixed_serial = e->serial_before_step = f->last_serial;
    f->heredity = (struct heredity){STAGE_PROCESSED, NO_BLOCK, e->b.target->has, e->b.target->first_masks};
    _Static_assert(COUNT_OF(e->b.target->first_masks) == HEREDITY_TYPES, "the graph reads that many masks");
    listener_attach(e);
    f->new_roots = &e->unanalysed;
    f->is_reordered = true;
    observe(e, EVENT_BEGIN, 0, 0, 0);
    queue_params(e);
}

/* For --order=random: admits all that is left, and puts any Ready node on top. The parameters still go first. */
static NEVER_INLINE void shuffle_worklist(struct engine *e)
{
    if (e->worklist.count == 1 && e->worklist.items[0] == block_at(e->b.f, 0)->params)
        return;
    engine_admit(e, UINT32_MAX);
    if (!e->worklist.count)
        return;
    node_id *top = &e->worklist.items[e->worklist.count - 1];
    node_id *chosen = &e->worklist.items[random_next(&e->order_seed) % e->worklist.count];
    node_id node = *top;
    *top = *chosen;
    *chosen = node;
}

/* Of what a step has queued, the nodes that it made go first, so that the old one's users mostly find their parts legal
 * already. The order is by serial, since that of use lists depends on the order in which a rule built things. */
static NEVER_INLINE void order_queued(struct engine *e, uint32_t first)
{
    uint32_t count = e->worklist.count - first;
    uint64_t *keys = SCRATCH(e->b.context, uint64_t, count);
    bool is_sorted = true;
    for (uint32_t i = 0; i < count; i++) {
        node_id node = e->worklist.items[first + i];
        keys[i] = (uint64_t)(node_at(e->b.f, node)->serial - e->serial_before_step - 1) << 32 | node;
        is_sorted &= !i || keys[i - 1] < keys[i];
    }
    if (!is_sorted)
        sort_keys(keys, count);
    for (uint32_t i = 0; i < count; i++)
        e->worklist.items[e->worklist.count - 1 - i] = (node_id)keys[i];
}

bool engine_run(struct engine *e, uint64_t most_steps)
{
    lgl_context *context = e->b.context;
    struct arena_mark mark = arena_mark(&context->scratch);
    uint64_t steps = 0;
    for (; steps < most_steps; steps++) {
        if (UNLIKELY(e->options.order == ORDER_RANDOM))
            shuffle_worklist(e);
        if (!e->worklist.count)
            engine_admit(e, 1);
        if (!e->worklist.count)
            break;
        node_id node = VECTOR_POP(e->worklist);
        uint32_t queued = e->worklist.count;
        e->serial_before_step = e->b.f->last_serial;
        observe(e, EVENT_TAKE, node, 0, 0);
        engine_step(e, node);
        if (e->worklist.count > queued + 1)
            order_queued(e, queued);
        observe(e, EVENT_STEP_END, node, 0, 0);
        arena_release(context, &context->scratch, mark);
    }
    e->statistics->steps += steps;
    return steps == most_steps;
}
