/* Expansion: an integer wider than any register works limb by limb. Multiplies, shifts and counts have files of their
 * own. */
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

bool has_carry_chain(const builder *b, enum op op)
{
    return has(b, op == OP_ADD ? OP_ADDE : OP_SUBE, b->target->widest) ||
           has(b, op == OP_ADD ? OP_ADD_CARRY : OP_SUB_BORROW, b->target->widest);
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
    if (b->engine && INJECTED(&b->engine->options, FAULT_WRONG_CARRY) && op == OP_ADD && count > 1)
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

/* A sum or a difference has at most one limb more than its operands. With only two there is none to spare. */
static value expand_add(builder *b, const operation *o)
{
    struct parts x = one_step_parts(b, o->in[0]);
    struct parts y = one_step_parts(b, o->in[1]);
    uint32_t live = x.count;
    if (live > 2 && o->op == OP_SUB && is_zero(b, x.at[live - 1]) && is_zero(b, y.at[live - 1]))
        live = larger(significant_limbs(b, x.at, live), significant_limbs(b, y.at, live)) + 1;
    else if (live > 2)
        live = smaller(live, live_limbs_of_both(b, x, y) + 1);
    add_limbs(b, o->op, x.at, y.at, live, false);
    extend_limbs(b, x, live, EXTEND_SIGN);
    x.known = EXTEND_ANY;
    return from_limbs(b, o->types[0], x);
}

/* If the last limb has spare bits, the carry or borrow arrives in them. */
static value expand_checked_add(builder *b, const operation *o, enum op op)
{
    struct parts x = limbs(b, o->in[0], EXTEND_ZERO);
    uint32_t top_bits = bits_of(b, o->in[0]) % bits_of(b, x.at[0]);
    value carry = add_limbs(b, op, x.at, limbs(b, o->in[1], EXTEND_ZERO).at, x.count, !top_bits);
    if (top_bits)
        carry = shift_right(b, x.at[x.count - 1], op == OP_ADD ? top_bits : bits_of(b, x.at[0]) - 1);
    x.known = EXTEND_ANY;
    return both(b, from_limbs(b, o->types[0], x), from_register(b, o->types[1], carry, EXTEND_ZERO));
}

/* The carry says when to saturate, which spares the definition's compare. */
static value expand_saturation(builder *b, const operation *o, enum op checked)
{
    value result = build_pair(b, checked, TYPE_I1, o->in[0], o->in[1], 0);
    return choose(b, second_of(b, result), (checked == OP_UADDO ? all_ones : zero)(b, o->types[0]), result);
}

static value expand_logic(builder *b, const operation *o)
{
    struct parts x = one_step_parts(b, o->in[0]);
    struct parts y = one_step_parts(b, o->in[1]);
    uint32_t live = live_limbs_of_both(b, x, y);
    for (uint32_t i = 0; i < live; i++)
        x.at[i] = binary(b, o->op, x.at[i], y.at[i]);
    extend_limbs(b, x, live, EXTEND_SIGN);
    x.known = (x.known & y.known) | (o->op == OP_AND ? (x.known | y.known) & EXTEND_ZERO : 0);
    return from_limbs(b, o->types[0], x);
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
    switch (o->op) {
    case OP_ADD:
    case OP_SUB: return expand_add(b, o);
    case OP_UADDO: return expand_checked_add(b, o, OP_ADD);
    case OP_USUBO: return expand_checked_add(b, o, OP_SUB);
    case OP_UADD_SAT: return expand_saturation(b, o, OP_UADDO);
    case OP_USUB_SAT: return expand_saturation(b, o, OP_USUBO);
    case OP_UMULO: return expand_checked_multiply(b, o);
    case OP_AND:
    case OP_OR:
    case OP_XOR: return expand_logic(b, o);
    case OP_MUL: return expand_multiply(b, o);
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR: return expand_shift(b, o);
    case OP_FSHL:
    case OP_FSHR: return expand_funnel_shift(b, o);
    case OP_CTPOP:
    case OP_CTLZ:
    case OP_CTTZ: return expand_count(b, o);
    case OP_BSWAP:
    case OP_BITREVERSE: return expand_reversal(b, o);
    default: return 0;
    }
}
