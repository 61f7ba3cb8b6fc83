/* Routines for ppc_fp128, in terms of other floats. The halves may lie any distance apart, so arithmetic works on
 * each. It uses fp128, in which the product of two doubles is exact. */
#include "legalize/runtime/soft_float.h"

enum { DOUBLE_FRACTION_BITS = 52, EVEN_INTEGER_BITS = 64, FIXED_POINT = 1074, FIXED_BITS = 2112 };

static value is_extreme(builder *b, value x)
{
    return in_class(b, x, CLASSES_NAN | CLASSES_INFINITE | CLASSES_ZERO);
}

static value soft_binary(builder *b, enum op op, value x, value y, enum rounding mode)
{
    type_id type = type_of(b, x);
    return soft_float(b, &(operation){op, 0, 0, 2, 1, (value[]){x, y}, &type}, mode);
}

/* A sum's error can be found only if it rounds once, to a double. An x87 keeps more bits. */
static value strictly(builder *b, enum op op, value x, value y)
{
    return is_legal_type(b, TYPE_X86_FP80) ? soft_binary(b, op, x, y, ROUND_NEAREST_EVEN) : binary(b, op, x, y);
}

struct halves {
    value high, low;
};

static struct halves halves_of(builder *b, value x)
{
    return (struct halves){double_double_half(b, x, 0), double_double_half(b, x, 1)};
}

/* Knuth's: the rounded sum, and its error. */
static struct halves two_sum(builder *b, value x, value y)
{
    value sum = strictly(b, OP_FADD, x, y);
    value y_taken = strictly(b, OP_FSUB, sum, x);
    value x_left = strictly(b, OP_FSUB, x, strictly(b, OP_FSUB, sum, y_taken));
    return (struct halves){sum, strictly(b, OP_FADD, x_left, strictly(b, OP_FSUB, y, y_taken))};
}

/* Dekker's: the same, if x is no less than y. */
static struct halves ordered_sum(builder *b, value x, value y)
{
    value sum = strictly(b, OP_FADD, x, y);
    return (struct halves){sum, strictly(b, OP_FADD, strictly(b, OP_FSUB, x, sum), y)};
}

static value alone(builder *b, value high)
{
    return double_double(b, high, zero(b, TYPE_DOUBLE));
}

/* Returns from the routine with the canonical pair for high + low. */
static value canonical_pair(builder *b, struct halves x)
{
    RETURN_IF(b, is_extreme(b, x.high), alone(b, x.high));
    x = ordered_sum(b, x.high, x.low);
    RETURN_IF(b, is_extreme(b, x.high), alone(b, x.high));
    return double_double(b, x.high, x.low);
}

static value to_quad(builder *b, value x, enum rounding mode)
{
    return soft_convert(b, OP_FPEXT, TYPE_FP128, x, mode);
}

static value from_quad(builder *b, value x)
{
    return canonical_pair(b, halves_of(b, soft_convert(b, OP_FPEXT, TYPE_PPC_FP128, x, ROUND_NEAREST_EVEN)));
}

static value through_quad(builder *b, const operation *o)
{
    value in[MOST_FIXED_OPERANDS] = {0};
    for (uint32_t i = 0; i < o->count; i++)
        in[i] = to_quad(b, o->in[i], ROUND_TO_ODD);
    return from_quad(b, build(b, o->op, TYPE_FP128, 0, 0, in[0], in[1], in[2]));
}

/* The error is below 3 * 2^-106 of the sum, however much cancels. fp128 settles zeros' signs, and overflow. */
static value add_pairs(builder *b, const operation *o)
{
    struct halves x = halves_of(b, o->in[0]);
    struct halves y = halves_of(b, o->in[1]);
    struct halves highs = two_sum(b, x.high, y.high);
    struct halves lows = two_sum(b, x.low, y.low);
    struct halves sum = ordered_sum(b, highs.high, strictly(b, OP_FADD, highs.low, lows.high));
    sum = ordered_sum(b, sum.high, strictly(b, OP_FADD, sum.low, lows.low));
    RETURN_IF(b, bit_not(b, is_extreme(b, sum.high)), double_double(b, sum.high, sum.low));
    return through_quad(b, o);
}

static struct halves quad_halves(builder *b, value x)
{
    struct halves h = halves_of(b, x);
    return (struct halves){cast(b, OP_FPEXT, TYPE_FP128, h.high), cast(b, OP_FPEXT, TYPE_FP128, h.low)};
}

static value to_double(builder *b, value x)
{
    return cast(b, OP_FPTRUNC, TYPE_DOUBLE, x);
}

/* A product, or an fma, as a sum of exact terms. Only an fma's can cancel, so it keeps each addition's error. The
 * larger halves alone settle zeros' signs, infinities and NaNs. */
static value multiply_pairs(builder *b, const operation *o)
{
    struct halves x = quad_halves(b, o->in[0]);
    struct halves y = quad_halves(b, o->in[1]);
    struct halves sum = {binary(b, OP_FMUL, x.high, y.high), binary(b, OP_FMUL, x.low, y.low)};
    value terms[] = {binary(b, OP_FMUL, x.high, y.low), binary(b, OP_FMUL, x.low, y.high), 0, 0};
    value rough = sum.high;
    if (o->op == OP_FMA) {
        struct halves z = quad_halves(b, o->in[2]);
        rough = binary(b, OP_FADD, rough, z.high);
        terms[2] = z.high;
        terms[3] = z.low;
    }
    for (uint32_t i = 0; i < COUNT_OF(terms) && terms[i]; i++) {
        struct halves next = o->op == OP_FMA ? two_sum(b, sum.high, terms[i]) : (struct halves){sum.high, terms[i]};
        sum = (struct halves){next.high, binary(b, OP_FADD, sum.low, next.low)};
    }
    value total = binary(b, OP_FADD, sum.high, sum.low);
    value high = to_double(b, choose(b, bit_and(b, is_extreme(b, total), is_extreme(b, rough)), rough, total));
    value rest = binary(b, OP_FSUB, sum.high, cast(b, OP_FPEXT, TYPE_FP128, high));
    return canonical_pair(b, (struct halves){high, to_double(b, binary(b, OP_FADD, rest, sum.low))});
}

/* A quotient or a root: the nearest double, and a correction from what that leaves of x. */
static value divide_pairs(builder *b, const operation *o)
{
    bool is_root = o->op == OP_SQRT;
    struct halves x = quad_halves(b, o->in[0]);
    struct halves y = quad_halves(b, o->in[!is_root]);
    value divisor = binary(b, OP_FADD, y.high, y.low);
    value rough = is_root ? unary(b, OP_SQRT, divisor) : binary(b, OP_FDIV, binary(b, OP_FADD, x.high, x.low), divisor);
    RETURN_IF(b, bit_or(b, is_extreme(b, x.high), is_extreme(b, y.high)),
              alone(b, to_double(b, is_root ? unary(b, OP_SQRT, x.high) : binary(b, OP_FDIV, x.high, y.high))));
    value high = cast(b, OP_FPEXT, TYPE_FP128, to_double(b, rough));
    value upper = binary(b, OP_FSUB, x.high, binary(b, OP_FMUL, high, is_root ? high : y.high));
    value lower = is_root ? x.low : binary(b, OP_FSUB, x.low, binary(b, OP_FMUL, high, y.low));
    value low =
        binary(b, OP_FDIV, binary(b, OP_FADD, upper, lower), is_root ? binary(b, OP_FADD, rough, high) : divisor);
    return canonical_pair(b, (struct halves){to_double(b, rough), to_double(b, low)});
}

/* A finite double, in units of the least one. */
static value to_fixed(builder *b, value x)
{
    x = binary(b, OP_FMUL, cast(b, OP_FPEXT, TYPE_FP128, x), float_power_of_two(b, TYPE_FP128, FIXED_POINT, false));
    return unary(b, OP_FREEZE, cast(b, OP_FPTOSI, type_int(b->context, FIXED_BITS), x));
}

static value from_fixed(builder *b, value x)
{
    x = soft_convert(b, OP_SITOFP, TYPE_FP128, x, ROUND_TO_ODD);
    return to_double(b, binary(b, OP_FDIV, x, float_power_of_two(b, TYPE_FP128, FIXED_POINT, false)));
}

static value fixed_magnitude(builder *b, value x)
{
    struct halves h = halves_of(b, unary(b, OP_FABS, x));
    return add(b, to_fixed(b, h.high), to_fixed(b, h.low));
}

/* Every bit of the divisor can change every bit of a remainder, so it is found in integers. */
static value pair_remainder(builder *b, const operation *o)
{
    value x = halves_of(b, o->in[0]).high;
    value y = halves_of(b, o->in[1]).high;
    value nan = alone(b, constant_ones(b, TYPE_DOUBLE, DOUBLE_FRACTION_BITS - 1, 63));
    RETURN_IF(b, bit_or(b, in_class(b, x, CLASSES_NAN | CLASSES_INFINITE), in_class(b, y, CLASSES_NAN)), nan);
    RETURN_IF(b, in_class(b, y, CLASSES_INFINITE), o->in[0]);
    value divisor = fixed_magnitude(b, o->in[1]);
    RETURN_IF(b, compare_to(b, divisor, TEST_EQ, 0), nan);
    value rest = binary(b, OP_UREM, fixed_magnitude(b, o->in[0]), divisor);
    value high = from_fixed(b, rest);
    value magnitude = double_double(b, high, from_fixed(b, subtract(b, rest, to_fixed(b, high))));
    return binary(b, OP_COPYSIGN, magnitude, o->in[0]);
}

static value reaches(builder *b, value x, uint32_t bits)
{
    return compare(b, TEST_UGE, unary(b, OP_FABS, x), float_power_of_two(b, TYPE_DOUBLE, bits, false));
}

/* A larger half that is too large for fp128 to see the fraction beside it is even: any other even number of its sign
 * can stand in for it. The machine does only exact sums here, so that it raises nothing. */
static value round_pair_to_integer(builder *b, const operation *o)
{
    struct halves x = halves_of(b, o->in[0]);
    b->f->symbol->flags |= o->detail == ROUND_DYNAMIC ? SYMBOL_STRICT : 0;
    WHEN (b, bit_not(b, reaches(b, x.high, EVEN_INTEGER_BITS))) {
        value whole = unary(b, o->op, to_quad(b, o->in[0], ROUND_TO_ODD));
        give(b, soft_convert(b, OP_FPEXT, TYPE_PPC_FP128, whole, ROUND_NEAREST_EVEN));
    }
    RETURN_IF(b, is_extreme(b, x.high), alone(b, x.high));
    RETURN_IF(b, reaches(b, x.low, DOUBLE_FRACTION_BITS), o->in[0]);
    value stand_in = binary(b, OP_COPYSIGN, float_power_of_two(b, TYPE_DOUBLE, EVEN_INTEGER_BITS, false), x.high);
    value whole = unary(b, o->op, to_quad(b, double_double(b, stand_in, x.low), ROUND_TO_ODD));
    x.low = to_double(b, binary(b, OP_FSUB, whole, cast(b, OP_FPEXT, TYPE_FP128, stand_in)));
    value high = soft_binary(b, OP_FADD, x.high, x.low, ROUND_NEAREST_EVEN);
    return double_double(b, high, binary(b, OP_FADD, binary(b, OP_FSUB, x.high, high), x.low));
}

static value scale_pair(builder *b, const operation *o)
{
    struct halves x = halves_of(b, o->in[0]);
    return canonical_pair(b,
                          (struct halves){binary(b, OP_LDEXP, x.high, o->in[1]), binary(b, OP_LDEXP, x.low, o->in[1])});
}

/* Rounding to odd never reaches the next power of two. */
static value split_pair(builder *b, const operation *o)
{
    value exponent = second_of(b, build_pair(b, OP_FREXP, TYPE_I32, to_quad(b, o->in[0], ROUND_TO_ODD), 0, 0));
    exponent = choose(b, is_extreme(b, o->in[0]), zero(b, TYPE_I32), exponent);
    return both(b, binary(b, OP_LDEXP, o->in[0], negate(b, exponent)), exponent);
}

value soft_pair_operation(builder *b, const operation *o)
{
    switch (o->op) {
    case OP_FADD: return add_pairs(b, o);
    case OP_LDEXP: return scale_pair(b, o);
    case OP_FREXP: return split_pair(b, o);
    case OP_FMUL:
    case OP_FMA: return multiply_pairs(b, o);
    case OP_FDIV:
    case OP_SQRT: return divide_pairs(b, o);
    case OP_FREM: return pair_remainder(b, o);
    default: return round_pair_to_integer(b, o);
    }
}

static value pair_to_float(builder *b, const operation *o)
{
    if (o->types[0] != TYPE_FP128)
        return soft_convert(b, OP_FPTRUNC, o->types[0], to_quad(b, o->in[0], ROUND_TO_ODD), o->detail);
    struct halves x = halves_of(b, o->in[0]);
    value high = cast(b, OP_FPEXT, TYPE_FP128, x.high);
    RETURN_IF(b, is_extreme(b, x.high), high);
    return soft_binary(b, OP_FADD, high, cast(b, OP_FPEXT, TYPE_FP128, x.low), o->detail);
}

/* One more limb holds a larger half that was rounded up. */
static type_id roomier(builder *b, type_id type)
{
    return type_int(b->context, type_bits(b, type) + type_bits(b, b->target->widest));
}

static value pair_to_integer(builder *b, const operation *o)
{
    struct halves x = halves_of(b, unary(b, OP_FTRUNC, o->in[0]));
    type_id wide = roomier(b, o->types[0]);
    return resize(b, add(b, cast(b, OP_FPTOSI, wide, x.high), cast(b, OP_FPTOSI, wide, x.low)), o->types[0],
                  EXTEND_ANY);
}

/* The nearest double, and then the nearest to what that left over. */
static value to_pair(builder *b, const operation *o)
{
    value x = o->in[0];
    bool is_real = is_float(b, type_of(b, x));
    value high = soft_convert(b, is_real ? OP_FPTRUNC : o->op, TYPE_DOUBLE, x, ROUND_NEAREST_EVEN);
    RETURN_IF(b, is_extreme(b, high), alone(b, high));
    if (is_real) {
        value rest = binary(b, OP_FSUB, x, cast(b, OP_FPEXT, type_of(b, x), high));
        return double_double(b, high, to_double(b, rest));
    }
    x = resize(b, x, roomier(b, type_of(b, x)), op_table[o->op].extension);
    value rest = subtract(b, x, cast(b, OP_FPTOSI, type_of(b, x), high));
    return double_double(b, high, cast(b, OP_SITOFP, TYPE_DOUBLE, rest));
}

value soft_pair_conversion(builder *b, const operation *o)
{
    if (o->types[0] == TYPE_PPC_FP128)
        return to_pair(b, o);
    return is_float(b, o->types[0]) ? pair_to_float(b, o) : pair_to_integer(b, o);
}
