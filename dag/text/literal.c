/* Literals. A float is written in decimal only where that is exact, so nothing here rounds, and nothing depends on
 * the host's floats or locale. */
#include "dag/text/literal.h"

#include <inttypes.h>
#include <string.h>

/* A printed decimal float is m / 2^k with m below 2^SHORT_BITS and k up to SHORT_PLACES, so m * 5^k fits a word. */
enum { SHORT_BITS = 32, SHORT_PLACES = 10, DIGITS_AT_ONCE = 9 };

static bool bit_at(const uint64_t *words, uint32_t bit)
{
    return words[bit / 64] >> bit % 64 & 1;
}

static void set_bit(uint64_t *words, uint32_t bit, bool on)
{
    words[bit / 64] |= (uint64_t)on << bit % 64;
}

/* A ppc_fp128 whose smaller double is zero is its larger one. */
static struct float_format format_of(type_id scalar)
{
    return type_float_format(scalar == TYPE_PPC_FP128 ? TYPE_DOUBLE : scalar);
}

static uint32_t first_exponent_bit(struct float_format format)
{
    return format.fraction_bits + format.stores_leading_bit;
}

static int bias_of(struct float_format format)
{
    return (1 << format.exponent_bits) / 2 - 1;
}

static void print_hex(struct text *text, const uint64_t *words, uint32_t count)
{
    while (count > 1 && !words[count - 1])
        count--;
    text_format(text, "0x%" PRIx64, words[--count]);
    while (count)
        text_format(text, "%016" PRIx64, words[--count]);
}

static void print_decimal(struct text *text, bool negative, uint64_t odd, int exponent)
{
    uint32_t places = exponent < 0 ? (uint32_t)-exponent : 0;
    uint64_t whole = exponent < 0 ? odd >> places : odd << exponent, fraction = odd & low_bits_mask(places);
    for (uint32_t i = 0; i < places; i++)
        fraction *= 5;
    text_format(text, "%s%" PRIu64 ".%0*" PRIu64, negative ? "-" : "", whole, (int)places, fraction);
}

static bool print_short_float(struct text *text, type_id scalar, const uint64_t *words)
{
    struct float_format format = format_of(scalar);
    uint32_t first = first_exponent_bit(format), field = 0, lowest = 0;
    for (uint32_t i = format.exponent_bits; i--;)
        field = field << 1 | bit_at(words, first + i);
    while (lowest < format.fraction_bits && !bit_at(words, lowest))
        lowest++;
    uint32_t places = format.fraction_bits - lowest;
    int top = (int)field - bias_of(format);
    bool is_zero = !field && !places;
    bool is_short =
        field && top <= bias_of(format) && top < SHORT_BITS && places < SHORT_BITS && (int)places - top <= SHORT_PLACES;
    if ((!is_zero && !is_short) || (scalar == TYPE_PPC_FP128 && words[1]) ||
        (format.stores_leading_bit && bit_at(words, format.fraction_bits) == is_zero))
        return false;
    uint64_t odd = !is_zero;
    for (uint32_t i = format.fraction_bits; i > lowest; i--)
        odd = odd << 1 | bit_at(words, i - 1);
    print_decimal(text, bit_at(words, first + format.exponent_bits), odd, is_zero ? 0 : top - (int)places);
    return true;
}

/* Whether all above the first word is `fill`, cut to the width. */
static bool is_filled_with(const uint64_t *words, uint32_t bits, uint64_t fill)
{
    for (uint32_t i = 1; i < word_count(bits); i++)
        if (words[i] != (fill & low_bits_mask(bits - 64 * i)))
            return false;
    return true;
}

static bool print_short_integer(struct text *text, uint32_t bits, const uint64_t *words)
{
    bool negative = bits > 1 && bit_at(words, bits - 1);
    uint64_t magnitude = negative ? (0 - words[0]) & low_bits_mask(bits) : words[0];
    if (magnitude > UINT32_MAX || (negative && !magnitude) || !is_filled_with(words, bits, negative ? UINT64_MAX : 0))
        return false;
    if (negative)
        text_add(text, "-");
    print_number(text, magnitude);
    return true;
}

void print_literal(struct text *text, type_id type, const uint64_t *words)
{
    struct type t = *type_at(text->context, type);
    if (!(t.kind == KIND_FLOAT ? print_short_float(text, t.scalar, words) : print_short_integer(text, t.bits, words)))
        print_hex(text, words, t.bits ? word_count(t.bits) : 1);
}

struct literal {
    const struct lexer *lexer;
    struct span word;
    const char *digits, *end;
    type_id type;
    uint32_t bits, count;
    uint64_t *words; /* `count`, and one more to take an overflow */
};

static _Noreturn void refuse(const struct literal *literal, const char *why)
{
    fail_at(literal->lexer, literal->word.bytes, "%s %s", why, type_name(literal->lexer->context, literal->type));
}

static unsigned digit_at(const struct literal *literal, const char *at, unsigned base)
{
    unsigned digit = at < literal->end ? (unsigned)hex_digit(*at) : base;
    if (digit >= base)
        refuse(literal, "this is not a literal of type");
    return digit;
}

static void read_hex(const struct literal *literal)
{
    size_t length = (size_t)(literal->end - literal->digits);
    digit_at(literal, literal->digits, 16);
    for (size_t i = 0; i < length; i++) {
        uint64_t digit = digit_at(literal, literal->end - 1 - i, 16);
        if (i / 16 < literal->count)
            literal->words[i / 16] |= digit << i % 16 * 4;
        else
            literal->words[literal->count] |= digit;
    }
}

static void read_decimal(const struct literal *literal)
{
    uint32_t used = 0;
    digit_at(literal, literal->digits, 10);
    for (const char *at = literal->digits; at < literal->end && used <= literal->count;) {
        uint64_t carry = 0, factor = 1;
        for (int i = 0; i < DIGITS_AT_ONCE && at < literal->end; i++, factor *= 10)
            carry = carry * 10 + digit_at(literal, at++, 10);
        for (uint32_t i = 0; i < used; i++) {
            uint64_t low = (uint32_t)literal->words[i] * factor + carry;
            uint64_t high = (literal->words[i] >> 32) * factor + (low >> 32);
            literal->words[i] = high << 32 | (uint32_t)low;
            carry = high >> 32;
        }
        if (carry)
            literal->words[used++] = carry;
    }
}

/* Any magnitude below 2^bits fits, and a negative one down to -2^(bits - 1). */
static void read_integer(const struct literal *literal, bool is_hex, bool negative)
{
    uint64_t *words = literal->words;
    (is_hex ? read_hex : read_decimal)(literal);
    if (words[literal->count] || words[literal->count - 1] & ~low_bits_mask(literal->bits - 64 * (literal->count - 1)))
        refuse(literal, "this number does not fit in");
    bool borrows = false;
    for (uint32_t i = 0; negative && i < literal->count; i++) {
        uint64_t word = words[i];
        words[i] = 0 - word - borrows;
        borrows |= word != 0;
    }
    if (borrows && !bit_at(words, literal->bits - 1))
        refuse(literal, "this number does not fit in");
}

static const char inexact[] = "write the bits in hexadecimal: this is not exactly a normal";

/* The literal as `odd` times 2 to the power that is returned. */
static int read_binary_fraction(const struct literal *literal, uint64_t *odd)
{
    const char *point = memchr(literal->digits, '.', (size_t)(literal->end - literal->digits));
    const char *end = literal->end;
    int exponent = 0;
    digit_at(literal, literal->digits, 10);
    while (point && end - 1 > point && end[-1] == '0')
        end--;
    for (const char *at = literal->digits; at < end; at++) {
        if (at == point)
            continue;
        unsigned digit = digit_at(literal, at, 10);
        if (*odd > (UINT64_MAX - digit) / 10)
            refuse(literal, "write the bits in hexadecimal: these are too many digits for a decimal");
        *odd = *odd * 10 + digit;
    }
    for (const char *at = point ? point + 1 : end; at < end; at++, exponent--, *odd /= 5)
        if (*odd % 5)
            refuse(literal, inexact);
    for (; *odd && !(*odd & 1); *odd >>= 1)
        exponent++;
    return exponent;
}

static void read_float(const struct literal *literal, type_id scalar, bool negative)
{
    struct float_format format = format_of(scalar);
    uint64_t odd = 0;
    int exponent = read_binary_fraction(literal, &odd);
    set_bit(literal->words, first_exponent_bit(format) + format.exponent_bits, negative);
    if (!odd)
        return;
    uint32_t places = 63 - (uint32_t)__builtin_clzll(odd);
    int field = exponent + (int)places + bias_of(format);
    if (places > format.fraction_bits || field < 1 || field > 2 * bias_of(format))
        refuse(literal, inexact);
    for (uint32_t i = 0; i < places + format.stores_leading_bit; i++)
        set_bit(literal->words, format.fraction_bits - places + i, odd >> i & 1);
    for (uint32_t i = 0; i < format.exponent_bits; i++)
        set_bit(literal->words, first_exponent_bit(format) + i, field >> i & 1);
}

value read_literal(const struct lexer *lexer, builder *b, type_id type, struct span word)
{
    struct arena_mark mark = arena_mark(&b->context->scratch);
    struct type t = *type_at(b->context, type);
    bool negative = *word.bytes == '-', is_hex = !strncmp(word.bytes + negative, "0x", 2);
    struct literal literal = {.lexer = lexer,
                              .word = word,
                              .digits = word.bytes + negative + (is_hex ? 2 : 0),
                              .end = word.bytes + word.length,
                              .type = type,
                              .bits = t.bits ? t.bits : 64};
    literal.count = word_count(literal.bits);
    literal.words = SCRATCH_ZEROED(b->context, uint64_t, literal.count + 1);
    if (t.kind == KIND_FLOAT && is_hex && negative)
        refuse(&literal, "hexadecimal gives the bits, sign and all, of a");
    if (t.kind == KIND_FLOAT && !is_hex)
        read_float(&literal, t.scalar, negative);
    else
        read_integer(&literal, is_hex, negative);
    value v = constant_from_words(b, type, literal.words, literal.count);
    arena_release(b->context, &b->context->scratch, mark);
    return v;
}
