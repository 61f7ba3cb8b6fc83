/* Runs compiled float kernels, and compares them with MPFR.
 *
 * Each line of the input is OPERATION FROM TO, and names the kernel OPERATION_FROM_TO(in, out). The argument is how
 * many hard cases each gets. With 65536, the first operand of a 16-bit type takes every value. */
#include "tests/runtime/driver.h"

#include <float.h>
#include <mpfr.h>

enum { STRIDE = 48, EXACT_BITS = 2200, DOUBLE_BITS = 64, PAIR_ERROR_LOG2 = -104, PAIR_LEAST_EXPONENT = -960 };
enum { FMA_CANCELLED_BITS = 112 };

/* An integer has no exponent bits. A pair has the format of its halves. */
struct format {
    const char *name;
    long exponent_bits, fraction_bits;
    bool stores_leading_bit, is_pair;
};

static const struct format formats[] = {{"half", 5, 10, false, false},     {"bfloat", 8, 7, false, false},
                                        {"float", 8, 23, false, false},    {"double", 11, 52, false, false},
                                        {"x86_fp80", 15, 63, true, false}, {"fp128", 15, 112, false, false},
                                        {"ppc_fp128", 11, 52, false, true}};

static struct format format_named(const char *name)
{
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (!strcmp(formats[i].name, name))
            return formats[i];
    return (struct format){"integer", 0, strtol(name + 1, NULL, 10), false, false};
}

static long bias_of(struct format f)
{
    return (1L << (f.exponent_bits - 1)) - 1;
}

static mp_bitcnt_t field_position(struct format f)
{
    return (mp_bitcnt_t)f.fraction_bits + f.stores_leading_bit;
}

static long field_of(struct format f, const mpz_t bits)
{
    long field = 0;
    for (long i = 0; i < f.exponent_bits; i++)
        field |= (long)mpz_tstbit(bits, field_position(f) + (mp_bitcnt_t)i) << i;
    return field;
}

/* Returns false for a signalling NaN, or the wrong leading bit. */
static bool decode_binary(mpfr_t x, struct format f, const mpz_t bits)
{
    mpz_t whole;
    mpz_init(whole);
    long field = field_of(f, bits);
    mp_bitcnt_t point = (mp_bitcnt_t)f.fraction_bits;
    mpz_fdiv_r_2exp(whole, bits, point);
    bool is_nan = field == 2 * bias_of(f) + 1 && mpz_sgn(whole);
    if (field)
        mpz_setbit(whole, point);
    mpfr_set_prec(x, f.fraction_bits + 1);
    mpfr_set_z_2exp(x, whole, (field ? field : 1) - bias_of(f) - f.fraction_bits, MPFR_RNDN);
    mpz_clear(whole);
    if (field == 2 * bias_of(f) + 1)
        is_nan ? mpfr_set_nan(x) : mpfr_set_inf(x, 1);
    mpfr_setsign(x, x, mpz_tstbit(bits, field_position(f) + (mp_bitcnt_t)f.exponent_bits), MPFR_RNDN);
    return (!is_nan || mpz_tstbit(bits, point - 1)) && (!f.stores_leading_bit || mpz_tstbit(bits, point) == !!field);
}

static bool decode(mpfr_t x, struct format f, const mpz_t bits, bool is_signed)
{
    mpz_t part;
    mpz_init(part);
    bool is_sound = true;
    if (!f.exponent_bits) {
        bool is_negative = is_signed && mpz_tstbit(bits, (mp_bitcnt_t)f.fraction_bits - 1);
        (is_negative ? mpz_cdiv_r_2exp : mpz_fdiv_r_2exp)(part, bits, (mp_bitcnt_t)f.fraction_bits);
        mpfr_set_prec(x, f.fraction_bits);
        mpfr_set_z(x, part, MPFR_RNDN);
    } else {
        is_sound = decode_binary(x, f, bits);
    }
    if (f.is_pair && mpfr_regular_p(x)) {
        MPFR_DECL_INIT(sum, EXACT_BITS);
        mpfr_set(sum, x, MPFR_RNDN);
        mpz_fdiv_q_2exp(part, bits, DOUBLE_BITS);
        decode_binary(x, f, part);
        mpfr_add(sum, sum, x, MPFR_RNDN);
        mpfr_set_prec(x, EXACT_BITS);
        mpfr_set(x, sum, MPFR_RNDN);
    }
    mpz_clear(part);
    return is_sound;
}

/* Drawing */

struct kernel {
    char operation[16];
    struct format from, to;
    kernel_function *run;
};

static long near(long x, long distance)
{
    return x + draw(2 * distance + 1) - distance;
}

/* Near an edge of this format or of the result's; or so that with `other`, a sum cancels or a product is at an edge. */
static long draw_field(const struct kernel *k, long other)
{
    long bias = bias_of(k->from);
    long span = k->from.fraction_bits + 3;
    long to_bias = k->to.exponent_bits ? bias_of(k->to) : k->to.fraction_bits;
    long fields[] = {near(0, 1),
                     near(2 * bias, 2),
                     draw(2 * bias),
                     near(bias, 2),
                     bias + draw(span),
                     bias + draw(to_bias),
                     near(bias + to_bias, 1),
                     bias + 1 - to_bias - draw(k->to.fraction_bits + 4),
                     near(other, 1),
                     near(other, span),
                     bias + 1 - other - draw(span),
                     other + bias + draw(span),
                     near(3 * bias - other, 1)};
    long field = fields[draw(sizeof fields / sizeof *fields)];
    return field < 0 ? 0 : field > 2 * bias + 1 ? 2 * bias + 1 : field;
}

/* Often on, or next to, a tie for the result's format. */
static void draw_significand(mpz_t bits, const struct kernel *k, long count)
{
    draw_bits(bits, count);
    long dropped = draw(2) ? count - k->to.fraction_bits - !k->from.exponent_bits : draw(count + 1);
    if (dropped > 1 && dropped <= count && draw(2)) {
        mpz_fdiv_q_2exp(bits, bits, (mp_bitcnt_t)dropped - 1);
        mpz_setbit(bits, 0);
        mpz_mul_2exp(bits, bits, (mp_bitcnt_t)dropped - 1);
        (draw(2) ? mpz_add_ui : mpz_sub_ui)(bits, bits, (unsigned long)draw(2));
    }
}

static void set_field(mpz_t bits, struct format f, long field)
{
    if (f.stores_leading_bit && field)
        mpz_setbit(bits, (mp_bitcnt_t)f.fraction_bits);
    field |= draw(2) << f.exponent_bits;
    for (long i = 0; i <= f.exponent_bits; i++)
        if (field >> i & 1)
            mpz_setbit(bits, field_position(f) + (mp_bitcnt_t)i);
}

/* Less than a quarter of the larger half's last place, and often far less. */
static void add_smaller_half(mpz_t bits, const struct kernel *k)
{
    long field = field_of(k->from, bits);
    long lower = field - k->from.fraction_bits - 3 - (draw(2) ? draw(4) : draw(200));
    if (lower <= 0 || field > 2 * bias_of(k->from) || !draw(8))
        return;
    mpz_t half;
    mpz_init(half);
    draw_significand(half, k, k->from.fraction_bits);
    set_field(half, k->from, lower);
    mpz_mul_2exp(half, half, DOUBLE_BITS);
    mpz_ior(bits, bits, half);
    mpz_clear(half);
}

static void draw_operand(mpz_t bits, const struct kernel *k, const mpz_t other)
{
    struct format f = k->from;
    if (!f.exponent_bits) {
        long count = 1 + draw(f.fraction_bits);
        draw_significand(bits, k, count);
        mpz_setbit(bits, (mp_bitcnt_t)(draw(16) ? count - 1 : 0));
        mpz_mul_si(bits, bits, draw(64) ? 2 * draw(2) - 1 : 0);
        mpz_fdiv_r_2exp(bits, bits, (mp_bitcnt_t)f.fraction_bits);
        return;
    }
    long field = draw_field(k, field_of(f, other));
    if (draw(4))
        draw_significand(bits, k, f.fraction_bits);
    else
        mpz_add_ui(bits, other, (unsigned long)draw(2));
    mpz_fdiv_r_2exp(bits, bits, draw(12) ? (mp_bitcnt_t)f.fraction_bits : 0);
    set_field(bits, f, field);
    if (f.is_pair)
        add_smaller_half(bits, k);
}

/* The reference */

typedef int unary_function(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
typedef int binary_function(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

static int order(mpfr_ptr r, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode)
{
    return mpfr_set_si(r, mpfr_less_p(x, y) + 2 * mpfr_lessequal_p(x, y) + 4 * mpfr_unordered_p(x, y), mode);
}

static int minimum(mpfr_ptr r, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode)
{
    return mpfr_unordered_p(x, y) ? mpfr_add(r, x, y, mode) : mpfr_min(r, x, y, mode);
}

static int fraction(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t mode)
{
    mpfr_exp_t exponent;
    return mpfr_frexp(&exponent, r, x, mode);
}

static const struct operation {
    const char *name;
    unary_function *unary;
    binary_function *binary;
    mpfr_rnd_t mode;
} operations[] = {
    {"fadd", .binary = mpfr_add},         {"fsub", .binary = mpfr_sub},         {"fmul", .binary = mpfr_mul},
    {"fdiv", .binary = mpfr_div},         {"frem", .binary = mpfr_fmod},        {"order", .binary = order},
    {"minimum", .binary = minimum},       {"maximumnum", .binary = mpfr_max},   {"sqrt", .unary = mpfr_sqrt},
    {"frexp", .unary = fraction},         {"floor", .unary = mpfr_rint_floor},  {"ceil", .unary = mpfr_rint_ceil},
    {"ftrunc", .unary = mpfr_rint_trunc}, {"round", .unary = mpfr_rint_round},  {"rint", .unary = mpfr_rint_roundeven},
    {"fptosi", .unary = mpfr_rint_trunc}, {"fptoui", .unary = mpfr_rint_trunc}, {"zero", mpfr_set, NULL, MPFR_RNDZ},
    {"up", mpfr_set, NULL, MPFR_RNDU},    {"down", mpfr_set, NULL, MPFR_RNDD},  {NULL, .unary = mpfr_set}};

static bool is(const struct kernel *k, const char *operation)
{
    return !strcmp(k->operation, operation);
}

static void compute(mpfr_t r, const struct kernel *k, mpfr_t x[3], long scale)
{
    const struct operation *o = operations;
    while (o->name && !is(k, o->name))
        o++;
    bool rounds = k->to.exponent_bits && !k->to.is_pair;
    mpfr_set_prec(r, rounds ? k->to.fraction_bits + 1 : EXACT_BITS);
    int inexact = is(k, "fma")     ? mpfr_fma(r, x[0], x[1], x[2], o->mode)
                  : is(k, "ldexp") ? mpfr_mul_2si(r, x[0], scale, o->mode)
                  : o->binary      ? o->binary(r, x[0], x[1], o->mode)
                                   : o->unary(r, x[0], o->mode);
    if (!rounds)
        return;
    mpfr_exp_t least = mpfr_get_emin();
    mpfr_exp_t most = mpfr_get_emax();
    mpfr_set_emin(2 - bias_of(k->to) - k->to.fraction_bits);
    mpfr_set_emax(bias_of(k->to) + 1);
    mpfr_subnormalize(r, mpfr_check_range(r, inexact, o->mode), o->mode);
    mpfr_set_emin(least);
    mpfr_set_emax(most);
}

/* How many bits lie unused between the halves of the pair nearest to x. */
static mpfr_exp_t gap_in(mpfr_t x)
{
    MPFR_DECL_INIT(part, DBL_MANT_DIG);
    mpfr_set(part, x, MPFR_RNDN);
    mpfr_sub(part, x, part, MPFR_RNDN);
    return mpfr_regular_p(part) ? mpfr_get_exp(x) - mpfr_get_exp(part) - DBL_MANT_DIG : EXACT_BITS;
}

static mpfr_exp_t least_of(mpfr_exp_t x, mpfr_exp_t y)
{
    return x < y ? x : y;
}

/* A pair's error is relative to its result. Like libgcc's, a product or a quotient is as much closer as the halves of
 * its operands and result are far apart. An fma may cancel only so far. */
static bool is_close_pair(const struct kernel *k, mpfr_t got, mpfr_t want, mpfr_t x[3])
{
    MPFR_DECL_INIT(error, DOUBLE_BITS);
    mpfr_sub(error, got, want, MPFR_RNDA);
    if (!mpfr_regular_p(want) || strstr("floor ceil ftrunc round rint", k->operation))
        return false;
    mpfr_exp_t size = mpfr_get_exp(want);
    if (!mpfr_number_p(got))
        return mpfr_inf_p(got) && mpfr_signbit(got) == mpfr_signbit(want) && size > bias_of(k->to);
    if (is(k, "frem"))
        size -= gap_in(want);
    if (strstr("fmul fdiv sqrt", k->operation))
        size -= least_of(gap_in(want), least_of(gap_in(x[0]), gap_in(x[!is(k, "sqrt")])));
    if (is(k, "fma") && mpfr_regular_p(x[2]) && mpfr_get_exp(x[2]) - FMA_CANCELLED_BITS > size)
        size = mpfr_get_exp(x[2]) - FMA_CANCELLED_BITS;
    return mpfr_get_exp(error) <= (size > PAIR_LEAST_EXPONENT ? size : PAIR_LEAST_EXPONENT) + PAIR_ERROR_LOG2;
}

static bool fits(const struct kernel *k, mpfr_t x)
{
    bool is_signed = is(k, "fptosi");
    return mpfr_number_p(x) && mpfr_cmp_si_2exp(x, 1, k->to.fraction_bits - is_signed) < 0 &&
           mpfr_cmp_si_2exp(x, -(long)is_signed, k->to.fraction_bits - 1) >= 0;
}

static bool agrees(const struct kernel *k, mpfr_t got, mpfr_t want, mpfr_t x[3])
{
    if (!k->to.exponent_bits)
        return !fits(k, want) || mpfr_equal_p(got, want);
    if (mpfr_nan_p(want) || mpfr_nan_p(got))
        return mpfr_nan_p(want) && mpfr_nan_p(got);
    if (mpfr_equal_p(got, want))
        return mpfr_signbit(got) == mpfr_signbit(want);
    return k->to.is_pair && is_close_pair(k, got, want, x);
}

/* Operands and results, as bits and as numbers. */
struct trial {
    mpz_t in[3], out;
    mpfr_t x[3], got, want;
};

static void run(const struct kernel *k, struct trial *t, int32_t scale)
{
    unsigned char in[3][STRIDE] = {{0}};
    unsigned char out[STRIDE] = {0};
    for (int i = 0; i < 3; i++)
        mpz_export(in[i], NULL, -1, 1, 0, 0, t->in[i]);
    if (is(k, "ldexp"))
        memcpy(in[1], &scale, sizeof scale);
    k->run(in, out);
    mpz_import(t->out, STRIDE, -1, 1, 0, 0, out);
}

/* The addend that cancels all of the product but its rounding error. */
static void cancel_product(const struct kernel *k, struct trial *t)
{
    mpz_set_ui(t->in[2], 0);
    run(k, t, 0);
    mpz_set(t->in[2], t->out);
    mpz_combit(t->in[2], field_position(k->from) + (mp_bitcnt_t)k->from.exponent_bits);
    if (k->from.is_pair)
        mpz_combit(t->in[2], 2 * DOUBLE_BITS - 1);
}

static bool passes(const struct kernel *k, struct trial *t, long number, bool sweeps)
{
    for (int i = 0; i < 3; i++)
        draw_operand(t->in[i], k, t->in[(i + 2) % 3]);
    if (sweeps)
        mpz_set_si(t->in[0], number);
    if (is(k, "fma") && !draw(4))
        cancel_product(k, t);
    int32_t scale = 0;
    if (is(k, "ldexp"))
        scale = (int32_t)(draw(8) ? draw_field(k, 0) - field_of(k->from, t->in[0]) - draw(k->from.fraction_bits)
                                  : near(0, 1L << 28));
    run(k, t, scale);
    for (int i = 0; i < 3; i++)
        decode(t->x[i], k->from, t->in[i], is(k, "sitofp"));
    compute(t->want, k, t->x, scale);
    /* These conversions only move bits. */
    bool may_signal = (is(k, "fpext") && !strcmp(k->from.name, "bfloat")) || k->from.is_pair != k->to.is_pair;
    if ((decode(t->got, k->to, t->out, is(k, "fptosi")) || may_signal) && agrees(k, t->got, t->want, t->x))
        return true;
    gmp_printf("%s from %s to %s: %#Zx %#Zx %#Zx (scale %d) gave %#Zx", k->operation, k->from.name, k->to.name,
               t->in[0], t->in[1], t->in[2], scale, t->out);
    mpfr_printf(", which is %Ra and not %.40Ra\n", t->got, t->want);
    return false;
}

int main(int argc, char **argv)
{
    enum { EVERY_SHORT_FLOAT = 65536 };
    long count = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    struct trial t;
    mpz_inits(t.in[0], t.in[1], t.in[2], t.out, NULL);
    mpfr_inits(t.x[0], t.x[1], t.x[2], t.got, t.want, (mpfr_ptr)NULL);
    struct kernel k;
    char from[16];
    char to[16];
    int kernels = 0;
    int failures = 0;
    for (; scanf("%15s %15s %15s", k.operation, from, to) == 3; kernels++) {
        k.from = format_named(from);
        k.to = format_named(to);
        k.run = kernel_named(k.operation, from, to);
        long i = 0;
        while (i < count && passes(&k, &t, i, count == EVERY_SHORT_FLOAT))
            i++;
        failures += i < count;
    }
    return failures || !kernels || !count;
}
