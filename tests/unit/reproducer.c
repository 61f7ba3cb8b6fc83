/* Reproducers: what is recorded comes back, slot state included, and slot state that does not fit is refused. */
#include "legalize/reproducer/reproducer.h"
#include "dag/graph/build.h"
#include "dag/support/text.h"
#include "dag/text/format.h"
#include "dag/verify/verify.h"
#include "legalize/engine/options.h"
#include "targets/records/load.h"
#include "tests/unit/harness.h"

enum { SEEDS = 40, BLOCKS = 4, STEPS_A_BLOCK = 30 };

static value pick(id_list values, uint64_t *seed)
{
    return values.items[random_next(seed) % values.count];
}

/* A node that is deleted at once, or takes over another's users, leaves its mark on the slots and use lists. */
static void build_step(builder *b, id_list *values, uint64_t *seed)
{
    static const enum op ops[] = {OP_ADD, OP_SUB, OP_XOR, OP_MUL};
    value x = pick(*values, seed), y = pick(*values, seed);
    value stand_in = build(b, OP_FOREIGN_PURE, TYPE_I128, 0, foreign_detail(b->f, "later", NULL, 0), 0, 0, 0);
    value loaded = build(b, OP_LOAD, TYPE_I128, 0, 0, undefined(b, TYPE_PTR), 0, 0);
    value sum = build(b, ops[random_next(seed) % COUNT_OF(ops)], TYPE_I128, 0, 0, stand_in, loaded, 0);
    SCRATCH_PUSH(context, *values, build(b, OP_SUB, TYPE_I128, 0, 0, sum, y, 0));
    replace_all_uses(b->f, stand_in, x);
    node_delete(b->f, stand_in);
}

/* Its blocks run in another order than they were made in. */
static lgl_function *churned_function(uint64_t seed)
{
    static const type_id types[] = {TYPE_I128, TYPE_I128};
    static const block_id path[BLOCKS] = {0, 3, 1, 2};
    lgl_module *module = module_new(context);
    struct symbol *symbol = module_add(module, "a \"name\"", SYMBOL_FUNCTION);
    symbol->signature = signature_of_types(context, types, 2, types, 1);
    lgl_function *f = function_new(module, symbol);
    slots_set_reuse(f, (enum reuse)(seed % COUNT_OF(reuse_names)), 0);
    id_list values = {0};
    for (block_id id = 0; id < BLOCKS; id++)
        block_new(f, NULL, types, 2);
    for (uint32_t i = 0; i < BLOCKS; i++) {
        builder b = builder_at(f, path[i]);
        FOR_EACH_RESULT (f, param, block_at(f, path[i])->params)
            SCRATCH_PUSH(context, values, param);
        for (int step = 0; step < STEPS_A_BLOCK; step++)
            build_step(&b, &values, &seed);
        build(&b, OP_PIN, TYPE_NONE, 0, i, pick(values, &seed), 0, 0);
        value passed[] = {values.items[values.count - 1], pick(values, &seed)};
        bool is_last = i + 1 == BLOCKS;
        build_terminator(&b, is_last ? OP_RET : OP_BR, passed, is_last ? 1 : 2, path + i + 1, !is_last);
    }
    if (seed & 4)
        function_sweep(f);
    return f;
}

/* All that a legalization can tell of the slots: their order, their tenants, the use lists and the free list. */
static const char *slots_described(lgl_function *f)
{
    struct text text = {.context = context};
    uint32_t *place_in_free_list = SCRATCH_ZEROED(context, uint32_t, f->nodes.count);
    for (uint32_t slot = f->first_free, place = 1; slot; slot = node_at(f, slot)->block)
        place_in_free_list[slot] = place++;
    text_format(&text, "last serial %u\n", f->last_serial);
    for (uint32_t i = 0; i < f->pins.count; i++)
        text_format(&text, "pin %u\n", node_at(f, f->pins.items[i])->serial);
    for (value v = 1; v < f->nodes.count; v++) {
        if (place_in_free_list[v])
            text_format(&text, "free %u\n", place_in_free_list[v]);
        if (node_at(f, v)->op == OP_FREE)
            continue;
        text_format(&text, "%u in block %u: %s, used by", node_at(f, v)->serial, node_at(f, v)->block,
                    describe_node(f, node_of(f, v)));
        FOR_EACH_USE (f, use, v) {
            const struct node *user = node_at(f, use_at(f, use)->user);
            text_format(&text, " %u.%u", user->serial, use - user->operands);
        }
        text_add(&text, "\n");
    }
    return text_string(&text);
}

static const char *printed(struct reproducer reproducer)
{
    struct text text = {.context = context};
    reproducer_print(&text, &reproducer);
    return text_string(&text);
}

static struct reproducer parsed(const char *text)
{
    struct reproducer reproducer = {.with_slot_state = true, .max_nodes = DEFAULT_MAX_NODES};
    reproducer_parse(context, "case.dag", text, strlen(text), &reproducer);
    return reproducer;
}

TEST(slot_state_comes_back_exactly)
{
    lgl_function *f = churned_function((uint64_t)iteration);
    const char *text = printed(reproducer_of(f->module, options_new(target_builtin(context, "s390x"))));
    struct reproducer again = parsed(text);
    lgl_function *copy = symbol_at(again.module, 1)->function;
    verify_function(copy, VERIFY_FINISHED);
    ck_assert(!strcmp(slots_described(copy), slots_described(f)));
    ck_assert(!strcmp(printed(again), text));
}

static const char negate[] = "dag 1\nfunction @f(%x: i8) -> i8 {\n  %y = sub %x, %x : i8\n  ret %y\n}\n";

TEST(a_freshly_parsed_function_needs_no_slot_state)
{
    struct reproducer reproducer = parsed(negate);
    reproducer.options.target = target_builtin(context, "avr");
    ck_assert_ptr_null(strstr(printed(reproducer), "slots"));
}

TEST(options_expectation_and_a_changed_target_come_back)
{
    struct reproducer reproducer = parsed(negate);
    lgl_target *target = target_copy(target_builtin(context, "riscv64"));
    target_add_lack(target, OP_SELECT, TYPE_NONE);
    target_finish(target);
    reproducer.options = (lgl_options){.target = target,
                                       .check = CHECK_FULL,
                                       .reuse = REUSE_NEVER,
                                       .order = ORDER_RANDOM,
                                       .seed = UINT64_MAX,
                                       .fault = FAULT_NO_EXPUNGE};
    reproducer.max_nodes = 1234;
    reproducer.expectation = (struct expectation){EXPECT_FAILS, "a \"quote\"\nand more"};
    struct reproducer again = parsed(printed(reproducer));
    ck_assert(!target_has(again.options.target, OP_SELECT, TYPE_I64));
    ck_assert(again.options.check == CHECK_FULL && again.options.reuse == REUSE_NEVER);
    ck_assert(again.options.order == ORDER_RANDOM && again.options.seed == UINT64_MAX);
    ck_assert(again.options.fault == FAULT_NO_EXPUNGE && again.max_nodes == 1234);
    ck_assert_int_eq(again.expectation.kind, EXPECT_FAILS);
    ck_assert_str_eq(again.expectation.words, reproducer.expectation.words);
}

static const struct {
    const char *statement, *words;
} bad_statements[] = {
    {"slots @f at(1+2) serials(1+3) last 4 free() front()", "does not fit"},
    {"slots @f at(1 1 3 4) serials(1+3) last 4 free() front()", "does not fit"},
    {"slots @f at(0+3) serials(1+3) last 4 free() front()", "does not fit"},
    {"slots @f at(2+3) serials(1+3) last 4 free() front()", "does not fit"},
    {"slots @f at(1+4000000000) serials(1+3) last 4 free() front()", "does not fit"},
    {"slots @f at(1+3) serials(1+3) last 3 free() front()", "does not fit"},
    {"slots @f at(1+3) serials(1+3) last 4 free(4) front()", "does not fit"},
    {"slots @f at(1+3) serials(1+3) last 4 free(5) front(5 0)", "does not fit"},
    {"slots @f at(1+3) serials(1+3) last 4 free() front(3 2)", "does not fit"},
    {"slots @f at(1+3) serials(1+3) last 4 free() front(3)", "does not fit"},
    {"slots @g at()", "no function of this name"},
    {"option reuse often", "'lifo', 'fifo', 'never' or 'random'"},
    {"option colour red", "'max-nodes'"},
    {"option target \"pdp11\"", "case.dag:6:15"},
    {"option target \"avr\"\noption target \"avr\"", "already has a target"},
    {"description \"def\"", "case.dag:6:1"},
};

TEST(a_bad_statement_is_refused)
{
    ASSERT_FAILS(LGL_ERROR_INVALID, bad_statements[iteration].words,
                 parsed(scratch_format(context, "%s%s\n", negate, bad_statements[iteration].statement)));
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, slot_state_comes_back_exactly, 0, SEEDS);
    tcase_add_test(tests, a_freshly_parsed_function_needs_no_slot_state);
    tcase_add_test(tests, options_expectation_and_a_changed_target_come_back);
    tcase_add_loop_test(tests, a_bad_statement_is_refused, 0, COUNT_OF(bad_statements));
}
