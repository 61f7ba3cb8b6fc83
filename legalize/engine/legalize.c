/* One legalization from start to end: the signature, the body, the sweep, and the routines that it needed. */
#include "legalize/rules/ahead/ahead.h"
#include "legalize/rules/lower.h"
#include "legalize/rules/shape/shape.h"
#include "targets/model/triples.h"

/* A rule or a hook that goes round in a circle makes no more live nodes, so steps are bounded too. */
enum { STEPS_A_NODE = 4 };

/* Naming the place of a failure allocates nothing, since that may be what failed. */
_Noreturn static void break_function(struct engine *e)
{
    lgl_function *f = e->b.f;
    const char *block = e->b.block == NO_BLOCK ? NULL : block_at(f, e->b.block)->name;
    engine_detach(e);
    f->broken = true;
    f->failed_location = e->b.block == NO_BLOCK ? 0 : e->b.location;
    prefix_message(f->context, "in @%s%s%s: ", f->symbol->name, block ? ", block %" : "", block ? block : "");
    fail_again(f->context);
}

static void rewrite(struct engine *e)
{
    struct guard guard;
    if (GUARD_FAILED(e->b.context, &guard))
        break_function(e);
    target_learn_types(e->b.target);
    look_ahead(&e->b);
    settle_block_params(&e->b);
    lower_signature(&e->b);
    engine_begin(e);
    if (engine_run(e, (uint64_t)STEPS_A_NODE * e->b.context->max_nodes))
        fail_beyond_budget(e->b.context, "the rewriting does not end within");
    engine_end(e);
    guard_leave(e->b.context, &guard);
}

static void legalize_one(lgl_function *f, const lgl_options *options)
{
    struct statistics *statistics = &f->module->statistics;
    statistics->nodes_before += f->symbol->flags & SYMBOL_GENERATED ? 0 : f->node_count;
    if (options->target->asks_for_shape)
        shape_input(f, options->target);
    if (!abi_is_legal(options->target, f->symbol->signature) || first_illegal_node(f, options->target))
        rewrite(engine_attach(f, options));
    else
        function_sweep(f);
    if (options->target->asks_for_shape)
        shape_output(f, options);
    cse_drop(f);
    function_trim(f);
    statistics->nodes_after += f->node_count;
}

/* Routines of a failed run may be half made, or call one that is. The next function to need them remakes them. */
_Noreturn static void fail_without_new_routines(lgl_module *module)
{
    while (module->new_routines.count) {
        struct symbol *symbol = symbol_at(module, VECTOR_POP(module->new_routines));
        if (symbol->function)
            function_free(symbol->function);
        symbol->flags &= ~(uint32_t)SYMBOL_GENERATED;
        symbol->linkage = LINKAGE_EXTERNAL;
    }
    fail_again(module->context);
}

void legalize_function(lgl_function *f, const lgl_options *options)
{
    lgl_module *module = f->module;
    if (!f->blocks.count)
        fail(f->context, LGL_ERROR_INVALID, "@%s has no blocks", f->symbol->name);
    target_meet_module(options->target, module->triple, module->data_layout, options->any_layout);
    struct guard guard;
    if (GUARD_FAILED(f->context, &guard))
        fail_without_new_routines(module);
    target_finish(options->target);
    legalize_one(f, options);
    for (uint32_t i = 0; i < module->new_routines.count; i++)
        legalize_one(symbol_at(module, module->new_routines.items[i])->function, options);
    VECTOR_RESERVE(f->context, module->finished_routines, module->new_routines.count);
    while (module->new_routines.count)
        VECTOR_PUSH(f->context, module->finished_routines, VECTOR_POP(module->new_routines));
    guard_leave(f->context, &guard);
}
