/* Expansion: an integer wider than any register works limb by limb. Multiplies and shifts have files of their own. */
#include "legalize/rules/rules.h"

static value add_with_glue(builder *b, enum op op, value *x, const value *y, uint32_t count, bool wants_carry)
{
    enum op first = op == OP_ADD ? OP_ADDC : OP_SUBC;
    enum op next = op == OP_ADD ? OP_ADDE : OP_SUBE;
    value glue = 0;
    for (uint32_t i = 0; i < count; i++) {
        x[i] = build_glued(b, i ? next : first, x[i], y[i], glue);
        glue = node_at(b->f, x[i])->next_result;
    }
    if (!wants_carry)
        return 0;
    value nothing = number(b, x[0], 0);
    value carry = build_glued(b, next, nothing, nothing, glue);
    return op == OP_ADD ? carry : negate(b, carry);
}

static value add_with_flags(builder *b, enum op op, value *x, const value *y, uint32_t count)
{
    type_id type = b->target->narrowest;
    value carry = zero(b, type);
    for (uint32_t i = 0; i < count; i++) {
        x[i] = build_pair(b, op == OP_ADD ? OP_ADD_CARRY : OP_SUB_BORROW, type, x[i], y[i], carry);
        carry = second_of(b, x[i]);
    }
    return carry;
}

/* A sum wrapped exactly when it is below an operand, and a difference when it took more than there was. */
static value wrapped(builder *b, enum op op, value x, value y, value result)
{
    return op == OP_ADD ? flag(b, type_of(b, x), TEST_ULT, result, x) : flag(b, type_of(b, x), TEST_ULT, x, y);
}

static value add_with_compares(builder *b, enum op op, value *x, const value *y, uint32_t count, bool wants_carry)
{
    value carry = 0;
    for (uint32_t i = 0; i < count; i++) {
        value plain = binary(b, op, x[i], y[i]);
        value whole = carry ? binary(b, op, plain, carry) : plain;
        if (i + 1 < count || wants_carry) {
            value first = wrapped(b, op, x[i], y[i], plain);
            carry = carry ? bit_or(b, first, wrapped(b, op, plain, carry, whole)) : first;
        }
        x[i] = whole;
    }
    return carry;
}

static bool are_constant(builder *b, const value *limbs, uint32_t count)
{
    while (count && is_constant(b, limbs[count - 1]))
        count--;
    return !count;
}

value add_limbs(builder *b, enum op op, value *x, const value *y, uint32_t count, bool wants_carry)
{
    type_id limb = type_of(b, x[0]);
    /* No carry can start below the first limbs that are both nonzero. */
    for (; count && (is_zero(b, y[0]) || (op == OP_ADD && is_zero(b, x[0]))); x++, y++, count--)
        x[0] = binary(b, op, x[0], y[0]);
    if (!count)
        return wants_carry ? zero(b, limb) : 0;
    /* Nor can a sum's carry pass the first limbs that are zero from there up. */
    uint32_t used = op == OP_ADD ? larger(significant_limbs(b, x, count), significant_limbs(b, y, count)) : count;
    if (used + !wants_carry < count) {
        add_limbs(b, op, x, y, used + 1, false);
        return wants_carry ? zero(b, limb) : 0;
    }
    if (INJECTED(&b->engine->options, FAULT_WRONG_CARRY) && op == OP_ADD && count > 1)
        x[0] = add(b, x[0], y[0]), x++, y++, count--;
    /* Plain arithmetic folds, and carries do not. */
    bool is_plain = count == 1 || (are_constant(b, x, count) && are_constant(b, y, count));
    if (!is_plain && has(b, op == OP_ADD ? OP_ADDC : OP_SUBC, limb) && has(b, op == OP_ADD ? OP_ADDE : OP_SUBE, limb))
        return add_with_glue(b, op, x, y, count, wants_carry);
    if (!is_plain && target_does(b, op == OP_ADD ? OP_ADD_CARRY : OP_SUB_BORROW, limb, b->target->narrowest))
        return add_with_flags(b, op, x, y, count);
    return add_with_compares(b, op, x, y, count, wants_carry);
}

/* Glue that the target cannot have is recorded as the flag that it stands for. */
value lower_glue(builder *b, const operation *o)
{
    value carry = o->count == 2 ? zero(b, TYPE_I1) : has_record(b, o->in[2]) ? recorded_part(b, o->in[2], 0) : 0;
    bool adds = o->op == OP_ADDC || o->op == OP_ADDE;
    if (!carry || has(b, adds ? OP_ADDE : OP_SUBE, o->types[0]))
        refuse(b, o, "only part of its glued run is legal");
    value result = build_pair(b, adds ? OP_ADD_CARRY : OP_SUB_BORROW, TYPE_I1, o->in[0], o->in[1], carry);
    value carry_out = second_of(b, result);
    return both(b, result, record_parts(b, TYPE_GLUE, &carry_out, 1, EXTEND_ANY));
}

static value expand_add(builder *b, const operation *o, enum op op)
{
    struct parts x = one_step_parts(b, o->in[0]);
    value carry = add_limbs(b, op, x.at, one_step_parts(b, o->in[1]).at, x.count, o->result_count > 1);
    x.known = EXTEND_ANY;
    value result = from_limbs(b, o->types[0], x);
    return o->result_count > 1 ? both(b, result, from_register(b, o->types[1], carry, EXTEND_ZERO)) : result;
}

static value expand_logic(builder *b, const operation *o)
{
    struct parts x = one_step_parts(b, o->in[0]);
    struct parts y = one_step_parts(b, o->in[1]);
    for (uint32_t i = 0; i < x.count; i++)
        x.at[i] = binary(b, o->op, x.at[i], y.at[i]);
    x.known = (x.known & y.known) | (o->op == OP_AND ? (x.known | y.known) & EXTEND_ZERO : 0);
    return from_limbs(b, o->types[0], x);
}

/* A type that can count the bits of `type`. */
static type_id counter_for(builder *b, type_id type)
{
    return log2_floor(type_bits(b, type) + 128) < type_bits(b, b->target->widest) ? b->target->widest : TYPE_I32;
}

static value expand_ctpop(builder *b, const operation *o)
{
    type_id counter = counter_for(b, o->types[0]);
    struct parts x = limbs(b, o->in[0], EXTEND_ZERO);
    value count = zero(b, counter);
    for (uint32_t i = 0; i < x.count; i++)
        if (!is_zero(b, x.at[i]))
            count = add(b, count, resize(b, unary(b, OP_CTPOP, x.at[i]), counter, EXTEND_ZERO));
    return resize(b, count, o->types[0], EXTEND_ZERO);
}

/* From the far end to the near one, each nonzero limb overrules those before it. */
static value expand_zero_count(builder *b, const operation *o)
{
    type_id counter = counter_for(b, o->types[0]);
    struct parts x = limbs(b, o->in[0], EXTEND_ZERO);
    uint32_t width = bits_of(b, x.at[0]);
    uint64_t spare = o->op == OP_CTLZ ? x.count * width - bits_of(b, o->in[0]) : 0;
    value count = constant(b, counter, bits_of(b, o->in[0]));
    for (uint32_t skipped = x.count; skipped--;) {
        value limb = x.at[o->op == OP_CTLZ ? x.count - 1 - skipped : skipped];
        value inside = resize(b, unary(b, o->op, limb), counter, EXTEND_ZERO);
        value before = subtract(b, number(b, inside, (uint64_t)skipped * width), number(b, inside, spare));
        count = choose(b, is_nonzero(b, limb), add(b, inside, before), count);
    }
    return resize(b, count, o->types[0], EXTEND_ZERO);
}

static value expand_reversal(builder *b, const operation *o)
{
    struct parts x = limbs(b, o->in[0], EXTEND_ANY);
    struct parts reversed = new_parts(b, x.count);
    uint32_t width = bits_of(b, x.at[0]);
    for (uint32_t i = 0; i < x.count; i++)
        reversed.at[x.count - 1 - i] = o->op == OP_BSWAP && width == 8 ? x.at[i] : unary(b, o->op, x.at[i]);
    value whole = from_limbs(b, type_int(b->context, (uint64_t)x.count * width), reversed);
    return resize(b, shift_right(b, whole, bits_of(b, whole) - bits_of(b, o->in[0])), o->types[0], EXTEND_ANY);
}

value expand(builder *b, const operation *o)
{
    bool fills_limbs = !(type_bits(b, o->types[0]) & (type_bits(b, b->target->widest) - 1));
    switch (o->op) {
    case OP_ADD:
    case OP_SUB: return expand_add(b, o, o->op);
    case OP_UADDO: return fills_limbs ? expand_add(b, o, OP_ADD) : 0;
    case OP_USUBO: return fills_limbs ? expand_add(b, o, OP_SUB) : 0;
    case OP_AND:
    case OP_OR:
    case OP_XOR: return expand_logic(b, o);
    case OP_MUL: return expand_multiply(b, o);
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR: return expand_shift(b, o);
    case OP_CTPOP: return expand_ctpop(b, o);
    case OP_CTLZ:
    case OP_CTTZ: return expand_zero_count(b, o);
    case OP_BSWAP:
    case OP_BITREVERSE: return expand_reversal(b, o);
    default: return 0;
    }
}
