/* One legalization from start to end: the signature, the body, the sweep, and the routines that it needed. */
#include <legalize/legalize.h>

#include "legalize/engine/engine.h"
#include "legalize/rules/lower.h"
#include "targets/abi.h"

static void run(struct engine *e)
{
    lgl_function *f = e->b.f;
    lower_signature(&e->b);
    e->made.count = 0;
    engine_analyse_function(e);
    while (engine_step(e))
        continue;
    e->b.block = NO_BLOCK;
    if (e->options.check)
        check_drained(e);
    engine_detach(e);
    function_sweep(f);
    function_trim(f);
    if (e->options.check)
        check_finished(e);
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
    struct engine engine;
    engine_attach(&engine, f, options);
    engine.b.block = NO_BLOCK;
    f->broken = run_guarded(&engine) != LGL_OK;
    engine_detach(&engine);
    if (f->broken) {
        f->failed_location = engine.b.block == NO_BLOCK ? 0 : engine.b.location;
        name_the_place(f, engine.b.block);
        fail_again(f->context);
    }
}

static void legalize_one(lgl_function *f, const lgl_options *options)
{
    struct statistics *statistics = &f->module->statistics;
    statistics->nodes_before += f->symbol->flags & SYMBOL_GENERATED ? 0 : f->node_count;
    if (!abi_is_legal(options->target, f->symbol->signature) || !function_is_legal(f, options->target))
        rewrite(f, options);
    statistics->nodes_after += f->node_count;
}

static void legalize_with_routines(lgl_function *f, const lgl_options *options)
{
    lgl_module *module = f->module;
    if (!options || options->target->context != f->context)
        fail(f->context, LGL_ERROR_INVALID, "the options are null, or belong to another context");
    if (f->broken || f->made || !f->blocks.count)
        fail(f->context, LGL_ERROR_INVALID, "@%s %s", f->symbol->name,
             f->broken ? "was left half rewritten by a failure, and can only be freed"
             : f->made ? "is being legalized already"
                       : "has no blocks");
    target_finish(options->target);
    legalize_one(f, options);
    while (module->unlegalized_routines.count) {
        lgl_function *routine = symbol_at(module, VECTOR_POP(module->unlegalized_routines))->function;
        if (routine && !routine->broken)
            legalize_one(routine, options);
    }
}

lgl_status lgl_legalize(lgl_function *function, const lgl_options *options)
{
    if (!function)
        return LGL_ERROR_INVALID;
    struct guard guard;
    if (GUARD_FAILED(function->context, &guard))
        return function->context->status;
    legalize_with_routines(function, options);
    return guard_leave(function->context, &guard);
}
