/* The states inside RAUW that broke LLVM's legalizer. Each test shows that the state was reached, and that the function
 * still computes the same. */
#include "tests/unit/rig.h"

static struct rig rig;
static value first, second, third, other;

/* Hears each event just before the engine does. */
static struct spy {
    struct listener listener;
    void (*on_merge)(node_id node, node_id twin);
    value watched;
    int reached;
} spy;

static void spy_updated(struct listener *listener, node_id user, value from, value to)
{
    (void)listener, (void)user, (void)from;
    spy.reached += to == spy.watched;
}

static void spy_deleted(struct listener *listener, node_id node, node_id twin)
{
    (void)listener;
    if (twin && spy.on_merge)
        spy.on_merge(node, twin);
}

static void start_spying(void (*on_merge)(node_id, node_id), value watched)
{
    spy = (struct spy){{spy_updated, spy_deleted, rig.f->listeners}, on_merge, watched, 0};
    rig.f->listeners = &spy.listener;
}

static value with(enum op op, value x, uint64_t y)
{
    return binary(&rig.b, op, x, number(&rig.b, x, y));
}

static uint32_t old_entry;
static value newcomer;

/* RAUW meets the newest user first, so `third` comes last. `other` is `first` in disguise. */
static value three_users(struct rig *r)
{
    third = with(OP_SUB, r->late, 9);
    first = with(OP_XOR, r->late, 5);
    second = with(OP_MUL, r->late, 7);
    other = with(OP_XOR, with(OP_XOR, r->late, 4), 1);
    return add(&r->b, multiply(&r->b, other, second), third);
}

static void expect_two_pending_users(node_id node, node_id twin)
{
    ck_assert(node == third && twin == newcomer && stage_of(rig.f, twin) == STAGE_NEW);
    ck_assert(stage_of(rig.f, first) == STAGE_NEW && is_pending(rig.f, first));
    ck_assert(stage_of(rig.f, second) == STAGE_NEW && is_pending(rig.f, second));
    ck_assert_uint_eq(rig_resolve(&rig, old_entry), first);
    spy.reached++;
}

TEST(user_merges_into_a_reused_slot_while_a_replacement_target_is_pending)
{
    rig_start(&rig, three_users);
    old_entry = cell_of(rig.engine, other);
    uint32_t third_entry = cell_of(rig.engine, third);
    rig_retire(&rig, other, first);
    newcomer = with(OP_SUB, rig.early, 9);
    ck_assert_uint_eq(newcomer, other);

    start_spying(expect_two_pending_users, 0);
    rig_retire(&rig, rig.late, rig.early);
    ck_assert_int_eq(spy.reached, 1);
    spy.on_merge = NULL;

    ck_assert_uint_eq(rig_resolve(&rig, old_entry), first);
    ck_assert_uint_eq(rig_resolve(&rig, third_entry), newcomer);
    ck_assert_uint_eq(rig_resolve(&rig, cell_of(rig.engine, newcomer)), newcomer);
    ck_assert(!is_pending(rig.f, first) && stage_of(rig.f, first) == STAGE_READY);
    rig_finish(&rig);
}

/* When `first` merges into its twin, `second` becomes `third` while it is still a user of `late`. */
static value users_that_fall_together(struct rig *r)
{
    first = with(OP_XOR, r->p, 1);
    third = multiply(&r->b, r->late, with(OP_XOR, r->early, 1));
    second = multiply(&r->b, r->late, first);
    replace_operand(r->f, first, 0, r->late);
    return add(&r->b, second, with(OP_LSHR, third, 3));
}

static void expect_next_user(node_id node, node_id twin)
{
    if (node != second)
        return;
    ck_assert_uint_eq(twin, third);
    ck_assert_uint_eq(use_at(rig.f, node_at(rig.f, rig.late)->first_use)->user, second);
    spy.reached++;
}

TEST(cascade_deletes_the_user_under_the_iterator)
{
    rig_start(&rig, users_that_fall_together);
    start_spying(expect_next_user, 0);
    rig_retire(&rig, rig.late, rig.early);
    ck_assert_int_eq(spy.reached, 1);
    spy.on_merge = NULL;
    ck_assert_uint_eq(operand(rig.f, third, 0), rig.early);
    rig_finish(&rig);
}

/* RAUW meets the newest user first, so `third` moves to the twin of `first` before `second` merges. */
static value cascade_beside_a_user(struct rig *r)
{
    first = with(OP_XOR, r->late, 5);
    second = with(OP_MUL, first, 7);
    third = with(OP_SUB, first, 9);
    return add(&r->b, second, third);
}

TEST(cascade_into_new_nodes_leaves_no_user_waiting)
{
    rig_start(&rig, cascade_beside_a_user);
    newcomer = with(OP_MUL, with(OP_XOR, rig.early, 5), 7);
    ck_assert(stage_of(rig.f, newcomer) == STAGE_NEW);
    rig_retire(&rig, rig.late, rig.early);
    ck_assert_uint_eq(rig.engine->statistics->cse_merges, 2);
    rig_finish(&rig);
}

static value repeated_mask(struct rig *r)
{
    first = with(OP_AND, r->late, 255);
    second = with(OP_AND, first, 255);
    third = with(OP_AND, second, 255);
    return other = with(OP_MUL, third, 3);
}

/* `third` becomes `second`, the very value that is being replaced, which so gains its user. */
TEST(replaced_value_gains_a_use_during_its_replacement)
{
    rig_start(&rig, repeated_mask);
    uint32_t entry = cell_of(rig.engine, third);
    start_spying(NULL, second);
    rig_retire(&rig, second, first);
    ck_assert_int_eq(spy.reached, 1);
    ck_assert_uint_eq(operand(rig.f, other, 0), first);
    ck_assert_uint_eq(rig_resolve(&rig, entry), first);
    rig_finish(&rig);
}

static value two_spellings(struct rig *r)
{
    other = with(OP_XOR, with(OP_XOR, r->late, 6), 6);
    first = with(OP_MUL, r->late, 3);
    second = with(OP_MUL, other, 3);
    return third = subtract(&r->b, with(OP_SHL, first, 2), second);
}

static void expect_merge_back(node_id node, node_id twin)
{
    spy.reached += node == second && twin == first && rig_resolve(&rig, old_entry) == second;
}

TEST(value_that_merges_into_the_one_it_replaced_closes_no_cycle)
{
    rig_start(&rig, two_spellings);
    old_entry = cell_of(rig.engine, first);
    uint32_t second_entry = cell_of(rig.engine, second);
    engine_replace(rig.engine, first, second);
    start_spying(expect_merge_back, 0);
    rig_retire(&rig, other, rig.late);
    ck_assert_int_eq(spy.reached, 1);
    spy.on_merge = NULL;
    ck_assert_uint_eq(rig_resolve(&rig, old_entry), first);
    ck_assert_uint_eq(rig_resolve(&rig, second_entry), first);
    rig_finish(&rig);
}

TEST(replacing_a_value_with_the_one_it_replaced_changes_nothing)
{
    rig_start(&rig, two_spellings);
    old_entry = cell_of(rig.engine, first);
    engine_replace(rig.engine, first, second);
    engine_replace(rig.engine, second, first);
    ck_assert_uint_eq(rig_resolve(&rig, old_entry), second);
    ck_assert(!node_is_used(rig.f, first));
    node_delete(rig.f, first);
    rig_finish(&rig);
}

static value one_user(struct rig *r)
{
    first = with(OP_MUL, r->late, 2);
    return with(OP_XOR, first, 1);
}

static uint32_t distance_to_root(uint32_t cell)
{
    uint32_t distance = 0;
    for (const struct cell *cells = rig.engine->cells.items; cells[cell].parent != cell; cell = cells[cell].parent)
        distance++;
    return distance;
}

TEST(chain_of_a_million_replacements_is_followed_and_compressed)
{
    enum { LENGTH = 1000000 };
    rig_start(&rig, one_user);
    uint32_t entry = cell_of(rig.engine, first);
    rig.engine->options.check = CHECK_OFF;
    value current = first;
    for (int i = 0; i < LENGTH; i++) {
        value next = i % 2 ? with(OP_MUL, rig.late, 2) : add(&rig.b, rig.late, rig.late);
        engine_analyse(rig.engine, next, 0);
        rig_retire(&rig, current, next);
        current = next;
    }
    ck_assert_uint_eq(distance_to_root(entry), LENGTH);
    ck_assert_uint_eq(rig_resolve(&rig, entry), current);
    ck_assert_uint_eq(distance_to_root(entry), 1);
    rig_finish(&rig);
}

TEST(deleted_node_leaves_nothing_for_the_next_tenant)
{
    rig_start(&rig, one_user);
    second = add(&rig.b, rig.late, rig.late);
    engine_analyse(rig.engine, second, 0);
    rig_retire(&rig, first, second);
    newcomer = subtract(&rig.b, rig.late, rig.p);
    ck_assert_uint_eq(newcomer, first);
    ck_assert_uint_eq(rig_resolve(&rig, cell_of(rig.engine, newcomer)), newcomer);
    ck_assert_uint_eq(rig.engine->statistics->expunged, 1);
    rig_finish(&rig);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, user_merges_into_a_reused_slot_while_a_replacement_target_is_pending);
    tcase_add_test(tests, cascade_deletes_the_user_under_the_iterator);
    tcase_add_test(tests, cascade_into_new_nodes_leaves_no_user_waiting);
    tcase_add_test(tests, replaced_value_gains_a_use_during_its_replacement);
    tcase_add_test(tests, value_that_merges_into_the_one_it_replaced_closes_no_cycle);
    tcase_add_test(tests, replacing_a_value_with_the_one_it_replaced_changes_nothing);
    tcase_add_test(tests, chain_of_a_million_replacements_is_followed_and_compressed);
    tcase_add_test(tests, deleted_node_leaves_nothing_for_the_next_tenant);
}
