/* Lanewise operations that take or give floats. Each is correctly rounded, libm's too, so that an operation and a call
 * of its routine agree. The exception is libm on half and bfloat, which is computed in float and rounded again. */
#include "tools/eval/machine.h"
#include "tools/eval/real.h"

enum { GUARD_BITS = 2, LARGEST_SCALE = 1 << 20 };

/* LLVM's class mask. The negative classes mirror the positive ones. */
enum float_class { SIGNALLING_NAN, QUIET_NAN, NEGATIVE_ZERO = 5, ZERO, SUBNORMAL, NORMAL, INFINITE };

/* One lane of an operation. */
struct float_job {
    struct machine *m;
    const struct step *step;
    struct datum in[3], out[2];
    mpfr_ptr x, y, z, result;
    bool is_canonical; /* every float operand is */
};

typedef int unary_function(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
typedef int binary_function(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

static const struct float_function {
    unary_function *unary;
    binary_function *binary;
    bool is_approximate; /* no standard says what it gives */
} functions[OP_COUNT] = {
    [OP_FADD] = {.binary = mpfr_add},           [OP_FSUB] = {.binary = mpfr_sub},
    [OP_FMUL] = {.binary = mpfr_mul},           [OP_FDIV] = {.binary = mpfr_div},
    [OP_FREM] = {.binary = mpfr_fmod},          [OP_FPEXT] = {.unary = mpfr_set},
    [OP_FPTRUNC] = {.unary = mpfr_set},         [OP_CANONICALIZE] = {.unary = mpfr_set},
    [OP_SQRT] = {.unary = mpfr_sqrt},           [OP_FLOOR] = {.unary = mpfr_rint_floor},
    [OP_CEIL] = {.unary = mpfr_rint_ceil},      [OP_FTRUNC] = {.unary = mpfr_rint_trunc},
    [OP_ROUND] = {.unary = mpfr_rint_round},    [OP_ROUNDEVEN] = {.unary = mpfr_rint_roundeven},
    [OP_RINT] = {.unary = mpfr_rint_roundeven}, [OP_NEARBYINT] = {.unary = mpfr_rint_roundeven},
    [OP_SIN] = {mpfr_sin, NULL, true},          [OP_COS] = {mpfr_cos, NULL, true},
    [OP_TAN] = {mpfr_tan, NULL, true},          [OP_ASIN] = {mpfr_asin, NULL, true},
    [OP_ACOS] = {mpfr_acos, NULL, true},        [OP_ATAN] = {mpfr_atan, NULL, true},
    [OP_SINH] = {mpfr_sinh, NULL, true},        [OP_COSH] = {mpfr_cosh, NULL, true},
    [OP_TANH] = {mpfr_tanh, NULL, true},        [OP_EXP] = {mpfr_exp, NULL, true},
    [OP_EXP2] = {mpfr_exp2, NULL, true},        [OP_EXP10] = {mpfr_exp10, NULL, true},
    [OP_LOG] = {mpfr_log, NULL, true},          [OP_LOG2] = {mpfr_log2, NULL, true},
    [OP_LOG10] = {mpfr_log10, NULL, true},      [OP_ATAN2] = {NULL, mpfr_atan2, true},
    [OP_POW] = {NULL, mpfr_pow, true},
};

static void flip(mpz_ptr bits, type_id type)
{
    mpz_combit(bits, sign_position(type));
    if (type == TYPE_PPC_FP128)
        mpz_combit(bits, sign_position(type) + 64);
}

void apply_fast_math(struct machine *m, unsigned flags, struct datum result)
{
    mpfr_ptr x = m->r[SPARE_REALS - 1];
    struct lane *lane = result.lanes;
    real_decode(x, result.type, lane->bits);
    bool is_unknown = lane->state == LANE_UNKNOWN;
    if ((flags & FLAG_NNAN && (mpfr_nan_p(x) || is_unknown)) || (flags & FLAG_NINF && (mpfr_inf_p(x) || is_unknown)))
        lane->state = LANE_POISON;
    if (flags & FLAG_NSZ && mpfr_zero_p(x) && choose(m, lane))
        mpz_combit(lane->bits, sign_position(result.type));
}

bool is_exact_in_any_order(struct machine *m, enum op op, const struct datum *data, uint32_t count)
{
    mpfr_ptr x = m->r[SPARE_REALS - 1];
    uint32_t precision = leading_format(data[0].scalar).fraction_bits + 1;
    mpz_ptr bound = m->z[0];
    mpz_set_ui(bound, op == OP_FMUL);
    for (uint32_t k = 0; k < count; k++) {
        for (uint32_t i = 0; i < data[k].count; i++) {
            real_decode(x, data[k].scalar, data[k].lanes[i].bits);
            if (!mpfr_integer_p(x))
                return false;
            mpfr_get_z(m->z[1], x, MPFR_RNDZ);
            mpz_abs(m->z[1], m->z[1]);
            if (mpz_sgn(m->z[1]))
                (op == OP_FMUL ? mpz_mul : mpz_add)(bound, bound, m->z[1]);
            if (!fits(bound, precision, false))
                return false;
        }
    }
    return true;
}

/* Rounds `result` to a type, in place. */
static void round_to(const struct float_job *j, type_id type, int inexact)
{
    real_encode(j->m->z[2], type, j->result, inexact);
    real_decode(j->result, type, j->m->z[2]);
}

/* The original's NaN may be any. The legalized one has either sign, and an operand's payload or none. */
static void make_nan(const struct float_job *j, struct datum out)
{
    if (j->m->side == ORIGINAL) {
        lane_worsen(out.lanes, LANE_SOME_NAN);
        out.lanes->nan_type = (uint8_t)out.type;
        return;
    }
    uint64_t noise = random_next(&j->m->noise);
    const struct datum *source = &j->in[noise / 2 % j->step->in_count];
    if (source->kind == KIND_FLOAT && real_is_nan(source->type, source->lanes->bits))
        real_copy_payload(out.lanes->bits, out.type, source->lanes->bits, source->type);
    if (noise & 1)
        mpz_setbit(out.lanes->bits, sign_position(out.type));
}

static void give(const struct float_job *j, struct datum out, int inexact)
{
    real_encode(out.lanes->bits, out.type, j->result, inexact);
    if (mpfr_nan_p(j->result))
        make_nan(j, out);
}

static void prepare(const struct float_job *j, type_id type)
{
    mpfr_set_prec(j->result, real_precision(type) + GUARD_BITS);
}

static void call_function(const struct float_job *j, enum op op, struct datum out)
{
    struct float_function function = functions[op];
    if (!function.unary && !function.binary)
        stop_at_unknown(j->m, op);
    type_id type = function.is_approximate && out.bits < 32 ? TYPE_FLOAT : out.type;
    prepare(j, type);
    int inexact =
        function.unary ? function.unary(j->result, j->x, MPFR_RNDZ) : function.binary(j->result, j->x, j->y, MPFR_RNDZ);
    if (type != out.type)
        round_to(j, type, inexact);
    give(j, out, type == out.type && inexact);
}

static void multiply_add(const struct float_job *j, bool may_round_twice)
{
    struct datum out = j->out[0];
    prepare(j, out.type);
    give(j, out, mpfr_fma(j->result, j->x, j->y, j->z, MPFR_RNDZ));
    if (!may_round_twice)
        return;
    prepare(j, out.type);
    round_to(j, out.type, mpfr_mul(j->result, j->x, j->y, MPFR_RNDZ));
    mpfr_swap(j->x, j->result);
    prepare(j, out.type);
    int inexact = mpfr_add(j->result, j->x, j->z, MPFR_RNDZ);
    real_encode(j->m->z[2], out.type, j->result, inexact);
    bool both_nan = mpfr_nan_p(j->result) && real_is_nan(out.type, out.lanes->bits);
    if (both_nan || !mpz_cmp(j->m->z[2], out.lanes->bits) || !choose(j->m, out.lanes))
        return;
    if (out.lanes->state == LANE_SOME_NAN)
        out.lanes->state = LANE_EXACT;
    give(j, out, inexact);
}

/* x = x op y, rounded to the type. */
static void step_towards_power(const struct float_job *j, type_id type, binary_function *function, mpfr_ptr x,
                               mpfr_srcptr y)
{
    prepare(j, type);
    round_to(j, type, function(j->result, x, y, MPFR_RNDZ));
    mpfr_swap(x, j->result);
}

/* Repeated squaring, as in libgcc and compiler-rt. */
static void integer_power(const struct float_job *j)
{
    type_id type = j->out[0].bits < 32 ? TYPE_FLOAT : j->out[0].type;
    mpz_ptr count = j->m->z[1];
    mpfr_get_z(count, j->y, MPFR_RNDZ);
    mpz_abs(count, count);
    mpfr_set_ui(j->z, 1, MPFR_RNDZ);
    for (size_t bit = 0; bit < mpz_sizeinbase(count, 2); bit++) {
        if (bit)
            step_towards_power(j, type, mpfr_mul, j->x, j->x);
        if (mpz_tstbit(count, bit))
            step_towards_power(j, type, mpfr_mul, j->z, j->x);
    }
    mpfr_set_ui(j->x, 1, MPFR_RNDZ);
    step_towards_power(j, type, mpfr_sgn(j->y) < 0 ? mpfr_div : mpfr_mul, j->x, j->z);
    mpfr_swap(j->x, j->result);
    give(j, j->out[0], 0);
}

static bool may_signal(const struct datum *x)
{
    return real_is_signalling(x->type, x->lanes->bits);
}

/* A NaN that an operation made may be an operand's, unchanged. */
static bool signals(const struct float_job *j, const struct datum *x)
{
    return x->lanes->state == LANE_SOME_NAN ? choose(j->m, j->out[0].lanes) : may_signal(x);
}

static void extremum(const struct float_job *j, bool is_maximum)
{
    enum op op = j->step->op;
    struct datum out = j->out[0];
    bool is_loose = op == OP_MINNUM || op == OP_MAXNUM;
    bool gives_nan = mpfr_nan_p(j->x) && mpfr_nan_p(j->y);
    bool takes_second = mpfr_nan_p(j->x);
    if (mpfr_nan_p(j->x) != mpfr_nan_p(j->y))
        gives_nan = op == OP_MINIMUM || op == OP_MAXIMUM || (is_loose && signals(j, &j->in[!takes_second]));
    else if (mpfr_zero_p(j->x) && mpfr_zero_p(j->y) && mpfr_signbit(j->x) != mpfr_signbit(j->y))
        takes_second = is_loose ? choose(j->m, out.lanes) : (mpfr_signbit(j->x) != 0) == is_maximum;
    else
        takes_second = is_maximum ? mpfr_less_p(j->x, j->y) : mpfr_greater_p(j->x, j->y);
    mpz_set(out.lanes->bits, j->in[takes_second].lanes->bits);
    if (gives_nan) {
        mpfr_set_nan(j->result);
        give(j, out, 0);
    }
}

/* These only move the sign, so they keep a NaN's payload, and work on bits that are not canonical. */
static void change_sign(const struct float_job *j)
{
    struct lane *result = j->out[0].lanes;
    type_id type = j->out[0].type;
    bool is_negative = mpz_tstbit(j->in[0].lanes->bits, sign_position(type));
    bool wanted = j->step->op == OP_FNEG && !is_negative;
    lane_copy(result, j->in[0].lanes);
    if (j->step->op == OP_COPYSIGN) {
        wanted = mpz_tstbit(j->in[1].lanes->bits, sign_position(type));
        lane_worsen(result, lane_taint(j->in[1].lanes));
    }
    if (wanted != is_negative)
        flip(result->bits, type);
}

static long holds(const struct float_job *j)
{
    int sign = mpfr_unordered_p(j->x, j->y) ? 0 : mpfr_cmp(j->x, j->y);
    unsigned ordered = sign < 0 ? TEST_LESS : sign > 0 ? TEST_GREATER : TEST_EQUAL;
    return (j->step->detail & (mpfr_unordered_p(j->x, j->y) ? TEST_UNORDERED : ordered)) != 0;
}

static bool is_in_class(const struct float_job *j)
{
    const struct datum *x = &j->in[0];
    uint32_t mask = j->step->detail;
    if (x->lanes->state == LANE_SOME_NAN && (mask >> SIGNALLING_NAN & 1) != (mask >> QUIET_NAN & 1))
        lane_worsen(j->out[0].lanes, LANE_UNKNOWN);
    if (mpfr_nan_p(j->x))
        return mask >> (may_signal(x) ? SIGNALLING_NAN : QUIET_NAN) & 1;
    unsigned finite = real_is_subnormal(x->type, x->lanes->bits) ? SUBNORMAL : NORMAL;
    unsigned positive = mpfr_zero_p(j->x) ? ZERO : mpfr_inf_p(j->x) ? INFINITE : finite;
    return mask >> (mpfr_signbit(j->x) ? NEGATIVE_ZERO + ZERO - positive : positive) & 1;
}

static void to_integer(const struct float_job *j)
{
    enum op op = j->step->op;
    struct datum out = j->out[0];
    bool is_signed = op != OP_FPTOUI && op != OP_FPTOUI_SAT;
    if (op == OP_LROUND)
        mpfr_round(j->x, j->x);
    if (mpfr_inf_p(j->x))
        mpfr_set_si_2exp(j->x, mpfr_sgn(j->x), out.bits, MPFR_RNDZ);
    mpfr_get_z(out.lanes->bits, j->x, op == OP_LRINT ? MPFR_RNDN : MPFR_RNDZ);
    if (op == OP_FPTOUI_SAT || op == OP_FPTOSI_SAT)
        saturate(out.lanes->bits, out.bits, is_signed);
    else if (!mpfr_nan_p(j->x) && fits(out.lanes->bits, out.bits, is_signed) && out.lanes->state == LANE_EXACT)
        return;
    else if (op == OP_LRINT || op == OP_LROUND)
        leave_unknown(j->m, out.lanes, out.bits);
    else
        set_poison(j->m, out.lanes, out.bits);
}

static void split_exponent(const struct float_job *j)
{
    mpfr_exp_t exponent = 0;
    prepare(j, j->out[0].type);
    give(j, j->out[0], mpfr_frexp(&exponent, j->result, j->x, MPFR_RNDZ));
    mpz_set_si(j->out[1].lanes->bits, exponent);
    if (!mpfr_number_p(j->x) || !fits(j->out[1].lanes->bits, j->out[1].bits, true))
        leave_unknown(j->m, j->out[1].lanes, j->out[1].bits);
}

static void scale(const struct float_job *j)
{
    long exponent = mpfr_get_si(j->y, MPFR_RNDZ);
    exponent = exponent > LARGEST_SCALE ? LARGEST_SCALE : exponent < -LARGEST_SCALE ? -LARGEST_SCALE : exponent;
    prepare(j, j->out[0].type);
    give(j, j->out[0], mpfr_mul_2si(j->result, j->x, exponent, MPFR_RNDZ));
}

static void split_whole(const struct float_job *j)
{
    call_function(j, OP_FTRUNC, j->out[1]);
    prepare(j, j->out[0].type);
    give(j, j->out[0], mpfr_frac(j->result, j->x, MPFR_RNDZ));
}

/* The table is by the detail, and then by the sign. */
static void round_in_mode(const struct float_job *j)
{
    static const enum real_rounding magnitudes[][2] = {{REAL_DOWN, REAL_DOWN},
                                                       {REAL_EVEN, REAL_EVEN},
                                                       {REAL_UP, REAL_DOWN},
                                                       {REAL_DOWN, REAL_UP},
                                                       {REAL_HALF_UP, REAL_HALF_UP}};
    if (mpfr_regular_p(j->x))
        real_round(j->out[0].lanes->bits, j->out[0].type, j->x, magnitudes[j->step->detail][mpfr_sgn(j->x) < 0]);
    else
        call_function(j, OP_FPTRUNC, j->out[0]);
}

static void compute(const struct float_job *j)
{
    enum op op = j->step->op;
    mpz_ptr bits = j->out[0].lanes->bits;
    switch (op) {
    case OP_FNEG:
    case OP_FABS:
    case OP_COPYSIGN: change_sign(j); break;
    case OP_FMA:
    case OP_FMULADD: multiply_add(j, op == OP_FMULADD); break;
    case OP_MINNUM:
    case OP_MINIMUM:
    case OP_MINIMUMNUM: extremum(j, false); break;
    case OP_MAXNUM:
    case OP_MAXIMUM:
    case OP_MAXIMUMNUM: extremum(j, true); break;
    case OP_FCMP: mpz_set_si(bits, holds(j)); break;
    case OP_FCMP_MASK: mpz_set_si(bits, -holds(j)); break;
    case OP_IS_FPCLASS: mpz_set_ui(bits, is_in_class(j)); break;
    case OP_FPTOUI:
    case OP_FPTOSI:
    case OP_FPTOUI_SAT:
    case OP_FPTOSI_SAT:
    case OP_LRINT:
    case OP_LROUND: to_integer(j); break;
    case OP_UITOFP:
    case OP_SITOFP: call_function(j, OP_FPTRUNC, j->out[0]); break;
    case OP_FPTRUNC_ROUND: round_in_mode(j); break;
    case OP_FREXP: split_exponent(j); break;
    case OP_LDEXP: scale(j); break;
    case OP_POWI: integer_power(j); break;
    case OP_MODF: split_whole(j); break;
    case OP_SINCOS:
        call_function(j, OP_SIN, j->out[0]);
        call_function(j, OP_COS, j->out[1]);
        break;
    default: call_function(j, op, j->out[0]); break;
    }
}

/* Puts operand k's value in x, and returns the state that it gives the results. */
static enum lane_state read_operand(struct float_job *j, uint32_t k, mpfr_ptr x)
{
    const struct datum *in = &j->in[k];
    unsigned flags = j->step->flags;
    if (in->kind == KIND_INT) {
        mpz_srcptr number =
            j->step->op == OP_UITOFP ? in->lanes->bits : as_signed(j->m->z[0], in->lanes->bits, in->bits);
        mpfr_set_prec(x, in->bits);
        mpfr_set_z(x, number, MPFR_RNDZ);
        return flags & FLAG_NNEG && mpz_tstbit(in->lanes->bits, in->bits - 1) ? LANE_POISON : lane_taint(in->lanes);
    }
    j->is_canonical &= real_decode(x, in->type, in->lanes->bits);
    if ((flags & FLAG_NNAN && mpfr_nan_p(x)) || (flags & FLAG_NINF && mpfr_inf_p(x)))
        return LANE_POISON;
    return in->lanes->state == LANE_SOME_NAN ? LANE_EXACT : in->lanes->state;
}

/* Whether fast-math flags allow other results than the one that was computed. */
static bool is_approximated(const struct float_job *j)
{
    enum op op = j->step->op;
    unsigned flags = j->step->flags;
    bool reads_zero_sign = op == OP_FDIV || op == OP_COPYSIGN || op == OP_ATAN2 || op == OP_POW || op == OP_POWI;
    if (flags & FLAG_NSZ && reads_zero_sign && (mpfr_zero_p(j->x) || mpfr_zero_p(j->y)))
        return true;
    if (op == OP_FADD || op == OP_FSUB || op == OP_FMUL)
        return flags & (FLAG_REASSOC | FLAG_CONTRACT) && !is_exact_in_any_order(j->m, op, j->in, 2);
    bool is_arithmetic = op == OP_FDIV || op == OP_SQRT || op == OP_FMA || op == OP_FMULADD;
    return flags & (FLAG_REASSOC | FLAG_CONTRACT | FLAG_ARCP | FLAG_AFN) &&
           (is_arithmetic || op == OP_POWI || functions[op].is_approximate);
}

/* A generated routine for ppc_fp128 is within a few units of the 106th bit, where the evaluator's own is exact. */
static bool is_generated_pair_arithmetic(const struct float_job *j)
{
    static const struct {
        enum op op;
        const char *routine;
    } needs[] = {{OP_FADD, "__addif3"},     {OP_FSUB, "__subif3"},    {OP_MODF, "__subif3"},   {OP_FMUL, "__mulif3"},
                 {OP_FMULADD, "__addif3"},  {OP_FMULADD, "__mulif3"}, {OP_FDIV, "__divif3"},   {OP_POWI, "__mulif3"},
                 {OP_POWI, "__divif3"},     {OP_FREM, "fmodibm128"},  {OP_SQRT, "sqrtibm128"}, {OP_FMA, "fmaibm128"},
                 {OP_LDEXP, "ldexpibm128"}, {OP_FREXP, "frexpibm128"}};
    for (size_t i = 0; i < COUNT_OF(needs) && j->in[0].type == TYPE_PPC_FP128; i++)
        if (needs[i].op == j->step->op && !target_routine(j->m->target, needs[i].routine))
            return true;
    return false;
}

static void run_lane(struct float_job *j)
{
    const struct step *step = j->step;
    struct lane taint = {.state = LANE_EXACT};
    j->is_canonical = true;
    for (uint32_t k = 0; k < step->in_count; k++)
        lane_worsen(&taint, read_operand(j, k, j->m->r[k]));
    bool moves_sign = step->op == OP_FNEG || step->op == OP_FABS || step->op == OP_COPYSIGN;
    if (!j->is_canonical && !moves_sign && j->m->side == ORIGINAL)
        lane_worsen(&taint, LANE_UNKNOWN);
    if (taint.state == LANE_UNKNOWN && step->flags & (FLAG_NNAN | FLAG_NINF | FLAG_NNEG))
        taint.state = LANE_POISON;
    for (uint32_t k = 0; k < step->out_count; k++)
        j->out[k].lanes->state = taint.state;
    compute(j);
    for (uint32_t k = 0; k < step->out_count; k++) {
        wrap(j->out[k].lanes->bits, j->out[k].bits);
        lane_worsen(j->out[k].lanes, taint.state);
        if (j->out[k].kind == KIND_FLOAT && is_generated_pair_arithmetic(j))
            leave_open(j->m, j->out[k].lanes, LANE_UNKNOWN);
        if (!(step->flags & FLAGS_FAST_MATH) || j->out[k].kind != KIND_FLOAT)
            continue;
        if (is_approximated(j))
            leave_open(j->m, j->out[k].lanes, LANE_UNKNOWN);
        apply_fast_math(j->m, step->flags, j->out[k]);
    }
}

void run_float(struct machine *m, const struct step *step)
{
    enum { PLAIN_COST = 8, APPROXIMATE_COST = 100, PAIR_FACTOR = 10 };
    uint64_t cost = functions[step->op].is_approximate ? APPROXIMATE_COST : PLAIN_COST;
    spend(m, cost * step->out[0].count * (step->in[0].scalar == TYPE_PPC_FP128 ? PAIR_FACTOR : 1));
    struct float_job j = {m, step, .x = m->r[0], .y = m->r[1], .z = m->r[2], .result = m->r[3]};
    for (uint32_t i = 0; i < step->out[0].count; i++) {
        for (uint32_t k = 0; k < step->in_count; k++)
            j.in[k] = datum_lane(&step->in[k], step->in[k].count > 1 ? i : 0);
        for (uint32_t k = 0; k < step->out_count; k++)
            j.out[k] = datum_lane(&step->out[k], i);
        run_lane(&j);
    }
}
