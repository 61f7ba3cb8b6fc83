/* Fails each allocation in turn. Every failure must be reported as one, and must leave a context that frees all. */
#include "tests/unit/embedder.h"

static const char module_text[] = "dag 1\n"
                                  "function @sum(%p: ptr, %n: i32 signext) -> i128 {\n"
                                  "  br ^loop(0, 0)\n"
                                  "^loop(%i: i32, %total: i128):\n"
                                  "  %at = ptradd %p, %i : ptr\n"
                                  "  %x = load %at align 8 : <3 x i19>\n"
                                  "  %y = mul %x, %x : <3 x i19>\n"
                                  "  %bits = bitcast %y : i57\n"
                                  "  %wide = sext %bits : i128\n"
                                  "  %new = sadd_sat %total, %wide : i128\n"
                                  "  %next = add nuw %i, 16 : i32\n"
                                  "  %more = icmp ult %next, %n : i1\n"
                                  "  br_if %more, ^loop(%next, %new), ^done\n"
                                  "^done:\n"
                                  "  %r = call @finish(%new, i8 1 zeroext) : i128\n"
                                  "  ret %r\n"
                                  "}\n"
                                  "function @finish(i128, i8 zeroext) -> i128\n"
                                  "data @last size 8 align 8 {}\n";

static const char target_text[] = "include \"Target.td\"\n"
                                  "def toy : Target { let Legal = [i32, i64]; }\n";

static bool discard(void *user, const char *bytes, size_t size)
{
    (void)user, (void)bytes;
    return size > 0;
}

static lgl_options *plain_options(lgl_context *owner)
{
    lgl_target *target = lgl_target_new(owner, "plain");
    lgl_type i64 = target ? lgl_type_int(owner, 64) : 0;
    bool is_described = lgl_target_add_legal(target, i64) == LGL_OK &&
                        lgl_target_add_lack(target, LGL_OP_CTLZ, 0) == LGL_OK &&
                        lgl_target_add_routine(target, "memcpy", NULL) == LGL_OK;
    return is_described ? lgl_options_new(target) : NULL;
}

static bool load_targets(lgl_context *owner)
{
    return lgl_options_new(lgl_target_parse(owner, "toy.td", target_text, strlen(target_text))) &&
           lgl_target_named(owner, "avr");
}

static bool parse_legalize_and_print(lgl_context *owner)
{
    lgl_options *options = plain_options(owner);
    lgl_module *module = options ? lgl_module_parse(owner, "sum.dag", module_text, strlen(module_text)) : NULL;
    lgl_symbol sum;
    return lgl_module_find(module, "sum", &sum) && lgl_reproducer(sum.function, options, discard, NULL) == LGL_OK &&
           lgl_legalize(sum.function, options) == LGL_OK && lgl_module_print(module, discard, NULL) == LGL_OK;
}

static lgl_verdict lower_to_sum(void *user, lgl_function *f, const lgl_node_info *node, lgl_value *results)
{
    (void)user;
    const lgl_operation *operation = &node->operation;
    if (operation->op != LGL_OP_FOREIGN_PURE)
        return LGL_DECLINED;
    lgl_value parts[4];
    size_t count = lgl_split(f, operation->operands[0], LGL_SPARE_ZERO, parts, COUNT_OF(parts));
    lgl_value whole = lgl_join(f, operation->types[0], LGL_SPARE_ZERO, parts, count);
    *results = lgl_apply(f, LGL_OP_ADD, operation->types[0], whole, whole);
    return LGL_LOWERED;
}

static void ignore_deletion(void *user, lgl_node node, lgl_node twin)
{
    (void)user, (void)node, (void)twin;
}

static lgl_function *build_division(lgl_module *module, const char *name)
{
    lgl_context *owner = lgl_module_context(module);
    lgl_type i200 = lgl_type_int(owner, 200);
    lgl_param params[] = {{.type = i200}, {.type = i200}};
    lgl_signature signature = i200 ? lgl_signature_new(owner, params, 2, params, 1) : 0;
    lgl_function *f = signature ? lgl_function_new(module, name, signature) : NULL;
    lgl_value x = lgl_block_param(f, 0, 0);
    if (!x || lgl_listen(f, NULL, ignore_deletion, NULL) != LGL_OK)
        return NULL;
    lgl_set_location(f, (lgl_location){"divide.c", 1, 1});
    lgl_value quotient = lgl_apply(f, LGL_OP_UDIV, i200, build_foreign(f, "twice", i200, &x, 1), x);
    lgl_debug_value(f, "quotient", 200, quotient);
    lgl_pin_new(f, quotient);
    return return_value(f, quotient) == LGL_OK ? f : NULL;
}

static bool walk(lgl_function *f)
{
    size_t count;
    const lgl_node *nodes = lgl_schedule_nodes(lgl_schedule_new(f), 0, &count);
    for (size_t i = 0; i < count; i++)
        if (!lgl_read(f, nodes[i]))
            return false;
    return nodes;
}

static lgl_status emit_nothing(void *user, const lgl_operation *operation, lgl_value *results)
{
    (void)user, (void)operation, (void)results;
    return LGL_OK;
}

static bool build_legalize_and_walk(lgl_context *owner)
{
    lgl_options *options = plain_options(owner);
    lgl_module *module = lgl_options_set_hook(options, lower_to_sum, NULL) == LGL_OK ? lgl_module_new(owner) : NULL;
    lgl_function *f = build_division(module, "f");
    if (lgl_legalize(f, options) != LGL_OK || !walk(f))
        return false;
    lgl_type i128 = lgl_type_int(owner, 128);
    lgl_value parts[2] = {0};
    lgl_operation count = {.op = LGL_OP_CTLZ, .operand_count = 1, .types = &i128, .result_count = 1};
    return lgl_lower(module, options, &count, &(lgl_input){i128, parts, NULL, 2}, emit_nothing, NULL, parts, 2) ==
           LGL_OK;
}

TEST(each_failed_allocation_is_a_status_and_leaks_nothing)
{
    static bool (*const jobs[])(lgl_context *) = {load_targets, parse_legalize_and_print, build_legalize_and_walk};
    for (size_t failing = 1;; failing++) {
        struct heap heap = {.failing_request = failing};
        lgl_context *owner = context_on(&heap);
        bool succeeded = owner && jobs[iteration](owner);
        bool has_failed = heap.requests >= failing;
        ck_assert_msg(succeeded != has_failed, "request %zu: %s", failing, lgl_context_message(owner));
        if (owner && has_failed) {
            ck_assert_msg(lgl_context_status(owner) == LGL_ERROR_MEMORY, "request %zu: %s", failing,
                          lgl_context_message(owner));
            ck_assert_msg(jobs[iteration](owner), "after request %zu: %s", failing, lgl_context_message(owner));
        }
        lgl_context_free(owner);
        ck_assert_uint_eq(heap.live_bytes, 0);
        if (succeeded)
            break;
    }
}

/* Both functions need the same generated routine, which the first may have left half made. */
TEST(running_out_while_legalizing_leaves_the_other_function_usable)
{
    for (size_t failing = 1, has_failed = true; has_failed; failing++) {
        struct heap heap = {0};
        lgl_context *owner = context_on(&heap);
        lgl_options *options = plain_options(owner);
        lgl_options_set_hook(options, lower_to_sum, NULL);
        lgl_module *module = lgl_module_new(owner);
        lgl_function *first = build_division(module, "first");
        lgl_function *second = build_division(module, "second");
        heap.failing_request = heap.requests + failing;
        has_failed = lgl_legalize(first, options) != LGL_OK;
        heap.failing_request = 0;
        lgl_function_free(first);
        ck_assert_msg(lgl_legalize(second, options) == LGL_OK && walk(second), "request %zu: %s", failing,
                      lgl_context_message(owner));
        ck_assert_msg(walk(lgl_module_next_routine(module)), "request %zu leaves no routine", failing);
        ck_assert_msg(lgl_module_print(module, discard, NULL) == LGL_OK, "request %zu: %s", failing,
                      lgl_context_message(owner));
        lgl_context_free(owner);
        ck_assert_uint_eq(heap.live_bytes, 0);
    }
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_failed_allocation_is_a_status_and_leaks_nothing, 0, 3);
    tcase_add_test(tests, running_out_while_legalizing_leaves_the_other_function_usable);
}
