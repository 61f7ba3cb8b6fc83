/* Comparing values, and spelling out a counterexample. */
#include "tools/eval/crossing.h"
#include "tools/eval/memory.h"
#include "tools/eval/real.h"

enum { MOST_INPUTS_SHOWN = 40 };

static void add_bits(struct machine *m, struct text *text, mpz_srcptr bits)
{
    char *digits = SCRATCH(m->context, char, mpz_sizeinbase(bits, 16) + 2);
    text_format(text, "0x%s", mpz_get_str(digits, 16, bits));
}

static void add_lane(struct machine *m, struct text *text, const struct datum *datum, const struct lane *lane)
{
    static const char *const words[] = {
        [LANE_SOME_NAN] = "a NaN", [LANE_UNKNOWN] = "anything but poison", [LANE_POISON] = "poison"};
    if (lane->state != LANE_EXACT) {
        text_add(text, words[lane->state]);
    } else if (lane->object) {
        text_add(text, describe_address(m, lane->object, mpz_get_ui(lane->bits)));
    } else {
        add_bits(m, text, lane->bits);
    }
    if (lane->state == LANE_EXACT && datum->kind == KIND_FLOAT) {
        char decimal[32];
        real_decode(m->r[0], datum->scalar, lane->bits);
        mpfr_snprintf(decimal, sizeof decimal, "%Rg", m->r[0]);
        text_format(text, " (%s)", decimal);
    }
}

static const char *describe_datum(struct machine *m, const struct datum *datum)
{
    struct text text = {.context = m->context};
    bool is_vector = datum->type != datum->scalar;
    text_format(&text, "%s %s", type_name(m->context, datum->type), is_vector ? "<" : "");
    for (uint32_t i = 0; i < datum->count; i++) {
        text_add(&text, i ? ", " : "");
        add_lane(m, &text, datum, &datum->lanes[i]);
    }
    text_add(&text, is_vector ? ">" : "");
    return text_string(&text);
}

const char *describe_input(struct machine *m)
{
    struct text text = {.context = m->context};
    for (uint32_t i = 0; i < m->drawn.count && i < MOST_INPUTS_SHOWN; i++) {
        const struct drawn *drawn = &m->drawn.items[i];
        if (drawn->call)
            text_format(&text, "\n  result of call %u", drawn->call);
        else if (drawn->object)
            text_format(&text, "\n  memory at %s", describe_address(m, drawn->object, drawn->address));
        else
            text_format(&text, "\n  argument %u", i + 1);
        text_format(&text, ": %s", describe_datum(m, &drawn->datum));
    }
    if (m->drawn.count > MOST_INPUTS_SHOWN)
        text_format(&text, "\n  and %u more", m->drawn.count - MOST_INPUTS_SHOWN);
    return text_string(&text);
}

/* A zero as the smaller of two doubles has either sign. */
static bool is_same_pair(mpz_srcptr x, mpz_srcptr y)
{
    return mpz_getlimbn(x, 0) == mpz_getlimbn(y, 0) && !((mpz_getlimbn(x, 1) | mpz_getlimbn(y, 1)) << 1);
}

static bool allows(const struct lane *expected, const struct lane *actual, type_id type)
{
    if (expected->state == LANE_POISON || actual->state != LANE_EXACT)
        return expected->state == LANE_POISON;
    if (expected->state == LANE_SOME_NAN)
        return real_is_nan(expected->nan_type, actual->bits);
    if (expected->state == LANE_UNKNOWN || expected->object & actual->object & ON_STACK)
        return true;
    return !mpz_cmp(expected->bits, actual->bits) ||
           (type == TYPE_PPC_FP128 && is_same_pair(expected->bits, actual->bits));
}

void check_datum(struct machine *m, const struct datum *expected, const struct datum *actual, const char *what)
{
    for (uint32_t i = 0; i < expected->count; i++) {
        if (allows(&expected->lanes[i], &actual->lanes[i], expected->scalar))
            continue;
        if (actual->lanes[i].state == LANE_MISPACKED)
            stop(m, ENDING_FAULTED, "%s: %s is not %s", what, describe_datum(m, expected),
                 actual->kind == KIND_FLOAT ? "NaN-boxed" : "extended as its signature says");
        struct datum lanes[2] = {datum_lane(expected, i), datum_lane(actual, i)};
        const char *where = expected->type == expected->scalar ? "" : scratch_format(m->context, ", in lane %u", i);
        stop(m, ENDING_FAULTED, "%s%s\n  expected: %s\n  actual:   %s", what, where, describe_datum(m, &lanes[0]),
             describe_datum(m, &lanes[1]));
    }
}
