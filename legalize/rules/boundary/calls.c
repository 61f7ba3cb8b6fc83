/* Where values cross between functions. Every side follows the plan that targets/model/abi.c makes from the signature.
 */
#include "legalize/rules/boundary/passing.h"
#include "legalize/rules/lower.h"
#include "legalize/rules/rules.h"

void legalize_declaration(struct symbol *symbol, lgl_target *target)
{
    target_finish(target);
    if (symbol->kind != SYMBOL_FUNCTION || abi_is_legal(target, symbol->signature))
        return;
    signature_id lowered = abi_plan(target, symbol->signature).lowered;
    symbol->source_signature = symbol->signature;
    symbol->signature = lowered;
}

/* The engine works from the plan of the function's own signature until it is done. */
void lower_signature(builder *b)
{
    struct symbol *symbol = b->f->symbol;
    if (abi_is_legal(b->target, symbol->signature))
        return;
    b->engine->source_signature = symbol->signature;
    b->engine->plan = abi_plan(b->target, symbol->signature);
    legalize_declaration(symbol, b->target);
    if (!block_at(b->f, 0)->params) {
        builder_enter(b, 0);
        lower_function_params(b, NULL);
    }
}

enum extension param_extension(struct param param)
{
    return param.flags & PARAM_SIGNEXT ? EXTEND_SIGN : param.flags & PARAM_ZEROEXT ? EXTEND_ZERO : EXTEND_ANY;
}

static const type_id *types_of(builder *b, const struct param *params, uint32_t count)
{
    type_id *types = SCRATCH(b->context, type_id, count);
    for (uint32_t i = 0; i < count; i++)
        types[i] = params[i].type;
    return types;
}

void lower_function_params(builder *b, value *results)
{
    const struct signature *source = signature_at(b->context, b->engine->source_signature);
    const struct signature *lowered = signature_at(b->context, b->engine->plan.lowered);
    const type_id *types = types_of(b, lowered->params, lowered->param_count);
    value *params = SCRATCH(b->context, value, lowered->param_count);
    if (lowered->param_count)
        build_operation(b, &(operation){.op = OP_PARAMS, .result_count = lowered->param_count, .types = types}, params);
    for (uint32_t i = 0; results && i < source->param_count; i++)
        results[i] = receive_value(b, source->params[i], &b->engine->plan.params[i], params);
}

/* The lowered parameters of the function itself. */
static value *own_params(builder *b)
{
    id_list params = {0};
    FOR_EACH_RESULT (b->f, v, block_at(b->f, 0)->params)
        SCRATCH_PUSH(b->context, params, v);
    return params.items;
}

void lower_return(builder *b, const operation *o)
{
    const struct signature *source = signature_at(b->context, b->engine->source_signature);
    uint32_t count = signature_at(b->context, b->engine->plan.lowered)->result_count;
    value *returned = SCRATCH(b->context, value, count);
    value *pointers = NULL;
    for (uint32_t i = 0; i < o->count; i++) {
        const struct passing *passing = &b->engine->plan.results[i];
        if (passing->kind == PASS_POINTER && !pointers)
            pointers = own_params(b);
        send_value(b, o->in[i], source->results[i], passing, passing->kind == PASS_POINTER ? pointers : returned);
    }
    build_operation(b, &(operation){.op = OP_RET, .count = count, .in = returned}, NULL);
}

/* Gives each pointer that has no value yet a slot, and says whether there was any. */
static bool make_slots(builder *b, const struct passing *passings, uint32_t count, value *arguments)
{
    bool made_any = false;
    for (const struct passing *passing = passings; passing < passings + count; passing++)
        if (passing->kind == PASS_POINTER && !arguments[passing->first]) {
            union access access = {.detail = 0};
            access.align_log2 = log2_floor(passing->slot_align) & 63;
            arguments[passing->first] = stack_slot(b, passing->size, access);
            made_any = true;
        }
    return made_any;
}

static bool is_same_room(const struct passing *a, const struct passing *b)
{
    return a->kind == PASS_POINTER && b->kind == PASS_POINTER && a->offset == b->offset && a->size == b->size &&
           a->slot_align == b->slot_align;
}

/* A tail call leaves this frame, so what goes by pointer goes in the room that the function itself was given. */
static void forward_pointers(builder *b, const operation *o, struct abi_plan plan, value *arguments)
{
    const struct signature *own = signature_at(b->context, b->engine->source_signature);
    const value *pointers = own_params(b);
    for (uint32_t i = 0; own->result_count == o->result_count && i < o->result_count; i++)
        if (own->results[i].type == o->types[i] && is_same_room(&b->engine->plan.results[i], &plan.results[i]))
            arguments[plan.results[i].first] = pointers[b->engine->plan.results[i].first];
    bool overwrites = false;
    for (uint32_t i = 0; i + 1 < o->count && i < own->param_count; i++)
        if (is_same_room(&b->engine->plan.params[i], &plan.params[i])) {
            arguments[plan.params[i].first] = pointers[b->engine->plan.params[i].first];
            overwrites = true;
        }
    /* Storing every argument first puts the loads that they come from ahead of what overwrites that room. */
    for (uint32_t i = 1; overwrites && i < o->count; i++)
        store(b, slot_for(b, type_of(b, o->in[i])), o->in[i], natural_access(b, type_of(b, o->in[i])));
}

void lower_call(builder *b, const operation *o, value *results)
{
    const struct signature *source = signature_at(b->context, o->detail);
    struct abi_plan plan = abi_plan(b->target, o->detail);
    const struct signature *lowered = signature_at(b->context, plan.lowered);
    value *in = SCRATCH(b->context, value, 1 + lowered->param_count);
    value *arguments = in + 1;
    in[0] = o->in[0];
    for (uint32_t i = 0; i < lowered->param_count; i++)
        arguments[i] = lowered->params[i].flags & PARAM_PADDING ? zero(b, lowered->params[i].type) : 0;
    if (o->op == OP_TAIL_CALL && b->engine->source_signature)
        forward_pointers(b, o, plan, arguments);
    bool uses_frame = make_slots(b, plan.results, source->result_count, arguments);
    uses_frame |= make_slots(b, plan.params, source->param_count, arguments);
    if (uses_frame && o->op == OP_TAIL_CALL)
        refuse(b, o, "a musttail call cannot pass a temporary in the frame that it leaves");
    for (uint32_t i = 0; i < source->param_count; i++)
        send_value(b, o->in[1 + i], source->params[i], &plan.params[i], arguments);
    value *returned = SCRATCH(b->context, value, lowered->result_count);
    operation call = {.op = o->op,
                      .flags = uses_frame ? o->flags & ~(unsigned)FLAG_TAIL : o->flags,
                      .detail = plan.lowered,
                      .count = 1 + lowered->param_count,
                      .result_count = lowered->result_count,
                      .in = in,
                      .types = types_of(b, lowered->results, lowered->result_count)};
    build_operation(b, &call, returned);
    for (uint32_t i = 0; i < source->result_count; i++)
        results[i] = receive_value(b, source->results[i], &plan.results[i],
                                   plan.results[i].kind == PASS_POINTER ? arguments : returned);
}
