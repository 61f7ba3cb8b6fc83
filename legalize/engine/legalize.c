/* One legalization from start to end: the signature, the body, the sweep, and the routines that it needed. */
#include "legalize/engine/engine.h"
#include "legalize/rules/ahead/ahead.h"
#include "legalize/rules/lower.h"
#include "legalize/rules/shape/shape.h"
#include "targets/model/abi.h"
#include "targets/model/triples.h"

/* A rule or a hook that goes round in a circle makes no more live nodes, so steps are bounded too. */
enum { STEPS_A_NODE = 4 };

/* A node that waits for ever holds up its block's terminator. */
static void require_drained(struct engine *e)
{
    observe(e, EVENT_END, 0, 0, 0);
    for (block_id block = 0; block < e->b.f->blocks.count; block++) {
        node_id terminator = block_at(e->b.f, block)->terminator;
        if (terminator && stage_of(e->b.f, terminator) != STAGE_PROCESSED)
            violation(e, "ready-count", terminator, "the worklist is empty, but it is not processed");
    }
}

/* The embedder may hold handles of its own nodes, and of all that its hook or its listeners have seen. */
static void tidy(struct engine *e)
{
    lgl_function *f = e->b.f;
    listener_detach(e);
    f->heredity.state = 0;
    if (f->has_undef)
        fix_undefined_operands(f);
    function_sweep(f);
    function_compact(f, e->options.hook || f->listeners ? UINT32_MAX : e->last_input_serial);
    if (e->options.check)
        check_finished(e);
}

static void run(struct engine *e)
{
    target_learn_types(e->b.target);
    look_ahead(&e->b);
    settle_block_params(&e->b);
    lower_signature(&e->b);
    engine_begin(e);
    if (engine_run(e, (uint64_t)STEPS_A_NODE * e->b.context->max_nodes))
        fail_beyond_budget(e->b.context, "the rewriting does not end within");
    e->b.block = NO_BLOCK;
    require_drained(e);
    tidy(e);
}

static lgl_status run_guarded(struct engine *e)
{
    lgl_context *context = e->b.context;
    struct guard guard;
    if (GUARD_FAILED(context, &guard))
        return context->status;
    run(e);
    return guard_leave(context, &guard);
}

/* Allocates nothing, since the failure may be that memory ran out. */
static void name_the_place(lgl_function *f, block_id block)
{
    const char *name = block == NO_BLOCK ? NULL : block_at(f, block)->name;
    if (name)
        prefix_message(f->context, "in @%s, block %%%s: ", f->symbol->name, name);
    else
        prefix_message(f->context, "in @%s: ", f->symbol->name);
}

static void rewrite(lgl_function *f, const lgl_options *options)
{
    struct engine *e = engine_attach(f, options);
    f->broken = run_guarded(e) != LGL_OK;
    engine_detach(e);
    if (f->broken) {
        f->failed_location = e->b.block == NO_BLOCK ? 0 : e->b.location;
        name_the_place(f, e->b.block);
        fail_again(f->context);
    }
}

static void legalize_one(lgl_function *f, const lgl_options *options)
{
    struct statistics *statistics = &f->module->statistics;
    statistics->nodes_before += f->symbol->flags & SYMBOL_GENERATED ? 0 : f->node_count;
    if (options->target->asks_for_shape)
        shape_input(f, options->target);
    if (!abi_is_legal(options->target, f->symbol->signature) || !function_is_legal(f, options->target))
        rewrite(f, options);
    else
        function_sweep(f);
    if (options->target->asks_for_shape)
        shape_output(f, options);
    cse_drop(f);
    function_trim(f);
    statistics->nodes_after += f->node_count;
}

/* Those of a failed run may be half made, or call one that is. The next function to need them makes them again. */
static void discard_new_routines(lgl_module *module)
{
    while (module->new_routines.count) {
        struct symbol *symbol = symbol_at(module, VECTOR_POP(module->new_routines));
        if (symbol->function)
            function_free(symbol->function);
        symbol->flags &= ~(uint32_t)SYMBOL_GENERATED;
        symbol->linkage = LINKAGE_EXTERNAL;
    }
}

static void legalize_with_routines(lgl_function *f, const lgl_options *options)
{
    lgl_module *module = f->module;
    target_finish(options->target);
    legalize_one(f, options);
    for (uint32_t i = 0; i < module->new_routines.count; i++)
        legalize_one(symbol_at(module, module->new_routines.items[i])->function, options);
    VECTOR_RESERVE(f->context, module->finished_routines, module->new_routines.count);
    while (module->new_routines.count)
        VECTOR_PUSH(f->context, module->finished_routines, VECTOR_POP(module->new_routines));
}

void legalize_function(lgl_function *f, const lgl_options *options)
{
    if (!f->blocks.count)
        fail(f->context, LGL_ERROR_INVALID, "@%s has no blocks", f->symbol->name);
    target_meet_module(options->target, f->module->triple, f->module->data_layout, options->any_layout);
    struct guard guard;
    if (GUARD_FAILED(f->context, &guard)) {
        discard_new_routines(f->module);
        fail_again(f->context);
    }
    legalize_with_routines(f, options);
    guard_leave(f->context, &guard);
}
