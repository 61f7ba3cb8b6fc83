/* Debug values through legalization, read back as a debugger would read them. */
#include "dag/debug/debug.h"
#include "dag/order/order.h"
#include "legalize/engine/options.h"
#include "targets/records/load.h"
#include "tests/unit/graphs.h"

enum { MOST_BYTES = 32, OPTIMIZED_OUT = -1 };

/* What every parameter holds. */
#define NOISE 0xa5a5a5a5a5a5a5a5U
#define WIDE "i128 0x0f0e0d0c0b0a09080706050403020100"
#define LANES "%v = build i32 0x03020100, 0x07060504, 0x0b0a0908 : <3 x i32>\n debug_value %v"

static const struct reading {
    const char *target;
    unsigned bits;
    const char *encoding, *value, *expression;
    const char *bytes; /* in the order of memory */
} readings[] = {
    {"riscv64", 128, "unsigned", "debug_value " WIDE, "", "000102030405060708090a0b0c0d0e0f"},
    {"avr", 128, "unsigned", "debug_value " WIDE, "", "000102030405060708090a0b0c0d0e0f"},
    {"s390x", 128, "unsigned", "debug_value " WIDE, "", "0f0e0d0c0b0a09080706050403020100"},
    /* A variable that is narrower than its value. */
    {"riscv32", 48, "unsigned", "debug_value " WIDE, "", "000102030405"},
    {"s390x", 96, "unsigned", "debug_value " WIDE, "", "0b0a09080706050403020100"},
    {"s390x", 32, "unsigned", "debug_value " WIDE, "", "03020100"},
    /* A fragment of a variable. */
    {"s390x", 192, "unsigned", "debug_value " WIDE, "DW_OP_LLVM_fragment, 32, 128",
     "eeeeeeee0f0e0d0c0b0a09080706050403020100eeeeeeee"},
    {"i686", 96, "unsigned", "debug_value i64 0x0706050403020100", "DW_OP_LLVM_fragment, 32, 64",
     "eeeeeeee0001020304050607"},
    /* A value that is narrower than its variable, with noise above it. */
    {"riscv32", 8, "boolean", "%v = trunc %noise : i1\n debug_value %v", "", "01"},
    {"s390x", 32, "unsigned", "%v = trunc %noise : i12\n debug_value %v", "", "000005a5"},
    {"s390x", 32, "signed", "%v = trunc %noise : i11\n debug_value %v", "", "fffffda5"},
    {"s390x", 128, "signed", "debug_value i65 -2", "", "fffffffffffffffffffffffffffffffe"},
    {"riscv32", 128, "unsigned", "debug_value i65 -2", "", "feffffffffffffff01000000--------"},
    {"wasm32", 128, "signed", "debug_value i65 -2", "", "feffffffffffffff----------------"},
    /* Expressions. */
    {"riscv32", 32, "unsigned", "%v = trunc %noise : i8\n debug_value %v",
     "DW_OP_constu, 5, DW_OP_minus, DW_OP_stack_value", "a0000000"},
    {"riscv32", 8, "signed", "%v = trunc %noise : i8\n debug_value %v",
     "DW_OP_constu, 1, DW_OP_shra, DW_OP_stack_value", "--"},
    {"riscv32", 64, "unsigned", "debug_value i64 1", "DW_OP_plus_uconst, 1, DW_OP_stack_value", "----------------"},
    {"riscv32", 96, "unsigned", "debug_value i64 1", "DW_OP_neg, DW_OP_stack_value, DW_OP_LLVM_fragment, 0, 64",
     "----------------eeeeeeee"},
    /* Floats and vectors. */
    {"riscv32", 64, "float", "debug_value double 1.0", "", "000000000000f03f"},
    {"s390x", 16, "float", "debug_value half 1.0", "", "3c00"},
    {"riscv64", 128, "float", "debug_value x86_fp80 1.0", "", "0000000000000080ff3f------------"},
    {"avr", 128, "unsigned", LANES, "", "000102030405060708090a0b--------"},
    {"s390x", 64, "unsigned", LANES, "", "0302010007060504"},
    {"s390x-z13", 96, "unsigned", LANES, "", "------------------------"},
    /* A value that the code does not need. */
    {"riscv32", 64, "unsigned", "%m = mul %noise, 3 : i32\n %v = sext %m : i64\n debug_value %v", "",
     "----------------"},
};

static lgl_function *legalized(const char *target, const char *body, unsigned bits, const char *encoding)
{
    lgl_function *f = parsed_function(
        scratch_format(context,
                       "function @f(%%noise: i32) -> i32 debug !0 {\n%s\n}\n!0 = distinct !DISubprogram(name: \"f\")\n"
                       "!1 = !DILocalVariable(name: \"v\", scope: !0, type: !2)\n"
                       "!2 = !DIDerivedType(tag: DW_TAG_typedef, baseType: !3)\n"
                       "!3 = !DIBasicType(size: %u, encoding: DW_ATE_%s)\n",
                       body, bits, encoding));
    lgl_options *options = options_new(target_builtin(context, target));
    options->check = CHECK_FULL;
    legalize_function(f, options);
    return f;
}

static uint64_t evaluate(const struct debug_use *use, uint64_t x)
{
    for (uint32_t i = 0; i < use->word_count && use->words[i] != DW_OP_stack_value; i += 3) {
        ck_assert_uint_eq(use->words[i], DW_OP_constu);
        uint64_t y = use->words[i + 1], op = use->words[i + 2];
        ck_assert(op == DW_OP_and || op == DW_OP_xor || op == DW_OP_minus);
        x = op == DW_OP_and ? x & y : op == DW_OP_xor ? x ^ y : x - y;
    }
    return x;
}

static void apply(lgl_function *f, node_id node, const struct reading *reading, int *bytes)
{
    struct debug_use use = debug_use_at(f, node_at(f, node)->detail);
    uint64_t size = (use.bits ? use.bits : reading->bits) / 8;
    ck_assert(use.bits < reading->bits && use.offset + use.bits <= reading->bits);
    const struct node *held = node_at(f, operand(f, node, 1));
    ck_assert(held->op == OP_UNDEF || held->op == OP_CONST || held->op == OP_PARAMS);
    uint64_t number = evaluate(&use, held->op == OP_CONST ? held->bits : NOISE);
    bool big_endian = !strncmp(reading->target, "s390x", strlen("s390x"));
    for (uint64_t i = 0; i < size; i++)
        bytes[use.offset / 8 + (big_endian ? size - 1 - i : i)] =
            held->op == OP_UNDEF ? OPTIMIZED_OUT : (int)(number >> 8 * i & 0xff);
}

TEST(a_debugger_reads_the_right_bytes_or_none)
{
    const struct reading *reading = &readings[iteration];
    const char *body =
        scratch_format(context, "%s variable !1 !DIExpression(%s)\n ret %%noise", reading->value, reading->expression);
    lgl_function *f = legalized(reading->target, body, reading->bits, reading->encoding);
    int bytes[MOST_BYTES];
    for (size_t i = 0; i < MOST_BYTES; i++)
        bytes[i] = 0xee; /* an earlier value */
    struct node_span nodes = schedule(f).all;
    for (uint32_t i = 0; i < nodes.count; i++)
        if (node_at(f, nodes.nodes[i])->op == OP_DEBUG_VALUE)
            apply(f, nodes.nodes[i], reading, bytes);
    struct text read = {.context = context};
    for (unsigned i = 0; i < reading->bits / 8; i++)
        text_add(&read, bytes[i] == OPTIMIZED_OUT ? "--" : scratch_format(context, "%02x", bytes[i]));
    ck_assert_str_eq(text_string(&read), reading->bytes);
}

TEST(a_variable_follows_its_value_through_replacement_and_merging)
{
    lgl_function *f = legalized("riscv32",
                                "%wide = zext %noise : i64\n %same = trunc %wide : i32\n"
                                "%twin = mul %same, 3 : i32\n debug_value %twin variable !1\n"
                                "%kept = mul %noise, 3 : i32\n ret %kept",
                                32, "unsigned");
    ck_assert_uint_eq(operand(f, nth_node(f, OP_DEBUG_VALUE, 0), 1), operand(f, nth_node(f, OP_RET, 0), 1));
}

TEST(parts_keep_their_nodes_location)
{
    lgl_function *f = legalized("avr",
                                "%sum = add %noise, 0x10001 : i32 at 7:9 !0\n"
                                "debug_value %sum variable !1 at 7:9 !0\n ret %sum",
                                32, "unsigned");
    const enum op parts[] = {OP_ADDC, OP_ADDE, OP_DEBUG_VALUE};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        struct location location = location_at(f, node_at(f, nth_node(f, parts[i], 0))->location);
        ck_assert(location.line == 7 && location.column == 9 && location.scope == f->symbol->debug);
    }
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_debugger_reads_the_right_bytes_or_none, 0, COUNT_OF(readings));
    tcase_add_test(tests, a_variable_follows_its_value_through_replacement_and_merging);
    tcase_add_test(tests, parts_keep_their_nodes_location);
}
