/* The embedder's hook, and the lowering of single operations. The emitter here runs each operation as it comes, so a
 * handle is the value itself. */
#include "tests/unit/embedder.h"

__extension__ typedef unsigned __int128 wide;

struct machine {
    bool carry;
    size_t count;
};

static uint64_t compare(uint64_t test, uint64_t x, uint64_t y)
{
    bool is_less = test & LGL_TEST_SIGNED ? (int64_t)x < (int64_t)y : x < y;
    return (test & (x == y ? LGL_TEST_EQUAL : is_less ? LGL_TEST_LESS : LGL_TEST_GREATER)) != 0;
}

/* For a machine whose one type is i64. Any operation but a glued one spoils the carry. */
static lgl_status execute(void *user, const lgl_operation *operation, lgl_value *results)
{
    struct machine *machine = user;
    uint64_t x = operation->operand_count > 0 ? operation->operands[0] : 0;
    uint64_t y = operation->operand_count > 1 ? operation->operands[1] : 0;
    wide result;
    switch (operation->op) {
    case LGL_OP_CONST: result = *(const uint64_t *)operation->data; break;
    case LGL_OP_ADD:
    case LGL_OP_ADDC: result = (wide)x + y; break;
    case LGL_OP_ADDE: result = (wide)x + y + machine->carry; break;
    case LGL_OP_SUB:
    case LGL_OP_SUBC: result = (wide)x - y; break;
    case LGL_OP_SUBE: result = (wide)x - y - machine->carry; break;
    case LGL_OP_MUL: result = (wide)x * y; break;
    case LGL_OP_UMULH: result = (wide)x * y >> 64; break;
    case LGL_OP_AND: result = x & y; break;
    case LGL_OP_OR: result = x | y; break;
    case LGL_OP_XOR: result = x ^ y; break;
    case LGL_OP_SHL: result = x << (y & 63); break;
    case LGL_OP_LSHR: result = x >> (y & 63); break;
    case LGL_OP_FSHL: result = ((wide)x << 64 | y) << (operation->operands[2] & 63) >> 64; break;
    case LGL_OP_FSHR: result = ((wide)x << 64 | y) >> (operation->operands[2] & 63); break;
    case LGL_OP_ICMP: result = compare(operation->detail, x, y); break;
    case LGL_OP_SELECT: result = operation->operands[x ? 1 : 2]; break;
    case LGL_OP_FREEZE: result = x; break;
    default: return LGL_ERROR_UNSUPPORTED;
    }
    machine->carry = operation->result_count == 2 ? result >> 64 != 0 : !machine->carry;
    machine->count++;
    results[0] = (uint64_t)result;
    return LGL_OK;
}

static lgl_options *options_with_carry(unsigned carry)
{
    lgl_target *target = lgl_target_new(context, "words");
    ASSERT_OK(lgl_target_add_legal(target, lgl_type_int(context, 64)));
    ASSERT_OK(lgl_target_set(target, LGL_TARGET_CARRY, carry));
    return lgl_options_new(target);
}

static wide lower_binary(const lgl_options *options, lgl_op op, wide x, wide y, bool is_constant,
                         struct machine *machine)
{
    lgl_type i128 = lgl_type_int(context, 128);
    uint64_t limbs[2][2] = {{(uint64_t)x, (uint64_t)(x >> 64)}, {(uint64_t)y, (uint64_t)(y >> 64)}};
    lgl_input inputs[] = {{i128, limbs[0], NULL, 2},
                          {i128, is_constant ? NULL : limbs[1], is_constant ? limbs[1] : NULL, 2}};
    lgl_operation operation = {.op = op, .operand_count = 2, .types = &i128, .result_count = 1};
    lgl_value parts[2];
    lgl_module *module = lgl_module_new(context);
    ASSERT_OK(lgl_lower(module, options, &operation, inputs, execute, machine, parts, 2));
    lgl_module_free(module);
    return (wide)parts[1] << 64 | parts[0];
}

TEST(one_operation_is_lowered_on_the_callers_handles)
{
    lgl_options *options = options_with_carry(iteration ? LGL_CARRY_GLUE : LGL_CARRY_NONE);
    struct machine machine = {0};
    uint64_t seed = 1;
    for (unsigned i = 0; i < 128; i++) {
        wide x = (wide)random_next(&seed) << 64;
        wide y = (wide)random_next(&seed) << 64;
        x |= random_next(&seed);
        y |= i % 8 ? random_next(&seed) : 0;
        ck_assert(lower_binary(options, LGL_OP_ADD, x, y, i & 1, &machine) == x + y);
        ck_assert(lower_binary(options, LGL_OP_SUB, x, y, i & 1, &machine) == x - y);
        ck_assert(lower_binary(options, LGL_OP_MUL, x, y, i & 1, &machine) == x * y);
        ck_assert(lower_binary(options, LGL_OP_SHL, x, i, i & 1, &machine) == x << i);
    }
}

TEST(a_constant_input_is_folded)
{
    struct machine machine = {0};
    ck_assert(lower_binary(options_with_carry(LGL_CARRY_NONE), LGL_OP_SHL, 5, 64, true, &machine) == (wide)5 << 64);
    ck_assert_uint_eq(machine.count, 1); /* the zero */
}

TEST(a_failed_lowering_says_why_and_leaves_no_function)
{
    lgl_module *module = lgl_module_new(context);
    lgl_options *options = options_with_carry(LGL_CARRY_NONE);
    lgl_type i128 = lgl_type_int(context, 128);
    lgl_value parts[2] = {0};
    lgl_input inputs[] = {{i128, parts, NULL, 2}, {i128, parts, NULL, 1}};
    lgl_operation operation = {.op = LGL_OP_ASHR, .operand_count = 2, .types = &i128, .result_count = 1};
    struct machine machine = {0};
    lgl_lower(module, options, &operation, inputs, execute, &machine, parts, 2);
    assert_failure(LGL_ERROR_INVALID, "i128 has 2 parts, not 1");
    inputs[1].count = 2;
    lgl_lower(module, options, &operation, inputs, execute, &machine, parts, 1);
    assert_failure(LGL_ERROR_INVALID, "there is room for 1");
    ck_assert_int_eq(lgl_lower(module, options, &operation, inputs, execute, &machine, parts, 2),
                     LGL_ERROR_UNSUPPORTED);
    assert_failure(LGL_ERROR_UNSUPPORTED, "the emitter failed at 'ashr'");
    lgl_symbol symbol;
    for (size_t i = 0; lgl_module_symbol(module, i, &symbol); i++)
        ck_assert(!symbol.function);
}

/* "swap" exchanges the limbs of its operand, and adds its payload with an addition that is still illegal. */
static lgl_verdict lower_swap(void *user, lgl_function *f, const lgl_node_info *node, lgl_value *results)
{
    const lgl_operation *operation = &node->operation;
    if (operation->op != LGL_OP_FOREIGN_PURE) {
        ++*(size_t *)user;
        return LGL_DECLINED;
    }
    lgl_value limbs[2];
    lgl_type type = operation->types[0];
    ck_assert_uint_eq(lgl_split(f, operation->operands[0], LGL_SPARE_ANY, limbs, 2), 2);
    lgl_value swapped = lgl_join(f, type, LGL_SPARE_ANY, (lgl_value[]){limbs[1], limbs[0]}, 2);
    results[0] = lgl_apply(f, LGL_OP_ADD, type, swapped, lgl_constant(f, type, *(const uint64_t *)operation->data));
    return LGL_LOWERED;
}

TEST(a_hook_lowers_a_foreign_operation_through_parts)
{
    lgl_options *options = options_with_carry(LGL_CARRY_GLUE);
    size_t declined = 0;
    ASSERT_OK(lgl_options_set_hook(options, lower_swap, &declined));
    ASSERT_OK(lgl_options_set(options, LGL_OPTION_CHECK, 2));
    lgl_type i128 = lgl_type_int(context, 128);
    lgl_operation swap = {.op = LGL_OP_FOREIGN_PURE,
                          .name = "swap",
                          .operand_count = 1,
                          .types = &i128,
                          .result_count = 1,
                          .data = &(uint64_t){3},
                          .data_size = 8};
    lgl_value parts[] = {7, UINT64_MAX};
    ASSERT_OK(lgl_lower(lgl_module_new(context), options, &swap, &(lgl_input){i128, parts, NULL, 2}, execute,
                        &(struct machine){0}, parts, 2));
    ck_assert(parts[0] == 2 && parts[1] == 8 && declined > 0);
}

static lgl_verdict multiply_by_adding(void *user, lgl_function *f, const lgl_node_info *node, lgl_value *results)
{
    (void)user;
    if (node->operation.op != LGL_OP_MUL)
        return LGL_DECLINED;
    results[0] =
        lgl_apply(f, LGL_OP_ADD, node->operation.types[0], node->operation.operands[0], node->operation.operands[1]);
    return LGL_LOWERED;
}

TEST(a_hook_comes_before_the_rules_until_it_is_removed)
{
    lgl_options *options = options_with_carry(LGL_CARRY_NONE);
    ASSERT_OK(lgl_options_set_hook(options, multiply_by_adding, NULL));
    ck_assert(lower_binary(options, LGL_OP_MUL, 5, 6, false, &(struct machine){0}) == 11);
    ASSERT_OK(lgl_options_set_hook(options, NULL, NULL));
    ck_assert(lower_binary(options, LGL_OP_MUL, 5, 6, false, &(struct machine){0}) == 30);
}

enum mischief {
    REPORTS,
    REFUSES,
    WRONG_TYPE,
    NO_RESULT,
    BAD_BUILD,
    OUTSIDE_VALUE,
    SAME_NODE,
    NEW_BLOCK,
    WRONG_PARTS,
    FREES,
    MISCHIEF_COUNT
};

struct culprit {
    enum mischief mischief;
    lgl_value outside;
};

static lgl_verdict misbehave(void *user, lgl_function *f, const lgl_node_info *node, lgl_value *results)
{
    const struct culprit *culprit = user;
    lgl_type i64 = lgl_type_int(context, 64);
    const lgl_operation *operation = &node->operation;
    if (operation->op != LGL_OP_MUL)
        return LGL_DECLINED;
    switch (culprit->mischief) {
    case REPORTS: lgl_context_report(context, LGL_ERROR_INVALID, "not on this machine"); return LGL_REFUSED;
    case REFUSES: return LGL_REFUSED;
    case WRONG_TYPE: *results = lgl_constant(f, i64, 1); break;
    case BAD_BUILD: *results = lgl_apply(f, LGL_OP_FADD, i64, operation->operands[0], operation->operands[1]); break;
    case OUTSIDE_VALUE: *results = culprit->outside; break;
    case SAME_NODE: lgl_build(f, operation, results); break;
    case NEW_BLOCK: lgl_block_new(f, NULL, 0); return LGL_DECLINED;
    case WRONG_PARTS: *results = lgl_join(f, operation->types[0], LGL_SPARE_ANY, operation->operands, 2); break;
    case FREES: lgl_function_free(f); return LGL_REFUSED;
    default: break;
    }
    return LGL_LOWERED;
}

TEST(a_hook_that_misbehaves_fails_the_legalization_with_the_reason)
{
    static const char *const reasons[MISCHIEF_COUNT] = {"not on this machine",
                                                        "the hook refused 'mul'",
                                                        "gave i64 for a result of type i128",
                                                        "a value is null",
                                                        "fadd",
                                                        "only its node's operands",
                                                        "the very node",
                                                        "only builds operations",
                                                        "are of type i64, not i128",
                                                        "may only read and build"};
    lgl_type i128 = lgl_type_int(context, 128);
    lgl_function *f = binary_function(lgl_module_new(context), "f", i128);
    lgl_value product =
        lgl_apply(f, LGL_OP_MUL, i128, apply_to_params(f, LGL_OP_ADD, i128), apply_to_params(f, LGL_OP_SUB, i128));
    struct culprit culprit = {(enum mischief)iteration, lgl_apply(f, LGL_OP_CTPOP, i128, product, 0)};
    return_value(f, culprit.outside);
    lgl_options *options = options_with_carry(LGL_CARRY_NONE);
    ASSERT_OK(lgl_options_set_hook(options, misbehave, &culprit));
    ck_assert_int_ne(lgl_legalize(f, options), LGL_OK);
    assert_failure(iteration == REFUSES ? LGL_ERROR_UNSUPPORTED : LGL_ERROR_INVALID, reasons[iteration]);
    lgl_function_free(f);
}

struct nesting {
    lgl_module *module;
    const lgl_options *options;
    struct machine machine;
};

/* Computes each operation by lowering it again, as a legal one. */
static lgl_status execute_by_lowering(void *user, const lgl_operation *operation, lgl_value *results)
{
    struct nesting *nesting = user;
    lgl_type type = operation->types[0];
    lgl_input inputs[] = {{type, &operation->operands[0], NULL, 1}, {type, &operation->operands[1], NULL, 1}};
    return lgl_lower(nesting->module, nesting->options, operation, inputs, execute, &nesting->machine, results, 1);
}

TEST(an_emitter_may_lower_another_operation)
{
    struct nesting nesting = {lgl_module_new(context), options_with_carry(LGL_CARRY_NONE), {0}};
    lgl_type i128 = lgl_type_int(context, 128);
    lgl_input inputs[] = {{i128, (lgl_value[]){12, 3}, NULL, 2}, {i128, (lgl_value[]){10, 5}, NULL, 2}};
    lgl_operation operation = {.op = LGL_OP_XOR, .operand_count = 2, .types = &i128, .result_count = 1};
    lgl_value parts[2];
    ASSERT_OK(lgl_lower(nesting.module, nesting.options, &operation, inputs, execute_by_lowering, &nesting, parts, 2));
    ck_assert(parts[0] == (12 ^ 10) && parts[1] == (3 ^ 5) && nesting.machine.count == 2);
}

static lgl_verdict xor_with(void *constant, lgl_function *f, const lgl_node_info *node, lgl_value *results)
{
    const lgl_operation *operation = &node->operation;
    if (operation->op != LGL_OP_UDIV)
        return LGL_DECLINED;
    results[0] = lgl_apply(f, LGL_OP_XOR, operation->types[0], operation->operands[0], *(lgl_value *)constant);
    return LGL_LOWERED;
}

TEST(a_hook_may_use_a_constant_that_is_younger_than_its_node)
{
    lgl_module *module = lgl_module_new(context);
    lgl_function *f = operation_function(module, "f", LGL_OP_UDIV, lgl_type_int(context, 64));
    lgl_value younger = lgl_constant(f, lgl_type_int(context, 64), 0x4d00000005);
    lgl_options *options = options_for(context, "riscv32");
    ASSERT_OK(lgl_options_set_hook(options, xor_with, &younger));
    ASSERT_OK(lgl_options_set(options, LGL_OPTION_CHECK, iteration ? 2 : 0));
    ASSERT_OK(lgl_legalize(f, options));
    struct page page = {0};
    ASSERT_OK(lgl_module_print(module, write_on_page, &page));
    ck_assert_msg(strstr(page.bytes, "xor %0, 5 : i32") && strstr(page.bytes, "xor %1, 77 : i32"), "%s", page.bytes);
    free(page.bytes);
}

struct starved {
    struct heap heap;
    lgl_context *context;
    size_t spared; /* allocations, before the one that fails */
};

/* Asks for new types until one fails for want of memory, and then uses that very one. */
static lgl_verdict double_despite_a_failure(void *user, lgl_function *f, const lgl_node_info *node, lgl_value *results)
{
    struct starved *starved = user;
    if (node->operation.op != LGL_OP_UDIV)
        return LGL_DECLINED;
    starved->heap.failing_request = starved->heap.requests + 1 + starved->spared;
    unsigned bits = 200;
    while (lgl_type_int(starved->context, bits))
        bits++;
    lgl_type wide = lgl_type_int(starved->context, bits);
    lgl_value x = lgl_apply(f, LGL_OP_ZEXT, wide, node->operation.operands[0], 0);
    results[0] = lgl_apply(f, LGL_OP_TRUNC, node->operation.types[0], lgl_apply(f, LGL_OP_ADD, wide, x, x), 0);
    return LGL_LOWERED;
}

TEST(a_hook_may_retry_a_type_that_ran_out_of_memory)
{
    struct starved starved = {.spared = (size_t)iteration};
    lgl_context *own = starved.context = context_on(&starved.heap);
    lgl_function *f = operation_function(lgl_module_new(own), "f", LGL_OP_UDIV, lgl_type_int(own, 64));
    lgl_options *options = options_for(own, "riscv32");
    lgl_options_set_hook(options, double_despite_a_failure, &starved);
    lgl_options_set(options, LGL_OPTION_CHECK, 2);
    ck_assert_msg(lgl_legalize(f, options) == LGL_OK, "%s", lgl_context_message(own));
    lgl_context_free(own);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, one_operation_is_lowered_on_the_callers_handles, 0, 2);
    tcase_add_test(tests, a_constant_input_is_folded);
    tcase_add_test(tests, a_failed_lowering_says_why_and_leaves_no_function);
    tcase_add_test(tests, a_hook_lowers_a_foreign_operation_through_parts);
    tcase_add_test(tests, a_hook_comes_before_the_rules_until_it_is_removed);
    tcase_add_loop_test(tests, a_hook_that_misbehaves_fails_the_legalization_with_the_reason, 0, MISCHIEF_COUNT);
    tcase_add_test(tests, an_emitter_may_lower_another_operation);
    tcase_add_loop_test(tests, a_hook_may_use_a_constant_that_is_younger_than_its_node, 0, 2);
    tcase_add_loop_test(tests, a_hook_may_retry_a_type_that_ran_out_of_memory, 0, 12);
}
