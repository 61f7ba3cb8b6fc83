/* The verifier refuses each kind of wrong graph, and says why. */
#include "dag/graph/cse.h"
#include "tests/unit/graphs.h"

struct refusal {
    const char *text, *message;
};

static lgl_function *with_line(const char *line)
{
    return parsed_function(scratch_format(context,
                                          "function @f(%%x: i32, %%b: i8, %%p: ptr, %%d: double, %%v: <4 x i8>, "
                                          "%%m: <4 x i1>, %%w: <2 x float>) {\n%s\nret\n}",
                                          line));
}

static const char *const good_lines[] = {
    "select %b, %v, %v : <4 x i8>",
    "select %v, %m, %m : <4 x i1>",
    "icmp_mask eq %p, 0 : i77",
    "uaddo %v, %v : <4 x i8>, <4 x i32>",
    "ptradd %p, i1 1 : ptr",
    "alloca i200 1 align 4294967296 : ptr",
    "memset %p, %x, %b",
    "masked_store %p, %v, %m",
    "extract_at %v, i128 9 : i64",
    "build %x, %b : <2 x i3>",
    "umul_fix %b, %b scale 8 : i8",
    "sext_low %b bits 8 : i8",
    "to_bits %d : i65",
    "bitcast %p : <1 x ptr>",
    "bitcast %w : double",
    "load %p narrow 2 seq_cst : i19",
    "atomic_rmw fadd %p, %w monotonic : <2 x float>",
    "reduce maximumnum %w : float",
    "last_active %v, %m, %b : i8",
};

TEST(unusual_but_meaningful_operations_pass)
{
    verify_module(with_line(good_lines[iteration])->module);
}

static const struct refusal bad_lines[] = {
    {"add %x, %b : i32", "add takes two integers of one type and gives that type, but here it is (i32, i8) -> (i32)"},
    {"add %d, %d : double", "takes two integers"},
    {"fadd %x, %x : i32", "takes two floats"},
    {"fshl %x, %x : i32", "takes three integers"},
    {"add %x, %x", "-> ()"},
    {"icmp eq %v, %v : i1", "an integer for each lane"},
    {"ucmp %p, %p : i8", "takes two integers"},
    {"scmp %x, %x : i1", "at least two bits"},
    {"uaddo %v, %v : <4 x i8>, i1", "flag for each lane"},
    {"add_carry %x, %x, %b : i32, i1", "gives those two types"},
    {"addc %v, %v : <4 x i8>, glue", "scalar integers"},
    {"zext %x : i32", "gives a wider type"},
    {"sext %v : i64", "for each lane"},
    {"trunc %b : i32", "gives a narrower type"},
    {"fpext half 1.0 : bfloat", "gives a wider type"},
    {"fptrunc %d : fp128", "gives a narrower type"},
    {"to_bits %d : i32", "holds all the float's bits"},
    {"from_bits %x : double", "holds all the float's bits"},
    {"bitcast %x : double", "keeps the number of bits"},
    {"bitcast %p : i64", "makes or takes no pointer"},
    {"bitcast %p : <2 x ptr>", "makes or takes no pointer"},
    {"addrspacecast %p : ptr", "another address space"},
    {"ptradd %x, %x : i32", "takes a pointer"},
    {"ptrtoint %x : i64", "takes a pointer"},
    {"inttoptr %p : ptr", "takes an integer"},
    {"bswap %b : i8", "whole pairs of bytes"},
    {"sext_low %b bits 0 : i8", "must be from 1 to 8, not 0"},
    {"umul_fix %b, %b scale 9 : i8", "the scale of umul_fix on i8 must be from 0 to 8, not 9"},
    {"sdiv_fix %b, %b scale 8 : i8", "must be from 0 to 7"},
    {"is_fpclass %d classes 1024 : i1", "must be from 0 to 1023"},
    {"ldexp %w, %x : <2 x float>", "an integer for each lane"},
    {"frexp %d : double, double", "an integer for each lane"},
    {"modf %d : double, float", "its type twice"},
    {"select %m, %w, %w : <2 x float>", "an integer condition"},
    {"select %b, entry, entry : chain", "two values"},
    {"freeze entry : chain", "takes a value"},
    {"and nsw %x, %x : i32", "and cannot have the flag nsw"},
    {"build %b, %b : <3 x i8>", "a scalar for each lane"},
    {"build %b : <1 x i32>", "a scalar for each lane"},
    {"extract %v lane 4 : i8", "must be from 0 to 3, not 4"},
    {"extract %v lane 0 : i7", "holds a lane"},
    {"insert %w, %d lane 0 : <2 x float>", "holds a lane"},
    {"insert_at %v, %b, %d : <4 x i8>", "an integer index"},
    {"shuffle %v, %v mask [0, 8] : <2 x i8>", "names lane 8, but the operands have only 8"},
    {"shuffle %v, %v mask [0] : <2 x i8>", "gives 2 lanes, but its mask has 1"},
    {"shuffle %v, %m mask [0] : <1 x i8>", "two vectors of one type"},
    {"reduce sub %v : i8", "reduce cannot fold lanes of i8 with sub"},
    {"reduce fadd %v : i8", "cannot fold"},
    {"reduce add %x : i32", "takes a vector"},
    {"reduce_ordered minnum float 0.0, %w : float", "cannot fold"},
    {"compress %w, %m, %w : <2 x float>", "a mask"},
    {"last_active %v, %m, %x : i32", "a mask and a lane"},
    {"load %x : i8", "takes an address"},
    {"load %p : glue", "gives a value"},
    {"load %p narrow 2 : i15", "a narrow access of 2 bytes needs an integer at least that wide, not i15"},
    {"store %p, %d narrow 4", "needs an integer"},
    {"load %p acquire : i24", "a power of two of bytes"},
    {"load %p acquire : i4", "a power of two of bytes"},
    {"load %p acquire : <3 x ptr>", "a power of two of bytes"},
    {"load %p release : i8", "a releasing ordering"},
    {"store %p, %b acquire", "an acquiring ordering"},
    {"store %p, %b weak", "a way to fail"},
    {"store %p, %b source_align 2", "a source alignment"},
    {"store %p, %b align 8589934592", "an alignment above 2^32"},
    {"store %p, entry", "an address and a value"},
    {"store %p, %b after %x", "first takes a chain"},
    {"atomic_rmw add %p, %x : i32", "weaker than monotonic"},
    {"atomic_rmw add %p, %d seq_cst : double", "takes a scalar integer"},
    {"atomic_rmw fmax %p, %x seq_cst : i32", "takes a float"},
    {"cmpxchg %p, %x, %x seq_cst else release : i32, i1", "a failure ordering"},
    {"cmpxchg %p, %d, %d seq_cst else seq_cst : double, i1", "two integers or pointers"},
    {"fence monotonic", "weaker than acquire"},
    {"memcpy %p, %p, %x seq_cst", "cannot have an ordering"},
    {"memset %p, %p, %x", "an integer byte"},
    {"slot %x : ptr", "must be a constant"},
    {"gather %p, %m, %v : <4 x i8>", "takes addresses"},
    {"masked_load %p, %m, %w : <2 x float>", "equal lanes"},
    {"masked_store %p, %m, %v narrow 1", "a narrow size"},
    {"call %x()", "a pointer to call"},
    {"call %p(%x byval)", "only a pointer parameter can be byval or sret"},
    {"va_start %p", "needs a variadic function"},
    {"va_arg %p", "gives a value"},
    {"join %x : chain", "takes chains"},
    {"pin entry number 0", "takes values"},
    {"pin %x number 1\npin %b number 1", "another pin has the number 1"},
    {"part %x number 0 : i8", "exists only while a function is being legalized"},
    {"foreign_pure \"f\" : glue, i8", "glue only after them"},
    {"%s, %g = addc %x, 1 : i32, glue\nsube %x, 1, %g : i32, glue", "sube cannot take glue from addc"},
    {"%s, %g = addc %x, 1 : i32, glue\nadde %x, 1, %g : i32, glue\nadde %x, 2, %g : i32, glue", "only one user"},
};

TEST(a_wrong_operation_is_refused)
{
    ASSERT_FAILS(LGL_ERROR_INVALID, bad_lines[iteration].message, with_line(bad_lines[iteration].text));
}

#define INVOKE "%r = invoke %p() : i32\n"
#define PAD "^pad:\nlanding_pad cleanup\n"

static const struct refusal bad_flows[] = {
    {"br_if %x, ^a, ^b\n^a:\n%y = add %x, 1 : i32\nbr ^b\n^b:\npin %y number 0",
     "8:1: error: %y is defined in ^a, which does not dominate this use"},
    {"%c = trap : chain\nbr ^a\n^a:\ntrap after %c", "a chain cannot come from another block"},
    {"%s, %g = addc %x, 1 : i32, glue\nbr ^a\n^a:\nadde %x, 1, %g : i32, glue", "glue cannot come from another block"},
    {"^top:\nbr ^top\n^a:", "nothing may branch to the entry block"},
    {"br ^a(%x)\n^a(i8):", "parameter 1 of ^a is i8, but the branch passes i32"},
    {"br %x, ^a\n^a:", "passes more arguments"},
    {"br ^a, ^a\n^a:", "br needs 1 successor, not 2"},
    {"br_if %p, ^a, ^a\n^a:", "first takes a scalar integer"},
    {"br_indirect %x, ^a\n^a:", "first takes a pointer"},
    {"switch %x\n^a:", "needs a default successor"},
    {"switch %x, ^a, %x ^a\n^a:", "case 1 of the switch must be a constant of type i32"},
    {"switch %x, ^a, ^a\n^a:", "case 1 of the switch must be a constant"},
    {"switch %x, ^a, 1 ^a, 1 ^a\n^a:", "case 2 of the switch repeats"},
    {"ret %x\n^a:", "ret has 1 values, but the function gives 0"},
    {"unreachable %x\n^a:", "takes nothing"},
    {"br ^a(undef)\n^a(chain):", "needs the type of a value"},
    {"ret\n^a(chain):", "4:1: error: params takes nothing and gives values"},
    {"^top:\npin block_address ^top number 0", "a block other than the entry"},
    {INVOKE, "must end in br_unwind"},
    {"tail_call %p()\nbr ^a\n^a:", "must end in ret"},
    {"tail_call %p()\ntail_call %p()", "only one invoke or tail_call"},
    {"tail_call %p()\ntrap after entry", "tail_call must be on the chain"},
    {"br_unwind ^a, ^pad\n^a:\nret\n" PAD, "needs an invoke"},
    {INVOKE "br_unwind ^a, ^a\n^a:", "so it needs a landing_pad"},
    {"br ^pad\n" PAD, "only unwinding may enter it"},
    {"landing_pad", "the entry block cannot have a landing_pad"},
    {"ret\n^a:\ntrap\nlanding_pad", "the first effect"},
    {"ret\n^a(%q: ptr):\nlanding_pad %q", "can use nothing from there"},
    {INVOKE "br_unwind ^a, ^pad\n^a:\nret\n" PAD "pin %r number 0", "%r exists only if the invoke in ^0 returns"},
    {INVOKE "%s = add %r, 1 : i32\nbr_unwind ^a, ^pad\n" PAD "br ^a\n^a:\npin %s number 0", "%s exists only if"},
    {INVOKE "br_unwind ^a, ^pad(%r)\n^a:\nret\n^pad(i32):\nlanding_pad", "%r exists only if"},
};

TEST(wrong_control_flow_is_refused)
{
    const char *text =
        scratch_format(context, "function @f(%%x: i32, %%p: ptr) {\n%s\nret\n}", bad_flows[iteration].text);
    ASSERT_FAILS(LGL_ERROR_INVALID, bad_flows[iteration].message, parsed_function(text));
}

static const struct refusal bad_symbols[] = {
    {"data @\"\"", "a symbol needs a name"},
    {"data @g align 3", "an alignment must be a power of two"},
    {"data @g space 16777216", "below 2^24"},
    {"data @g personality @g", "only a function has"},
    {"function @f() size 1", "a function has no size"},
    {"function @f(glue)", "a parameter or a result must be"},
    {"function @f(i8 signext zeroext)", "both signext and zeroext"},
    {"function @f(ptr byval align 3)", "must be a power of two"},
    {"function @f(ptr byval sret)", "both byval and sret"},
    {"function @f() -> i8 {\nret i16 0\n}", "ret has i16 where the function gives i8"},
    {"function @f() -> ptr sret", "only a pointer parameter"},
    {"function @f() was (chain)", "a parameter or a result must be"},
    {"data @g size 8 { relocation @g }", "from 1 to 8 bytes"},
    {"data @g size 8 { relocation @g at 4 size 8 }", "beyond the end"},
    {"data @g size 16 { relocation @g size 8 relocation @g at 4 size 8 }", "not overlap"},
    {"data @g size 8 { relocation @g block 1 size 8 }", "a block that its symbol does not have"},
    {"alias @a", "exactly one relocation"},
    {"alias @a { relocation @b }\nalias @b { relocation @c }\nalias @c { relocation @b }",
     "3:7: error: this alias stands"},
};

TEST(a_wrong_symbol_is_refused)
{
    ASSERT_FAILS(LGL_ERROR_INVALID, bad_symbols[iteration].message, parsed_function(bad_symbols[iteration].text));
}

TEST(an_operation_is_checked_before_it_is_made)
{
    builder b = new_function(TYPE_I32, 2);
    value in[] = {param(&b, 0), param(&b, 1)};
    struct operation operation = {OP_ICMP, 0, TEST_SLT, 2, 1, in, &(type_id){TYPE_I8}};
    verify_operation(b.f, &operation);
    operation.detail = TEST_SIGNED | TEST_NE;
    ASSERT_FAILS(LGL_ERROR_INVALID, "in @f: icmp needs an integer test", verify_operation(b.f, &operation));
    operation.op = OP_ADD;
    ASSERT_FAILS(LGL_ERROR_INVALID, "add takes no detail", verify_operation(b.f, &operation));
    operation.op = OP_COUNT;
    ASSERT_FAILS(LGL_ERROR_INVALID, "is not an operation", verify_operation(b.f, &operation));
}

TEST(no_operation_takes_a_detail_that_names_nothing)
{
    builder b = new_function(TYPE_I32, 0);
    for (enum op op = 0; op < OP_COUNT; op++)
        ASSERT_FAILS(LGL_ERROR_INVALID, op_table[op].name,
                     verify_operation(
                         b.f, &(struct operation){
                                  .op = op, .detail = UINT32_MAX, .result_count = 1, .types = &(type_id){TYPE_GLUE}}));
}

TEST(a_terminator_is_checked_against_its_successors_before_it_is_made)
{
    builder b = new_function(TYPE_I32, 1);
    block_id next = block_new(b.f, "next", &(type_id){TYPE_I32}, 1);
    struct operation branch = {.op = OP_BR, .count = 1, .in = &(value){param(&b, 0)}};
    verify_terminator(b.f, &branch, &next, 1);
    ASSERT_FAILS(LGL_ERROR_INVALID, "has no block 2", verify_terminator(b.f, &branch, &(block_id){2}, 1));
    ASSERT_FAILS(LGL_ERROR_INVALID, "to the entry block", verify_terminator(b.f, &branch, &(block_id){0}, 1));
    ASSERT_FAILS(LGL_ERROR_INVALID, "trap does not end a block",
                 verify_terminator(b.f, &(struct operation){.op = OP_TRAP}, NULL, 0));
    branch.count = 0;
    ASSERT_FAILS(LGL_ERROR_INVALID, "the branch passes nothing", verify_terminator(b.f, &branch, &next, 1));
    ASSERT_FAILS(LGL_ERROR_INVALID, "the block has no terminator", verify_function(b.f, VERIFY_FINISHED));
}

TEST(parts_and_a_changed_signature_pass_only_during_a_rewrite)
{
    lgl_function *f = with_line("mul %x, %x : i32");
    node_id product = nth_node(f, OP_MUL, 0);
    f->symbol->signature = signature_of_types(context, NULL, 0, NULL, 0);
    ASSERT_FAILS(LGL_ERROR_INVALID, "has 7 parameters, but the signature has 0", verify_function(f, VERIFY_FINISHED));
    node_morph(f, product, OP_PARTS);
    drop_operands(f, node_at(f, product));
    verify_function(f, VERIFY_REWRITING);
    ASSERT_FAILS(LGL_ERROR_INVALID, "being legalized\n  %9 = parts : i32", verify_node(f, product, VERIFY_FINISHED));
}

/* Each breaks a table behind the graph's back, and gives what the verifier must then say. */
static const char *corrupt(lgl_function *f, int how)
{
    node_id sum = nth_node(f, OP_ADD, 0), other = nth_node(f, OP_ADD, 1);
    uint32_t use = node_at(f, sum)->operands + 1;
    switch (how) {
    case 0: use_unlink(f, use_at(f, use)); return "use list";
    case 1: use_at(f, use)->user = other; return "operand 1 is not on its value's use list";
    case 2: use_at(f, use - 1)->value = 0; return "operand 0 is not a live value";
    case 3: cse_remove(f, operand(f, sum, 1)); return "missing from the CSE table";
    case 4: index_insert(context, &f->cse, 1, f->nodes.count); return "the CSE table holds";
    case 5:
        node_at(f, result_at(f, block_at(f, 0)->params, 2))->result_index = 1;
        return "result 2 does not point back";
    case 6: f->node_count++; return "the function counts";
    case 7: node_at(f, sum)->location = 9; return "location";
    case 8: node_at(f, sum)->block = 9; return "any other node in one of the function's";
    case 9:
        node_make_simple(f, &(struct node){.op = OP_CONST, .type = 1, .block = NO_BLOCK, .bits = 2}, NULL);
        return "beyond its width";
    case 10:
        node_make_simple(f, &(struct node){.op = OP_CONST, .type = 65, .block = NO_BLOCK}, NULL);
        return "the words";
    case 11: node_at(f, sum)->operands = f->uses.count; return "operands lie outside the function";
    case 12: use_at(f, use)->next = f->uses.count; return "operand 1 is not on its value's use list";
    case 13: node_at(f, sum)->first_use = use; return "the use list of result 0 starts at something else";
    case 14: block_at(f, 0)->entry = 0; return "has lost its entry";
    case 15: block_at(f, 0)->entry = sum; return "a block has only one entry";
    case 16: block_at(f, 0)->terminator = sum; return "a block has only one terminator";
    case 17: f->symbol->signature = 0; return "has no signature";
    default: f->broken = true; return "half rewritten";
    }
}

TEST(a_broken_table_is_found)
{
    lgl_function *f = with_line("add %x, 1 : i32\nadd %x, 2 : i32");
    const char *message = corrupt(f, iteration);
    ASSERT_FAILS(LGL_ERROR_INVALID, message, verify_function(f, VERIFY_REWRITING));
}

TEST(twins_that_cse_missed_are_found)
{
    lgl_function *f = with_line("add %x, 1 : i32");
    node_id sum = nth_node(f, OP_ADD, 0);
    node_at(f, sum)->is_merging = true;
    builder b = builder_at(f, 0);
    binary(&b, OP_ADD, operand(f, sum, 0), operand(f, sum, 1));
    node_at(f, sum)->is_merging = false;
    verify_links(f, sum);
    ASSERT_FAILS(LGL_ERROR_INVALID, "a twin that CSE did not merge", verify_function(f, VERIFY_FINISHED));
}

static signature_id one_parameter(struct param param, uint32_t fixed_count, bool variadic)
{
    return signature_intern(
        context,
        &(struct signature){.params = &param, .param_count = 1, .fixed_count = fixed_count, .variadic = variadic});
}

/* Each makes a module that no text can spell, and gives what the verifier must then say. */
static const char *spoil(lgl_module *module, int how)
{
    static const struct relocation to_nothing = {.symbol = 9, .size = 8};
    struct symbol *f = module_find(module, "f"), *data = module_find(module, "d"), *alias = module_find(module, "a");
    struct param byte = {.type = TYPE_I8};
    switch (how) {
    case 0: f->signature = 0; return "in @f: a function needs a signature";
    case 1:
        f->signature = one_parameter((struct param){.type = TYPE_I8, .flags = 1U << 20}, 1, false);
        return "an unknown flag";
    case 2:
        f->signature = one_parameter((struct param){.type = TYPE_I8, .size = 1}, 1, false);
        return "only a byval or sret";
    case 3: f->signature = one_parameter(byte, 0, true); return "no parameters after its ellipsis";
    case 4:
        f->signature = one_parameter((struct param){.type = TYPE_I16}, 1, false);
        return "parameter 1 is i8, but the signature says i16";
    case 5: f->personality = 9; return "the personality is not a symbol";
    case 6: f->flags = 0; return "a function with a body is defined";
    case 7: data->flags = 0; return "in @d: data that is only declared has no contents";
    case 8: data->relocations = &to_nothing; return "names no symbol";
    case 9: data->linkage = LINKAGE_COMMON + 1; return "the linkage is unknown";
    case 10:
        data->relocations = alias->relocations;
        data->kind = SYMBOL_ALIAS;
        return "in @d: the alias stands for itself";
    default: function_new(module, module_find(module, "g")); return "the function has no blocks";
    }
}

TEST(a_wrong_module_is_refused_however_it_was_made)
{
    lgl_module *module = parsed("dag 1\nfunction @f(%x: i8) {\nret\n}\nfunction @g()\n"
                                "data @d size 8 { relocation @f size 8 }\nalias @a { relocation @d }");
    const char *message = spoil(module, iteration);
    ASSERT_FAILS(LGL_ERROR_INVALID, message, verify_module(module));
}

TEST(only_a_variadic_signature_has_parameters_that_are_not_fixed)
{
    struct param byte = {.type = TYPE_I8};
    verify_signature(context, signature_at(context, one_parameter(byte, 0, true)));
    ASSERT_FAILS(LGL_ERROR_INVALID, "fixed parameters must be all of them",
                 verify_signature(context, signature_at(context, one_parameter(byte, 0, false))));
}

TEST(a_long_cycle_is_shown_by_its_start)
{
    builder b = new_function(TYPE_I32, 1);
    value first = binary(&b, OP_MUL, param(&b, 0), param(&b, 0)), last = first;
    for (int i = 1; i < 40; i++)
        last = binary(&b, OP_MUL, last, last);
    finish(&b);
    replace_operand(b.f, first, 0, last);
    ASSERT_FAILS(LGL_ERROR_INVALID, "(mul), and so on around 40 nodes", verify_function(b.f, VERIFY_FINISHED));
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, unusual_but_meaningful_operations_pass, 0, COUNT_OF(good_lines));
    tcase_add_loop_test(tests, a_wrong_operation_is_refused, 0, COUNT_OF(bad_lines));
    tcase_add_loop_test(tests, wrong_control_flow_is_refused, 0, COUNT_OF(bad_flows));
    tcase_add_loop_test(tests, a_wrong_symbol_is_refused, 0, COUNT_OF(bad_symbols));
    tcase_add_test(tests, an_operation_is_checked_before_it_is_made);
    tcase_add_test(tests, no_operation_takes_a_detail_that_names_nothing);
    tcase_add_test(tests, a_terminator_is_checked_against_its_successors_before_it_is_made);
    tcase_add_test(tests, parts_and_a_changed_signature_pass_only_during_a_rewrite);
    tcase_add_loop_test(tests, a_broken_table_is_found, 0, 19);
    tcase_add_test(tests, twins_that_cse_missed_are_found);
    tcase_add_loop_test(tests, a_wrong_module_is_refused_however_it_was_made, 0, 12);
    tcase_add_test(tests, only_a_variadic_signature_has_parameters_that_are_not_fixed);
    tcase_add_test(tests, a_long_cycle_is_shown_by_its_start);
}
