/* Lanewise operations on integers and pointers. Each computes its exact result, which is then checked and wrapped. */
#include "tools/eval/memory.h"

/* One lane of an operation. */
struct integer_job {
    struct machine *m;
    const struct step *step;
    const struct lane *in[3];
    struct lane *result, *flag;
    uint32_t bits; /* of the first operand */
};

static mpz_srcptr argument(const struct integer_job *j, int k, bool is_signed)
{
    return is_signed ? as_signed(j->m->z[k], j->in[k]->bits, j->bits) : j->in[k]->bits;
}

static void poison_if(const struct integer_job *j, bool condition)
{
    if (condition)
        j->result->state = LANE_POISON;
}

/* A shift by the width or more is poison. */
static mp_bitcnt_t shift_amount(const struct integer_job *j)
{
    bool is_too_far = mpz_cmp_ui(j->in[1]->bits, j->bits) >= 0;
    poison_if(j, is_too_far || j->in[1]->state != LANE_EXACT);
    return is_too_far ? 0 : mpz_get_ui(j->in[1]->bits);
}

/* Adds, subtracts, multiplies or shifts left with no limit on width, and says whether the result fits. */
static bool compute_exactly(const struct integer_job *j, enum op op, bool is_signed)
{
    mpz_ptr result = j->result->bits;
    mpz_srcptr x = argument(j, 0, is_signed);
    switch (op) {
    case OP_ADD: mpz_add(result, x, argument(j, 1, is_signed)); break;
    case OP_SUB: mpz_sub(result, x, argument(j, 1, is_signed)); break;
    case OP_MUL: mpz_mul(result, x, argument(j, 1, is_signed)); break;
    case OP_SHL: mpz_mul_2exp(result, x, shift_amount(j)); break;
    default: mpz_set(result, x); break;
    }
    return (j->step->flags || j->flag) && fits(result, j->step->out[0].bits, is_signed);
}

static void wrapping(const struct integer_job *j, enum op op)
{
    if (j->step->flags & FLAG_NSW)
        poison_if(j, !compute_exactly(j, op, true));
    poison_if(j, !compute_exactly(j, op, false) && j->step->flags & FLAG_NUW);
}

static void overflowing(const struct integer_job *j, enum op op, bool is_signed)
{
    mpz_set_ui(j->flag->bits, !compute_exactly(j, op, is_signed));
}

static void saturating(const struct integer_job *j, enum op op, bool is_signed)
{
    compute_exactly(j, op, is_signed);
    saturate(j->result->bits, j->bits, is_signed);
}

static void carrying(const struct integer_job *j, enum op op)
{
    compute_exactly(j, op, false);
    (op == OP_ADD ? mpz_add : mpz_sub)(j->result->bits, j->result->bits, j->in[2]->bits);
    mpz_set_ui(j->flag->bits, !fits(j->result->bits, j->bits, false));
    if (mpz_cmp_ui(j->in[2]->bits, 1) > 0)
        j->result->state = j->flag->state = LANE_POISON;
}

static void multiply_high(const struct integer_job *j, bool is_signed)
{
    compute_exactly(j, OP_MUL, is_signed);
    mpz_fdiv_q_2exp(j->result->bits, j->result->bits, j->bits);
}

static void shift_right(const struct integer_job *j, bool is_signed)
{
    mp_bitcnt_t amount = shift_amount(j);
    poison_if(j, j->step->flags & FLAG_EXACT && !mpz_divisible_2exp_p(j->in[0]->bits, amount));
    mpz_fdiv_q_2exp(j->result->bits, argument(j, 0, is_signed), amount);
}

static void funnel_shift(const struct integer_job *j, bool is_left)
{
    mpz_ptr result = j->result->bits;
    mp_bitcnt_t amount = mpz_fdiv_ui(j->in[2]->bits, j->bits);
    mpz_mul_2exp(result, j->in[0]->bits, j->bits);
    mpz_ior(result, result, j->in[1]->bits);
    mpz_fdiv_q_2exp(result, result, is_left ? j->bits - amount : amount);
}

static mpz_srcptr divisor(const struct integer_job *j, bool is_signed)
{
    if (!decide(j->m, j->in[1], "a divisor"))
        stop(j->m, ENDING_FAULTED, "divides by zero");
    return argument(j, 1, is_signed);
}

static void divide(const struct integer_job *j, bool is_signed, bool wants_remainder)
{
    mpz_srcptr y = divisor(j, is_signed);
    mpz_ptr quotient = j->m->z[3];
    mpz_ptr remainder = j->m->z[4];
    mpz_tdiv_qr(quotient, remainder, argument(j, 0, is_signed), y);
    if (!fits(quotient, j->bits, is_signed) || (!mpz_cmp_si(y, -1) && j->in[0]->state != LANE_EXACT))
        stop(j->m, ENDING_FAULTED, "overflows in a signed division");
    poison_if(j, j->step->flags & FLAG_EXACT && mpz_sgn(remainder));
    mpz_set(j->result->bits, wants_remainder ? remainder : quotient);
}

static void divide_wide(const struct integer_job *j)
{
    mpz_ptr result = j->result->bits;
    if (j->in[0]->state != LANE_EXACT || j->in[2]->state != LANE_EXACT || mpz_cmp(j->in[0]->bits, j->in[2]->bits) >= 0)
        stop(j->m, ENDING_FAULTED, "overflows in a wide division");
    mpz_mul_2exp(result, j->in[0]->bits, j->bits);
    mpz_add(result, result, j->in[1]->bits);
    mpz_tdiv_q(result, result, j->in[2]->bits);
}

/* A fixed-point product or quotient may round either way. */
static void fixed_point(const struct integer_job *j, enum op op, bool is_signed, bool saturates)
{
    mpz_ptr result = j->result->bits;
    mpz_ptr scale = j->m->z[3];
    mpz_ptr remainder = j->m->z[4];
    mpz_ui_pow_ui(scale, 2, j->step->detail);
    mpz_mul(result, argument(j, 0, is_signed), op == OP_MUL ? argument(j, 1, is_signed) : scale);
    mpz_fdiv_qr(result, remainder, result, op == OP_MUL ? scale : divisor(j, is_signed));
    if (mpz_sgn(remainder) && choose(j->m, j->result))
        mpz_add_ui(result, result, 1);
    if (saturates)
        saturate(result, j->bits, is_signed);
    else if (op != OP_MUL && !fits(result, j->bits, is_signed))
        stop(j->m, ENDING_FAULTED, "overflows in a fixed-point division");
    else
        poison_if(j, !fits(result, j->bits, is_signed) || j->result->state != LANE_EXACT);
}

static void count_zeros(const struct integer_job *j, bool is_leading)
{
    mpz_srcptr x = j->in[0]->bits;
    poison_if(j, !mpz_sgn(x) && j->step->flags & FLAG_EDGE_POISON);
    mpz_set_ui(j->result->bits, !mpz_sgn(x) ? j->bits : is_leading ? j->bits - mpz_sizeinbase(x, 2) : mpz_scan1(x, 0));
}

static void reverse_groups(const struct integer_job *j, uint32_t group)
{
    mpz_set_ui(j->result->bits, 0);
    for (uint32_t bit = 0; bit < j->bits; bit++)
        if (mpz_tstbit(j->in[0]->bits, bit))
            mpz_setbit(j->result->bits, j->bits - group - bit / group * group + bit % group);
}

static void carryless_product(const struct integer_job *j)
{
    mpz_ptr row = j->m->z[0];
    mpz_set_ui(j->result->bits, 0);
    for (mp_bitcnt_t bit = 0; (bit = mpz_scan1(j->in[1]->bits, bit)) < j->bits; bit++) {
        mpz_mul_2exp(row, j->in[0]->bits, bit);
        mpz_xor(j->result->bits, j->result->bits, row);
    }
}

static void absolute(const struct integer_job *j)
{
    mpz_abs(j->result->bits, argument(j, 0, true));
    poison_if(j, j->step->flags & FLAG_EDGE_POISON && !fits(j->result->bits, j->bits, true));
}

static int order(const struct integer_job *j, bool is_signed)
{
    int sign = mpz_cmp(argument(j, 0, is_signed), argument(j, 1, is_signed));
    return (sign > 0) - (sign < 0);
}

static long holds(const struct integer_job *j)
{
    if (j->in[0]->object != j->in[1]->object && (j->in[0]->object | j->in[1]->object) & ON_STACK)
        leave_open(j->m, j->result, LANE_UNKNOWN);
    int sign = order(j, j->step->detail & TEST_SIGNED);
    return (j->step->detail & (sign < 0 ? TEST_LESS : sign > 0 ? TEST_GREATER : TEST_EQUAL)) != 0;
}

static void compute(const struct integer_job *j)
{
    enum op op = j->step->op;
    mpz_ptr result = j->result->bits;
    mpz_srcptr x = j->in[0]->bits;
    mpz_srcptr y = j->in[1]->bits;
    switch (op) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_SHL:
    case OP_TRUNC: wrapping(j, op); break;
    case OP_AND: mpz_and(result, x, y); break;
    case OP_XOR: mpz_xor(result, x, y); break;
    case OP_OR:
        mpz_ior(result, x, y);
        poison_if(j, j->step->flags & FLAG_DISJOINT && mpz_popcount(result) != mpz_popcount(x) + mpz_popcount(y));
        break;
    case OP_LSHR:
    case OP_ASHR: shift_right(j, op == OP_ASHR); break;
    case OP_SEXT_LOW:
        mpz_fdiv_r_2exp(j->m->z[1], x, j->step->detail);
        mpz_set(result, as_signed(j->m->z[0], j->m->z[1], j->step->detail));
        break;
    case OP_UMULH:
    case OP_SMULH: multiply_high(j, op == OP_SMULH); break;
    case OP_UDIV:
    case OP_SDIV: divide(j, op == OP_SDIV, false); break;
    case OP_UDIV_WIDE: divide_wide(j); break;
    case OP_UREM:
    case OP_SREM: divide(j, op == OP_SREM, true); break;
    case OP_ADDC:
    case OP_UADDO:
    case OP_SADDO: overflowing(j, OP_ADD, op == OP_SADDO); break;
    case OP_SUBC:
    case OP_USUBO:
    case OP_SSUBO: overflowing(j, OP_SUB, op == OP_SSUBO); break;
    case OP_UMULO:
    case OP_SMULO: overflowing(j, OP_MUL, op == OP_SMULO); break;
    case OP_ADDE:
    case OP_ADD_CARRY: carrying(j, OP_ADD); break;
    case OP_SUBE:
    case OP_SUB_BORROW: carrying(j, OP_SUB); break;
    case OP_CTPOP: mpz_set_ui(result, mpz_popcount(x)); break;
    case OP_CTLZ:
    case OP_CTTZ: count_zeros(j, op == OP_CTLZ); break;
    case OP_BSWAP: reverse_groups(j, 8); break;
    case OP_BITREVERSE: reverse_groups(j, 1); break;
    case OP_CLMUL: carryless_product(j); break;
    case OP_ABS: absolute(j); break;
    case OP_UMIN:
    case OP_SMIN: mpz_set(result, order(j, op == OP_SMIN) < 0 ? x : y); break;
    case OP_UMAX:
    case OP_SMAX: mpz_set(result, order(j, op == OP_SMAX) > 0 ? x : y); break;
    case OP_UCMP:
    case OP_SCMP: mpz_set_si(result, order(j, op == OP_SCMP)); break;
    case OP_FSHL:
    case OP_FSHR: funnel_shift(j, op == OP_FSHL); break;
    case OP_UADD_SAT:
    case OP_SADD_SAT: saturating(j, OP_ADD, op == OP_SADD_SAT); break;
    case OP_USUB_SAT:
    case OP_SSUB_SAT: saturating(j, OP_SUB, op == OP_SSUB_SAT); break;
    case OP_USHL_SAT:
    case OP_SSHL_SAT: saturating(j, OP_SHL, op == OP_SSHL_SAT); break;
    case OP_UMUL_FIX:
    case OP_SMUL_FIX: fixed_point(j, OP_MUL, op == OP_SMUL_FIX, false); break;
    case OP_UMUL_FIX_SAT:
    case OP_SMUL_FIX_SAT: fixed_point(j, OP_MUL, op == OP_SMUL_FIX_SAT, true); break;
    case OP_UDIV_FIX:
    case OP_SDIV_FIX: fixed_point(j, OP_UDIV, op == OP_SDIV_FIX, false); break;
    case OP_UDIV_FIX_SAT:
    case OP_SDIV_FIX_SAT: fixed_point(j, OP_UDIV, op == OP_SDIV_FIX_SAT, true); break;
    case OP_ICMP: mpz_set_si(result, holds(j)); break;
    case OP_ICMP_MASK: mpz_set_si(result, -holds(j)); break;
    case OP_ZEXT:
    case OP_SEXT:
        poison_if(j, j->step->flags & FLAG_NNEG && mpz_tstbit(x, j->bits - 1));
        mpz_set(result, argument(j, 0, op == OP_SEXT));
        break;
    default: stop_at_unknown(j->m, op);
    }
}

/* A scalar operand serves every lane. */
static const struct lane *lane_of(const struct datum *datum, uint32_t i)
{
    return &datum->lanes[datum->count > 1 ? i : 0];
}

void run_integer(struct machine *m, const struct step *step)
{
    struct integer_job j = {m, step, .bits = step->in[0].bits};
    for (uint32_t i = 0; i < step->out[0].count; i++) {
        j.result = &step->out[0].lanes[i];
        j.result->state = LANE_EXACT;
        j.in[1] = j.in[2] = &step->in[0].lanes[i];
        for (uint32_t k = 0; k < step->in_count; k++) {
            j.in[k] = &step->in[k].lanes[i];
            lane_worsen(j.result, lane_taint(j.in[k]));
        }
        if (step->out_count > 1) {
            j.flag = &step->out[1].lanes[i];
            j.flag->state = j.result->state;
        }
        poison_if(&j, step->flags && j.result->state != LANE_EXACT); /* an unknown value may break the promise */
        compute(&j);
        wrap(j.result->bits, step->out[0].bits);
    }
}

/* The address is unsigned. The offset, at the pointer's width, is signed for `nsw`, which is LLVM's `nusw`. */
static bool breaks_wrap_flags(const struct step *step, bool carries, bool goes_down)
{
    return (step->flags & FLAG_NUW && carries) || (step->flags & FLAG_NSW && carries != goes_down);
}

static void add_to_pointer(struct machine *m, const struct step *step, uint32_t i)
{
    struct lane *result = &step->out[0].lanes[i];
    const struct lane *base = lane_of(&step->in[0], i);
    const struct lane *offset = lane_of(&step->in[1], i);
    lane_worsen(result, lane_taint(offset));
    mpz_srcptr bytes = as_signed(m->z[0], offset->bits, step->in[1].bits);
    mpz_add(result->bits, base->bits, bytes);
    wrap(result->bits, step->out[0].bits);
    int order = mpz_cmp(result->bits, base->bits);
    bool strays = step->flags & FLAG_INBOUNDS && order && !(is_in_bounds(m, base) && is_in_bounds(m, result));
    bool wraps = breaks_wrap_flags(step, order < 0, mpz_tstbit(bytes, step->out[0].bits - 1));
    if (strays || wraps || (step->flags & (FLAG_INBOUNDS | FLAG_NUW | FLAG_NSW) && result->state != LANE_EXACT))
        result->state = LANE_POISON;
}

void run_pointer(struct machine *m, const struct step *step)
{
    for (uint32_t i = 0; i < step->out[0].count; i++) {
        struct lane *result = &step->out[0].lanes[i];
        lane_copy(result, lane_of(&step->in[0], i));
        result->state = (uint8_t)lane_taint(result);
        wrap(result->bits, step->out[0].bits);
        if (step->op == OP_PTRADD) {
            add_to_pointer(m, step, i);
        } else if (step->op != OP_ADDRSPACECAST) {
            object_id object = step->op == OP_PTRTOINT ? result->object : object_holding(m, result);
            result->object = step->op == OP_PTRTOINT ? 0 : object;
            if (object & ON_STACK)
                leave_open(m, result, LANE_UNKNOWN);
            if (object & ON_STACK && m->side == LEGALIZED && object_at(m, object))
                object_at(m, object)->align = UINT64_MAX; /* it may align the address by hand */
        }
    }
}

void run_select(struct machine *m, const struct step *step)
{
    for (uint32_t i = 0; i < step->out[0].count; i++) {
        const struct lane *condition = lane_of(&step->in[0], i);
        struct lane *result = &step->out[0].lanes[i];
        bool is_true = mpz_sgn(condition->bits);
        lane_copy(result, &step->in[is_true ? 1 : 2].lanes[i]);
        lane_worsen(result, lane_taint(condition));
        if (condition->state != LANE_EXACT)
            lane_worsen(result, step->in[is_true ? 2 : 1].lanes[i].state);
        if (step->flags && step->out[0].kind == KIND_FLOAT)
            apply_fast_math(m, step->flags, datum_lane(&step->out[0], i));
    }
}

void run_freeze(struct machine *m, const struct step *step)
{
    datum_copy(&step->out[0], &step->in[0]);
    for (uint32_t i = 0; i < step->out[0].count; i++) {
        struct lane *result = &step->out[0].lanes[i];
        if (result->state == LANE_POISON) {
            result->state = LANE_EXACT;
            leave_unknown(m, result, step->out[0].bits);
        }
    }
}
