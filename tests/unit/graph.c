/* The graph's own machinery: CSE, replacing, listeners, slots and sweeping. */
#include "tests/unit/graphs.h"

TEST(equal_nodes_are_one_and_keep_only_the_flags_that_both_have)
{
    builder b = new_function(TYPE_I32, 2);
    value x = param(&b, 0), y = param(&b, 1);
    value sum = build(&b, OP_ADD, TYPE_I32, FLAG_NUW | FLAG_NSW, 0, x, y, 0);
    ck_assert_uint_eq(build(&b, OP_ADD, TYPE_I32, FLAG_NSW, 0, x, y, 0), sum);
    ck_assert_uint_eq(node_at(b.f, sum)->flags, FLAG_NSW);
}

static value overflowing(builder *b, type_id flag, value x, value y)
{
    return build_operation(b, &(struct operation){OP_UADDO, 0, 0, 2, 2, (value[]){x, y}, (type_id[]){TYPE_I32, flag}},
                           NULL);
}

TEST(nodes_that_differ_in_any_way_stay_apart)
{
    builder b = new_function(TYPE_I32, 2);
    value x = param(&b, 0), y = param(&b, 1);
    value less = build(&b, OP_ICMP, TYPE_I1, 0, TEST_ULT, x, y, 0), one = constant(&b, TYPE_I64, 1);
    ck_assert_uint_ne(build(&b, OP_ICMP, TYPE_I1, 0, TEST_SLT, x, y, 0), less);
    ck_assert_uint_ne(build(&b, OP_ICMP, TYPE_I8, 0, TEST_ULT, x, y, 0), less);
    ck_assert_uint_ne(build(&b, OP_ICMP, TYPE_I1, 0, TEST_ULT, y, x, 0), less);
    ck_assert_uint_ne(overflowing(&b, TYPE_I1, x, y), overflowing(&b, TYPE_I8, x, y));
    ck_assert_uint_ne(constant(&b, TYPE_I64, 1 + (1ULL << 32)), one);
    builder_enter(&b, block_new(b.f, NULL, NULL, 0));
    ck_assert_uint_ne(build(&b, OP_ICMP, TYPE_I1, 0, TEST_ULT, x, y, 0), less);
    ck_assert_uint_eq(constant(&b, TYPE_I64, 1), one);
}

TEST(glue_and_effects_are_never_merged)
{
    lgl_function *f = parsed_function("function @f(%p: ptr) {\n addc 1, 2 : i8, glue\n addc 1, 2 : i8, glue\n"
                                      "load %p : i8\n load %p after entry : i8\n ret\n}");
    ck_assert_uint_ne(nth_node(f, OP_ADDC, 0), nth_node(f, OP_ADDC, 1));
    ck_assert_uint_ne(nth_node(f, OP_LOAD, 0), nth_node(f, OP_LOAD, 1));
}

struct recorder {
    struct listener listener;
    lgl_function *f;
    struct text heard;
};

static void hear_update(struct listener *listener, node_id user, value from, value to)
{
    struct recorder *r = (struct recorder *)listener;
    ck_assert_uint_ne(from, to);
    text_format(&r->heard, "updated %s; ", op_table[node_at(r->f, user)->op].name);
}

static void hear_deletion(struct listener *listener, node_id node, node_id twin)
{
    struct recorder *r = (struct recorder *)listener;
    ck_assert(!node_is_used(r->f, node));
    text_format(&r->heard, "%s %s; ", twin ? "merged" : "deleted", op_table[node_at(r->f, node)->op].name);
}

static void record(struct recorder *r, lgl_function *f)
{
    *r = (struct recorder){{hear_update, hear_deletion, f->listeners}, f, {.context = context}};
    f->listeners = &r->listener;
}

TEST(a_replacement_merges_users_in_a_cascade_and_every_listener_hears_it)
{
    lgl_function *f = parsed_function("function @f(%x: i32, %y: i32) -> i1, i1 {\n"
                                      "%a = add nuw nsw %x, 1 : i32\n %s, %o = uaddo %a, %a : i32, i1\n"
                                      "%b = add nuw %y, 1 : i32\n %t, %p = uaddo %b, %b : i32, i1\n ret %o, %p\n}");
    struct recorder first, second;
    record(&first, f);
    record(&second, f);
    node_id params = block_at(f, 0)->params, ret = block_at(f, 0)->terminator;
    replace_all_uses(f, result_at(f, params, 1), params);
    ck_assert_str_eq(text_string(&first.heard), "updated ret; merged uaddo; merged add; ");
    ck_assert_str_eq(text_string(&second.heard), text_string(&first.heard));
    ck_assert_uint_eq(operand(f, ret, 1), operand(f, ret, 2));
    ck_assert_uint_eq(node_at(f, nth_node(f, OP_ADD, 0))->flags, FLAG_NUW);
    verify_function(f, VERIFY_FINISHED);
}

TEST(replacing_one_operand_leaves_the_others)
{
    builder b = new_function(TYPE_I32, 2);
    value x = param(&b, 0), y = param(&b, 1), mixed = binary(&b, OP_MUL, x, y);
    node_id pin = keep(&b, binary(&b, OP_MUL, x, x));
    replace_operand(b.f, operand(b.f, pin, 0), 1, y);
    ck_assert_uint_eq(operand(b.f, pin, 0), mixed);
}

TEST(a_cascade_two_hundred_thousand_deep_needs_no_stack)
{
    builder b = new_function(TYPE_I32, 2);
    value left = param(&b, 0), right = param(&b, 1);
    for (int i = 0; i < 200000; i++) {
        left = binary(&b, OP_MUL, left, left);
        right = binary(&b, OP_MUL, right, right);
    }
    node_id pin = keep(&b, right);
    replace_all_uses(b.f, param(&b, 1), param(&b, 0));
    ck_assert_uint_eq(operand(b.f, pin, 0), left);
    ck_assert_uint_eq(b.f->node_count, 200003);
}

/* Every value here is pinned. Making two parameters one must give each pin the value that it had when they were equal.
 */
static uint32_t evaluate(const lgl_function *f, value v, const uint32_t *arguments)
{
    if (node_at(f, node_of(f, v))->op == OP_PARAMS)
        return arguments[result_index(f, v)];
    uint32_t x = evaluate(f, operand(f, v, 0), arguments), y = evaluate(f, operand(f, v, 1), arguments);
    return node_at(f, v)->op == OP_ADD ? x + y : x * y;
}

TEST(random_replacements_keep_every_value_and_every_table)
{
    enum { VALUES = 24 };
    static const uint32_t arguments[] = {0x9e3779b9, 0x9e3779b9, 0x7f4a7c15};
    for (uint64_t round = 0, seed = 1; round < 400; round++) {
        builder b = new_function(TYPE_I32, 3);
        scatter_slots(&b, (enum reuse)(round % 4), 10);
        value values[VALUES];
        uint32_t expected[VALUES];
        for (uint32_t i = 0; i < VALUES; i++) {
            uint32_t x = random_below(&seed, i / 2 + 1), y = random_below(&seed, i / 2 + 1);
            values[i] = i < 3 ? param(&b, i) : binary(&b, i % 3 ? OP_ADD : OP_MUL, values[x], values[y]);
            expected[i] = evaluate(b.f, values[i], arguments);
            keep(&b, values[i]);
        }
        finish(&b);
        if (round & 4)
            cse_drop(b.f), function_trim(b.f);
        replace_all_uses(b.f, values[1], values[0]);
        verify_function(b.f, VERIFY_FINISHED);
        for (uint32_t i = 0; i < VALUES; i++)
            REQUIRE(evaluate(b.f, operand(b.f, b.f->pins.items[i], 0), arguments) == expected[i], "pin %u changed", i);
    }
}

enum { FREED = 16 };

/* For each new node, which of the freed slots it got, in the order of their freeing; FREED for a fresh one. */
static const uint32_t *slots_taken(enum reuse reuse, uint64_t seed)
{
    builder b = new_function(TYPE_I32, 0);
    node_id first = b.f->nodes.count;
    b.f->reuse_seed = seed;
    scatter_slots(&b, reuse, FREED);
    uint32_t *taken = SCRATCH(context, uint32_t, FREED);
    for (uint32_t i = 0; i < FREED; i++) {
        value v = constant(&b, TYPE_I32, i);
        taken[i] = v - first < FREED ? v - first : FREED;
        ck_assert_uint_eq(nodes_by_serial(b.f)[b.f->node_count - 1], v);
    }
    return taken;
}

TEST(each_policy_reuses_slots_in_its_own_order)
{
    const uint32_t *lifo = slots_taken(REUSE_LIFO, 0), *fifo = slots_taken(REUSE_FIFO, 0);
    const uint32_t *never = slots_taken(REUSE_NEVER, 0), *random = slots_taken(REUSE_RANDOM, 1);
    uint32_t reused = 0;
    for (uint32_t i = 0; i < FREED; i++) {
        ck_assert(lifo[i] == FREED - 1 - i && fifo[i] == i && never[i] == FREED);
        reused |= 1U << random[i];
    }
    ck_assert_uint_eq(reused, (1U << FREED) - 1);
    ck_assert_mem_eq(slots_taken(REUSE_RANDOM, 1), random, FREED * sizeof *random);
    ck_assert_mem_ne(slots_taken(REUSE_RANDOM, 2), random, FREED * sizeof *random);
}

TEST(a_sweep_keeps_effects_and_pins_and_drops_the_rest)
{
    lgl_function *f = parsed_function("function @f(%p: ptr, %x: i8) {\n"
                                      "%dead = mul %x, 3 : i8\n %deader = add %dead, 4 : i8\n"
                                      "%unused = load %p : i8\n %watched = load %p volatile : i8\n"
                                      "%kept, %c = udiv %x, %x : i8, chain\n store %p, %x after entry\n"
                                      "%held = sub 1, %x : i8\n pin %held number 0\n ret after %c\n}");
    function_sweep(f);
    verify_function(f, VERIFY_FINISHED);
    ck_assert_str_eq(module_text(f->module),
                     "dag 1\n\nfunction @f(%0: ptr, %1: i8) {\n  %2 = load %0 volatile : i8\n"
                     "  %3 = udiv %1, %1 : i8\n  %4 = sub 1, %1 : i8\n  pin %4 number 0\n  ret\n}\n");
}

TEST(a_debug_value_keeps_nothing_alive)
{
    builder b = new_function(TYPE_I32, 1);
    build(&b, OP_DEBUG_VALUE, TYPE_NONE, 0, blob_intern(b.f, "v", 1), b.chain,
          binary(&b, OP_MUL, param(&b, 0), param(&b, 0)), 0);
    finish(&b);
    function_sweep(b.f);
    ck_assert_int_eq(node_at(b.f, operand(b.f, nth_node(b.f, OP_DEBUG_VALUE, 0), 1))->op, OP_UNDEF);
    ck_assert_uint_eq(b.f->node_count, 5);
}

TEST(a_node_beyond_the_budget_fails_and_leaves_the_graph_whole)
{
    builder b = new_function(TYPE_I32, 1);
    finish(&b);
    context->max_nodes = b.f->node_count;
    forget_room(b.f);
    ASSERT_FAILS(LGL_ERROR_LIMIT, "node budget", binary(&b, OP_MUL, param(&b, 0), param(&b, 0)));
    verify_function(b.f, VERIFY_FINISHED);
}

TEST(slots_freed_under_one_policy_are_reused_first_under_the_next)
{
    builder b = new_function(TYPE_I32, 1);
    value early = constant(&b, TYPE_I32, 1);
    value late = constant(&b, TYPE_I32, 2);
    node_delete(b.f, early);
    slots_set_reuse(b.f, REUSE_FIFO, 0);
    node_delete(b.f, late);
    cse_drop(b.f), function_trim(b.f);
    ck_assert_uint_eq(constant(&b, TYPE_I32, 3), early);
    ck_assert_uint_eq(constant(&b, TYPE_I32, 4), late);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, equal_nodes_are_one_and_keep_only_the_flags_that_both_have);
    tcase_add_test(tests, nodes_that_differ_in_any_way_stay_apart);
    tcase_add_test(tests, glue_and_effects_are_never_merged);
    tcase_add_test(tests, a_replacement_merges_users_in_a_cascade_and_every_listener_hears_it);
    tcase_add_test(tests, replacing_one_operand_leaves_the_others);
    tcase_add_test(tests, a_cascade_two_hundred_thousand_deep_needs_no_stack);
    tcase_add_test(tests, random_replacements_keep_every_value_and_every_table);
    tcase_add_test(tests, each_policy_reuses_slots_in_its_own_order);
    tcase_add_test(tests, a_sweep_keeps_effects_and_pins_and_drops_the_rest);
    tcase_add_test(tests, a_debug_value_keeps_nothing_alive);
    tcase_add_test(tests, a_node_beyond_the_budget_fails_and_leaves_the_graph_whole);
    tcase_add_test(tests, slots_freed_under_one_policy_are_reused_first_under_the_next);
}
