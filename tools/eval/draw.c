/* Edge-heavy random inputs: the values at which carries ripple, signs flip and roundings tie, the function's own
 * constants, and near copies of what was drawn before. */
#include "tools/eval/memory.h"
#include "tools/eval/real.h"
#include "tools/eval/steer.h"

static uint32_t below(struct machine *m, uint32_t limit)
{
    return (uint32_t)(random_next(&m->random) % limit);
}

static bool one_in(struct machine *m, uint32_t n)
{
    return !below(m, n);
}

/* Limbs of one size, each at an edge or random. */
static void draw_limbs(struct machine *m, mpz_ptr x, uint32_t bits)
{
    uint32_t limb = 8U << below(m, 4);
    uint64_t ones = low_bits_mask(limb);
    uint32_t count = word_count(bits);
    mp_limb_t *words = mpz_limbs_write(x, count);
    for (uint32_t bit = 0; bit < count * 64; bit += limb) {
        uint64_t choices[] = {0, 0, 1, ones, ones, ones - 1, ones / 2, ones / 2 + 1, random_next(&m->random) & ones};
        words[bit / 64] = (bit % 64 ? words[bit / 64] : 0) | choices[below(m, COUNT_OF(choices))] << bit % 64;
    }
    mpz_limbs_finish(x, count);
}

/* A few leading bits, a one, and then zeros: a tie for whatever rounds there. */
static void draw_tie(struct machine *m, mpz_ptr x, uint32_t bits, uint32_t length)
{
    static const uint32_t precisions[] = {8, 11, 24, 53, 64, 113};
    uint32_t kept = one_in(m, 3) ? below(m, length) : precisions[below(m, COUNT_OF(precisions))] - (length == bits);
    kept = kept < length ? kept : below(m, length);
    set_random(x, kept + 1, &m->random);
    mpz_setbit(x, 0);
    if (length < bits)
        mpz_setbit(x, kept);
    mpz_mul_2exp(x, x, length - kept - 1);
}

static void nudge(struct machine *m, mpz_ptr x)
{
    if (one_in(m, 2))
        (one_in(m, 2) ? mpz_add_ui : mpz_sub_ui)(x, x, 1);
}

static void draw_edge(struct machine *m, mpz_ptr x, uint32_t bits)
{
    mpz_set_ui(x, 0);
    switch (below(m, 12)) {
    case 0: break;
    case 1: mpz_setbit(x, bits - 1); break;
    case 2: mpz_setbit(x, below(m, bits)); break;
    case 3: mpz_set_ui(x, below(m, bits)); break;
    case 4: mpz_set_ui(x, below(m, bits) & ~7U); break;
    case 5: draw_tie(m, x, bits, one_in(m, 2) ? bits : 1 + below(m, bits)); break;
    case 6: set_random(x, 1 + below(m, bits), &m->random); break;
    case 7: set_random(x, bits, &m->random); break;
    case 8: set_random(x, (bits + 1) / 2, &m->random); break;
    default:
        draw_limbs(m, x, bits);
        wrap(x, one_in(m, 3) ? 1 + below(m, bits) : bits);
        return;
    }
    nudge(m, x);
    if (one_in(m, 4))
        mpz_neg(x, x);
}

static void draw_integer(struct machine *m, mpz_ptr x, uint32_t bits, enum input_style style)
{
    switch (style) {
    case STYLE_EDGES: draw_edge(m, x, bits); break;
    case STYLE_SMALL:
        mpz_set_ui(x, below(m, bits == 1 ? 2 : one_in(m, 2) ? bits : 4) + (bits > 2 && one_in(m, 2)));
        break;
    case STYLE_PLAIN: set_random(x, one_in(m, 2) ? bits : 1 + below(m, bits), &m->random); break;
    case STYLE_STRIDES: mpz_set_si(x, 16 * ((long)below(m, one_in(m, 2) ? 10 : 64) - 2)); break;
    case STYLE_WORDS: mpz_set_ui(x, 4UL * below(m, one_in(m, 2) ? 3 : 8)); break;
    case STYLE_COUNTS: mpz_set_ui(x, 1 + below(m, one_in(m, 2) ? 3 : 8)); break;
    case STYLE_ZERO: mpz_set_ui(x, 0); break;
    case STYLE_LOW_BYTES:
        set_random(x, bits, &m->random);
        for (uint32_t bit = 7; bit < bits; bit += 8)
            mpz_clrbit(x, bit);
        break;
    default: set_random(x, bits, &m->random); break;
    }
    wrap(x, bits);
}

/* Near the ends of this format or of another, or where integers of some width end. */
static long draw_exponent_field(struct machine *m, struct float_format format, enum input_style style)
{
    static const long edges[] = {0,   0,   -1,  7,   10,   15,   23,   31,   52,    63,   112,
                                 127, 255, -14, -24, -126, -133, -149, 1023, -1022, -1074};
    long top = (1L << format.exponent_bits) - 1;
    long near = (long)below(m, 3) - 1;
    long field = top / 2 + (long)below(m, 16) - 4;
    switch (style == STYLE_PLAIN ? 0 : below(m, 10)) {
    case 0:
    case 1: break;
    case 2: field = below(m, 3) / 2; break;
    case 3: field = top - below(m, 3) / 2; break;
    case 4: field = below(m, (uint32_t)top); break;
    case 5: field = top / 2 + below(m, 140); break;
    default: field = top / 2 + edges[below(m, COUNT_OF(edges))] + near; break;
    }
    return field >= 0 && field <= top ? field : top / 2 + near;
}

static void draw_binary(struct machine *m, mpz_ptr x, struct float_format format, enum input_style style)
{
    long field = draw_exponent_field(m, format, style);
    if (style != STYLE_PLAIN && one_in(m, 3)) {
        mpz_set_ui(x, 0);
    } else if (style != STYLE_PLAIN && one_in(m, 3)) {
        draw_tie(m, x, format.fraction_bits, format.fraction_bits);
        nudge(m, x);
        wrap(x, format.fraction_bits);
    } else {
        draw_integer(m, x, format.fraction_bits, style);
    }
    if (format.stores_leading_bit && field)
        mpz_setbit(x, format.fraction_bits);
    mpz_set_si(m->z[0], field | (long)one_in(m, 3) << format.exponent_bits);
    mpz_mul_2exp(m->z[0], m->z[0], format.fraction_bits + format.stores_leading_bit);
    mpz_ior(x, x, m->z[0]);
}

/* Sums and products of these are mostly exact, so it does not matter whether they are fused. */
static void draw_short_float(struct machine *m, mpfr_ptr real, enum input_style style)
{
    mpfr_set_prec(real, 8);
    switch (style) {
    case STYLE_SMALL: mpfr_set_si_2exp(real, (long)below(m, 8) - 3, -one_in(m, 16), MPFR_RNDZ); break;
    case STYLE_STRIDES: mpfr_set_si_2exp(real, (long)below(m, 129) - 64, -4, MPFR_RNDZ); break;
    case STYLE_WORDS: mpfr_set_si_2exp(real, below(m, 32), -7, MPFR_RNDZ); break;
    case STYLE_ZERO: mpfr_set_zero(real, 1); break;
    case STYLE_COUNTS: mpfr_set_si_2exp(real, 1, 1 - (long)below(m, 5), MPFR_RNDZ); break;
    default: mpfr_set_si_2exp(real, (long)below(m, 48) - 8, -5, MPFR_RNDZ); break;
    }
}

static void draw_float(struct machine *m, mpz_ptr x, type_id type, enum input_style style)
{
    mpfr_ptr real = m->r[0];
    if (style == STYLE_SMALL || style >= STYLE_ORDINARY) {
        draw_short_float(m, real, style);
        real_encode(x, type, real, false);
        return;
    }
    draw_binary(m, x, leading_format(type), style);
    if (type != TYPE_PPC_FP128 || !real_decode(real, type, x) || !mpfr_regular_p(real) || one_in(m, 3))
        return;
    mpfr_set_prec(m->r[1], 64);
    mpfr_set_si_2exp(m->r[1], (long)random_next(&m->random) >> (11 + below(m, 53)), mpfr_get_exp(real) - 106,
                     MPFR_RNDZ);
    mpfr_add(real, real, m->r[1], MPFR_RNDZ);
    real_encode(x, type, real, false);
}

static void draw_pointer(struct machine *m, struct lane *lane, enum input_style style)
{
    if ((style == STYLE_EDGES && one_in(m, 24)) || (style == STYLE_ZERO && one_in(m, 4)))
        return;
    bool aliases = m->buffers_used && style == STYLE_MIXED && one_in(m, 6);
    point_at_buffer(m, lane, aliases ? below(m, m->buffers_used) : m->buffers_used++);
}

/* Lane i of a constant or an earlier input with this type of lane, if a few tries find one. */
static const struct lane *find_model(struct machine *m, const struct datum *datum, uint32_t i)
{
    for (int tries = 0; tries < 4; tries++) {
        const struct datum *model = datum;
        if (m->constants.count && one_in(m, 2))
            model = &m->constants.items[below(m, m->constants.count)];
        else if (m->drawn.count)
            model = &m->drawn.items[below(m, m->drawn.count)].datum;
        if (model != datum && model->scalar == datum->scalar)
            return &model->lanes[i % model->count];
    }
    return NULL;
}

/* The same value, or one that differs in its sign or in one bit. */
static void vary(struct machine *m, mpz_ptr x, const struct datum *datum)
{
    if (datum->scalar == TYPE_PPC_FP128 || one_in(m, 2))
        return;
    if (datum->kind == KIND_FLOAT)
        mpz_combit(x, one_in(m, 2) ? datum->bits - 1 : below(m, leading_format(datum->scalar).fraction_bits));
    else if (one_in(m, 2))
        mpz_combit(x, below(m, datum->bits));
    else if (one_in(m, 2))
        mpz_neg(x, x);
    else
        nudge(m, x);
    wrap(x, datum->bits);
}

static void draw_lane(struct machine *m, const struct datum *datum, uint32_t i, enum input_style style)
{
    struct lane *lane = &datum->lanes[i];
    lane_set(lane, 0);
    bool is_address = style == STYLE_POINTERS && datum->kind == KIND_INT && datum->bits == m->target->pointer_bits;
    if (datum->kind == KIND_PTR || is_address) {
        draw_pointer(m, lane, style);
        lane->object = is_address ? 0 : lane->object;
        return;
    }
    const struct lane *model = style == STYLE_EDGES && one_in(m, 4) ? find_model(m, datum, i) : NULL;
    if (model) {
        mpz_set(lane->bits, model->bits);
        vary(m, lane->bits, datum);
    } else if (datum->kind == KIND_FLOAT) {
        draw_float(m, lane->bits, datum->scalar, style);
    } else {
        draw_integer(m, lane->bits, datum->bits, style);
    }
}

void draw(struct machine *m, struct drawn drawn)
{
    static const enum input_style mixture[] = {STYLE_EDGES, STYLE_EDGES, STYLE_SMALL, STYLE_SMALL, STYLE_PLAIN};
    enum input_style style = m->steering ? steer_before_draw(m, &drawn) : STYLE_MIXED;
    if (style == STYLE_MIXED && drawn.datum.kind != KIND_PTR)
        style = mixture[below(m, COUNT_OF(mixture))];
    bool is_given = m->given && !drawn.call;
    for (uint32_t i = 0; i < drawn.datum.count && !is_given; i++)
        draw_lane(m, &drawn.datum, i, style);
    if (m->steering)
        steer_after_draw(m, &drawn);
    VECTOR_PUSH(m->context, m->drawn, drawn);
}
