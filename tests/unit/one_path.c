/* Checks, traces and observers only watch a run, and a hook only adds its offers. Also what bounds a run's time, and
 * the memory that it leaves. */
#include "legalize/engine/options.h"
#include "targets/records/load.h"
#include "tests/unit/graphs.h"

static const char *const targets[] = {"s390x", "riscv32", "x86-64", "avr"};

static const char shader[] = "function @f(%p: ptr, %n: i129, %c: i1) -> i129 {\n"
                             "  %x = load %p : <3 x half>\n"
                             "  %square = fmul %x, %x : <3 x half>\n"
                             "  %sum = fadd %square, %x : <3 x half>\n"
                             "  store %p, %sum\n"
                             "  %v = load %p : <2 x i65>\n"
                             "  %w, %over = uaddo %v, %v : <2 x i65>, <2 x i1>\n"
                             "  %z = select %over, %w, %v : <2 x i65>\n"
                             "  store %p, %z\n"
                             "  br_if %c, ^wide, ^done(%n)\n"
                             "^wide:\n"
                             "  %product = mul %n, %n : i129\n"
                             "  br ^done(%product)\n"
                             "^done(%r: i129):\n"
                             "  ret %r\n"
                             "}\n";

static lgl_options plain_options(int target)
{
    return (lgl_options){.target = target_builtin(context, targets[target])};
}

static lgl_function *legalized(const char *text, lgl_options options)
{
    lgl_function *f = parsed_function(text);
    legalize_function(f, &options);
    return f;
}

static void expect_same_result(lgl_function *plain, lgl_function *other)
{
    ck_assert_mem_eq(&plain->module->statistics, &other->module->statistics, sizeof(struct statistics));
    ck_assert_str_eq(module_text(plain->module), module_text(other->module));
}

static void count_line(void *count, const char *line)
{
    *(size_t *)count += *line != 0;
}

static void count_event(void *count, const struct engine *e, const struct event *event)
{
    *(size_t *)count += e && event;
}

TEST(watching_changes_no_step_slot_or_statistic)
{
    size_t lines = 0, events = 0;
    lgl_options options = plain_options(iteration);
    lgl_function *plain = legalized(shader, options);
    options.check = CHECK_FULL;
    options.trace = count_line;
    options.trace_user = &lines;
    options.observe = count_event;
    options.observer_user = &events;
    lgl_function *watched = legalized(shader, options);
    ck_assert(lines && events > lines);
    expect_same_result(plain, watched);
    ck_assert_uint_eq(plain->nodes.count, watched->nodes.count);
    for (value v = 1; v < plain->nodes.count; v++)
        REQUIRE(node_at(plain, v)->op == node_at(watched, v)->op &&
                    node_at(plain, v)->serial == node_at(watched, v)->serial,
                "slot %u differs", v);
}

static lowering_hook decline, spell_in_a_circle;

static bool decline(void *lane_offers, builder *b, node_id node, value *results)
{
    *results = 0;
    *(size_t *)lane_offers += node_at(b->f, node)->op == OP_UADDO && type_of(b, node) == type_int(context, 65);
    return false;
}

TEST(hook_that_declines_is_offered_each_lane_and_changes_nothing)
{
    size_t lane_offers = 0;
    lgl_options options = plain_options(iteration);
    lgl_function *plain = legalized(shader, options);
    options.hook = decline;
    options.hook_user = &lane_offers;
    expect_same_result(plain, legalized(shader, options));
    ck_assert_uint_eq(lane_offers, 2);
}

static bool spell_in_a_circle(void *user, builder *b, node_id node, value *results)
{
    enum op op = node_at(b->f, node)->op;
    if (user || (op != OP_ADD && op != OP_SUB))
        return false;
    *results = binary(b, op == OP_ADD ? OP_SUB : OP_ADD, operand(b->f, node, 0), operand(b->f, node, 1));
    return true;
}

TEST(hook_that_goes_round_in_a_circle_meets_the_budget)
{
    lgl_options options = plain_options(1);
    options.hook = spell_in_a_circle;
    context->max_nodes = 1000;
    ASSERT_FAILS(LGL_ERROR_LIMIT, "node budget",
                 legalized("function @f(%x: i64, %y: i64) -> i64 {\n %r = add %x, %y : i64\n ret %r\n}\n", options));
}

TEST(function_that_is_mostly_dead_is_closed_up)
{
    lgl_function *f = legalized("function @f(%p: ptr) -> i8 {\n"
                                "  %x = load %p : <200 x i256>\n"
                                "  %square = mul %x, %x : <200 x i256>\n"
                                "  %lane = extract %square lane 199 : i256\n"
                                "  %r = trunc %lane : i8\n"
                                "  ret %r\n"
                                "}\n",
                                plain_options(iteration));
    verify_function(f, VERIFY_FINISHED);
    ck_assert_uint_lt(f->nodes.capacity, 200);
    ck_assert_uint_lt(f->uses.capacity, 200);
}

TEST(node_with_many_results_is_numbered_once)
{
    lgl_function *f = legalized("function @f(%p: ptr) {\n  %x = load %p : <1000 x i32>\n  br ^next(%x)\n"
                                "^next(%y: <1000 x i32>):\n  store %p, %y\n  ret\n}\n",
                                plain_options(1));
    ck_assert_uint_lt(f->last_serial, 30000);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, watching_changes_no_step_slot_or_statistic, 0, COUNT_OF(targets));
    tcase_add_loop_test(tests, hook_that_declines_is_offered_each_lane_and_changes_nothing, 0, COUNT_OF(targets));
    tcase_add_test(tests, node_with_many_results_is_numbered_once);
    tcase_add_test(tests, hook_that_goes_round_in_a_circle_meets_the_budget);
    tcase_add_loop_test(tests, function_that_is_mostly_dead_is_closed_up, 0, 3);
}
