/* The order of blocks, dominators, and the schedule. Glue has its own tests. */
#include "dag/order/order.h"
#include "dag/debug/debug.h"
#include "tests/unit/graphs.h"

/* The opcodes of a block in order; a debug value is its label instead. */
static const char *order_in(lgl_function *f, block_id block)
{
    struct node_span nodes = schedule(f).in_block[block];
    struct text text = {.context = context};
    for (uint32_t i = 0; i < nodes.count; i++) {
        const struct node *node = node_at(f, nodes.nodes[i]);
        text_format(&text, "%s%s", i ? " " : "",
                    node->op == OP_DEBUG_VALUE ? (const char *)debug_use_at(f, node->detail).words
                                               : op_table[node->op].name);
    }
    return text_string(&text);
}

TEST(blocks_come_in_reverse_post_order_and_unreachable_ones_last)
{
    lgl_function *f = parsed_function("function @f(%c: i1) {\n br_if %c, ^then, ^else\n"
                                      "^end:\n ret\n ^lost:\n br ^end\n ^else:\n br ^end\n"
                                      "^then:\n br_if %c, ^then, ^end\n}");
    struct block_order order = order_blocks(f);
    ck_assert_mem_eq(order.blocks, ((block_id[]){0, 4, 3, 1, 2}), 5 * sizeof(block_id));
    ck_assert_uint_eq(order.reachable_count, 4);
    ck_assert_uint_eq(order.rank[3], 2);
}

enum { BLOCKS = 12 };

/* The blocks that the entry reaches without passing `avoided`. */
static unsigned reached_without(const lgl_function *f, block_id avoided)
{
    unsigned reached = avoided != 0;
    for (int round = 0; round < BLOCKS; round++)
        for (block_id id = 0; id < BLOCKS; id++)
            for (uint32_t i = 0; reached >> id & 1 && i < block_at(f, id)->successor_count; i++)
                reached |= (unsigned)(block_at(f, id)->successors[i] != avoided) << block_at(f, id)->successors[i];
    return reached;
}

TEST(a_dominator_is_a_block_that_no_path_avoids)
{
    uint64_t seed = 7;
    for (int round = 0; round < 2000; round++) {
        lgl_function *f = new_function(TYPE_I1, 0).f;
        for (block_id id = 1; id < BLOCKS; id++)
            block_new(f, NULL, NULL, 0);
        for (block_id id = 0; id < BLOCKS; id++) {
            block_id successors[] = {1 + random_below(&seed, BLOCKS - 1), 1 + random_below(&seed, BLOCKS - 1)};
            block_set_successors(f, id, successors, random_below(&seed, 4) ? 2 : 1);
        }
        struct dominators dominators = dominators_of(f);
        unsigned reachable = reached_without(f, NO_BLOCK);
        for (block_id above = 0; above < BLOCKS; above++) {
            unsigned avoidable = reached_without(f, above);
            for (block_id below = 0; below < BLOCKS; below++)
                REQUIRE(!(reachable >> below & 1) || dominates(&dominators, above, below) == !(avoidable >> below & 1),
                        "round %d: %u over %u", round, above, below);
        }
        module_free(f->module);
    }
}

TEST(a_ladder_of_a_hundred_thousand_blocks_has_its_dominators)
{
    enum { RUNGS = 100000, EXIT = RUNGS };
    lgl_function *f = new_function(TYPE_I1, 0).f;
    for (block_id id = 0; id < RUNGS; id++) {
        block_new(f, NULL, NULL, 0);
        block_set_successors(f, id, (block_id[]){EXIT, id + 1}, 2);
    }
    struct dominators dominators = dominators_of(f);
    ck_assert_uint_eq(dominators.parent[EXIT], 0);
    ck_assert_uint_eq(dominators.parent[RUNGS - 1], RUNGS - 2);
    ck_assert(dominates(&dominators, 1, RUNGS - 1));
}

TEST(a_value_is_computed_just_before_its_first_use)
{
    lgl_function *f = parsed_function("function @f(%p: ptr, %x: i32) -> i32 {\n"
                                      "  %c = mul %x, %x : i32\n %b = sub 1, %x : i32\n %a = add %x, 1 : i32\n"
                                      "  store %p, %a\n store %p, %b\n ret %c\n}");
    ck_assert_str_eq(order_in(f, 0), "entry params add store sub store mul ret");
}

/* The label stands where the expression would. */
static void note(builder *b, type_id variable, const char *label, value chain, value v, uint32_t location)
{
    while (b->f->location_count < location)
        location_new(b->f, (struct location){0});
    b->location = location;
    uint64_t words[2] = {0};
    memcpy(words, label, strlen(label) + 1);
    struct debug_use use = {.variable = variable, .words = words, .word_count = COUNT_OF(words)};
    build(b, OP_DEBUG_VALUE, TYPE_NONE, 0, debug_use_intern(b->f, &use), chain, v, 0);
}

static value load_from(builder *b, uint64_t offset)
{
    return build(b, OP_LOAD, TYPE_I32, 0, 0, binary(b, OP_PTRADD, param(b, 0), constant(b, TYPE_I32, offset)), 0, 0);
}

static void store_to(builder *b, value v)
{
    build(b, OP_STORE, TYPE_NONE, 0, 0, param(b, 0), v, 0);
}

TEST(a_long_sum_of_loads_is_added_up_as_it_is_loaded)
{
    builder b = new_function(TYPE_PTR, 1);
    value sum = load_from(&b, 0);
    for (uint64_t i = 1; i < 100; i++)
        sum = binary(&b, OP_ADD, sum, binary(&b, OP_MUL, load_from(&b, 4 * i), constant(&b, TYPE_I32, 3)));
    store_to(&b, sum);
    finish(&b);
    const char *order = order_in(b.f, 0);
    ck_assert_ptr_nonnull(strstr(order, "ptradd load mul add ptradd load mul add store ret"));
    for (uint32_t i = 0; i < 100; i++)
        note(&b, 1, "V", block_at(b.f, 0)->entry, nth_node(b.f, OP_LOAD, i), i + 1);
    ck_assert_ptr_nonnull(strstr(order_in(b.f, 0), "ptradd load V mul add ptradd load V mul add store ret"));
}

TEST(following_loads_sinks_no_value_below_a_call)
{
    struct text text = {.context = context};
    text_add(&text, "function @f(%p: ptr, %s0: i8) -> i8, i8 {\n %m = mul %s0, 3 : i8\n call %p()\n");
    for (int i = 0; i < 100; i++)
        text_format(&text, "%%v%d = load %%p : i8\n %%s%d = add %%s%d, %%v%d : i8\n", i, i + 1, i, i);
    text_add(&text, "ret %s100, %m\n}");
    const char *order = order_in(parsed_function(text_string(&text)), 0);
    ck_assert_ptr_nonnull(strstr(order, "mul call load"));
    ck_assert_ptr_nonnull(strstr(order, "load add load add ret"));
}

TEST(products_of_a_few_loads_wait_for_their_stores)
{
    enum { LOADS = 16 };
    builder b = new_function(TYPE_PTR, 1);
    value loaded[LOADS];
    for (uint64_t i = 0; i < LOADS; i++)
        loaded[i] = load_from(&b, 4 * i);
    for (int i = 0; i < LOADS * LOADS; i++)
        store_to(&b, binary(&b, OP_MUL, loaded[i / LOADS], loaded[i % LOADS]));
    finish(&b);
    ck_assert_ptr_null(strstr(order_in(b.f, 0), "mul mul"));
}

static void require_valid(lgl_function *f)
{
    struct schedule order = schedule(f);
    FOR_EACH_NODE (f, n) {
        for (uint32_t i = 0; i < node_at(f, n)->operand_count; i++)
            REQUIRE(order.position[operand(f, n, i)] < order.position[n], "early: %s", describe_node(f, n));
        REQUIRE(!glued_after(f, n) || order.position[glued_after(f, n)] == order.position[n] + 1, "a run is apart");
    }
    ck_assert_uint_eq(order.position[block_at(f, 0)->terminator], order.all.count);
}

TEST(crowded_random_blocks_keep_their_operands_first_and_their_runs_whole)
{
    enum { VALUES = 200 };
    int reordered = 0;
    for (uint64_t round = 0, seed = 1; round < 100; round++) {
        builder b = new_function(TYPE_PTR, 1);
        value values[VALUES], results[2];
        for (uint32_t i = 0; i < VALUES; i++) {
            values[i] = i < 8 || !random_below(&seed, 3) ? load_from(&b, i) : 0;
            if (i < 8 || values[i])
                continue;
            value in[] = {values[i - 1], values[i - 1 - random_below(&seed, 8)], 0};
            const type_id types[] = {TYPE_I32, TYPE_GLUE};
            in[0] = build_operation(&b, &(struct operation){OP_ADDC, 0, 0, 2, 2, in, types}, results);
            in[1] = random_below(&seed, 2) ? load_from(&b, i) : in[1];
            in[2] = results[1];
            values[i] = build_operation(&b, &(struct operation){OP_ADDE, 0, 0, 3, 2, in, types}, NULL);
        }
        finish(&b);
        require_valid(b.f);
        struct node_span lazy = schedule_by_first_use(b.f).all;
        reordered += memcmp(schedule(b.f).all.nodes, lazy.nodes, lazy.count * sizeof *lazy.nodes) != 0;
    }
    ck_assert_int_gt(reordered, 50);
}

TEST(every_result_has_its_nodes_position_and_a_leaf_has_none)
{
    lgl_function *f = parsed_function("function @f(%x: i32) -> i1 {\n %s, %o = uaddo %x, 1 : i32, i1\n ret %o\n}");
    struct schedule order = schedule(f);
    node_id sum = nth_node(f, OP_UADDO, 0);
    ck_assert_uint_eq(order.all.nodes[order.position[result_at(f, sum, 1)] - 1], sum);
    ck_assert_uint_eq(order.position[nth_node(f, OP_CONST, 0)], 0);
    ck_assert_uint_eq(order.all.count, 4);
}

TEST(an_invoke_follows_all_that_does_not_need_it_and_a_landing_pad_leads)
{
    lgl_function *f = parsed_function("function @f(%p: ptr, %x: i32) -> i32 {\n"
                                      "  %r = invoke %p() : i32\n %late = mul %r, %early : i32\n"
                                      "  %early = add %x, 1 : i32\n %caught = sub 1, %x : i32\n"
                                      "  br_unwind ^ok, ^pad\n"
                                      "^ok:\n ret %late\n"
                                      "^pad:\n %c = landing_pad cleanup : chain\n %v = load %p after entry : i32\n"
                                      "  %j = join entry, %c : chain\n %w = xor %v, %caught : i32\n ret %w\n}");
    ck_assert_str_eq(order_in(f, 0), "entry params add sub invoke mul br_unwind");
    ck_assert_str_eq(order_in(f, 2), "entry landing_pad join load xor ret");
}

TEST(a_tail_call_follows_what_hangs_off_the_entry_chain)
{
    lgl_function *f = parsed_function("function @f(%p: ptr) {\n %c = tail_call %p() : chain\n"
                                      "  %v = load %p after entry : i8\n pin %v number 0\n ret after %c\n}");
    ck_assert_str_eq(order_in(f, 0), "entry params load pin tail_call ret");
}

static const char two_stores[] = "function @f(%p: ptr, %x: i8) {\n"
                                 "  %a, %g = addc %x, %x : i8, glue\n %b, %h = adde %x, %x, %g : i8, glue\n"
                                 "  store %p, %b\n %m = mul %a, %x : i8\n store %p, %m\n ret\n}";

TEST(a_debug_value_comes_as_early_as_it_can_and_moves_nothing)
{
    lgl_function *f = parsed_function(two_stores);
    builder b = builder_at(f, 0);
    ck_assert_str_eq(order_in(f, 0), "entry params addc adde store mul store ret");
    note(&b, 1, "STORED", nth_node(f, OP_STORE, 0), param(&b, 1), 4);
    note(&b, 2, "PRODUCT", b.chain, nth_node(f, OP_MUL, 0), 3);
    note(&b, 3, "LOW", b.chain, nth_node(f, OP_ADDC, 0), 2);
    note(&b, 4, "CONSTANT", b.chain, constant(&b, TYPE_I8, 1), 1);
    ck_assert_str_eq(order_in(f, 0), "entry params CONSTANT addc adde LOW store STORED mul PRODUCT store ret");
}

TEST(a_debug_value_does_not_overtake_an_earlier_one_of_its_variable)
{
    lgl_function *f = parsed_function(two_stores);
    builder b = builder_at(f, 0);
    note(&b, 1, "THIRD", nth_node(f, OP_STORE, 0), param(&b, 1), 3);
    note(&b, 1, "SECOND", b.chain, nth_node(f, OP_MUL, 0), 2);
    note(&b, 1, "FIRST", b.chain, param(&b, 1), 1);
    ck_assert_str_eq(order_in(f, 0), "entry params FIRST addc adde store mul SECOND THIRD store ret");
}

TEST(a_value_does_not_sink_below_a_call)
{
    lgl_function *f = parsed_function("function @f(%x: i8) -> i8 {\n %m = mul %x, %x : i8\n %r = call @f(%x) : i8\n"
                                      " %s = sub %x, %m : i8\n %t = call @f(%r) : i8\n ret %s\n}");
    ck_assert_str_eq(order_in(f, 0), "entry params mul call sub call ret");
}

TEST(a_cycle_is_refused_with_its_nodes_named)
{
    builder b = new_function(TYPE_I32, 1);
    value sum = binary(&b, OP_ADD, param(&b, 0), param(&b, 0)), product = binary(&b, OP_MUL, sum, sum);
    finish(&b);
    replace_operand(b.f, sum, 1, product);
    ASSERT_FAILS(LGL_ERROR_INVALID,
                 "in @f, block ^0: the graph has a cycle: %3 (add) needs %4 (mul), which needs %3 (add)",
                 schedule(b.f));
}

TEST(a_chain_of_half_a_million_values_needs_no_stack)
{
    builder b = new_function(TYPE_I32, 1);
    value last = param(&b, 0);
    for (int i = 0; i < 500000; i++)
        last = binary(&b, OP_MUL, last, param(&b, 0));
    finish(&b);
    ck_assert_uint_eq(schedule(b.f).position[last], 500002);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, blocks_come_in_reverse_post_order_and_unreachable_ones_last);
    tcase_add_test(tests, a_dominator_is_a_block_that_no_path_avoids);
    tcase_add_test(tests, a_ladder_of_a_hundred_thousand_blocks_has_its_dominators);
    tcase_add_test(tests, a_value_is_computed_just_before_its_first_use);
    tcase_add_test(tests, a_long_sum_of_loads_is_added_up_as_it_is_loaded);
    tcase_add_test(tests, following_loads_sinks_no_value_below_a_call);
    tcase_add_test(tests, products_of_a_few_loads_wait_for_their_stores);
    tcase_add_test(tests, crowded_random_blocks_keep_their_operands_first_and_their_runs_whole);
    tcase_add_test(tests, every_result_has_its_nodes_position_and_a_leaf_has_none);
    tcase_add_test(tests, an_invoke_follows_all_that_does_not_need_it_and_a_landing_pad_leads);
    tcase_add_test(tests, a_tail_call_follows_what_hangs_off_the_entry_chain);
    tcase_add_test(tests, a_debug_value_comes_as_early_as_it_can_and_moves_nothing);
    tcase_add_test(tests, a_debug_value_does_not_overtake_an_earlier_one_of_its_variable);
    tcase_add_test(tests, a_value_does_not_sink_below_a_call);
    tcase_add_test(tests, a_cycle_is_refused_with_its_nodes_named);
    tcase_add_test(tests, a_chain_of_half_a_million_values_needs_no_stack);
}
