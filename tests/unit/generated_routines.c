/* Which generated routine a function gets, when its module has one of that name already. */
#include "tests/fuzz/trial.h"
#include "tests/unit/harness.h"

#define PRODUCT(name) "function @" name "(%x: x86_fp80) -> x86_fp80 {\n%r = fmul %x, %x : x86_fp80\nret %r\n}\n"

static lgl_module *parse(const char *text)
{
    return parse_module(context, "test.dag", text, strlen(text), NULL);
}

/* Legalizes one function for a target of its own, and returns the routine that it then calls. */
static const struct symbol *routine_of(lgl_module *module, const char *name, const char *target)
{
    lgl_function *f = module_find(module, name)->function;
    legalize_function(f, options_new(target_builtin(context, target)));
    FOR_EACH_NODE (f, n)
        if (node_at(f, n)->op == OP_ADDRESS)
            return symbol_at(module, node_at(f, n)->detail);
    ck_abort_msg("@%s calls nothing", name);
    return NULL;
}

static void assert_right(const char *text, lgl_module *legalized, const char *name, const char *target)
{
    struct eval_options options = {.target = target_builtin(context, target), .inputs = 20};
    struct eval_verdict verdict = eval_compare_namesake(module_find(parse(text), name)->function, legalized, &options);
    ck_assert_msg(verdict.outcome == EVAL_AGREES, "%s", verdict.explanation);
}

TEST(a_routine_serves_only_the_target_that_it_was_made_for)
{
    const char *text = "dag 1\n" PRODUCT("a") PRODUCT("b") PRODUCT("c");
    lgl_module *module = parse(text);
    const struct symbol *first = routine_of(module, "a", "s390x");
    ck_assert_ptr_ne(routine_of(module, "b", "riscv32"), first);
    ck_assert_ptr_eq(routine_of(module, "c", "s390x"), first);
    assert_right(text, module, "b", "riscv32");
    assert_right(text, module, "c", "s390x");
}

TEST(a_function_of_the_input_is_not_taken_for_a_routine)
{
    const char *text = "dag 1\nfunction @lgl.fmul.x86_fp80(%x: i32) -> i32 {\nret %x\n}\n" PRODUCT("a");
    lgl_module *module = parse(text);
    ck_assert_str_eq(routine_of(module, "a", "riscv32")->name, "lgl.fmul.x86_fp80.1");
    assert_right(text, module, "a", "riscv32");
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_routine_serves_only_the_target_that_it_was_made_for);
    tcase_add_test(tests, a_function_of_the_input_is_not_taken_for_a_routine);
}
