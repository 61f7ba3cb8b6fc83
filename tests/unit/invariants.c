/* The checker is seen to fail: each test breaks one invariant in a sound engine, and expects its name. */
#include "tests/unit/rig.h"

static struct rig rig;
static value doubled, sum, user;

static value body(struct rig *r)
{
    doubled = shift_left(&r->b, r->late, 1);
    sum = add(&r->b, r->late, r->late);
    return user = bit_xor(&r->b, doubled, sum);
}

static void start(void)
{
    rig_start(&rig, body);
    rig_check(&rig);
}

static void expect(const char *message, void (*check)(struct engine *))
{
    ASSERT_FAILS(LGL_ERROR_INVARIANT, message, check(rig.engine));
    engine_detach(rig.engine);
}

static void analyse_user(struct engine *e)
{
    engine_analyse(e, user, 0);
    observe(e, EVENT_RULE, user, 0, 0);
}

static void end_step(struct engine *e)
{
    observe(e, EVENT_STEP_END, 0, 0, 0);
}

/* The full check alone, without what the incremental one would find first. */
static void check_whole(struct engine *e)
{
    e->watch.touched.count = e->pending.count = 0;
    end_step(e);
}

static void end_run(struct engine *e)
{
    observe(e, EVENT_END, 0, 0, 0);
}

static void end_sweep(struct engine *e)
{
    observe(e, EVENT_SWEPT, 0, 0, 0);
}

static void process_wide(void)
{
    while (stage_of(rig.f, rig.wide) != STAGE_PROCESSED)
        engine_run(rig.engine, 1);
}

TEST(replacement_that_is_new_and_not_pending_breaks_new_node)
{
    start();
    rig_retire(&rig, doubled, sum);
    set_stage(node_at(rig.f, sum), STAGE_NEW);
    expect("'new-node'", check_whole);
}

TEST(node_left_pending_breaks_new_node)
{
    start();
    VECTOR_PUSH(context, rig.engine->pending, sum);
    expect("'new-node'", end_step);
}

TEST(entry_left_for_the_next_tenant_breaks_stale_entry)
{
    start();
    uint32_t entry = cell_of(rig.engine, doubled);
    rig_retire(&rig, doubled, sum);
    user = subtract(&rig.b, rig.late, rig.p);
    notes_on(rig.engine, user)->cell = entry;
    expect("'stale-entry'", analyse_user);
}

TEST(deleted_replacement_breaks_stale_entry)
{
    start();
    value unused = subtract(&rig.b, rig.late, rig.p);
    value replacement = subtract(&rig.b, rig.late, rig.q);
    engine_analyse(rig.engine, unused, 0);
    engine_analyse(rig.engine, replacement, 0);
    engine_replace(rig.engine, unused, replacement);
    node_delete(rig.f, replacement);
    expect("'stale-entry'", check_whole);
}

TEST(user_of_a_replaced_value_breaks_replaced_unused)
{
    start();
    replaced_link(rig.engine, doubled, sum);
    expect("'replaced-unused'", check_whole);
}

TEST(user_of_a_new_node_breaks_replaced_unused)
{
    start();
    set_stage(node_at(rig.f, sum), STAGE_NEW);
    expect("'replaced-unused'", check_whole);
}

TEST(two_values_replaced_by_each_other_break_acyclic_map)
{
    start();
    uint32_t entry = cell_of(rig.engine, doubled);
    rig_retire(&rig, doubled, sum);
    rig.engine->cells.items[cell_of(rig.engine, sum)].parent = entry;
    expect("'acyclic-map'", check_whole);
}

TEST(processed_illegal_value_without_parts_breaks_one_record)
{
    start();
    process_wide();
    node_at(rig.f, rig.wide)->pass_state &= (uint8_t)~MARK_PARTS;
    expect("'one-record'", check_whole);
}

TEST(legal_value_with_parts_breaks_one_record)
{
    start();
    node_at(rig.f, rig.early)->pass_state |= MARK_PARTS;
    expect("'one-record'", check_whole);
}

TEST(wrong_count_breaks_ready_count)
{
    start();
    notes_on(rig.engine, user)->unprocessed++;
    expect("'ready-count'", check_whole);
}

TEST(ready_node_off_the_worklist_breaks_ready_count)
{
    start();
    rig.engine->worklist.count--;
    expect("'ready-count'", check_whole);
}

TEST(operand_missing_from_its_use_list_breaks_graph)
{
    start();
    node_at(rig.f, sum)->first_use = 0;
    expect("'graph'", check_whole);
}

TEST(cycle_breaks_graph)
{
    start();
    replace_operand(rig.f, sum, 0, user);
    expect("'graph'", check_whole);
}

TEST(illegal_type_at_the_end_breaks_all_legal)
{
    start();
    expect("'all-legal'", end_sweep);
}

TEST(violation_names_the_node_and_the_last_steps)
{
    start();
    engine_run(rig.engine, 1);
    notes_on(rig.engine, user)->unprocessed++;
    expect("= xor %", check_whole);
    ck_assert_msg(strstr(context->message, "= zext : i64; rule lower_resize"), "%s", context->message);
}

TEST(record_with_too_few_parts_breaks_one_record)
{
    start();
    process_wide();
    rig.engine->records.items[node_at(rig.f, rig.wide)->pass_word] -= 1 << HEADER_COUNT_SHIFT;
    expect("'one-record'", check_whole);
}

TEST(record_of_a_deleted_part_breaks_stale_entry)
{
    start();
    process_wide();
    rig.engine->records.items[node_at(rig.f, rig.wide)->pass_word + 1] = 0;
    expect("'stale-entry'", check_whole);
}

TEST(node_marked_pending_between_steps_breaks_new_node)
{
    start();
    node_at(rig.f, user)->pass_state |= MARK_PENDING;
    expect("'new-node'", check_whole);
}

static void take_a_step(struct engine *e)
{
    engine_run(e, 1);
}

TEST(waiting_node_on_the_worklist_breaks_ready_count)
{
    start();
    VECTOR_PUSH(context, rig.engine->worklist, user);
    expect("'ready-count'", take_a_step);
}

TEST(node_left_unprocessed_breaks_ready_count)
{
    start();
    expect("the worklist is empty, but it is not processed", end_run);
}

/* As if the rule for a zext made it again and again. */
static void go_round(struct engine *e)
{
    value zext = operand(rig.f, rig.wide, 0);
    for (int i = 0; i <= MOST_DETOURS + 1; i++) {
        observe(e, EVENT_MADE, zext, 0, 0);
        observe(e, EVENT_RULE, zext, 0, 0);
    }
}

TEST(rule_that_goes_round_in_a_circle_breaks_descent)
{
    start();
    rig.engine->watch.row = &rule_table[0];
    expect("'descent'", go_round);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, replacement_that_is_new_and_not_pending_breaks_new_node);
    tcase_add_test(tests, node_left_pending_breaks_new_node);
    tcase_add_test(tests, entry_left_for_the_next_tenant_breaks_stale_entry);
    tcase_add_test(tests, deleted_replacement_breaks_stale_entry);
    tcase_add_test(tests, user_of_a_replaced_value_breaks_replaced_unused);
    tcase_add_test(tests, user_of_a_new_node_breaks_replaced_unused);
    tcase_add_test(tests, two_values_replaced_by_each_other_break_acyclic_map);
    tcase_add_test(tests, processed_illegal_value_without_parts_breaks_one_record);
    tcase_add_test(tests, legal_value_with_parts_breaks_one_record);
    tcase_add_test(tests, wrong_count_breaks_ready_count);
    tcase_add_test(tests, ready_node_off_the_worklist_breaks_ready_count);
    tcase_add_test(tests, operand_missing_from_its_use_list_breaks_graph);
    tcase_add_test(tests, cycle_breaks_graph);
    tcase_add_test(tests, illegal_type_at_the_end_breaks_all_legal);
    tcase_add_test(tests, violation_names_the_node_and_the_last_steps);
    tcase_add_test(tests, record_with_too_few_parts_breaks_one_record);
    tcase_add_test(tests, record_of_a_deleted_part_breaks_stale_entry);
    tcase_add_test(tests, node_marked_pending_between_steps_breaks_new_node);
    tcase_add_test(tests, waiting_node_on_the_worklist_breaks_ready_count);
    tcase_add_test(tests, rule_that_goes_round_in_a_circle_breaks_descent);
    tcase_add_test(tests, node_left_unprocessed_breaks_ready_count);
}
