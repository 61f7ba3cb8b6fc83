/* Misuse of the public API is a status with a message. */
#include "tests/unit/embedder.h"

#define ASSERT_REFUSED(failed, words)                                                                                  \
    do {                                                                                                               \
        ck_assert(failed);                                                                                             \
        assert_failure(LGL_ERROR_INVALID, words);                                                                      \
    } while (0)

static lgl_type i32(void)
{
    return lgl_type_int(context, 32);
}

static lgl_function *empty_function(void)
{
    return binary_function(lgl_module_new(context), "f", i32());
}

static lgl_function *wide_sum(void)
{
    return operation_function(lgl_module_new(context), "f", LGL_OP_ADD, lgl_type_int(context, 128));
}

TEST(wrong_types_are_refused_and_the_first_failure_sticks)
{
    lgl_function *f = empty_function();
    lgl_value wide = lgl_constant(f, lgl_type_int(context, 64), 1);
    lgl_value sum = lgl_apply(f, LGL_OP_ADD, i32(), lgl_block_param(f, 0, 0), wide);
    ASSERT_REFUSED(!sum, "in @f, block 0: ");
    ASSERT_REFUSED(return_value(f, sum) != LGL_OK, "i64");
    lgl_type_int(context, 0);
    ASSERT_REFUSED(lgl_legalize(f, options_for(context, "avr")) != LGL_OK, "i64");
}

TEST(a_malformed_operation_is_refused)
{
    lgl_function *f = empty_function();
    lgl_type type = i32();
    lgl_type chain = lgl_type_simple(context, LGL_TYPE_CHAIN);
    lgl_type array = lgl_type_array(context, type, 2);
    lgl_value x = lgl_block_param(f, 0, 0);
    const struct {
        lgl_operation operation;
        const char *words;
    } cases[] = {
        {{.op = LGL_OP_COUNT}, "no operation number"},
        {{.op = LGL_OP_PARAMS}, "only the library makes"},
        {{.op = LGL_OP_PARTS}, "only the library makes"},
        {{.op = LGL_OP_TRAP, .flags = 1U << 20}, "unknown flag"},
        {{.op = LGL_OP_ADD, .operand_count = 2}, "is null"},
        {{.op = LGL_OP_ADD, .operands = &x, .operand_count = 1, .types = &type, .result_count = 1}, "add"},
        {{.op = LGL_OP_UNDEF, .types = &chain, .result_count = 1}, "chains"},
        {{.op = LGL_OP_UNDEF, .types = &array, .result_count = 1}, "single value"},
        {{.op = LGL_OP_UNDEF}, "gives one value"},
        {{.op = LGL_OP_CONST, .types = &type, .result_count = 1, .data_size = 8}, "is null"},
        {{.op = LGL_OP_CONST, .types = &type, .result_count = 1, .data = "abc", .data_size = 3}, "whole words"},
        {{.op = LGL_OP_ADDRESS, .types = &type, .result_count = 1, .name = "x"}, "is a ptr"},
        {{.op = LGL_OP_ADDRESS, .types = &type, .result_count = 1}, "a name is null"},
        {{.op = LGL_OP_FOREIGN, .name = "lgl.input"}, "the library's"},
        {{.op = LGL_OP_FENCE, .access.align = 3}, "an alignment"},
        {{.op = LGL_OP_FENCE, .access.ordering = 9}, "unknown ordering"},
        {{.op = LGL_OP_CALL, .detail = type}, "signature does not belong"},
        {{.op = LGL_OP_BR, .successors = &(lgl_block){4}, .successor_count = 1}, "no block 4"},
        {{.op = LGL_OP_TRAP, .successors = &(lgl_block){0}, .successor_count = 1}, "no successors"},
        {{.op = LGL_OP_RET}, "ret"},
    };
    _Static_assert(COUNT_OF(cases) == 20, "the test runs once for each");
    ASSERT_REFUSED(lgl_build(f, &cases[iteration].operation, NULL) == LGL_ERROR_INVALID, cases[iteration].words);
}

TEST(a_use_that_its_definition_does_not_dominate_is_refused)
{
    lgl_function *f = empty_function();
    lgl_block arms[] = {lgl_block_new(f, NULL, 0), lgl_block_new(f, NULL, 0)};
    lgl_value condition = lgl_block_param(f, 0, 0);
    lgl_build(
        f,
        &(lgl_operation){
            .op = LGL_OP_BR_IF, .operands = &condition, .operand_count = 1, .successors = arms, .successor_count = 2},
        NULL);
    lgl_block_enter(f, arms[0]);
    lgl_value sum = apply_to_params(f, LGL_OP_ADD, i32());
    return_value(f, sum);
    lgl_block_enter(f, arms[1]);
    ASSERT_OK(return_value(f, sum));
    ASSERT_REFUSED(!lgl_schedule_new(f), "dominate");
    ASSERT_REFUSED(lgl_legalize(f, options_for(context, "avr")) != LGL_OK, "dominate");
}

TEST(a_block_must_end_and_only_once)
{
    lgl_function *f = empty_function();
    ASSERT_REFUSED(lgl_function_verify(f) != LGL_OK, "terminator");
    ASSERT_OK(return_value(f, lgl_block_param(f, 0, 0)));
    ASSERT_OK(lgl_function_verify(f));
    ASSERT_REFUSED(return_value(f, lgl_block_param(f, 0, 0)) != LGL_OK, "after the block's terminator");
}

TEST(a_handle_of_another_function_is_refused)
{
    lgl_module *module = lgl_module_new(context);
    lgl_function *f = binary_function(module, "f", i32());
    lgl_value earlier = lgl_block_param(f, 0, 0);
    lgl_pin pin = lgl_pin_new(f, earlier);
    lgl_function_free(f);
    f = binary_function(module, "f", i32());
    lgl_pin_new(f, lgl_block_param(f, 0, 0));
    ASSERT_REFUSED(!lgl_read(f, earlier), "another function");
    ASSERT_REFUSED(!lgl_pin_parts(f, pin, NULL, 0), "another function");
    ASSERT_REFUSED(!lgl_value_type(f, 0), "null");
    ASSERT_REFUSED(!lgl_block_param(f, 0, 2), "no parameter 2");
    ASSERT_REFUSED(return_value(f, earlier) != LGL_OK, "another function");
}

TEST(a_stale_handle_is_refused_even_when_its_slot_is_in_use_again)
{
    lgl_function *f = empty_function();
    lgl_value x = lgl_block_param(f, 0, 0);
    lgl_value y = lgl_block_param(f, 0, 1);
    lgl_apply(f, LGL_OP_CTPOP, i32(), x, 0);
    lgl_value merged = lgl_apply(f, LGL_OP_CTPOP, i32(), y, 0);
    size_t index = lgl_value_index(f, merged);
    ASSERT_OK(lgl_replace(f, y, x));
    ck_assert_uint_eq(lgl_value_index(f, lgl_apply(f, LGL_OP_CTLZ, i32(), x, 0)), index);
    ASSERT_REFUSED(!lgl_read(f, merged), "stale");
}

TEST(what_belongs_to_another_context_is_refused)
{
    lgl_context *other = lgl_context_new(NULL);
    lgl_function *f = wide_sum();
    ASSERT_REFUSED(lgl_legalize(f, options_for(other, "avr")) != LGL_OK, "another context");
    ASSERT_REFUSED(lgl_legalize(f, NULL) != LGL_OK, "null");
    ASSERT_OK(lgl_legalize(f, options_for(context, "avr")));
    ASSERT_REFUSED(!lgl_function_new(lgl_module_new(context), "g", lgl_signature_new(other, NULL, 0, NULL, 0)),
                   "does not belong");
    ASSERT_REFUSED(!lgl_constant(empty_function(), lgl_type_int(other, 32), 0), "does not belong");
    lgl_context_free(other);
}

TEST(a_schedule_goes_stale_with_its_function)
{
    lgl_function *f = wide_sum();
    size_t count;
    lgl_schedule *before = lgl_schedule_new(f);
    ASSERT_REFUSED(!lgl_schedule_nodes(before, 1, &count) && !count, "no block 1");
    ASSERT_OK(lgl_legalize(f, options_for(context, "avr")));
    ASSERT_REFUSED(!lgl_schedule_blocks(before, &count), "stale");
    lgl_schedule *after = lgl_schedule_new(f);
    lgl_value param = lgl_block_param(f, 0, 0);
    lgl_function_free(f);
    ASSERT_REFUSED(lgl_is_predecessor(after, param, param, 0) == LGL_MAYBE, "stale");
    lgl_schedule_free(before);
    lgl_schedule_free(after);
}

TEST(a_replacement_that_would_break_the_graph_is_refused)
{
    lgl_function *f = empty_function();
    lgl_value to = iteration ? apply_to_params(f, LGL_OP_ADD, i32()) : lgl_constant(f, lgl_type_int(context, 8), 0);
    ASSERT_REFUSED(lgl_replace(f, lgl_block_param(f, 0, 0), to) != LGL_OK,
                   iteration ? "depends on it" : "i8 cannot replace i32");
}

static void build_while_listening(void *f, lgl_node node, lgl_node twin)
{
    (void)node, (void)twin;
    lgl_constant(f, i32(), 1);
}

TEST(a_listener_may_not_build)
{
    lgl_function *f = wide_sum();
    ASSERT_OK(lgl_listen(f, NULL, build_while_listening, f));
    ASSERT_REFUSED(lgl_legalize(f, options_for(context, "avr")) != LGL_OK, "in a listener");
}

TEST(names_and_settings_are_checked)
{
    lgl_module *module = lgl_module_new(context);
    lgl_function *f = binary_function(module, "f", i32());
    ASSERT_REFUSED(!binary_function(module, "f", i32()), "defined already");
    ASSERT_REFUSED(!binary_function(module, "lgl.f", i32()), "the library's");
    ASSERT_REFUSED(!lgl_signature_variadic(context, lgl_function_signature(f), 3), "3 fixed ones");
    ASSERT_REFUSED(!lgl_split(f, lgl_block_param(f, 0, 0), LGL_SPARE_ANY, NULL, 0), "only a hook");
    ASSERT_REFUSED(lgl_context_set_node_budget(context, 0) != LGL_OK, "node budget");
    ASSERT_REFUSED(lgl_options_set(options_for(context, "avr"), 99, 0) != LGL_OK, "no option 99");
    lgl_target *target = lgl_target_new(context, "toy");
    ASSERT_REFUSED(lgl_target_set(target, LGL_TARGET_CARRY, 3) != LGL_OK, "at most 2");
    ASSERT_REFUSED(!lgl_options_new(target), "no legal integer");
    ASSERT_REFUSED(!lgl_target_named(context, "vax"), "vax");
    ASSERT_REFUSED(!lgl_module_parse(context, "bad.dag", "dag 1\nnonsense", 14), "bad.dag:2");
}

/* Mostly nonsense, but close enough to an operation that some of it is one. */
static lgl_status build_at_random(lgl_function *f, const lgl_param *params, size_t param_count, uint64_t *seed)
{
    lgl_value operands[4];
    lgl_type types[2];
    size_t usual = random_next(seed) % param_count;
    for (size_t i = 0; i < COUNT_OF(operands); i++)
        operands[i] = lgl_block_param(f, 0, random_next(seed) % 3 ? usual : random_next(seed) % param_count);
    for (size_t i = 0; i < COUNT_OF(types); i++)
        types[i] = params[random_next(seed) % 3 ? usual : random_next(seed) % param_count].type;
    if (random_next(seed) % 4 == 0)
        operands[1] = lgl_constant(f, params[usual].type, random_next(seed) % 200);
    uint32_t data[4] = {(uint32_t)(random_next(seed) % 8), 1, LGL_UNDEFINED_LANE, 0};
    lgl_operation operation = {.operands = operands, .types = types, .name = "name", .data = data};
    operation.op = (lgl_op)(random_next(seed) % LGL_OP_COUNT);
    operation.operand_count = random_next(seed) % 4;
    operation.result_count = random_next(seed) % 2 ? 1 : random_next(seed) % 3;
    operation.detail = random_next(seed) % 2 ? 0 : random_next(seed) % 150;
    operation.data_size = random_next(seed) % 5 * sizeof *data;
    operation.access.narrow_bytes = random_next(seed) % 4 ? 0 : 2;
    operation.access.ordering = (lgl_ordering)(random_next(seed) % 2 ? 0 : random_next(seed) % 7);
    lgl_value results[2] = {0};
    if (lgl_build(f, &operation, results) == LGL_OK && results[0])
        lgl_pin_new(f, results[0]);
    lgl_build(f, &(lgl_operation){.op = LGL_OP_RET}, NULL);
    return lgl_function_verify(f);
}

TEST(a_random_operation_is_refused_or_can_be_legalized)
{
    lgl_type half = lgl_type_simple(context, LGL_TYPE_HALF);
    lgl_type pointer = lgl_type_pointer(context, 0);
    lgl_param params[] = {{.type = lgl_type_int(context, 1)},
                          {.type = i32()},
                          {.type = lgl_type_int(context, 100)},
                          {.type = half},
                          {.type = lgl_type_simple(context, LGL_TYPE_DOUBLE)},
                          {.type = pointer},
                          {.type = lgl_type_vector(context, i32(), 3)},
                          {.type = lgl_type_vector(context, half, 3)},
                          {.type = lgl_type_vector(context, pointer, 3)}};
    lgl_signature signature = lgl_signature_new(context, params, COUNT_OF(params), NULL, 0);
    lgl_options *options[] = {options_for(context, "s390x-z13"), options_for(context, "avr")};
    lgl_module *module = lgl_module_new(context);
    size_t legalized = 0;
    for (uint64_t trial = 0; trial < 40000; trial++) {
        uint64_t seed = trial;
        lgl_function *f = lgl_function_new(module, "f", signature);
        if (build_at_random(f, params, COUNT_OF(params), &seed) == LGL_OK) {
            ASSERT_OK(lgl_options_set(options[trial % 2], LGL_OPTION_CHECK, 1));
            lgl_status status = lgl_legalize(f, options[trial % 2]);
            ck_assert_msg(status == LGL_OK || status == LGL_ERROR_UNSUPPORTED, "trial %ju: %s", (uintmax_t)trial,
                          lgl_context_message(context));
            legalized += status == LGL_OK;
        }
        lgl_function_free(f);
    }
    ck_assert_uint_gt(legalized, 300);
}

static bool refuse_text(void *user, const char *bytes, size_t size)
{
    (void)user, (void)bytes, (void)size;
    return false;
}

TEST(a_writer_that_fails_is_an_error)
{
    ASSERT_REFUSED(lgl_module_print(lgl_module_new(context), refuse_text, NULL) != LGL_OK, "writer");
    ASSERT_REFUSED(lgl_reproducer(wide_sum(), options_for(context, "avr"), NULL, NULL) != LGL_OK, "writer");
}

TEST(a_null_object_fails_every_call)
{
    size_t count;
    const lgl_status statuses[] = {lgl_context_status(NULL),
                                   lgl_context_report(NULL, LGL_ERROR_LIMIT, ""),
                                   lgl_context_set_node_budget(NULL, 1),
                                   lgl_module_print(NULL, NULL, NULL),
                                   lgl_block_enter(NULL, 0),
                                   lgl_build(NULL, NULL, NULL),
                                   lgl_function_verify(NULL),
                                   lgl_replace(NULL, 0, 0),
                                   lgl_listen(NULL, NULL, NULL, NULL),
                                   lgl_set_location(NULL, (lgl_location){0}),
                                   lgl_debug_value(NULL, NULL, 0, 0),
                                   lgl_options_set(NULL, 0, 0),
                                   lgl_options_set_hook(NULL, NULL, NULL),
                                   lgl_legalize(NULL, NULL),
                                   lgl_reproducer(NULL, NULL, NULL, NULL),
                                   lgl_lower(NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0),
                                   lgl_target_set(NULL, 0, 0),
                                   lgl_target_add_legal(NULL, 0),
                                   lgl_target_add_lack(NULL, 0, 0),
                                   lgl_target_add_routine(NULL, NULL, NULL),
                                   lgl_target_add_carrier(NULL, 0, 0, 0)};
    const void *const pointers[] = {lgl_module_new(NULL),
                                    lgl_module_context(NULL),
                                    lgl_module_parse(NULL, NULL, NULL, 0),
                                    lgl_module_next_routine(NULL),
                                    lgl_function_new(NULL, NULL, 0),
                                    lgl_function_name(NULL),
                                    lgl_read(NULL, 0),
                                    lgl_schedule_new(NULL),
                                    lgl_schedule_blocks(NULL, &count),
                                    lgl_schedule_nodes(NULL, 0, &count),
                                    lgl_options_new(NULL),
                                    lgl_target_named(NULL, NULL),
                                    lgl_target_parse(NULL, NULL, NULL, 0),
                                    lgl_target_new(NULL, NULL),
                                    lgl_target_copy(NULL),
                                    lgl_target_context(NULL)};
    const uint64_t numbers[] = {lgl_function_signature(NULL),
                                lgl_module_symbol(NULL, 0, NULL),
                                lgl_module_find(NULL, NULL, NULL),
                                lgl_module_relocation(NULL, NULL, 0, NULL),
                                lgl_block_param(NULL, 0, 0),
                                lgl_apply(NULL, 0, 0, 0, 0),
                                lgl_constant(NULL, 0, 0),
                                lgl_value_type(NULL, 0),
                                lgl_value_index(NULL, 0),
                                lgl_function_index_bound(NULL),
                                lgl_function_block_count(NULL),
                                lgl_pin_new(NULL, 0),
                                lgl_pin_parts(NULL, 0, NULL, 0),
                                lgl_split(NULL, 0, 0, NULL, 0),
                                lgl_join(NULL, 0, 0, NULL, 0),
                                lgl_signature_new(NULL, NULL, 0, NULL, 0),
                                lgl_signature_variadic(NULL, 0, 0),
                                lgl_signature_of_type(NULL, 0),
                                lgl_signature_params(NULL, 0, NULL, 0),
                                lgl_signature_results(NULL, 0, NULL, 0),
                                lgl_signature_is_variadic(NULL, 0),
                                lgl_signature_lower(NULL, 0, NULL, NULL),
                                lgl_target_get(NULL, 0),
                                lgl_target_has(NULL, 0, 0),
                                lgl_target_parts(NULL, 0, NULL, 0)};
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        ck_assert_int_eq(statuses[i], LGL_ERROR_INVALID);
    for (size_t i = 0; i < COUNT_OF(pointers); i++)
        ck_assert_ptr_null(pointers[i]);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        ck_assert_uint_eq(numbers[i], 0);
    ck_assert(lgl_block_new(NULL, NULL, 0) == LGL_NO_BLOCK && lgl_merge_makes_cycle(NULL, 0, 0, 0) == LGL_MAYBE);
    lgl_module_free(NULL);
    lgl_function_free(NULL);
    lgl_schedule_free(NULL);
    lgl_options_free(NULL);
    lgl_target_free(NULL);
}

TEST(an_allocator_with_a_function_missing_makes_no_context)
{
    lgl_context *none = lgl_context_new(&(lgl_allocator){heap_allocate, NULL, heap_release, NULL});
    ck_assert_ptr_null(none);
    ck_assert_str_eq(lgl_context_message(none), "the context is null");
}

TEST(a_list_longer_than_the_node_budget_is_refused)
{
    lgl_param params[] = {{.type = i32()}, {.type = i32()}};
    ASSERT_OK(lgl_context_set_node_budget(context, 1));
    ck_assert(!lgl_signature_new(context, params, 2, NULL, 0));
    assert_failure(LGL_ERROR_LIMIT, "a list of 2 parameters exceeds the node budget of 1");
}

TEST(a_budget_that_is_lowered_holds_for_a_function_half_built)
{
    lgl_function *f = empty_function();
    ck_assert(apply_to_params(f, LGL_OP_ADD, i32()));
    ASSERT_OK(lgl_context_set_node_budget(context, 3));
    ck_assert(!apply_to_params(f, LGL_OP_SUB, i32()));
    assert_failure(LGL_ERROR_LIMIT, "node budget of 3");
}

static void print_while_listening(void *module, lgl_node node, lgl_node twin)
{
    (void)node, (void)twin;
    ASSERT_REFUSED(lgl_module_print(module, write_on_page, NULL) != LGL_OK, "may only read and build");
}

TEST(a_listener_may_not_print)
{
    lgl_module *module = lgl_module_new(context);
    lgl_function *f = operation_function(module, "f", LGL_OP_ADD, lgl_type_int(context, 128));
    ASSERT_OK(lgl_listen(f, NULL, print_while_listening, module));
    ASSERT_OK(lgl_legalize(f, options_for(context, "avr")));
    assert_failure(LGL_ERROR_INVALID, "may only read and build");
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, wrong_types_are_refused_and_the_first_failure_sticks);
    tcase_add_loop_test(tests, a_malformed_operation_is_refused, 0, 20);
    tcase_add_test(tests, a_use_that_its_definition_does_not_dominate_is_refused);
    tcase_add_test(tests, a_block_must_end_and_only_once);
    tcase_add_test(tests, a_handle_of_another_function_is_refused);
    tcase_add_test(tests, a_stale_handle_is_refused_even_when_its_slot_is_in_use_again);
    tcase_add_test(tests, what_belongs_to_another_context_is_refused);
    tcase_add_test(tests, a_schedule_goes_stale_with_its_function);
    tcase_add_loop_test(tests, a_replacement_that_would_break_the_graph_is_refused, 0, 2);
    tcase_add_test(tests, a_listener_may_not_build);
    tcase_add_test(tests, names_and_settings_are_checked);
    tcase_add_test(tests, a_random_operation_is_refused_or_can_be_legalized);
    tcase_add_test(tests, a_writer_that_fails_is_an_error);
    tcase_add_test(tests, a_null_object_fails_every_call);
    tcase_add_test(tests, an_allocator_with_a_function_missing_makes_no_context);
    tcase_add_test(tests, a_list_longer_than_the_node_budget_is_refused);
    tcase_add_test(tests, a_budget_that_is_lowered_holds_for_a_function_half_built);
    tcase_add_test(tests, a_listener_may_not_print);
}
