/* Where values cross between blocks. Both sides split a value by its type alone, so they agree without meeting;
 * block_params.c tells both what its spare bits hold. */
#include "legalize/rules/rules.h"

/* Where the part that is `index`th in memory is among the value's own. */
static uint32_t memory_order(const builder *b, struct breakdown step, uint32_t index)
{
    return step.action == ACTION_EXPAND && b->target->big_endian ? step.count - 1 - index : index;
}

void append_legal_parts(builder *b, id_list *list, value v, enum extension spare_bits)
{
    struct breakdown step = breakdown_of(b, type_of(b, v));
    if (step.action == ACTION_LEGAL || step.action == ACTION_PROMOTE) {
        SCRATCH_PUSH(b->context, *list, step.action == ACTION_LEGAL ? v : in_register(b, v, step.part, spare_bits));
        return;
    }
    struct parts parts = step.action == ACTION_EXPAND ? limbs(b, v, spare_bits) : one_step_parts(b, v);
    for (uint32_t i = 0; i < parts.count; i++)
        append_legal_parts(b, list, parts.at[memory_order(b, step, i)], EXTEND_ANY);
}

const value *legal_parts(builder *b, value v, enum extension spare_bits, uint32_t *count)
{
    id_list parts = {0};
    append_legal_parts(b, &parts, v, spare_bits);
    *count = parts.count;
    return parts.items;
}

static value take_parts(builder *b, type_id type, const value **next, enum extension spare_bits)
{
    struct breakdown step = breakdown_of(b, type);
    if (step.action == ACTION_LEGAL)
        return *(*next)++;
    struct parts parts = new_parts(b, step.count);
    for (uint32_t i = 0; i < step.count; i++)
        parts.at[memory_order(b, step, i)] = take_parts(b, step.part, next, EXTEND_ANY);
    parts.known = step.action == ACTION_PROMOTE || step.action == ACTION_EXPAND ? spare_bits : EXTEND_ANY;
    return from_parts(b, type, parts);
}

value from_legal_parts(builder *b, type_id type, const value *parts, enum extension spare_bits)
{
    return take_parts(b, type, &parts, spare_bits);
}

static void lower_block_params(builder *b, const operation *o, value *results)
{
    id_list types = {0};
    for (uint32_t i = 0; i < o->result_count; i++) {
        type_id part;
        uint64_t count = target_registers(b->target, o->types[i], &part);
        if (types.count + count > b->context->max_nodes)
            fail_beyond_budget(b->context, "the parts exceed");
        while (count--)
            SCRATCH_PUSH(b->context, types, part);
    }
    value *parts = SCRATCH(b->context, value, types.count);
    build_operation(b, &(operation){.op = OP_PARAMS, .result_count = types.count, .types = types.items}, parts);
    const value *next = parts;
    for (uint32_t i = 0; i < o->result_count; i++)
        results[i] = take_parts(b, o->types[i], &next, block_param_extension(b, b->block, i));
}

/* A value too wide for a register is first turned into the number of its case. */
static void append_cases(builder *b, id_list *list, const value *in, uint32_t count)
{
    type_id type = type_of(b, in[0]);
    if (action_for(b, type) != ACTION_EXPAND) {
        enum extension extension = known_extension(b, in[0]) == EXTEND_SIGN ? EXTEND_SIGN : EXTEND_ZERO;
        for (uint32_t i = 0; i < count; i++)
            SCRATCH_PUSH(b->context, *list, in_register(b, in[i], register_for(b, type), extension));
        return;
    }
    type = b->target->widest;
    if (log2_ceiling(count) > type_bits(b, type))
        fail(b->context, LGL_ERROR_UNSUPPORTED, "a switch has more cases than a register of %s can number",
             b->target->name);
    value chosen = zero(b, type);
    for (uint32_t i = 1; i < count; i++)
        chosen = choose(b, compare(b, TEST_EQ, in[0], in[i]), constant(b, type, i), chosen);
    for (uint32_t i = 0; i < count; i++)
        SCRATCH_PUSH(b->context, *list, i ? constant(b, type, i) : chosen);
}

/* Terminators and pins. */
static void lower_operands(builder *b, node_id node, const operation *o)
{
    id_list in = {0};
    uint32_t first = 0;
    if (o->op == OP_BR_IF) {
        SCRATCH_PUSH(b->context, in, condition_of(b, o->in[first++]));
    } else if (o->op == OP_SWITCH) {
        first = terminator_own_operands(b->f, node) - 1;
        append_cases(b, &in, o->in, first);
    } else if (o->op == OP_BR_INDIRECT) {
        SCRATCH_PUSH(b->context, in, o->in[first++]);
    }
    if (op_is(o->op, TRAIT_TERMINATOR))
        append_arguments(b, &in, o->in + first, o->count - first);
    else
        for (uint32_t i = 0; i < o->count; i++)
            append_legal_parts(b, &in, o->in[i], EXTEND_ANY);
    build_operation(b, &(operation){.op = o->op, .detail = o->detail, .count = in.count, .in = in.items}, NULL);
}

/* The unwinder passes each of its values in one register. */
static type_id unwinding_register(builder *b, const operation *o, type_id type)
{
    if (!is_legal_type(b, type) && (!is_integer(b, type) || type_lanes(b, type)))
        refuse(b, o, "an unwinder passes only pointers and integers");
    return is_legal_type(b, type) ? type : register_for(b, type);
}

static void lower_landing_pad(builder *b, const operation *o, value *results)
{
    operation pad = *o;
    type_id *types = SCRATCH(b->context, type_id, o->result_count);
    for (uint32_t i = 0; i < o->result_count; i++)
        types[i] = unwinding_register(b, o, o->types[i]);
    pad.types = types;
    build_operation(b, &pad, results);
    for (uint32_t i = 0; i < o->result_count; i++)
        if (types[i] != o->types[i])
            results[i] = resize(b, results[i], o->types[i], EXTEND_ZERO);
}

static void lower_resume(builder *b, const operation *o)
{
    value *in = SCRATCH(b->context, value, o->count);
    for (uint32_t i = 0; i < o->count; i++) {
        type_id type = unwinding_register(b, o, type_of(b, o->in[i]));
        in[i] = type == type_of(b, o->in[i]) ? o->in[i] : in_register(b, o->in[i], type, EXTEND_ANY);
    }
    rebuild(b, o, in, NULL);
}

void lower_control(builder *b, node_id node, const operation *o, value *results)
{
    switch (o->op) {
    case OP_PARAMS:
        if (b->block)
            lower_block_params(b, o, results);
        else
            lower_function_params(b, results);
        break;
    case OP_LANDING_PAD: lower_landing_pad(b, o, results); break;
    case OP_RESUME: lower_resume(b, o); break;
    default: lower_operands(b, node, o);
    }
}
