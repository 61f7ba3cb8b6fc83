/* Decoding floats, and rounding to them. MPFR only ever truncates: the one rounding is done here, on integers, so that
 * subnormals and overflow need no change to its global exponent range. */
#include "tools/eval/real.h"

enum { DOUBLE_BITS = 64, DOUBLE_SPAN = 2100 };

struct float_format leading_format(type_id type)
{
    return type_float_format(type == TYPE_PPC_FP128 ? TYPE_DOUBLE : type);
}

uint32_t real_precision(type_id type)
{
    return type == TYPE_PPC_FP128 ? DOUBLE_SPAN : type_float_format(type).fraction_bits + 1;
}

static uint32_t exponent_position(struct float_format format)
{
    return format.fraction_bits + format.stores_leading_bit;
}

static long top_exponent(struct float_format format)
{
    return (1L << format.exponent_bits) - 1;
}

/* The weight of a subnormal's last bit, as a power of two. */
static long least_weight(struct float_format format)
{
    return 1 - top_exponent(format) / 2 - (long)format.fraction_bits;
}

uint32_t sign_position(type_id type)
{
    return exponent_position(leading_format(type)) + leading_format(type).exponent_bits;
}

static long exponent_field(struct float_format format, mpz_srcptr bits)
{
    uint32_t position = exponent_position(format);
    return (long)(mpz_getlimbn(bits, position / 64) >> position % 64) & top_exponent(format);
}

static bool has_fraction(struct float_format format, mpz_srcptr bits)
{
    return !mpz_divisible_2exp_p(bits, format.fraction_bits);
}

bool real_is_nan(type_id type, mpz_srcptr bits)
{
    struct float_format format = leading_format(type);
    return exponent_field(format, bits) == top_exponent(format) && has_fraction(format, bits);
}

bool real_is_signalling(type_id type, mpz_srcptr bits)
{
    return real_is_nan(type, bits) && !mpz_tstbit(bits, leading_format(type).fraction_bits - 1);
}

bool real_is_subnormal(type_id type, mpz_srcptr bits)
{
    return !exponent_field(leading_format(type), bits) && has_fraction(leading_format(type), bits);
}

static bool decode_binary(mpfr_ptr x, type_id type, mpz_srcptr bits)
{
    struct float_format format = type_float_format(type);
    long exponent = exponent_field(format, bits);
    mpfr_set_prec(x, real_precision(type));
    if (exponent != top_exponent(format)) {
        mpz_t significand;
        mpz_init(significand);
        mpz_fdiv_r_2exp(significand, bits, exponent_position(format));
        if (exponent)
            mpz_setbit(significand, format.fraction_bits);
        mpfr_set_z_2exp(x, significand, least_weight(format) + (exponent ? exponent - 1 : 0), MPFR_RNDZ);
        mpz_clear(significand);
    } else if (!has_fraction(format, bits)) {
        mpfr_set_inf(x, 1);
    }
    mpfr_setsign(x, x, mpz_tstbit(bits, sign_position(type)), MPFR_RNDZ);
    return !format.stores_leading_bit || mpz_tstbit(bits, format.fraction_bits) == (exponent != 0);
}

static bool decode_pair(mpfr_ptr x, mpz_srcptr bits)
{
    mpz_t word;
    mpfr_t smaller;
    mpz_init_set_ui(word, mpz_getlimbn(bits, 1));
    mpfr_init(smaller);
    decode_binary(smaller, TYPE_DOUBLE, word);
    decode_binary(x, TYPE_DOUBLE, bits);
    bool is_canonical = mpfr_nan_p(x) || mpfr_zero_p(smaller);
    mpfr_prec_round(x, DOUBLE_SPAN, MPFR_RNDZ);
    if (!is_canonical && mpfr_regular_p(x) && mpfr_regular_p(smaller)) {
        mpfr_add(x, x, smaller, MPFR_RNDZ);
        real_encode(word, TYPE_DOUBLE, x, false);
        is_canonical = mpz_getlimbn(word, 0) == mpz_getlimbn(bits, 0);
    }
    mpfr_clear(smaller);
    mpz_clear(word);
    return is_canonical;
}

bool real_decode(mpfr_ptr x, type_id type, mpz_srcptr bits)
{
    return type == TYPE_PPC_FP128 ? decode_pair(x, bits) : decode_binary(x, type, bits);
}

/* Rounds |x| to a whole number of units in the last place, and returns the exponent field that goes with it. */
static long round_significand(mpz_ptr significand, struct float_format format, mpfr_srcptr x, bool is_inexact,
                              enum real_rounding mode)
{
    long weight = mpfr_get_exp(x) - 1 - (long)format.fraction_bits;
    weight = weight > least_weight(format) ? weight : least_weight(format);
    long excess = weight - mpfr_get_z_2exp(significand, x);
    mpz_abs(significand, significand);
    if (excess <= 0) {
        mpz_mul_2exp(significand, significand, (mp_bitcnt_t)-excess);
    } else {
        bool has_half = mpz_tstbit(significand, (mp_bitcnt_t)excess - 1);
        bool has_more = is_inexact || !mpz_divisible_2exp_p(significand, (mp_bitcnt_t)excess - 1);
        mpz_fdiv_q_2exp(significand, significand, (mp_bitcnt_t)excess);
        bool is_nearer = has_half && (has_more || mode == REAL_HALF_UP || mpz_odd_p(significand));
        if (mode == REAL_UP ? has_half || has_more : mode != REAL_DOWN && is_nearer)
            mpz_add_ui(significand, significand, 1);
    }
    if (mpz_tstbit(significand, format.fraction_bits + 1))
        return weight - least_weight(format) + 2;
    return weight - least_weight(format) + mpz_tstbit(significand, format.fraction_bits);
}

static void encode_binary(mpz_ptr bits, type_id type, mpfr_srcptr x, bool is_inexact, enum real_rounding mode)
{
    struct float_format format = type_float_format(type);
    long exponent = mpfr_zero_p(x) ? 0 : top_exponent(format);
    if (mpfr_regular_p(x))
        exponent = round_significand(bits, format, x, is_inexact, mode);
    if (mode == REAL_DOWN && mpfr_regular_p(x) && exponent >= top_exponent(format)) {
        exponent = top_exponent(format) - 1;
        mpz_set_si(bits, -1);
    }
    exponent = exponent < top_exponent(format) ? exponent : top_exponent(format);
    wrap(bits, mpfr_regular_p(x) && exponent != top_exponent(format) ? format.fraction_bits : 0);
    if (mpfr_nan_p(x))
        mpz_setbit(bits, format.fraction_bits - 1);
    if (format.stores_leading_bit && exponent)
        mpz_setbit(bits, format.fraction_bits);
    for (uint32_t bit = 0; bit < format.exponent_bits; bit++)
        if (exponent >> bit & 1)
            mpz_setbit(bits, exponent_position(format) + bit);
    if (!mpfr_nan_p(x) && mpfr_signbit(x))
        mpz_setbit(bits, sign_position(type));
}

/* The nearest double, and the nearest to what is left. */
static void encode_pair(mpz_ptr bits, mpfr_srcptr x, bool is_inexact)
{
    mpz_t smaller;
    mpfr_t rest;
    mpz_init(smaller);
    mpfr_init(rest);
    encode_binary(bits, TYPE_DOUBLE, x, is_inexact, REAL_EVEN);
    decode_binary(rest, TYPE_DOUBLE, bits);
    if (mpfr_regular_p(rest)) {
        mpfr_prec_round(rest, mpfr_get_prec(x) + DOUBLE_BITS, MPFR_RNDZ);
        mpfr_sub(rest, x, rest, MPFR_RNDN);
        encode_binary(smaller, TYPE_DOUBLE, rest, false, REAL_EVEN);
        mpz_mul_2exp(smaller, smaller, DOUBLE_BITS);
        mpz_ior(bits, bits, smaller);
    }
    mpfr_clear(rest);
    mpz_clear(smaller);
}

void real_encode(mpz_ptr bits, type_id type, mpfr_srcptr x, bool is_inexact)
{
    if (type == TYPE_PPC_FP128)
        encode_pair(bits, x, is_inexact);
    else
        encode_binary(bits, type, x, is_inexact, REAL_EVEN);
}

void real_round(mpz_ptr bits, type_id type, mpfr_srcptr x, enum real_rounding mode)
{
    encode_binary(bits, type, x, false, mode);
}

void real_copy_payload(mpz_ptr bits, type_id type, mpz_srcptr source, type_id source_type)
{
    uint32_t to = leading_format(type).fraction_bits;
    uint32_t from = leading_format(source_type).fraction_bits;
    while (to-- && from--)
        if (mpz_tstbit(source, from))
            mpz_setbit(bits, to);
}
