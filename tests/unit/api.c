/* The public API as an embedder uses it: building, reading, legalizing, and asking about the result. */
#include "tests/unit/embedder.h"

#include <stdio.h>

static lgl_type integer(unsigned bits)
{
    return lgl_type_int(context, bits);
}

static lgl_type pointer(void)
{
    return lgl_type_pointer(context, 0);
}

static lgl_op op_of(lgl_function *f, lgl_value value)
{
    return lgl_read(f, value)->operation.op;
}

/* The entry block's nth node with this operation, or NULL. */
static const lgl_node_info *find_node(lgl_function *f, lgl_op op, size_t nth)
{
    lgl_schedule *schedule = lgl_schedule_new(f);
    ck_assert_msg(schedule, "%s", lgl_context_message(context));
    size_t count;
    const lgl_node *nodes = lgl_schedule_nodes(schedule, 0, &count);
    const lgl_node_info *found = NULL;
    for (size_t i = 0; i < count && !found; i++)
        if (op_of(f, nodes[i]) == op && !nth--)
            found = lgl_read(f, nodes[i]);
    lgl_schedule_free(schedule);
    return found;
}

static lgl_value load(lgl_function *f, lgl_type type, lgl_value address)
{
    return lgl_apply(f, LGL_OP_LOAD, type, address, 0);
}

static lgl_value address_named(lgl_function *f, const char *name, lgl_type type)
{
    lgl_value address = 0;
    lgl_build(f, &(lgl_operation){.op = LGL_OP_ADDRESS, .name = name, .types = &type, .result_count = 1}, &address);
    return address;
}

TEST(an_operation_reads_back_as_it_was_built)
{
    lgl_type i32 = integer(32);
    lgl_function *f = binary_function(lgl_module_new(context), "f", i32);
    lgl_value in[] = {address_named(f, "counter", pointer()), lgl_block_param(f, 0, 1)};
    lgl_operation built = {
        .op = LGL_OP_ATOMIC_RMW, .operands = in, .operand_count = 2, .types = &i32, .result_count = 1};
    built.detail = LGL_RMW_UMAX;
    built.access =
        (lgl_access){.align = 4, .narrow_bytes = 2, .flags = LGL_ACCESS_VOLATILE, .ordering = LGL_ORDERING_ACQUIRE};
    lgl_value old;
    ASSERT_OK(lgl_set_location(f, (lgl_location){"a \"b\".c", 7, 3}));
    ASSERT_OK(lgl_build(f, &built, &old));

    const lgl_node_info *read = lgl_read(f, old);
    ck_assert(read->operation.op == built.op && read->operation.detail == built.detail && read->block == 0);
    ck_assert_mem_eq(&read->operation.access, &built.access, sizeof built.access);
    ck_assert(read->operation.operand_count == 2 && read->operation.operands[1] == in[1]);
    ck_assert(read->operation.result_count == 1 && read->results[0] == old && read->operation.types[0] == i32);
    ck_assert(read->after_count == 1 && op_of(f, read->after[0]) == LGL_OP_ENTRY);
    ck_assert_str_eq(read->location.file, "a \"b\".c");
    ck_assert(read->location.line == 7 && read->location.column == 3);
    ck_assert_str_eq(lgl_read(f, in[0])->operation.name, "counter");
}

TEST(a_wide_constant_and_a_mask_read_back)
{
    lgl_type i128 = integer(128);
    lgl_type vector = lgl_type_vector(context, integer(8), 2);
    lgl_function *f = binary_function(lgl_module_new(context), "f", vector);
    uint64_t words[] = {5, 6};
    uint32_t mask[] = {3, LGL_UNDEFINED_LANE};
    lgl_value in[] = {lgl_block_param(f, 0, 0), lgl_block_param(f, 0, 1)};
    lgl_operation operations[] = {
        {.op = LGL_OP_CONST, .types = &i128, .result_count = 1, .data = words, .data_size = sizeof words},
        {.op = LGL_OP_SHUFFLE,
         .operands = in,
         .operand_count = 2,
         .types = &vector,
         .result_count = 1,
         .data = mask,
         .data_size = sizeof mask}};
    for (size_t i = 0; i < COUNT_OF(operations); i++) {
        lgl_value result;
        ASSERT_OK(lgl_build(f, &operations[i], &result));
        ck_assert_uint_eq(lgl_read(f, result)->operation.data_size, operations[i].data_size);
        ck_assert_mem_eq(lgl_read(f, result)->operation.data, operations[i].data, operations[i].data_size);
    }
}

TEST(effects_keep_their_order_when_building_returns_to_a_block)
{
    lgl_function *f = binary_function(lgl_module_new(context), "f", pointer());
    lgl_value first = load(f, pointer(), lgl_block_param(f, 0, 0));
    ASSERT_OK(lgl_block_enter(f, lgl_block_new(f, NULL, 0)));
    load(f, pointer(), first);
    ASSERT_OK(lgl_block_enter(f, 0));
    ck_assert(lgl_read(f, load(f, pointer(), lgl_block_param(f, 0, 1)))->after[0] == first);
}

TEST(a_pin_gives_parts_in_memory_order)
{
    lgl_function *f = operation_function(lgl_module_new(context), "f", LGL_OP_ADD, integer(32));
    uint64_t words[] = {1, 2};
    lgl_type i128 = integer(128);
    lgl_value wide;
    lgl_build(f,
              &(lgl_operation){.op = LGL_OP_CONST, .types = &i128, .result_count = 1, .data = words, .data_size = 16},
              &wide);
    lgl_pin pin = lgl_pin_new(f, wide);
    lgl_value parts[2];
    ck_assert(lgl_pin_parts(f, pin, parts, 2) == 1 && parts[0] == wide);
    bool is_big_endian = iteration;
    ASSERT_OK(lgl_legalize(f, options_for(context, is_big_endian ? "s390x" : "riscv64")));
    ck_assert_uint_eq(lgl_pin_parts(f, pin, parts, 2), 2);
    ck_assert_uint_eq(*(const uint64_t *)lgl_read(f, parts[is_big_endian])->operation.data, 1);
    ck_assert_uint_eq(*(const uint64_t *)lgl_read(f, parts[!is_big_endian])->operation.data, 2);
}

TEST(arguments_and_results_are_where_the_lowered_signature_says)
{
    lgl_target *target = lgl_target_named(context, "riscv32");
    lgl_function *f = operation_function(lgl_module_new(context), "f", LGL_OP_XOR, integer(64));
    lgl_pin second = lgl_pin_new(f, lgl_block_param(f, 0, 1));
    lgl_passing params[2];
    lgl_passing result;
    lgl_signature lowered = lgl_signature_lower(target, lgl_function_signature(f), params, &result);
    ASSERT_OK(lgl_legalize(f, lgl_options_new(target)));
    ck_assert(lgl_function_signature(f) == lowered && lgl_signature_params(context, lowered, NULL, 0) == 4);
    ck_assert(params[1].kind == LGL_PASS_PARTS && params[1].first == 2 && params[1].count == 2 && result.count == 2);
    lgl_value parts[2];
    ck_assert_uint_eq(lgl_pin_parts(f, second, parts, 2), 2);
    ck_assert(parts[0] == lgl_block_param(f, 0, 2) && parts[1] == lgl_block_param(f, 0, 3));
}

TEST(a_function_type_becomes_a_signature_that_passes_by_pointer)
{
    lgl_target *target = lgl_target_named(context, "s390x");
    lgl_type pair = lgl_type_struct(context, (lgl_type[]){integer(8), integer(128)}, 2);
    lgl_signature signature = lgl_signature_of_type(target, lgl_type_variadic_function(context, integer(32), &pair, 1));
    lgl_passing params[2];
    lgl_param lowered[2];
    ck_assert(lgl_signature_is_variadic(context, signature));
    ck_assert_uint_eq(lgl_signature_params(context, lgl_signature_lower(target, signature, params, NULL), lowered, 2),
                      2);
    ck_assert(params[1].kind == LGL_PASS_POINTER && lowered[0].type == integer(32) && lowered[1].type == pointer());
}

TEST(a_type_breaks_down_as_the_changed_target_says)
{
    lgl_target *target = lgl_target_new(context, "toy");
    lgl_type mixed = lgl_type_struct(context, (lgl_type[]){integer(40), pointer()}, 2);
    lgl_type parts[4] = {0};
    ASSERT_OK(lgl_target_add_legal(target, integer(16)));
    ck_assert_uint_eq(lgl_target_parts(target, mixed, parts, 3), 4);
    ck_assert(parts[0] == integer(16) && parts[2] == integer(16) && !parts[3]);
    ASSERT_OK(lgl_target_add_legal(target, integer(64)));
    ck_assert(lgl_target_parts(target, mixed, parts, 4) == 2 && parts[0] == integer(64) && parts[1] == pointer());
}

TEST(a_target_built_in_c_lowers_as_its_description_does)
{
    static const char text[] = "include \"Target.td\"\n"
                               "def toy : Target { let Legal = [i32, float]; let BigEndian = 1; }\n";
    lgl_target *targets[] = {lgl_target_parse(context, "toy.td", text, strlen(text)), lgl_target_new(context, "toy")};
    ck_assert_msg(targets[0], "%s", lgl_context_message(context));
    ASSERT_OK(lgl_target_add_legal(targets[1], integer(32)));
    ASSERT_OK(lgl_target_add_legal(targets[1], lgl_type_simple(context, LGL_TYPE_FLOAT)));
    for (lgl_target_property property = 0; property <= LGL_TARGET_FLOAT_REGISTERS; property++)
        ASSERT_OK(lgl_target_set(targets[1], property, lgl_target_get(targets[0], property)));
    ck_assert(lgl_target_get(targets[1], LGL_TARGET_BIG_ENDIAN));
    struct page pages[2] = {0};
    for (size_t i = 0; i < 2; i++) {
        lgl_module *module = lgl_module_new(context);
        ASSERT_OK(lgl_legalize(operation_function(module, "f", LGL_OP_SUB, integer(96)), lgl_options_new(targets[i])));
        ASSERT_OK(lgl_module_print(module, write_on_page, &pages[i]));
    }
    ck_assert_str_eq(pages[0].bytes, pages[1].bytes);
    free(pages[0].bytes);
    free(pages[1].bytes);
}

TEST(a_lacked_operation_calls_the_routine_by_the_targets_name_for_it)
{
    lgl_target *target = lgl_target_copy(lgl_target_named(context, "riscv32"));
    ck_assert(lgl_target_has(target, LGL_OP_UDIV, integer(32)));
    ASSERT_OK(lgl_target_add_lack(target, LGL_OP_UDIV, 0));
    ASSERT_OK(lgl_target_add_routine(target, "__udivsi3", "my_divide"));
    ck_assert(!lgl_target_has(target, LGL_OP_UDIV, integer(32)));
    lgl_function *f = operation_function(lgl_module_new(context), "f", LGL_OP_UDIV, integer(32));
    ASSERT_OK(lgl_legalize(f, lgl_options_new(target)));
    ck_assert_str_eq(lgl_read(f, find_node(f, LGL_OP_CALL, 0)->operation.operands[0])->operation.name, "my_divide");
}

TEST(a_carrier_takes_a_float_across_calls)
{
    lgl_target *target = lgl_target_named(context, "wasm32");
    lgl_param half = {.type = lgl_type_simple(context, LGL_TYPE_HALF)};
    lgl_passing passing;
    ASSERT_OK(lgl_target_add_carrier(target, half.type, lgl_type_simple(context, LGL_TYPE_FLOAT), LGL_FILL_LOW));
    lgl_signature_lower(target, lgl_signature_new(context, &half, 1, NULL, 0), &passing, NULL);
    ck_assert_int_eq(passing.kind, LGL_PASS_CARRIER);
}

TEST(each_generated_routine_is_handed_over_once)
{
    lgl_module *module = lgl_module_new(context);
    lgl_options *options = options_for(context, "riscv64");
    ASSERT_OK(lgl_legalize(operation_function(module, "f", LGL_OP_UDIV, integer(256)), options));
    size_t count = 0;
    for (lgl_function *routine; (routine = lgl_module_next_routine(module)); count++) {
        ck_assert(!strncmp(lgl_function_name(routine), "lgl.", 4) && find_node(routine, LGL_OP_ENTRY, 0));
        lgl_function_free(routine);
    }
    ck_assert_uint_gt(count, 0);
    lgl_function *second = operation_function(module, "g", LGL_OP_UDIV, integer(256));
    ASSERT_OK(lgl_legalize(second, options));
    ck_assert(find_node(second, LGL_OP_CALL, 0) && !lgl_module_next_routine(module));
}

/* A function that reads a datum with a new name, whose own name is new too. */
static void compile_and_forget(lgl_module *module, const lgl_options *options, unsigned number)
{
    lgl_context *owner = lgl_module_context(module);
    lgl_type i256 = lgl_type_int(owner, 256);
    char name[64];
    snprintf(name, sizeof name, "function.%u", number);
    lgl_function *f = binary_function(module, name, i256);
    lgl_set_location(f, (lgl_location){"script", number + 1, 1});
    snprintf(name, sizeof name, "datum.%u", number);
    lgl_value datum = load(f, i256, address_named(f, name, lgl_type_pointer(owner, 0)));
    lgl_debug_value(f, "x", 256, datum);
    return_value(f, lgl_apply(f, LGL_OP_UREM, i256, apply_to_params(f, LGL_OP_ADD, i256), datum));
    ck_assert_msg(lgl_legalize(f, options) == LGL_OK, "%s", lgl_context_message(owner));
    lgl_schedule_free(lgl_schedule_new(f));
    lgl_function_free(f);
    lgl_function_free(lgl_module_next_routine(module));
}

TEST(a_jit_that_frees_its_functions_does_not_grow)
{
    struct heap heap = {0};
    lgl_context *owner = context_on(&heap);
    lgl_module *module = lgl_module_new(owner);
    lgl_options *options = options_for(owner, "s390x");
    lgl_function *kept = binary_function(module, "kept", lgl_type_pointer(owner, 0));
    lgl_value mentioned = address_named(kept, "mentioned", lgl_type_pointer(owner, 0));
    size_t settled = 0;
    for (unsigned i = 0; i < 3000; i++) {
        compile_and_forget(module, options, i);
        if (i < 500)
            settled = heap.live_bytes > settled ? heap.live_bytes : settled;
    }
    ck_assert_uint_le(heap.live_bytes, settled);
    ck_assert_str_eq(lgl_read(kept, mentioned)->operation.name, "mentioned");
    lgl_context_free(owner);
    ck_assert_uint_eq(heap.live_bytes, 0);
}

TEST(a_legal_foreign_operation_keeps_its_payload)
{
    lgl_type i64 = integer(64);
    lgl_function *f = binary_function(lgl_module_new(context), "f", i64);
    lgl_value result;
    lgl_operation foreign = {
        .op = LGL_OP_FOREIGN, .name = "clock", .types = &i64, .result_count = 1, .data = "a\0b", .data_size = 3};
    ASSERT_OK(lgl_build(f, &foreign, &result));
    return_value(f, result);
    ASSERT_OK(lgl_legalize(f, options_for(context, "s390x")));
    const lgl_operation *after = &find_node(f, LGL_OP_FOREIGN, 0)->operation;
    ck_assert(!strcmp(after->name, "clock") && after->data_size == 3 && !memcmp(after->data, "a\0b", 3));
}

/* "send" takes any value, and becomes one "send" for each of its parts. */
static lgl_verdict send_in_parts(void *user, lgl_function *f, const lgl_node_info *node, lgl_value *results)
{
    (void)user, (void)results;
    if (node->operation.op != LGL_OP_FOREIGN)
        return LGL_DECLINED;
    lgl_value parts[2];
    lgl_operation send = node->operation;
    for (size_t i = 0; i < lgl_split(f, node->operation.operands[0], LGL_SPARE_SIGN, parts, 2); i++) {
        send.operands = &parts[i];
        lgl_build(f, &send, NULL);
    }
    return LGL_LOWERED;
}

TEST(a_hooks_effects_take_the_place_of_its_nodes)
{
    lgl_function *f = binary_function(lgl_module_new(context), "f", integer(32));
    lgl_value sent[] = {lgl_constant(f, integer(40), 0x8000000007), lgl_block_param(f, 0, 0)};
    for (size_t i = 0; i < 2; i++)
        lgl_build(f, &(lgl_operation){.op = LGL_OP_FOREIGN, .name = "send", .operands = &sent[i], .operand_count = 1},
                  NULL);
    return_value(f, sent[1]);
    lgl_options *options = options_for(context, "riscv32");
    ASSERT_OK(lgl_options_set_hook(options, send_in_parts, NULL));
    ASSERT_OK(lgl_legalize(f, options));
    static const uint64_t limbs[] = {7, 0xffffff80};
    for (size_t i = 0; i < 2; i++) {
        const lgl_node_info *send = find_node(f, LGL_OP_FOREIGN, i);
        ck_assert_uint_eq(*(const uint64_t *)lgl_read(f, send->operation.operands[0])->operation.data, limbs[i]);
        ck_assert(find_node(f, LGL_OP_FOREIGN, i + 1)->after[0] == send->node);
    }
    ck_assert(find_node(f, LGL_OP_FOREIGN, 2)->operation.operands[0] == sent[1]);
}

struct heard {
    lgl_function *f;
    lgl_node updated, deleted, twin;
    size_t deletions;
};

static void hear_update(void *user, lgl_node node, lgl_value from, lgl_value to)
{
    struct heard *heard = user;
    ck_assert(from != to && lgl_read(heard->f, node));
    heard->updated = node;
}

static void hear_deletion(void *user, lgl_node node, lgl_node twin)
{
    struct heard *heard = user;
    ck_assert(lgl_read(heard->f, node));
    *heard = (struct heard){heard->f, heard->updated, node, twin, heard->deletions + 1};
}

TEST(a_listener_hears_merges_and_the_deletions_of_legalization)
{
    lgl_type i128 = integer(128);
    lgl_function *f = binary_function(lgl_module_new(context), "f", i128);
    lgl_value x = lgl_block_param(f, 0, 0);
    lgl_value y = lgl_block_param(f, 0, 1);
    lgl_value of_x = lgl_apply(f, LGL_OP_BSWAP, i128, x, 0);
    lgl_value of_y = lgl_apply(f, LGL_OP_BSWAP, i128, y, 0);
    lgl_value product = lgl_apply(f, LGL_OP_MUL, i128, of_x, of_y);
    return_value(f, product);
    struct heard heard = {.f = f};
    ASSERT_OK(lgl_listen(f, hear_update, hear_deletion, &heard));
    ASSERT_OK(lgl_replace(f, y, x));
    ck_assert(heard.updated == product && heard.deleted == of_y && heard.twin == of_x && heard.deletions == 1);
    ck_assert(lgl_read(f, product)->operation.operands[1] == of_x);

    struct heard silenced = {.f = f};
    ASSERT_OK(lgl_listen(f, hear_update, hear_deletion, &silenced));
    ASSERT_OK(lgl_listen(f, NULL, NULL, &silenced));
    ASSERT_OK(lgl_legalize(f, options_for(context, "riscv64")));
    ck_assert(heard.deletions > 2 && !silenced.deletions);
}

/* The high limb's load follows the low one's and feeds the same glued run, which only a search through glue sees. */
TEST(folding_a_load_into_a_glued_run_can_make_a_cycle)
{
    lgl_type types[] = {integer(64), lgl_type_simple(context, LGL_TYPE_GLUE)};
    lgl_function *f = binary_function(lgl_module_new(context), "f", types[0]);
    lgl_value low = load(f, types[0], address_named(f, "low", pointer()));
    lgl_value high = load(f, types[0], address_named(f, "high", pointer()));
    lgl_value first[2];
    lgl_value second[2];
    lgl_operation add = {.op = LGL_OP_ADDC,
                         .operands = (lgl_value[]){lgl_block_param(f, 0, 0), low},
                         .operand_count = 2,
                         .types = types,
                         .result_count = 2};
    ASSERT_OK(lgl_build(f, &add, first));
    add.op = LGL_OP_ADDE;
    add.operands = (lgl_value[]){lgl_block_param(f, 0, 1), high, first[1]};
    add.operand_count = 3;
    ASSERT_OK(lgl_build(f, &add, second));
    return_value(f, lgl_apply(f, LGL_OP_XOR, types[0], first[0], second[0]));
    lgl_schedule *schedule = lgl_schedule_new(f);
    ck_assert_int_eq(lgl_is_predecessor(schedule, high, first[0], 0), LGL_YES);
    ck_assert_int_eq(lgl_is_predecessor(schedule, first[0], high, 0), LGL_NO);
    ck_assert_int_eq(lgl_merge_makes_cycle(schedule, low, first[0], 0), LGL_YES);
    ck_assert_int_eq(lgl_merge_makes_cycle(schedule, high, second[0], 0), LGL_NO);
}

TEST(a_debug_value_becomes_fragments)
{
    lgl_type i128 = integer(128);
    lgl_function *f = binary_function(lgl_module_new(context), "f", i128);
    ASSERT_OK(lgl_set_location(f, (lgl_location){"sum.c", 12, 5}));
    lgl_value sum = apply_to_params(f, LGL_OP_ADD, i128);
    ASSERT_OK(lgl_debug_value(f, "sum", 128, sum));
    return_value(f, sum);
    ASSERT_OK(lgl_legalize(f, options_for(context, "riscv64")));
    const lgl_value *returned = find_node(f, LGL_OP_RET, 0)->operation.operands;
    for (size_t i = 0; i < 2; i++) {
        const lgl_node_info *piece = find_node(f, LGL_OP_DEBUG_VALUE, i);
        ck_assert(piece && !strcmp(piece->operation.name, "sum") && piece->fragment.bits == 64);
        ck_assert(piece->operation.operands[0] == returned[piece->fragment.offset / 64]);
        ck_assert_uint_eq(lgl_read(f, returned[i])->location.line, 12);
    }
}

TEST(a_reproducer_holds_one_function_and_its_target)
{
    lgl_module *module = lgl_module_new(context);
    lgl_function *f = operation_function(module, "wanted", LGL_OP_MUL, integer(100));
    binary_function(module, "unfinished", integer(8));
    struct page page = {0};
    ASSERT_OK(lgl_reproducer(f, options_for(context, "avr"), write_on_page, &page));
    lgl_module *read = lgl_module_parse(context, "reproducer", page.bytes, page.size);
    ck_assert(strstr(page.bytes, "\"avr\""));
    free(page.bytes);
    lgl_symbol symbol;
    ck_assert(lgl_module_find(read, "unfinished", &symbol) && !symbol.function);
    ck_assert(lgl_module_find(read, "wanted", &symbol) && find_node(symbol.function, LGL_OP_MUL, 0));
}

TEST(a_failed_legalization_leaves_the_other_functions_usable)
{
    lgl_module *module = lgl_module_new(context);
    lgl_options *options = options_for(context, "riscv64");
    lgl_type i256 = integer(256);
    lgl_function *good = operation_function(module, "good", LGL_OP_UDIV, i256);
    lgl_function *bad = binary_function(module, "bad", i256);
    lgl_value quotient = apply_to_params(bad, LGL_OP_UDIV, i256);
    return_value(bad, build_foreign(bad, "mystery", i256, &quotient, 1));
    ck_assert_int_eq(lgl_legalize(bad, options), LGL_ERROR_UNSUPPORTED);
    assert_failure(LGL_ERROR_UNSUPPORTED, "mystery");
    ASSERT_OK(lgl_legalize(good, options));
    lgl_function *routine = lgl_module_next_routine(module);
    ck_assert(routine && find_node(good, LGL_OP_CALL, 0));
    ck_assert(!lgl_schedule_new(bad));
    assert_failure(LGL_ERROR_UNSUPPORTED, "mystery");
    lgl_function_free(bad);
    struct page page = {0};
    ASSERT_OK(lgl_module_print(module, write_on_page, &page));
    ck_assert_msg(!strstr(page.bytes, ": i256") && lgl_module_parse(context, "printed", page.bytes, page.size), "%s",
                  page.bytes);
    free(page.bytes);
}

TEST(the_node_budget_stops_a_function_that_grows_too_large)
{
    lgl_options *options = options_for(context, "avr");
    lgl_function *f = operation_function(lgl_module_new(context), "f", LGL_OP_ADD, integer(4096));
    ASSERT_OK(lgl_context_set_node_budget(context, 100));
    ck_assert_int_eq(lgl_legalize(f, options), LGL_ERROR_LIMIT);
    assert_failure(LGL_ERROR_LIMIT, "node budget");
}

TEST(a_listener_hears_of_a_replaced_chain_by_its_nodes)
{
    lgl_function *f = binary_function(lgl_module_new(context), "f", integer(64));
    load(f, integer(128), address_named(f, "wide", pointer()));
    return_value(f, lgl_block_param(f, 0, 0));
    struct heard heard = {.f = f};
    ASSERT_OK(lgl_listen(f, hear_update, NULL, &heard));
    ASSERT_OK(lgl_legalize(f, options_for(context, "riscv64")));
    ck_assert_int_eq(lgl_read(f, heard.updated)->operation.op, LGL_OP_RET);
}

TEST(a_variadic_signature_keeps_its_parameters)
{
    lgl_param params[] = {{.type = pointer()}, {.type = integer(32)}};
    lgl_signature fixed = lgl_signature_new(context, params, 2, NULL, 0);
    lgl_signature variadic = lgl_signature_variadic(context, fixed, 1);
    ck_assert(lgl_signature_is_variadic(context, variadic) && !lgl_signature_is_variadic(context, fixed));
    ck_assert_uint_eq(lgl_signature_params(context, variadic, NULL, 0), 2);
    ck_assert(variadic != lgl_signature_variadic(context, fixed, 2));
}

TEST(options_and_schedules_give_their_memory_back_in_any_order)
{
    lgl_function *f = operation_function(lgl_module_new(context), "f", LGL_OP_ADD, integer(32));
    lgl_schedule_free(lgl_schedule_new(f));
    lgl_options_free(options_for(context, "avr"));
    size_t before = context->live_bytes;
    lgl_schedule *older = lgl_schedule_new(f);
    lgl_schedule *newer = lgl_schedule_new(f);
    lgl_options *options = options_for(context, "avr");
    ck_assert_uint_gt(context->live_bytes, before);
    lgl_schedule_free(older);
    lgl_schedule_free(newer);
    lgl_options_free(options);
    ck_assert_uint_eq(context->live_bytes, before);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_operation_reads_back_as_it_was_built);
    tcase_add_test(tests, a_wide_constant_and_a_mask_read_back);
    tcase_add_test(tests, effects_keep_their_order_when_building_returns_to_a_block);
    tcase_add_loop_test(tests, a_pin_gives_parts_in_memory_order, 0, 2);
    tcase_add_test(tests, arguments_and_results_are_where_the_lowered_signature_says);
    tcase_add_test(tests, a_function_type_becomes_a_signature_that_passes_by_pointer);
    tcase_add_test(tests, a_type_breaks_down_as_the_changed_target_says);
    tcase_add_test(tests, a_target_built_in_c_lowers_as_its_description_does);
    tcase_add_test(tests, a_lacked_operation_calls_the_routine_by_the_targets_name_for_it);
    tcase_add_test(tests, a_carrier_takes_a_float_across_calls);
    tcase_add_test(tests, each_generated_routine_is_handed_over_once);
    tcase_add_test(tests, a_jit_that_frees_its_functions_does_not_grow);
    tcase_add_test(tests, a_legal_foreign_operation_keeps_its_payload);
    tcase_add_test(tests, a_hooks_effects_take_the_place_of_its_nodes);
    tcase_add_test(tests, a_listener_hears_merges_and_the_deletions_of_legalization);
    tcase_add_test(tests, folding_a_load_into_a_glued_run_can_make_a_cycle);
    tcase_add_test(tests, a_debug_value_becomes_fragments);
    tcase_add_test(tests, a_reproducer_holds_one_function_and_its_target);
    tcase_add_test(tests, a_failed_legalization_leaves_the_other_functions_usable);
    tcase_add_test(tests, the_node_budget_stops_a_function_that_grows_too_large);
    tcase_add_test(tests, a_listener_hears_of_a_replaced_chain_by_its_nodes);
    tcase_add_test(tests, a_variadic_signature_keeps_its_parameters);
    tcase_add_test(tests, options_and_schedules_give_their_memory_back_in_any_order);
}
