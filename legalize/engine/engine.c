/* The worklist: analysing nodes, and processing each once its operands are done. */
#include "legalize/engine/records.h"
#include "legalize/rules/lower.h"

void engine_attach(struct engine *e, lgl_function *f, const lgl_options *options)
{
    *e = (struct engine){.b = {.context = f->context, .f = f, .target = options->target, .engine = e},
                         .options = *options,
                         .is_observed = options->check || options->trace,
                         .statistics = &f->module->statistics,
                         .order_seed = options->seed};
    listener_init(e);
    f->made = &e->made;
    f->reuse = options->reuse;
    f->reuse_seed = options->seed;
}

void engine_detach(struct engine *e)
{
    lgl_context *context = e->b.context;
    if (e->b.f->made != &e->made)
        return;
    e->b.f->made = NULL;
    struct listener **link = &e->b.f->listeners;
    while (*link != &e->listener)
        link = &(*link)->next;
    *link = e->listener.next;
    VECTOR_FREE(context, e->worklist);
    VECTOR_FREE(context, e->pending);
    VECTOR_FREE(context, e->made);
    VECTOR_FREE(context, e->cells);
    VECTOR_FREE(context, e->records);
    VECTOR_FREE(context, e->touched);
}

static inline void classify(struct engine *e, node_id id)
{
    struct node *node = node_at(e->b.f, id);
    set_stage(node, node->note ? STAGE_WAITING : STAGE_READY);
    if (!node->note)
        VECTOR_PUSH(e->b.context, e->worklist, id);
}

void engine_classify(struct engine *e, node_id node)
{
    classify(e, node);
}

static inline void mark_processed(struct engine *e, node_id id)
{
    lgl_function *f = e->b.f;
    for (value v = id; v; v = node_at(f, v)->next_result) {
        node_at(f, v)->state |= STAGE_PROCESSED;
        if (!(node_at(f, v)->state & MARK_AWAITED))
            continue;
        FOR_EACH_USE (f, u, v) {
            node_id user = use_at(f, u)->user;
            if (stage_of(f, user) == STAGE_WAITING && !--node_at(f, user)->note)
                classify(e, user);
        }
    }
}

static inline void survey(struct engine *e, node_id id)
{
    lgl_function *f = e->b.f;
    struct node *node = node_at(f, id);
    uint32_t unprocessed = 0;
    for (uint32_t i = 0; i < node->operand_count; i++) {
        struct node *used = node_at(f, use_at(f, node->operands + i)->value);
        if ((used->state & STAGE_MASK) != STAGE_PROCESSED) {
            used->state |= MARK_AWAITED;
            unprocessed++;
        }
    }
    node->note = unprocessed;
    if (node_is_legal(f, e->b.target, id))
        node->state |= MARK_LEGAL;
}

void engine_survey(struct engine *e, node_id node)
{
    survey(e, node);
}

/* A legal node with nothing to wait for is done at once, which spares most new nodes the worklist. */
static inline void analyse(struct engine *e, node_id id)
{
    survey(e, id);
    if (!node_at(e->b.f, id)->note && node_at(e->b.f, id)->state & MARK_LEGAL)
        mark_processed(e, id);
    else
        classify(e, id);
}

void engine_analyse_made(struct engine *e)
{
    for (; e->analysed < e->made.count; e->analysed++) {
        node_id node = e->made.items[e->analysed];
        if (UNLIKELY(e->options.check))
            check_made(e, node);
        if (stage_of(e->b.f, node) == STAGE_NEW)
            analyse(e, node);
    }
}

/* So that what was queued first, from `first` on, is taken first. */
static void reverse_worklist(struct engine *e, uint32_t first)
{
    for (uint32_t last = e->worklist.count; first + 1 < last; first++) {
        node_id node = e->worklist.items[first];
        e->worklist.items[first] = e->worklist.items[--last];
        e->worklist.items[last] = node;
    }
}

static void forget_earlier_run(lgl_function *f)
{
    slots_unpoison(f);
    for (node_id slot = 1; slot < f->nodes.count; slot++)
        node_at(f, slot)->cell = node_at(f, slot)->state = 0;
    slots_poison(f);
}

static void process(struct engine *e, node_id node);

void engine_analyse_function(struct engine *e)
{
    lgl_function *f = e->b.f;
    if (f->has_engine_marks)
        forget_earlier_run(f);
    f->has_engine_marks = true;
    VECTOR_RESERVE(f->context, e->worklist, f->node_count / 4);
    VECTOR_RESERVE(f->context, e->records, 2 * f->node_count);
    VECTOR_RESERVE(f->context, e->cells, f->node_count / 2);
    VECTOR_PUSH(f->context, e->cells, (struct cell){0});
    /* A `ret` may need a parameter that lowering the signature adds, so the function's parameters go first. */
    bool lowers_params = e->source_signature && signature_at(f->context, e->source_signature)->param_count;
    node_id params = lowers_params ? block_at(f, 0)->params : 0;
    struct arena_mark mark = arena_mark(&f->context->scratch);
    const node_id *nodes = nodes_by_serial(f);
    for (uint32_t i = 0, count = f->node_count; i < count; i++) {
        if (nodes[i] == params)
            set_stage(node_at(f, params), STAGE_READY);
        else
            analyse(e, nodes[i]);
    }
    arena_release(f->context, &f->context->scratch, mark);
    reverse_worklist(e, 0);
    if (params) {
        node_at(f, params)->note = 0;
        process(e, params);
    }
}

/* A node that is only its parts is deleted with its last user, so that its slot is reused while it is warm. */
static inline void reclaim(lgl_function *f, node_id node)
{
    if (node_at(f, node)->op == OP_PARTS && !(node_at(f, node)->state & MARK_HELD) && !node_is_used(f, node))
        node_delete(f, node);
}

/* A copy of the node, which stays good while rules move the graph's arrays. */
static inline struct operation decode(builder *b, node_id id)
{
    lgl_function *f = b->f;
    const struct node *node = node_at(f, id);
    uint32_t chains = op_is(node->op, TRAIT_CHAINED);
    struct operation o = {node->op, node->flags, node->detail, node->operand_count - chains, 0, NULL, NULL};
    value *in = SCRATCH(f->context, value, node->operand_count + MOST_MERGEABLE_OPERANDS);
    in[0] = in[1] = in[2] = 0;
    for (uint32_t i = 0; i < o.count; i++)
        in[i] = use_at(f, node->operands + chains + i)->value;
    type_id *types = SCRATCH(f->context, type_id, node->next_result ? result_count(f, id) : 1);
    types[0] = TYPE_NONE;
    FOR_EACH_RESULT (f, v, id)
        if (!chains || node_at(f, v)->next_result)
            types[o.result_count++] = value_type(f, v);
    b->block = node->block;
    b->location = node->location;
    b->chain = chains ? operand(f, id, 0) : node->block == NO_BLOCK ? 0 : block_at(f, node->block)->entry;
    o.in = in;
    o.types = types;
    return o;
}

/* Gives a result the parts of the value that a rule found for it or, if that has none yet, replaces it. */
static inline void settle(struct engine *e, value result, value found)
{
    lgl_function *f = e->b.f;
    if (has_record(&e->b, found)) {
        node_at(f, result)->note = node_at(f, found)->note;
        node_at(f, result)->state |= MARK_PARTS;
    } else {
        engine_replace(e, result, found);
    }
}

static void commit(struct engine *e, node_id node, const struct operation *o, const value *results)
{
    lgl_function *f = e->b.f;
    if (node_at(f, node)->block != NO_BLOCK)
        node_hollow(f, node);
    uint32_t index = 0;
    FOR_EACH_RESULT (f, v, node) {
        value found = index < o->result_count ? results[index++] : e->b.chain;
        if (UNLIKELY(!found || found == v || value_type(f, found) != value_type(f, v)))
            violation(e, "one-record", v, "got neither parts nor a replacement of its type");
        settle(e, v, found);
    }
    mark_processed(e, node);
    for (uint32_t i = 0; i < o->count; i++)
        reclaim(f, node_of(f, o->in[i]));
    for (uint32_t i = 0; i < e->made.count; i++)
        reclaim(f, e->made.items[i]);
    reclaim(f, node);
}

static void process(struct engine *e, node_id node)
{
    builder *b = &e->b;
    struct arena_mark mark = arena_mark(&b->context->scratch);
    uint32_t queued = e->worklist.count;
    struct operation o = decode(b, node);
    value *results = SCRATCH(b->context, value, o.result_count + 2);
    value chain = b->chain;
    const char *rule = "hook";
    if (!e->options.hook || !e->options.hook(e->options.hook_user, b, node, results)) {
        b->chain = chain;
        rule = lower(b, node, &o, results);
    }
    if (UNLIKELY(e->is_observed))
        trace_step(e, node, rule);
    engine_analyse_made(e);
    commit(e, node, &o, results);
    /* The new nodes go before the old one's users, which then mostly find their parts already legal. */
    reverse_worklist(e, queued);
    e->made.count = e->analysed = 0;
    e->statistics->steps++;
    arena_release(b->context, &b->context->scratch, mark);
}

bool engine_step(struct engine *e)
{
    if (!e->worklist.count)
        return false;
    node_id node = VECTOR_POP(e->worklist);
    if (UNLIKELY(e->options.order == ORDER_RANDOM)) {
        uint32_t chosen = (uint32_t)(random_next(&e->order_seed) % (e->worklist.count + 1));
        node_id other = node;
        node = e->worklist.items[chosen];
        e->worklist.items[chosen] = other;
    }
    if (UNLIKELY(e->options.check))
        check_ready(e, node);
    if (node_at(e->b.f, node)->state & MARK_LEGAL)
        mark_processed(e, node);
    else
        process(e, node);
    if (UNLIKELY(e->options.check))
        check_step(e);
    return true;
}
