/* Glue in the schedule and in the predecessor search. */
#include "dag/order/order.h"
#include "tests/unit/graphs.h"

static enum answer precedes(struct search search, const char *earlier, const char *later)
{
    return is_predecessor(&search, foreign_named(search.f, earlier), foreign_named(search.f, later));
}

/* `a` feeds only the glue user, and `c` needs only the glue's source, through `b`. An order that is blind to glue can
 * run source, b, a, user, c; pruning by it would stop at `b`, and miss the way from there through the user to `a`. */
TEST(pruning_keeps_a_way_that_leads_back_through_a_glue_user)
{
    lgl_function *f = parsed_function("function @f() -> i8, i8 {\n"
                                      "  %s, %glue = foreign_pure \"source\" : i8, glue\n"
                                      "  %b = foreign_pure \"b\" %s : i8\n"
                                      "  %a = foreign_pure \"a\" : i8\n"
                                      "  %u = foreign_pure \"user\" %a, %glue : i8\n"
                                      "  %c = foreign_pure \"c\" %b : i8\n"
                                      "  ret %c, %u\n"
                                      "}");
    const uint32_t *position = schedule(f).position;
    ck_assert_uint_lt(position[foreign_named(f, "a")], position[foreign_named(f, "source")]);
    ck_assert_int_eq(precedes((struct search){.f = f, .position = position}, "a", "c"), ANSWER_YES);
    ck_assert_int_eq(precedes((struct search){.f = f}, "a", "c"), ANSWER_YES);
    ck_assert_int_eq(precedes((struct search){.f = f, .glue_blind = true}, "a", "c"), ANSWER_NO);
}

/* The search starts at the glue's source, and the only way to `a` passes the user, which is later than the start. */
TEST(pruning_keeps_a_way_that_passes_beyond_the_start)
{
    lgl_function *f = parsed_function("function @f() -> i8 {\n"
                                      "  %s, %g1 = foreign_pure \"source\" : i8, glue\n"
                                      "  %a = foreign_pure \"a\" : i8\n"
                                      "  %b = foreign_pure \"b\" %a : i8\n"
                                      "  %m, %g2 = foreign_pure \"middle\" %g1 : i8, glue\n"
                                      "  %u = foreign_pure \"user\" %b, %g2 : i8\n"
                                      "  ret %u\n"
                                      "}");
    struct search search = {.f = f, .position = schedule(f).position};
    ck_assert_uint_gt(search.position[foreign_named(f, "user")], search.position[foreign_named(f, "source")]);
    ck_assert_int_eq(precedes(search, "a", "source"), ANSWER_YES);
    ck_assert_int_eq(precedes(search, "source", "user"), ANSWER_YES);
    ck_assert_int_eq(precedes(search, "user", "source"), ANSWER_NO);
    search.glue_blind = true;
    ck_assert_int_eq(precedes(search, "a", "source"), ANSWER_NO);
}

/* `*p += x` on 32 bits, as it is for a machine with 16-bit registers. */
static const char wide_add_to_memory[] = "function @f(%p: ptr, %x0: i16, %x1: i16) {\n"
                                         "  %q = ptradd %p, i16 2 : ptr\n"
                                         "  %low = load %p : i16\n"
                                         "  %high = load %q : i16\n"
                                         "  %s0, %carry = addc %low, %x0 : i16, glue\n"
                                         "  %s1, %out = adde %high, %x1, %carry : i16, glue\n"
                                         "  store %p, %s0\n"
                                         "  store %q, %s1\n"
                                         "  ret\n"
                                         "}";

TEST(folding_memory_around_a_glued_run_makes_a_cycle_that_a_blind_search_misses)
{
    lgl_function *f = parsed_function(wide_add_to_memory);
    struct search search = {.f = f, .position = iteration ? schedule(f).position : NULL};
    struct search blind = {.f = f, .position = search.position, .glue_blind = true};
    node_id first = nth_node(f, OP_ADDC, 0), second = nth_node(f, OP_ADDE, 0);
    ck_assert_int_eq(merge_makes_cycle(&search, nth_node(f, OP_LOAD, 0), first), ANSWER_YES);
    ck_assert_int_eq(merge_makes_cycle(&blind, nth_node(f, OP_LOAD, 0), first), ANSWER_NO);
    ck_assert_int_eq(merge_makes_cycle(&search, second, nth_node(f, OP_STORE, 1)), ANSWER_YES);
    ck_assert_int_eq(merge_makes_cycle(&blind, second, nth_node(f, OP_STORE, 1)), ANSWER_NO);
    ck_assert_int_eq(merge_makes_cycle(&search, nth_node(f, OP_LOAD, 1), second), ANSWER_NO);
    ck_assert_int_eq(merge_makes_cycle(&search, first, nth_node(f, OP_STORE, 0)), ANSWER_NO);
}

TEST(the_fold_that_a_blind_search_allows_is_refused_with_its_nodes_named)
{
    ASSERT_FAILS(LGL_ERROR_INVALID,
                 "glue cannot be scheduled, for it closes a cycle: %s0 (foreign) is glued to %s1 (foreign_pure), which "
                 "needs %high (load), which needs %s0 (foreign)",
                 parsed_function("function @f(%p: ptr, %q: ptr) -> i16, i16 {\n"
                                 "  %s0, %carry = foreign \"addc from memory\" %p : i16, glue\n"
                                 "  %high = load %q : i16\n"
                                 "  %s1 = foreign_pure \"adde\" %high, %carry : i16\n"
                                 "  ret %s0, %s1\n"
                                 "}"));
}

TEST(a_schedule_refuses_glue_that_a_replacement_made_impossible)
{
    lgl_function *f = parsed_function(wide_add_to_memory);
    builder b = builder_at(f, 0);
    node_id first = nth_node(f, OP_ADDC, 0), second = nth_node(f, OP_ADDE, 0);
    value between = binary(&b, OP_MUL, first, first);
    replace_operand(f, second, 1, between);
    const char *names =
        scratch_format(context, "%%%u (addc) is glued to %%%u (adde), which needs %%%u (mul)",
                       node_at(f, first)->serial, node_at(f, second)->serial, node_at(f, between)->serial);
    ASSERT_FAILS(LGL_ERROR_INVALID, names, schedule(f));
    ASSERT_FAILS(LGL_ERROR_INVALID, "glue cannot be scheduled", verify_function(f, VERIFY_FINISHED));
}

TEST(a_ring_of_glue_is_a_cycle)
{
    lgl_function *f = parsed_function(wide_add_to_memory);
    node_id second = nth_node(f, OP_ADDE, 0);
    replace_operand(f, second, 2, result_at(f, second, 1));
    ASSERT_FAILS(LGL_ERROR_INVALID, "the graph has a cycle", schedule(f));
}

TEST(a_search_that_runs_out_of_steps_says_maybe_and_pruning_saves_them)
{
    builder b = new_function(TYPE_I32, 2);
    value last = param(&b, 0);
    for (int i = 0; i < 100; i++)
        last = binary(&b, OP_MUL, last, param(&b, 1));
    value left = binary(&b, OP_ADD, last, last), right = binary(&b, OP_ADD, last, param(&b, 1));
    keep(&b, binary(&b, OP_SUB, left, right));
    finish(&b);
    struct search search = {.f = b.f, .max_steps = 10};
    ck_assert_int_eq(is_predecessor(&search, left, right), ANSWER_MAYBE);
    ck_assert_int_eq(merge_makes_cycle(&search, left, right), ANSWER_MAYBE);
    search.position = schedule(b.f).position;
    ck_assert_int_eq(is_predecessor(&search, left, right), ANSWER_NO);
    ck_assert_int_eq(merge_makes_cycle(&search, left, right), ANSWER_NO);
    ck_assert_int_eq(is_predecessor(&search, nth_node(b.f, OP_MUL, 0), right), ANSWER_MAYBE);
}

TEST(a_run_of_fifty_thousand_follows_all_its_operands)
{
    enum { LIMBS = 50000 };
    builder b = new_function(TYPE_I64, 1);
    value results[2] = {0}, x = param(&b, 0);
    for (int i = 0; i < LIMBS; i++) {
        x = binary(&b, OP_MUL, x, param(&b, 0));
        build_operation(&b,
                        &(struct operation){i ? OP_ADDE : OP_ADDC, 0, 0, i ? 3 : 2, 2, (value[]){x, x, results[1]},
                                            (type_id[]){TYPE_I64, TYPE_GLUE}},
                        results);
    }
    finish(&b);
    const uint32_t *position = schedule(b.f).position;
    ck_assert_uint_eq(position[nth_node(b.f, OP_ADDC, 0)], position[x] + 1);
    ck_assert_uint_eq(position[results[0]], position[x] + LIMBS);
}

/* The brute-force answers come from trying every order of a small graph. */
enum { SIZE = 8, NONE = -1 };

struct model {
    unsigned needs[SIZE];       /* as sets of nodes */
    unsigned glued[SIZE];       /* those that must come right after it */
    unsigned ever_before[SIZE]; /* found: the nodes that some order puts before it */
};

static bool try_orders(struct model *model, unsigned placed, int last, bool wants_all)
{
    unsigned forced = last == NONE ? 0 : model->glued[last];
    if (placed == (1U << SIZE) - 1)
        return !forced;
    bool any = false;
    for (int next = 0; next < SIZE && (wants_all || !any); next++) {
        if (placed >> next & 1 || model->needs[next] & ~placed || forced & ~(1U << next))
            continue;
        if (try_orders(model, placed | 1U << next, next, wants_all)) {
            any = true;
            model->ever_before[next] |= placed;
        }
    }
    return any;
}

static unsigned renamed(unsigned set, int from, int to)
{
    return set >> from & 1 ? (set & ~(1U << from)) | 1U << to : set;
}

static bool has_order_when_merged(struct model model, int a, int b)
{
    model.needs[a] |= model.needs[b];
    model.glued[a] |= model.glued[b];
    for (int i = 0; i < SIZE; i++) {
        model.needs[i] = renamed(model.needs[i], b, a) & ~(1U << i);
        model.glued[i] = renamed(model.glued[i], b, a) & ~(1U << i);
    }
    return try_orders(&model, 1U << b, NONE, false);
}

static struct model random_graph(builder *b, uint64_t *seed, node_id *nodes)
{
    struct model model = {0};
    for (int i = 0; i < SIZE; i++) {
        value in[SIZE + 1];
        uint32_t count = 0;
        for (int j = 0; j < i; j++)
            if (!random_below(seed, 5)) {
                in[count++] = nodes[j];
                model.needs[i] |= 1U << j;
            }
        uint32_t source = random_below(seed, SIZE);
        if ((int)source < i && !model.glued[source]) {
            in[count++] = result_at(b->f, nodes[source], 1);
            model.needs[i] |= 1U << source;
            model.glued[source] = 1U << i;
        }
        struct operation operation = {
            OP_FOREIGN_PURE, 0, foreign_detail(b->f, "n", NULL, 0), count, 2, in, (type_id[]){TYPE_I8, TYPE_GLUE}};
        nodes[i] = build_operation(b, &operation, NULL);
    }
    finish(b);
    return model;
}

static void compare_answers(struct search search, const struct model *model, const node_id *nodes, int a, int b)
{
    enum answer before = a != b && !(model->ever_before[a] >> b & 1) ? ANSWER_YES : ANSWER_NO;
    enum answer cycle = a != b && !has_order_when_merged(*model, a, b) ? ANSWER_YES : ANSWER_NO;
    const uint32_t *position = search.position;
    for (uint32_t variant = 0; variant < 8; variant++) {
        search.position = variant & 1 ? position : NULL;
        search.max_steps = variant & ~1U;
        enum answer found = is_predecessor(&search, nodes[a], nodes[b]);
        REQUIRE(found == before || (found == ANSWER_MAYBE && search.max_steps), "%d before %d:\n%s", a, b,
                module_text(search.f->module));
        found = merge_makes_cycle(&search, nodes[a], nodes[b]);
        REQUIRE(found == cycle || (found == ANSWER_MAYBE && search.max_steps), "%d merged with %d:\n%s", a, b,
                module_text(search.f->module));
    }
}

static void compare_with_model(lgl_function *f, const struct model *model, const node_id *nodes)
{
    const uint32_t *position = schedule(f).position;
    for (int a = 0; a < SIZE; a++)
        for (int b = 0; b < SIZE; b++) {
            REQUIRE(!(model->needs[b] >> a & 1) || position[nodes[a]] < position[nodes[b]], "an operand is late");
            REQUIRE(!(model->glued[a] >> b & 1) || position[nodes[a]] + 1 == position[nodes[b]], "a run is apart");
            compare_answers((struct search){.f = f, .position = position}, model, nodes, a, b);
        }
}

static void require_refusal(lgl_function *f)
{
    ASSERT_FAILS(LGL_ERROR_INVALID, "is glued to", schedule(f));
}

TEST(random_glued_graphs_agree_with_trying_every_order)
{
    uint64_t seed = 1;
    int refused = 0, scheduled = 0;
    for (int round = 0; round < 1000; round++) {
        struct arena_mark mark = arena_mark(&context->scratch);
        builder b = new_function(TYPE_I8, 0);
        scatter_slots(&b, (enum reuse)(round % 4), 20);
        node_id nodes[SIZE];
        struct model model = random_graph(&b, &seed, nodes);
        if (try_orders(&model, 0, NONE, true)) {
            compare_with_model(b.f, &model, nodes);
            scheduled++;
        } else {
            require_refusal(b.f);
            refused++;
        }
        module_free(b.f->module);
        arena_release(context, &context->scratch, mark);
    }
    ck_assert_int_gt(refused, 100);
    ck_assert_int_gt(scheduled, 100);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, pruning_keeps_a_way_that_leads_back_through_a_glue_user);
    tcase_add_test(tests, pruning_keeps_a_way_that_passes_beyond_the_start);
    tcase_add_loop_test(tests, folding_memory_around_a_glued_run_makes_a_cycle_that_a_blind_search_misses, 0, 2);
    tcase_add_test(tests, the_fold_that_a_blind_search_allows_is_refused_with_its_nodes_named);
    tcase_add_test(tests, a_schedule_refuses_glue_that_a_replacement_made_impossible);
    tcase_add_test(tests, a_ring_of_glue_is_a_cycle);
    tcase_add_test(tests, a_search_that_runs_out_of_steps_says_maybe_and_pruning_saves_them);
    tcase_add_test(tests, a_run_of_fifty_thousand_follows_all_its_operands);
    tcase_add_test(tests, random_glued_graphs_agree_with_trying_every_order);
}
