/* The hand-driven engine of the engine's tests. */
#include "tests/unit/rig.h"

#include "tools/eval/eval.h"

static lgl_function *build_function(struct rig *rig, value (*body)(struct rig *rig))
{
    const type_id types[] = {TYPE_I32, TYPE_I32};
    lgl_module *module = module_new(context);
    struct symbol *symbol = module_add(module, "f", SYMBOL_FUNCTION);
    symbol->signature = signature_of_types(context, types, 2, types, 1);
    lgl_function *f = rig->f = function_new(module, symbol);
    builder *b = &rig->b;
    *b = builder_at(f, block_new(f, "entry", types, 2));
    rig->p = result_at(f, block_at(f, 0)->params, 0);
    rig->q = result_at(f, block_at(f, 0)->params, 1);
    rig->wide = add(b, cast(b, OP_ZEXT, TYPE_I64, rig->p), cast(b, OP_ZEXT, TYPE_I64, rig->q));
    rig->late = cast(b, OP_TRUNC, TYPE_I32, rig->wide);
    rig->early = add(b, rig->p, rig->q);
    value result = body(rig);
    build_terminator(b, OP_RET, &result, 1, NULL, 0);
    return f;
}

void rig_start(struct rig *rig, value (*body)(struct rig *rig))
{
    lgl_target *target = target_new(context, "rig");
    target_add_legal(target, TYPE_I32);
    target_finish(target);
    rig->options = options_new(target);
    rig->options->check = CHECK_FULL;
    rig->original = build_function(rig, body);
    build_function(rig, body);
    rig->engine = engine_attach(rig->f, rig->options);
    target_learn_types(target);
    engine_begin(rig->engine);
    engine_admit_all(rig->engine);
}

void rig_retire(struct rig *rig, value from, value to)
{
    engine_replace(rig->engine, from, to);
    node_delete(rig->f, from);
}

value rig_resolve(struct rig *rig, uint32_t cell)
{
    return rig->engine->cells.items[cell_root(rig->engine, cell)].value;
}

void rig_check(struct rig *rig)
{
    observe(rig->engine, EVENT_STEP_END, 0, 0, 0);
}

void rig_finish(struct rig *rig)
{
    struct engine *e = rig->engine;
    rig_check(rig);
    engine_run(e, UINT64_MAX);
    engine_end(e);
    engine_detach(e);
    struct eval_verdict verdict = eval_compare(
        rig->original, rig->f, &(struct eval_options){.target = rig->options->target, .seed = 1, .inputs = 50});
    ck_assert_msg(verdict.outcome == EVAL_AGREES && verdict.exact, "%s", verdict.explanation);
}
