/* `.dag` text: round trips, literals, errors, descriptions and drawings. */
#include "dag/graph/cse.h"
#include "dag/text/lexer.h"
#include "tests/unit/graphs.h"

static void assert_holds(const char *text, const char *words)
{
    ck_assert_msg(strstr(text, words), "expected '%s' in:\n%s", words, text);
}

TEST(the_printed_sample_prints_as_it_was)
{
    const char *text = project_file("tests/compat/printed-1.dag");
    ck_assert(!strcmp(module_text(parsed(text)), text));
}

TEST(the_handwritten_sample_means_what_it_did)
{
    const char *text = module_text(parsed(project_file("tests/compat/handwritten-1.dag")));
    assert_holds(text, "%7 = add nuw %3, 16 : i32\n  %8 = icmp ult %7, %1 : i1\n");
    assert_holds(text, "switch %3, ^1(0.5), 1 ^1(-2.0), -1 ^2\n");
    assert_holds(text, "data @greeting constant size 14 {\n  bytes \"h\\C3\\A9llo\\09\\\"you\\\"\\n\\00\"\n}");
    ck_assert_str_eq(module_text(parsed(text)), text);
}

TEST(the_manual_names_every_operation_and_its_examples_parse)
{
    const char *manual = project_file("docs/format.md");
    for (enum op op = 0; op < OP_COUNT; op++)
        ck_assert_msg(strstr(manual, scratch_format(context, "`%s`", op_table[op].name)) ||
                          strstr(manual, scratch_format(context, "`%s ", op_table[op].name)),
                      "the manual lacks %s", op_table[op].name);
    int examples = 0;
    for (const char *at = manual; (at = strstr(at, "```dag\n")); examples++) {
        at += strlen("```dag\n");
        parse_module(context, "example", at, (size_t)(strstr(at, "```") - at), NULL);
    }
    ck_assert_int_gt(examples, 0);
}

TEST(the_text_fills_in_the_module)
{
    lgl_module *module = parsed(project_file("tests/compat/printed-1.dag"));
    const struct symbol *table = module_find(module, "table \"1\"\n"), *jumps = module_find(module, "jumps");
    ck_assert_str_eq(module->cpu, "z10");
    ck_assert_uint_eq(table->flags, SYMBOL_DEFINED | SYMBOL_CONSTANT);
    ck_assert_mem_eq(table->bytes + 16, "ab\\\"\n\xff", 6);
    ck_assert_int_eq(table->relocations[0].addend, -8);
    ck_assert_uint_eq(table->relocations[1].minus, jumps->id);
    ck_assert_ptr_null(module_find(module, "zeros")->bytes);
    const struct signature *call =
        signature_at(context, node_at(jumps->function, nth_node(jumps->function, OP_INVOKE, 0))->detail);
    ck_assert(call->variadic && call->fixed_count == 1 && call->param_count == 3);
    ck_assert_uint_eq(call->params[1].flags, PARAM_SIGNEXT);
    ck_assert_str_eq(block_at(jumps->function, 2)->name, "next");
    ck_assert_ptr_null(block_at(jumps->function, 3)->name);
    ck_assert_str_eq(block_at(jumps->function, 5)->name, "5");
}

TEST(line_ends_marks_and_tabs_change_nothing)
{
    const char *clean = project_file("tests/compat/printed-1.dag");
    struct text text = {.context = context};
    text_add(&text, "\xef\xbb\xbf; caf\xc3\xa9\r\n");
    for (const char *at = clean; at[1]; at++) {
        text_add(&text, *at == '\n' ? "\r" : *at == '%' ? "\t" : "");
        text_append(&text, at, 1);
    }
    ck_assert(!strcmp(module_text(parsed(text_string(&text))), clean));
}

TEST(an_empty_file_is_an_empty_module)
{
    ck_assert_str_eq(module_text(parsed("")), "dag 1\n");
    ck_assert_str_eq(module_text(parsed("\n ; nothing")), "dag 1\n");
}

TEST(the_parser_folds_nothing)
{
    const char *text = "dag 1\n\nfunction @f() -> i8 {\n  %0 = add 1, 0 : i8\n  ret %0\n}\n";
    ck_assert_str_eq(module_text(parsed(text)), text);
}

TEST(every_byte_survives_in_a_name)
{
    char name[256] = {0};
    for (int i = 0; i < 255; i++)
        name[i] = (char)(i + 1);
    lgl_module *module = module_new(context);
    module_add(module, name, SYMBOL_DATA)->section = name;
    ck_assert_str_eq(module_find(parsed(module_text(module)), name)->section, name);
}

static lgl_function *with_literal(const char *type, const char *literal)
{
    return parsed_function(scratch_format(context, "function @f() -> %s {\n ret %s\n}", type, literal));
}

static const struct {
    const char *type, *written, *printed;
    uint64_t low, high;
} literals[] = {
    {"i1", "-1", "1", 1, 0},
    {"i8", "255", "-1", 0xff, 0},
    {"i8", "-128", "-128", 0x80, 0},
    {"i64", "-0", "0", 0, 0},
    {"i64", "4294967296", "0x100000000", 1ULL << 32, 0},
    {"i65", "-18446744073709551616", "0x10000000000000000", 0, 1},
    {"i128", "18446744073709551617", "0x10000000000000001", 1, 1},
    {"i100", "-0x2", "-2", ~1ULL, 0xfffffffff},
    {"ptr", "0", "0", 0, 0},
    {"half", "65504", "65504.0", 0x7bff, 0},
    {"bfloat", "-0.0", "-0.0", 0x8000, 0},
    {"float", "0.15625000", "0.15625", 0x3e200000, 0},
    {"float", "0x7fa00000", "0x7fa00000", 0x7fa00000, 0},
    {"double", "0.0009765625", "0.0009765625", 0x3f50000000000000, 0},
    {"x86_fp80", "-3.0", "-3.0", 0xc000000000000000, 0xc000},
    {"fp128", "1.5", "1.5", 0, 0x3fff800000000000},
    {"ppc_fp128", "2.0", "2.0", 0x4000000000000000, 0},
    {"<2 x float>", "1", "1.0", 0x3f800000, 0},
};

TEST(a_literal_has_the_bits_that_it_spells)
{
    lgl_function *f = with_literal(literals[iteration].type, literals[iteration].written);
    node_id node = nth_node(f, OP_CONST, 0);
    ck_assert_uint_eq(constant_words(f, node)[0], literals[iteration].low);
    if (type_at(context, value_type(f, node))->bits > 64)
        ck_assert_uint_eq(constant_words(f, node)[1], literals[iteration].high);
    assert_holds(module_text(f->module), scratch_format(context, " %s\n", literals[iteration].printed));
}

/* Few bits are set, or few are clear, since those are the constants that print in decimal. */
TEST(constants_of_every_kind_keep_their_bits)
{
    static const type_id types[] = {
        TYPE_HALF, TYPE_BFLOAT, TYPE_FLOAT, TYPE_DOUBLE, TYPE_X86_FP80, TYPE_FP128, TYPE_PPC_FP128, 2, 33, 64, 65, 128};
    uint64_t seed = 3;
    builder b = new_function(TYPE_I1, 0);
    for (int i = 0; i < 60000; i++) {
        type_id type = types[(size_t)i % COUNT_OF(types)];
        uint32_t bits = type == TYPE_PPC_FP128 && i & 16 ? 64 : type_at(context, type)->bits;
        uint64_t words[2] = {0};
        for (uint32_t flips = random_below(&seed, 6); flips; flips--) {
            uint32_t bit = bits - 1 - random_below(&seed, flips == 5 || bits < 20 ? bits : 20);
            words[bit / 64] ^= 1ULL << bit % 64;
        }
        keep(&b, constant_from_words(&b, type, i % 7 ? words : (uint64_t[]){~words[0], ~words[1]}, 2));
    }
    finish(&b);
    lgl_function *copy = symbol_at(parsed(module_text(b.f->module)), 1)->function;
    for (uint32_t i = 0; i < b.f->pins.count; i++) {
        value before = operand(b.f, b.f->pins.items[i], 0), after = operand(copy, copy->pins.items[i], 0);
        size_t size = word_count(type_at(context, type_of(&b, before))->bits) * sizeof(uint64_t);
        REQUIRE(!memcmp(constant_words(b.f, before), constant_words(copy, after), size), "%s became %s",
                describe_node(b.f, before), describe_node(copy, after));
    }
}

static const struct {
    const char *text, *message;
} bad_files[] = {
    {"function @f()", "1:1: error: expected the format's version, 'dag 1', found 'function'"},
    {"dag 1\rdata @g\r", "1:6: error: the byte 0x0d (CR) alone does not end a line"},
    {"; a comment\rdag 1\rdata @g\n", "1:12: error: the byte 0x0d (CR) alone does not end a line"},
    {"dag 2", "1:5: error: this release reads version 1 of the format, not version 2"},
    {"dag 1\nglobal @g", "2:1: error: expected a statement"},
    {"dag 1\ndata @g\ndata @g", "3:6: error: an earlier symbol has this name"},
    {"dag 1\ncpu \"a\"\ncpu \"b\"", "3:1: error: the cpu is given twice"},
    {"dag 1\ncpu \"a\nb\"", "2:5: error: this string does not end on its line"},
    {"dag 1\ncpu \"\xc3\xa9\\q\"", "2:7: error: unknown escape"},
    {"dag 1\ndata @\"a\\00\"", "2:7: error: this string cannot hold a zero byte"},
    {"dag 1\ndata @g align 4294967296", "2:15: error: this number cannot go beyond 4294967295"},
    {"dag 1\ndata @g size 2 { bytes \"a\" }", "2:6: error: the size is 2, but there are 1 bytes"},
    {"dag 1\ndata @g {", "2:10: error: expected 'bytes', 'zeros', 'relocation' or '}', found the end of the file"},
    {"dag 1\ndata @g sideways", "2:9: error: expected an attribute"},
    {"dag 1\nalias @a { relocation @b }", "2:23: error: no function, data or alias has this name"},
    {"dag 1 1", "1:7: error: expected the end of the line, found '1'"},
    {"dag", "1:4: error: expected a number, found the end of the file"},
    {"dag 1x", "1:5: error: expected a number, found '1x'"},
    {"dag 1\n\xc3\xa9", "2:1: error: expected a statement, such as 'function' or 'data', found the byte 0xc3"},
    {"dag 1\ncpu z10", "2:5: error: expected a string"},
    {"dag 1\ndata g", "2:6: error: expected a name that starts with '@'"},
    {"dag 1\nfunction @f(<x i8>)", "2:13: error: expected a type"},
    {"dag 1\nfunction @f(ptr addrspace(16777216))", "2:13: error: expected a type"},
    {"dag 1\nfunction @f(<0 x i8>)", "2:13: error: a vector needs at least one lane"},
    {"dag 1\nfunction @f(<2 x glue>)", "2:13: error: a vector cannot have lanes of type glue"},
    {"dag 1\nfunction @f(i32x)", "2:13: error: expected a type, found 'i32x'"},
    {"dag 1\nfunction @f() {\n ret\n", "4:1: error: expected '}', found the end of the file"},
};

TEST(a_bad_file_is_refused_at_its_line_and_column)
{
    ASSERT_FAILS(LGL_ERROR_INVALID, bad_files[iteration].message, parsed(bad_files[iteration].text));
    ck_assert_ptr_null(context->owned);
}

/* Each starts on line 3, in a function of %x: i32 and %p: ptr. */
static const struct {
    const char *text, *message;
} bad_bodies[] = {
    {"%y = plus %x, 1 : i32", "3:6: error: expected an operation, found 'plus'"},
    {"%y = add %x, %z : i32", "3:14: error: %z is not defined in this function"},
    {"%x = add 1, 1 : i32", "3:1: error: %x is defined twice"},
    {"%y = add %x, 1", "3:15: error: expected ':' and the result's type, found the end of the line"},
    {"%y = uaddo %x, 1 : i32, i1", "3:6: error: the line has 1 name but 2 types"},
    {"%y = add i64 %x, 1 : i32", "3:10: error: this value is i32, not i64"},
    {"%y = add %x, %x, %x, %x : i32", "3:6: error: add takes two integers of one type"},
    {"%y = add %x, 4294967296 : i32", "3:14: error: this number does not fit in i32"},
    {"%y = add %x, -2147483649 : i32", "3:14: error: this number does not fit in i32"},
    {"%y = add %x, 1.5 : i32", "3:14: error: this is not a literal of type i32"},
    {"%y = fneg 0.1 : float", "3:11: error: write the bits in hexadecimal: this is not exactly a normal float"},
    {"%y = fneg 65536 : half", "this is not exactly a normal half"},
    {"%y = icmp %x, 1 : i1", "3:17: error: expected a test, such as 'ult', found ':'"},
    {"%y = fcmp half 0, 0 : i1", "3:21: error: expected a test, such as 'olt'"},
    {"%y = reduce %x : i32", "3:16: error: expected an operation to fold with"},
    {"foreign %x", "3:11: error: expected a name in quotes"},
    {"%y = shuffle %x, %x : i32", "3:21: error: expected 'mask' and a list of lanes"},
    {"debug_value %x", "3:15: error: expected 'variable'"},
    {"%y = sext_low %x : i32", "3:18: error: expected 'bits' and a number"},
    {"cmpxchg %p, %x, %x seq_cst else", "3:32: error: expected an ordering"},
    {"%y = add %x, 0x10000000000000000 : i32", "3:14: error: this number does not fit in i32"},
    {"%y = fneg 18446744073709551616 : fp128", "3:11: error: write the bits in hexadecimal: these are too many digits"},
    {"%y = fneg -0x1 : float", "3:11: error: hexadecimal gives the bits, sign and all, of a float"},
    {"%y = freeze %\"a b\" : i32", "3:13: error: %\"a b\" is not defined"},
    {"%y = load ptr : i8", "3:15: error: expected a value after its type"},
    {"%y = add %x, : i32", "3:14: error: expected an operand"},
    {"%y = const @f : ptr", "3:12: error: expected a number"},
    {"%y = address 0 : ptr", "3:14: error: expected a symbol"},
    {"undef : i8, i8", "3:1: error: undef gives one value"},
    {"^top(%y: i8):", "3:5: error: the entry block's parameters are written after the function's name"},
    {"br_if %x,", "3:10: error: expected an operand or a block"},
    {"%y = load %p align 3 : i8", "3:20: error: this must be a power of two"},
    {"store %p, 1", "3:11: error: this literal needs the type of a value before it"},
    {"%y = add %z, 1 : i32\n%z = add %y, 1 : i32", "4:10: error: the graph has a cycle: %y depends on this line"},
    {"store %p, %y\n%y = load %p : i8", "4:6: error: the graph has a cycle: the effect above this one"},
    {"%e = entry : chain", "3:6: error: entry comes with its block"},
    {"^a:\n^b:", "4:1: error: expected a terminator"},
    {"ret", "4:1: error: expected a label or '}', since the block has ended"},
    {"br ^b\n^a:", "3:4: error: ^b is not defined in this function"},
    {"br ^a\n^a(%y: i8):", "3:4: error: this block takes 1 argument, not 0"},
    {"br ^a(1)\n^a(%y: i8 signext):", "4:3: error: a block's parameters have only names and types"},
    {"%y = zext %x : i16", "3:6: error: zext gives a wider type, but here it is (i32) -> (i16)"},
    {"%y = freeze i32 @f : i32", "3:17: error: address takes nothing and gives one pointer"},
};

TEST(a_bad_line_is_refused_at_its_line_and_column)
{
    const char *text =
        scratch_format(context, "function @f(%%x: i32, %%p: ptr) {\n%s\nret\n}", bad_bodies[iteration].text);
    ASSERT_FAILS(LGL_ERROR_INVALID, bad_bodies[iteration].message, parsed_function(text));
}

TEST(an_error_shows_its_line_with_a_caret)
{
    ASSERT_FAILS(LGL_ERROR_INVALID, "", parsed("dag 1\r\n\tdata @\"\xc3\xa9\" ?\r\n"));
    ck_assert_str_eq(context->message, "test.dag:2:12: error: expected an attribute, '{' or the end of the line, found "
                                       "'?'\n\tdata @\"\xc3\xa9\" ?\n\t          ^");
    ASSERT_FAILS(LGL_ERROR_INVALID, "t:2:1: error: a zero byte", parse_module(context, "t", "dag 1\n\0x", 8, NULL));
}

TEST(a_limit_keeps_its_status_and_gains_a_place)
{
    ASSERT_FAILS(LGL_ERROR_LIMIT, "2:13: error: i2000000 exceeds the integer width limit",
                 parsed_function("function @f(i2000000)"));
    ASSERT_FAILS(LGL_ERROR_UNSUPPORTED, "2:13: error: scalable", parsed_function("function @f(<vscale x 2 x i8>)"));
    ASSERT_FAILS(LGL_ERROR_LIMIT, "2:13: error: a vector of 65537 lanes", parsed_function("function @f(<65537 x i8>)"));
    ASSERT_FAILS(LGL_ERROR_LIMIT, "2:13: error: a number in this type does not fit in 64 bits",
                 parsed_function("function @f(i99999999999999999999)"));
    ASSERT_FAILS(LGL_ERROR_LIMIT, "2:13: error: a number in this type does not fit in 64 bits",
                 parsed_function("function @f(<18446744073709551616 x i8>)"));
    context->max_nodes = 3;
    ASSERT_FAILS(LGL_ERROR_LIMIT, "5:1: error: the graph exceeds the node budget",
                 parsed_function("function @f() {\ntrap\ntrap\ntrap\nret\n}"));
}

TEST(the_functions_of_a_text_share_one_allowance_of_unused_pin_numbers)
{
    const char *body = "(%x: i8) {\npin %x number 600000\npin %x number 599999\nret\n}\n";
    ck_assert_uint_eq(parsed_function(scratch_format(context, "function @f%s", body))->pins.count, 600001);
    ASSERT_FAILS(LGL_ERROR_INVALID, "8:1: error: too many pin numbers are left unused",
                 parsed_function(scratch_format(context, "function @f%sfunction @g%s", body, body)));
    ASSERT_FAILS(LGL_ERROR_INVALID, "3:1: error: too many pin numbers are left unused",
                 parsed_function("function @f(%x: i8) {\npin %x number 4294967295\nret\n}"));
}

static bool read_seed(void *user, struct lexer *lexer, lgl_module *module)
{
    (void)module;
    if (!accept_word(lexer, "seed"))
        return false;
    *(int64_t *)user = expect_signed(lexer);
    return true;
}

TEST(an_extension_reads_its_own_statements)
{
    int64_t seed = 0;
    const char text[] = "dag 1\nseed -9223372036854775808\ndata @g\n";
    lgl_module *module =
        parse_module(context, "t", text, strlen(text), &(struct format_extension){read_seed, &seed, NULL});
    ck_assert_int_eq(seed, INT64_MIN);
    ck_assert_uint_eq(module->symbols.count, 1);
}

/* Arithmetic, loads and forked chains in two blocks, with some of it replaced and swept. */
static lgl_function *rewritten_function(enum reuse reuse, uint64_t seed)
{
    static const enum op ops[] = {OP_ADD, OP_SUB, OP_MUL, OP_UMIN, OP_UDIV};
    builder b = new_function(TYPE_I32, 3);
    scatter_slots(&b, reuse, 50);
    block_id next = block_new(b.f, "next", NULL, 0);
    for (uint32_t i = 0; i < 3; i++)
        keep(&b, param(&b, i));
    for (uint32_t i = 0; i < 60; i++) {
        if (i == 30) {
            build_terminator(&b, OP_BR, NULL, 0, &next, 1);
            builder_enter(&b, next);
        }
        value x = operand(b.f, b.f->pins.items[random_below(&seed, b.f->pins.count)], 0);
        value y = operand(b.f, b.f->pins.items[random_below(&seed, b.f->pins.count)], 0);
        if (!random_below(&seed, 8))
            builder_enter(&b, b.block);
        keep(&b, binary(&b, ops[random_below(&seed, COUNT_OF(ops))], x, y));
        if (i % 25 == 24)
            replace_all_uses(b.f, param(&b, 1 + i / 25), param(&b, 0));
    }
    finish(&b);
    for (uint32_t i = 0; i < b.f->pins.count; i++)
        if (random_below(&seed, 4))
            node_delete(b.f, b.f->pins.items[i]);
    if (seed & 1)
        function_sweep(b.f);
    return b.f;
}

static const char *drawn(lgl_module *module, legality_test *is_legal)
{
    struct text text = {.context = context};
    print_dot(&text, module, is_legal, NULL);
    return text_string(&text);
}

TEST(text_is_the_same_under_every_reuse_policy_and_after_a_round_trip)
{
    for (uint64_t seed = 0; seed < 100; seed++) {
        lgl_module *module = rewritten_function(REUSE_NEVER, seed)->module;
        const char *text = module_text(module);
        REQUIRE(!strcmp(module_text(parsed(text)), text), "a round trip changed:\n%s", text);
        for (enum reuse reuse = REUSE_LIFO; reuse <= REUSE_RANDOM; reuse++) {
            lgl_module *other = rewritten_function(reuse, seed)->module;
            REQUIRE(!strcmp(module_text(other), text), "policy %d changed:\n%s", reuse, text);
            REQUIRE(!strcmp(drawn(other, NULL), drawn(module, NULL)), "policy %d changed the drawing", reuse);
        }
    }
}

TEST(the_parse_order_is_the_order_in_which_nodes_come_back)
{
    lgl_module *module =
        iteration
            ? parsed(project_file(iteration == 1 ? "tests/compat/printed-1.dag" : "tests/compat/handwritten-1.dag"))
            : rewritten_function(REUSE_RANDOM, 5)->module;
    lgl_module *copy = parsed(module_text(module));
    for (symbol_id id = 1; id <= module->symbols.count; id++) {
        lgl_function *f = symbol_at(module, id)->function, *g = symbol_at(copy, id)->function;
        if (!f)
            continue;
        ck_assert_uint_eq(f->node_count, g->node_count);
        const node_id *expected = nodes_in_parse_order(f), *made = nodes_by_serial(g);
        for (uint32_t i = 0; i < f->node_count; i++) {
            const struct node *a = node_at(f, expected[i]), *b = node_at(g, made[i]);
            ck_assert(a->op == b->op && a->type == b->type && a->block == b->block);
        }
    }
}

TEST(a_run_of_zeros_is_one_line_and_counts_against_the_budget)
{
    lgl_module *module = parsed("dag 1\ndata @g {\n bytes \"a\"\n zeros 1000000\n bytes \"z\"\n}");
    const struct symbol *data = module_find(module, "g");
    ck_assert_uint_eq(data->size, 1000002);
    ck_assert_uint_eq(data->bytes[1000001], 'z');
    ck_assert_ptr_nonnull(strstr(module_text(module), "\n  zeros 999968\n  bytes \"\\00z\"\n"));
    ASSERT_FAILS(LGL_ERROR_LIMIT, "budget", parsed("dag 1\ndata @g {\n zeros 4000000000\n}"));
}

TEST(a_description_names_values_by_serial)
{
    lgl_function *f = parsed_function("function @f(%p: ptr) {\n %v = load %p align 4 : i128\n"
                                      "%w = add nsw %v, -1 : i128\n store @f, %w\n ret\n}");
    node_id load = nth_node(f, OP_LOAD, 0), sum = nth_node(f, OP_ADD, 0);
    ck_assert_str_eq(describe_node(f, load), "%3, %4 = load %1, %2 align 4 : i128, chain");
    ck_assert_str_eq(describe_node(f, sum), "%6 = add nsw %3, i128 -1 : i128");
    ck_assert_str_eq(describe_node(f, nth_node(f, OP_STORE, 0)), "%8 = store %4, ptr @f, %6 : chain");
    node_morph(f, sum, OP_PARTS);
    drop_operands(f, node_at(f, sum));
    ck_assert_str_eq(describe_node(f, sum), "%6 = parts : i128");
    node_id unused = nth_node(f, OP_CONST, 0);
    node_delete(f, unused);
    ck_assert_str_eq(describe_node(f, unused), "(deleted)");
}

TEST(a_description_stays_short)
{
    builder b = new_function(TYPE_I8, 1000);
    type_id wide = type_int(context, 65536);
    ck_assert_uint_lt(strlen(describe_node(b.f, param(&b, 0))), 150);
    ck_assert_uint_lt(strlen(describe_node(b.f, constant_ones(&b, wide, 0, 60000))), 150);
}

static bool is_narrow(void *user, type_id type)
{
    (void)user;
    return type != TYPE_I128;
}

TEST(a_drawing_tells_apart_illegal_values_chains_and_glue)
{
    lgl_function *f = parsed_function("function @\"a\\\"b\\n&\"(%x: i128) -> i8 {\n %t = trunc %x : i8\n"
                                      "%a, %g = addc %t, 1 : i8, glue\n %b, %h = adde 2, 3, %g : i8, glue\n ret %b\n}");
    const char *dot = drawn(f->module, is_narrow);
    assert_holds(dot, "label=\"@\\\"a\\\\\\\"b\\\\n&amp;\\\"\";");
    assert_holds(dot, "n1_2 [label=\"%2 = params : i128\", color=\"#c62828\", fillcolor=");
    assert_holds(dot, "n1_2 -> n1_3 [color=\"#c62828\"];");
    assert_holds(dot, "n1_3 -> n1_5;");
    assert_holds(dot, "n1_5 -> n1_9 [penwidth=4");
    assert_holds(dot, "n1_1 -> n1_11 [style=dashed");
    ck_assert_ptr_null(strstr(drawn(f->module, NULL), "#c62828"));
}

TEST(a_long_line_is_cut_between_characters)
{
    struct text wide = {.context = context};
    for (int i = 0; i < 100; i++)
        text_add(&wide, "\xe2\x82\xac");
    const char *euros = text_string(&wide);
    ASSERT_FAILS(LGL_ERROR_INVALID,
                 "2:108: error:", parsed(scratch_format(context, "dag 1\ncpu \"%s\" ?;;;%s", euros, euros)));
    ck_assert_str_eq(strchr(context->message, '\n'),
                     scratch_format(context, "\n%.*s\" ?;;;%.*s\n%41s^", 39 * 3, euros, 25 * 3, euros, ""));
}

TEST(unused_leaves_and_empty_variadic_tails_print_as_they_were)
{
    const char *text = "dag 1\n\nfunction @f(%0: ptr) {\n  %1 = undef : i8\n  %2 = block_address ^a : ptr\n"
                       "  call %0(...)\n  call %0(i8 1, ...)\n  br ^a\n^a:\n  ret\n}\n";
    ck_assert_str_eq(module_text(parsed(text)), text);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_printed_sample_prints_as_it_was);
    tcase_add_test(tests, the_handwritten_sample_means_what_it_did);
    tcase_add_test(tests, the_manual_names_every_operation_and_its_examples_parse);
    tcase_add_test(tests, the_text_fills_in_the_module);
    tcase_add_test(tests, line_ends_marks_and_tabs_change_nothing);
    tcase_add_test(tests, an_empty_file_is_an_empty_module);
    tcase_add_test(tests, the_parser_folds_nothing);
    tcase_add_test(tests, every_byte_survives_in_a_name);
    tcase_add_loop_test(tests, a_literal_has_the_bits_that_it_spells, 0, COUNT_OF(literals));
    tcase_add_test(tests, constants_of_every_kind_keep_their_bits);
    tcase_add_loop_test(tests, a_bad_file_is_refused_at_its_line_and_column, 0, COUNT_OF(bad_files));
    tcase_add_loop_test(tests, a_bad_line_is_refused_at_its_line_and_column, 0, COUNT_OF(bad_bodies));
    tcase_add_test(tests, an_error_shows_its_line_with_a_caret);
    tcase_add_test(tests, a_limit_keeps_its_status_and_gains_a_place);
    tcase_add_test(tests, the_functions_of_a_text_share_one_allowance_of_unused_pin_numbers);
    tcase_add_test(tests, an_extension_reads_its_own_statements);
    tcase_add_test(tests, text_is_the_same_under_every_reuse_policy_and_after_a_round_trip);
    tcase_add_loop_test(tests, the_parse_order_is_the_order_in_which_nodes_come_back, 0, 3);
    tcase_add_test(tests, a_run_of_zeros_is_one_line_and_counts_against_the_budget);
    tcase_add_test(tests, a_description_names_values_by_serial);
    tcase_add_test(tests, a_description_stays_short);
    tcase_add_test(tests, a_drawing_tells_apart_illegal_values_chains_and_glue);
    tcase_add_test(tests, a_long_line_is_cut_between_characters);
    tcase_add_test(tests, unused_leaves_and_empty_variadic_tails_print_as_they_were);
}
