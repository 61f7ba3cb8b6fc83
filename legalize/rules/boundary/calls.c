/* Where values cross between functions. Every side follows the plan that targets/model/abi.c makes from the signature.
 */
#include "legalize/rules/lower.h"
#include "legalize/rules/rules.h"
#include "targets/model/abi.h"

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

static type_id carrier_bits(builder *b, struct carrier carrier)
{
    return type_int(b->context, target_bits(b->target, carrier.carrier));
}

/* High bits are also copied low, where the stack has them if the registers have run out. */
static value into_carrier(builder *b, struct carrier carrier, value x)
{
    value bits = resize(b, as_integer(b, x), carrier_bits(b, carrier), EXTEND_ZERO);
    if (carrier.fill == FILL_NAN_BOX)
        bits = bit_or(b, bits, constant_ones(b, type_of(b, bits), bits_of(b, x), bits_of(b, bits)));
    if (carrier.fill == FILL_HIGH)
        bits = bit_or(b, bits, shift_left(b, bits, bits_of(b, bits) - bits_of(b, x)));
    return bitcast(b, bits, carrier.carrier);
}

static value out_of_carrier(builder *b, struct carrier carrier, value x)
{
    uint32_t width = type_bits(b, carrier.type);
    value bits = bitcast(b, x, carrier_bits(b, carrier));
    if (carrier.fill == FILL_HIGH)
        bits = shift_right(b, bits, bits_of(b, bits) - width);
    return bitcast(b, resize(b, bits, type_int(b->context, width), EXTEND_ANY), carrier.type);
}

/* Puts a value in its place among the lowered ones. If it goes by pointer, the pointer is there already. */
static void send(builder *b, value x, struct param param, struct passing passing, value *lowered)
{
    if (passing.kind == PASS_POINTER) {
        store(b, lowered[passing.first], x, natural_access(b, param.type));
    } else if (passing.kind == PASS_CARRIER) {
        lowered[passing.first] = into_carrier(b, passing.carrier, x);
    } else {
        id_list parts = {lowered + passing.first, 0, passing.count};
        append_legal_parts(b, &parts, x, param_extension(param));
    }
}

static value receive(builder *b, struct param param, struct passing passing, const value *lowered)
{
    if (passing.kind == PASS_POINTER)
        return load(b, param.type, lowered[passing.first], natural_access(b, param.type));
    if (passing.kind == PASS_CARRIER)
        return out_of_carrier(b, passing.carrier, lowered[passing.first]);
    return from_legal_parts(b, param.type, lowered + passing.first,
                            passing.count == 1 ? param_extension(param) : EXTEND_ANY);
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
        results[i] = receive(b, source->params[i], b->engine->plan.params[i], params);
}

void lower_return(builder *b, const operation *o)
{
    const struct signature *source = signature_at(b->context, b->engine->source_signature);
    uint32_t count = signature_at(b->context, b->engine->plan.lowered)->result_count;
    value *returned = SCRATCH(b->context, value, count);
    value pointer = block_at(b->f, 0)->params;
    for (uint32_t i = 0; i < o->count; i++) {
        struct passing passing = b->engine->plan.results[i];
        if (passing.kind == PASS_POINTER) {
            store(b, pointer, o->in[i], natural_access(b, type_of(b, o->in[i])));
            pointer = node_at(b->f, pointer)->next_result;
        } else {
            send(b, o->in[i], source->results[i], passing, returned);
        }
    }
    build_operation(b, &(operation){.op = OP_RET, .count = count, .in = returned}, NULL);
}

/* Gives each value that goes by pointer a slot, and says whether there was any. */
static bool make_slots(builder *b, const struct param *params, const struct passing *passings, uint32_t count,
                       value *arguments)
{
    bool made_any = false;
    for (uint32_t i = 0; i < count; i++)
        if (passings[i].kind == PASS_POINTER) {
            arguments[passings[i].first] = slot_for(b, params[i].type);
            made_any = true;
        }
    return made_any;
}

/* A tail call's results are the function's own, so those that go by pointer can go straight to its caller. */
static bool forward_results(builder *b, const operation *o, struct abi_plan plan, value *arguments)
{
    if (o->op != OP_TAIL_CALL || !b->engine->source_signature)
        return false;
    const struct signature *own = signature_at(b->context, b->engine->source_signature);
    if (own->result_count != o->result_count)
        return false;
    value pointer = block_at(b->f, 0)->params;
    for (uint32_t i = 0; i < o->result_count; i++) {
        if (own->results[i].type != o->types[i] || b->engine->plan.results[i].kind != plan.results[i].kind)
            return false;
        if (plan.results[i].kind == PASS_POINTER) {
            arguments[plan.results[i].first] = pointer;
            pointer = node_at(b->f, pointer)->next_result;
        }
    }
    return true;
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
    bool uses_frame = !forward_results(b, o, plan, arguments) &&
                      make_slots(b, source->results, plan.results, source->result_count, arguments);
    uses_frame |= make_slots(b, source->params, plan.params, source->param_count, arguments);
    if (uses_frame && o->op == OP_TAIL_CALL)
        refuse(b, o, "a musttail call cannot pass a temporary in the frame that it leaves");
    for (uint32_t i = 0; i < source->param_count; i++)
        send(b, o->in[1 + i], source->params[i], plan.params[i], arguments);
    value *returned = SCRATCH(b->context, value, lowered->result_count);
    operation call = {o->op,
                      uses_frame ? o->flags & ~(unsigned)FLAG_TAIL : o->flags,
                      plan.lowered,
                      1 + lowered->param_count,
                      lowered->result_count,
                      in,
                      types_of(b, lowered->results, lowered->result_count)};
    build_operation(b, &call, returned);
    for (uint32_t i = 0; i < source->result_count; i++)
        results[i] = receive(b, source->results[i], plan.results[i],
                             plan.results[i].kind == PASS_POINTER ? arguments : returned);
}

/* Moves the pointer stored at `place` up to a multiple of `align`, where the condition holds. */
static void align_pointer_at(builder *b, value place, uint32_t align, value condition)
{
    union access access = natural_access(b, TYPE_PTR);
    value next = load(b, TYPE_PTR, place, access);
    value gap = low_bits(b, negate(b, cast(b, OP_PTRTOINT, b->target->offset_type, next)), log2_floor(align));
    store(b, place, binary(b, OP_PTRADD, next, choose(b, condition, gap, number(b, gap, 0))), access);
}

/* Skips what the caller put in as padding. The list is a pointer, or x86-64's: an offset into the saved integer
 * registers, another for the floats, and a pointer into the stack. */
static void skip_padding(builder *b, value list, uint32_t bits, uint32_t count)
{
    uint32_t word = type_bits(b, b->target->widest) / 8;
    enum pair_rule rule = b->target->pairs;
    if ((rule == PAIRS_EVEN_VARIADIC && count == 2) || (rule == PAIRS_ALIGN_128 && bits == 128))
        align_pointer_at(b, list, count * word, all_ones(b, TYPE_I1));
    if (rule != PAIRS_UNSPLIT || count != 2)
        return;
    union access access = natural_access(b, TYPE_I32);
    value used = load(b, TYPE_I32, list, access);
    value end = constant(b, TYPE_I32, (uint64_t)b->target->integer_registers * word);
    value is_on_stack = compare(b, TEST_UGT, add(b, used, number(b, used, 2 * (uint64_t)word)), end);
    store(b, list, choose(b, is_on_stack, end, used), access);
    align_pointer_at(b, offset_address(b, list, 8), 2 * word, is_on_stack);
}

value lower_va_arg(builder *b, const operation *o)
{
    struct abi_plan plan = abi_plan(b->target, signature_of_types(b->context, o->types, 1, NULL, 0));
    const struct signature *lowered = signature_at(b->context, plan.lowered);
    if (!type_lanes(b, o->types[0]) && lowered->params[0].type == b->target->widest)
        skip_padding(b, o->in[0], type_bits(b, o->types[0]), lowered->param_count);
    value *parts = SCRATCH(b->context, value, lowered->param_count);
    for (uint32_t i = 0; i < lowered->param_count; i++)
        parts[i] = cast(b, OP_VA_ARG, lowered->params[i].type, o->in[0]);
    return receive(b, (struct param){.type = o->types[0]}, plan.params[0], parts);
}
