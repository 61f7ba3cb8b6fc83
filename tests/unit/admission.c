/* How the engine takes in a function's own nodes. Each test runs once checked, and once not. */
#include "legalize/engine/options.h"
#include "targets/records/load.h"
#include "tests/unit/graphs.h"
#include "tools/eval/eval.h"

static lgl_options *options_for(int is_checked)
{
    lgl_options *options = options_new(target_builtin(context, "riscv32"));
    options->check = is_checked ? CHECK_FULL : CHECK_OFF;
    return options;
}

static void legalize_and_compare(lgl_function *original, lgl_function *f, const lgl_options *options)
{
    legalize_function(f, options);
    verify_function(f, VERIFY_FINISHED);
    struct eval_verdict verdict =
        eval_compare(original, f, &(struct eval_options){.target = options->target, .seed = 1, .inputs = 50});
    ck_assert_msg(verdict.outcome == EVAL_AGREES && verdict.exact, "%s", verdict.explanation);
}

static uint32_t count_of(const lgl_function *f, enum op op)
{
    uint32_t count = 0;
    FOR_EACH_NODE (f, n)
        count += node_at(f, n)->op == op;
    return count;
}

/* The low limb of %wide is made before %narrow is admitted. */
TEST(rule_finds_its_twin_among_the_nodes_that_await_admission)
{
    const char *text = "function @f(%p: i32, %q: i32) -> i32 {\n"
                       "  %x = zext %p : i64\n"
                       "  %y = zext %q : i64\n"
                       "  %wide = xor %x, %y : i64\n"
                       "  %low = trunc %wide : i32\n"
                       "  %narrow = xor %p, %q : i32\n"
                       "  %product = mul %low, %narrow : i32\n"
                       "  ret %product\n"
                       "}\n";
    lgl_function *f = parsed_function(text);
    legalize_and_compare(parsed_function(text), f, options_for(iteration));
    ck_assert_uint_eq(count_of(f, OP_XOR), 1);
}

static lgl_function *function_with_a_younger_operand(void)
{
    lgl_function *f = parsed_function("function @f(%p: i64, %q: i64) -> i64 {\n"
                                      "  %sum = add %p, %q : i64\n"
                                      "  %result = mul %sum, %p : i64\n"
                                      "  ret %result\n"
                                      "}\n");
    builder b = builder_at(f, 0);
    replace_all_uses(f, nth_node(f, OP_ADD, 0), build_binary(&b, OP_SUB, param(&b, 0), param(&b, 1)));
    return f;
}

TEST(node_waits_for_an_operand_that_is_younger_than_itself)
{
    legalize_and_compare(function_with_a_younger_operand(), function_with_a_younger_operand(), options_for(iteration));
}

/* A rule for %wide stores through the second block's `entry`, which a reproducer's slot state can make the youngest
 * node. */
TEST(node_waits_for_an_entry_that_is_younger_than_itself)
{
    const char *text = "function @f(%x: i256, %by: i256) -> i256 {\n"
                       "  br ^next\n"
                       "^next:\n"
                       "  %wide = shl %x, %by : i256\n"
                       "  ret %wide\n"
                       "}\n";
    lgl_function *f = parsed_function(text);
    node_at(f, block_at(f, 1)->entry)->serial = ++f->last_serial;
    f->is_reordered = true;
    legalize_and_compare(parsed_function(text), f, options_for(iteration));
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, rule_finds_its_twin_among_the_nodes_that_await_admission, 0, 2);
    tcase_add_loop_test(tests, node_waits_for_an_operand_that_is_younger_than_itself, 0, 2);
    tcase_add_loop_test(tests, node_waits_for_an_entry_that_is_younger_than_itself, 0, 2);
}
