/* The folder against plain arithmetic. Random expressions are computed twice: directly as they are built, and again
 * from whatever graph the builder made of them. */
#include "tests/unit/graphs.h"

__extension__ typedef unsigned __int128 wide;
__extension__ typedef __int128 signed_wide;

enum { INPUTS = 2, TERMS = 14 };

static uint32_t bits_of(const lgl_function *f, value v)
{
    return type_at(context, value_type(f, v))->bits;
}

static wide cut(wide x, uint32_t bits)
{
    return x << (128 - bits) >> (128 - bits);
}

static signed_wide as_signed(wide x, uint32_t bits)
{
    return (signed_wide)(x << (128 - bits)) >> (128 - bits);
}

static bool passes(uint32_t test, wide x, wide y, uint32_t bits)
{
    bool less = test & TEST_SIGNED ? as_signed(x, bits) < as_signed(y, bits) : x < y;
    return test & (x == y ? TEST_EQUAL : less ? TEST_LESS : TEST_GREATER);
}

/* `bits` is the first operand's width. The caller cuts the result to its own. */
static wide compute(enum op op, uint32_t detail, uint32_t bits, const wide *in)
{
    switch (op) {
    case OP_ADD: return in[0] + in[1];
    case OP_SUB: return in[0] - in[1];
    case OP_MUL: return in[0] * in[1];
    case OP_UMULH: return in[0] * in[1] >> bits;
    case OP_AND: return in[0] & in[1];
    case OP_OR: return in[0] | in[1];
    case OP_XOR: return in[0] ^ in[1];
    case OP_SHL: return in[0] << in[1];
    case OP_LSHR: return in[0] >> in[1];
    case OP_ASHR: return (wide)(as_signed(in[0], bits) >> in[1]);
    case OP_ICMP: return passes(detail, in[0], in[1], bits);
    case OP_ICMP_MASK: return 0 - (wide)passes(detail, in[0], in[1], bits);
    case OP_SELECT: return in[0] ? in[1] : in[2];
    case OP_SEXT_LOW: return (wide)as_signed(in[0], detail);
    case OP_SEXT: return (wide)as_signed(in[0], bits);
    case OP_ZEXT:
    case OP_TRUNC:
    case OP_FREEZE: return in[0];
    default: ck_abort_msg("the folder made %s", op_table[op].name); return 0;
    }
}

static wide evaluate(const lgl_function *f, value v, const wide *arguments)
{
    const struct node *node = node_at(f, v);
    if (node_at(f, node_of(f, v))->op == OP_PARAMS)
        return arguments[result_index(f, v)];
    if (node->op == OP_CONST)
        return constant_words(f, v)[0] | (bits_of(f, v) > 64 ? (wide)constant_words(f, v)[1] << 64 : 0);
    wide in[MOST_FIXED_OPERANDS] = {0};
    for (uint32_t i = 0; i < node->operand_count; i++)
        in[i] = evaluate(f, operand(f, v, i), arguments);
    return cut(compute(node->op, node->detail, node->operand_count ? bits_of(f, operand(f, v, 0)) : 1, in),
               bits_of(f, v));
}

static wide edgy(uint64_t *seed, uint32_t bits)
{
    wide top = (wide)1 << (bits - 1), noise = (wide)random_next(seed) << 64;
    wide choices[] = {0, 1, ~(wide)0, top, top - 1, 2, noise | random_next(seed)};
    return cut(choices[random_below(seed, COUNT_OF(choices))], bits);
}

struct term {
    value v;
    wide expected;
};

static struct term literal(builder *b, uint32_t bits, wide x)
{
    return (struct term){constant_from_words(b, bits, (uint64_t[]){(uint64_t)x, (uint64_t)(x >> 64)}, 2), x};
}

static struct term apply(builder *b, enum op op, uint32_t bits, uint32_t detail, struct term x, struct term y,
                         struct term z)
{
    wide expected = compute(op, detail, bits_of(b->f, x.v), (wide[]){x.expected, y.expected, z.expected});
    return (struct term){build(b, op, bits, 0, detail, x.v, y.v, z.v), cut(expected, bits)};
}

static struct term resized(builder *b, uint64_t *seed, struct term x, uint32_t bits)
{
    enum op op = bits < bits_of(b->f, x.v) ? OP_TRUNC : random_below(seed, 2) ? OP_ZEXT : OP_SEXT;
    return apply(b, op, bits, 0, x, (struct term){0}, (struct term){0});
}

static struct term random_term(builder *b, uint64_t *seed, const struct term *terms, uint32_t count)
{
    static const enum op ops[] = {OP_ADD,  OP_SUB,  OP_MUL,  OP_UMULH,     OP_AND,    OP_OR,       OP_XOR,    OP_SHL,
                                  OP_LSHR, OP_ASHR, OP_ICMP, OP_ICMP_MASK, OP_SELECT, OP_SEXT_LOW, OP_FREEZE, OP_TRUNC};
    static const uint32_t tests[] = {TEST_EQ,  TEST_NE,  TEST_UGT, TEST_UGE, TEST_ULT,
                                     TEST_ULE, TEST_SGT, TEST_SGE, TEST_SLT, TEST_SLE};
    uint32_t bits = bits_of(b->f, terms[0].v);
    struct term in[3], none = {0};
    for (int i = 0; i < 3; i++)
        in[i] = random_below(seed, 2) ? terms[random_below(seed, count)] : literal(b, bits, edgy(seed, bits));
    enum op op = ops[random_below(seed, COUNT_OF(ops))];
    if (op_is(op, TRAIT_SHIFTS))
        in[1] = literal(b, bits, random_below(seed, bits));
    switch (op) {
    case OP_TRUNC: return resized(b, seed, resized(b, seed, in[0], 1 + random_below(seed, 128)), bits);
    case OP_FREEZE: return apply(b, op, bits, 0, in[0], none, none);
    case OP_SEXT_LOW: return apply(b, op, bits, 1 + random_below(seed, bits), in[0], none, none);
    case OP_SELECT: return apply(b, op, bits, 0, in[0], in[1], in[2]);
    case OP_ICMP:
    case OP_ICMP_MASK: return apply(b, op, bits, tests[random_below(seed, COUNT_OF(tests))], in[0], in[1], none);
    default: return apply(b, op == OP_UMULH && bits > 64 ? OP_MUL : op, bits, 0, in[0], in[1], none);
    }
}

static const uint32_t widths[] = {1, 2, 7, 8, 31, 32, 33, 63, 64, 65, 100, 128};

TEST(folding_never_changes_a_value)
{
    uint32_t bits = widths[iteration];
    uint64_t seed = bits;
    for (int round = 0; round < 2000; round++) {
        builder b = new_function(bits, INPUTS);
        wide arguments[INPUTS] = {edgy(&seed, bits), edgy(&seed, bits)};
        struct term terms[TERMS] = {{param(&b, 0), arguments[0]}, {param(&b, 1), arguments[1]}};
        for (uint32_t i = INPUTS; i < TERMS; i++) {
            terms[i] = random_term(&b, &seed, terms, i);
            REQUIRE(evaluate(b.f, terms[i].v, arguments) == terms[i].expected, "round %d: %s", round,
                    describe_node(b.f, terms[i].v));
        }
        finish(&b);
        verify_function(b.f, VERIFY_FINISHED);
        module_free(b.f->module);
    }
}

TEST(constants_and_identities_make_no_node)
{
    builder b = new_function(TYPE_I64, 1);
    value x = param(&b, 0), zero = constant(&b, TYPE_I64, 0), ones = constant(&b, TYPE_I64, UINT64_MAX);
    ck_assert_uint_eq(binary(&b, OP_ADD, zero, x), x);
    ck_assert_uint_eq(binary(&b, OP_AND, x, ones), x);
    ck_assert_uint_eq(binary(&b, OP_MUL, x, zero), zero);
    ck_assert_uint_eq(binary(&b, OP_XOR, x, x), zero);
    ck_assert_uint_eq(binary(&b, OP_UMULH, ones, ones), constant(&b, TYPE_I64, UINT64_MAX - 1));
    ck_assert_uint_eq(build(&b, OP_ICMP_MASK, TYPE_I64, 0, TEST_UGE, x, zero, 0), ones);
    ck_assert_uint_eq(binary(&b, OP_SHL, ones, constant(&b, TYPE_I64, 64)), undefined(&b, TYPE_I64));
}

TEST(offsets_add_up_unless_their_sum_would_wrap)
{
    builder b = new_function(TYPE_PTR, 1);
    value base = param(&b, 0), near = binary(&b, OP_PTRADD, base, constant(&b, TYPE_I8, 100));
    ck_assert_uint_eq(binary(&b, OP_PTRADD, near, constant(&b, TYPE_I8, (uint8_t)-100)), base);
    ck_assert_uint_eq(operand(b.f, binary(&b, OP_PTRADD, near, constant(&b, TYPE_I8, 27)), 0), base);
    ck_assert_uint_eq(operand(b.f, binary(&b, OP_PTRADD, near, constant(&b, TYPE_I8, 28)), 0), near);
}

TEST(lanes_fold_through_build_extract_and_shuffle)
{
    builder b = new_function(TYPE_I8, 1);
    type_id pair = type_vector(context, TYPE_I8, 2);
    value x = param(&b, 0), big = constant(&b, TYPE_I32, 0x1ff);
    value vector = build(&b, OP_BUILD, pair, 0, 0, x, big, 0);
    ck_assert_uint_eq(build(&b, OP_EXTRACT, TYPE_I8, 0, 0, vector, 0, 0), x);
    ck_assert_uint_eq(build(&b, OP_EXTRACT, TYPE_I32, 0, 1, vector, 0, 0), constant(&b, TYPE_I32, 0xff));
    ck_assert_uint_eq(build(&b, OP_BUILD, pair, 0, 0, big, big, 0), constant(&b, pair, 0xff));
    ck_assert_uint_eq(build_shuffle(&b, undefined(&b, pair), vector, (uint32_t[]){2, UNDEFINED_LANE}, 2), vector);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, folding_never_changes_a_value, 0, COUNT_OF(widths));
    tcase_add_test(tests, constants_and_identities_make_no_node);
    tcase_add_test(tests, offsets_add_up_unless_their_sum_would_wrap);
    tcase_add_test(tests, lanes_fold_through_build_extract_and_shuffle);
}
