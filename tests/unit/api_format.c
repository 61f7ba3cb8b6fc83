/* The format against the API: whatever .dag text can say, C can read and build. */
#include "dag/text/format.h"
#include "dag/text/words.h"
#include "tests/unit/api_copy.h"

static const char *file_text(const char *path)
{
    enum { LONGEST = 1 << 16 };
    const char *root = getenv("srcdir");
    FILE *file = fopen(scratch_format(context, "%s/%s", root ? root : ".", path), "r");
    ck_assert_msg(file, "cannot open %s", path);
    char *text = SCRATCH_ZEROED(context, char, LONGEST + 1);
    ck_assert_uint_lt(fread(text, 1, LONGEST, file), LONGEST);
    fclose(file);
    return text;
}

static lgl_module *parsed(const char *text)
{
    lgl_module *module = lgl_module_parse(context, "test.dag", text, strlen(text));
    ck_assert_msg(module, "%s", lgl_context_message(context));
    return module;
}

TEST(a_module_that_is_copied_through_the_api_prints_the_same)
{
    lgl_module *module = parsed(file_text("tests/unit/api_format.dag"));
    const char *expected = module_text(module);
    const char *copy = module_text(copy_module(module));
    size_t same = 0;
    while (expected[same] && expected[same] == copy[same])
        same++;
    ck_assert_msg(expected[same] == copy[same], "expected\n%.200s\ngot\n%.200s", expected + same, copy + same);
}

static void assert_has_word(const char *text, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = text + 1; (at = strstr(at, word)); at++)
        if (!is_word_byte(at[-1]) && !is_word_byte(at[length]))
            return;
    ck_abort_msg("the format has the word '%s': give it an API, and add it to api_format.dag", word);
}

TEST(the_copied_module_has_each_word_that_the_parser_knows)
{
    const char *text = file_text("tests/unit/api_format.dag");
    const struct words tables[] = {node_flag_words,   ordering_words,    param_flag_words,
                                   symbol_flag_words, symbol_kind_words, linkage_words};
    for (size_t t = 0; t < COUNT_OF(tables); t++)
        for (uint32_t i = 0; i < tables[t].count; i++)
            if (tables[t].words[i])
                assert_has_word(text, tables[t].words[i]);
}

/* Those that are in no table of words are spelled where they are printed. */
TEST(the_copied_module_has_each_field_that_the_printer_writes)
{
    const char *text = file_text("tests/unit/api_format.dag");
    const char *const printers[] = {"dag/text/print.c", "dag/text/print_body.c", "dag/text/detail.c"};
    const char *const calls[] = {"print_field(text, \"", "print_setting(text, \"", "print_reference(text, \""};
    size_t found = 0;
    for (size_t p = 0; p < COUNT_OF(printers); p++)
        for (size_t c = 0; c < COUNT_OF(calls); c++)
            for (const char *at = file_text(printers[p]); (at = strstr(at, calls[c]));) {
                at += strlen(calls[c]);
                at += strspn(at, " ");
                int length = (int)strcspn(at, " \"");
                if (length)
                    assert_has_word(text, scratch_format(context, "%.*s", length, at)), found++;
            }
    ck_assert_uint_ge(found, 15);
}

static lgl_status define_data(lgl_module *module, const char *name, lgl_relocation relocation)
{
    lgl_symbol symbol = {
        .name = name, .kind = LGL_SYMBOL_DATA, .flags = LGL_SYMBOL_DEFINED, .size = 8, .relocation_count = 1};
    return lgl_module_define(module, &symbol, NULL, &relocation);
}

static lgl_status define_alias(lgl_module *module, const char *name, const char *target)
{
    return lgl_module_define(module, &(lgl_symbol){.name = name, .kind = LGL_SYMBOL_ALIAS, .relocation_count = 1}, NULL,
                             &(lgl_relocation){.symbol = target});
}

TEST(a_bad_definition_is_refused_and_changes_nothing)
{
    lgl_module *module = lgl_module_new(context);
    lgl_status status = define_data(module, "d", (lgl_relocation){.symbol = "f", .offset = 4, .size = 8});
    assert_failure(LGL_ERROR_INVALID, "beyond the end");
    ck_assert_int_eq(status, LGL_ERROR_INVALID);
    ASSERT_OK(define_data(module, "d", (lgl_relocation){.symbol = "f", .size = 8}));
    define_data(module, "d", (lgl_relocation){.symbol = "f", .size = 8});
    assert_failure(LGL_ERROR_INVALID, "defined already");
    ASSERT_OK(define_alias(module, "a", "b"));
    define_alias(module, "b", "a");
    assert_failure(LGL_ERROR_INVALID, "stands for itself");
    lgl_module_define(module, &(lgl_symbol){.name = "f"}, NULL, NULL);
    assert_failure(LGL_ERROR_INVALID, "needs a signature");
    parsed(module_text(module));
}

TEST(a_name_that_only_data_mentions_is_never_reused)
{
    lgl_module *module = lgl_module_new(context);
    ASSERT_OK(define_data(module, "d", (lgl_relocation){.symbol = "later", .size = 8}));
    for (int i = 0; i < 1000; i++)
        lgl_function_free(binary_function(module, scratch_format(context, "f%d", i), lgl_type_int(context, 8)));
    lgl_relocation relocation;
    ck_assert(lgl_module_relocation(module, "d", 0, &relocation));
    ck_assert_str_eq(relocation.symbol, "later");
    ck_assert(binary_function(module, "later", lgl_type_int(context, 8)));
}

TEST(uses_are_counted_by_operand_and_without_debug_values)
{
    lgl_type i8 = lgl_type_int(context, 8);
    lgl_function *f = binary_function(lgl_module_new(context), "f", i8);
    lgl_value x = lgl_block_param(f, 0, 0);
    lgl_debug_value(f, "x", 8, x);
    return_value(f, lgl_apply(f, LGL_OP_MUL, i8, x, x));
    ck_assert_uint_eq(lgl_value_use_count(f, x), 2);
    ck_assert_uint_eq(lgl_value_use_count(f, lgl_block_param(f, 0, 1)), 0);
}

TEST(the_two_spellings_of_the_version_agree)
{
    uint32_t n = lgl_version_number();
    ck_assert_str_eq(lgl_version(), scratch_format(context, "%u.%u.%u", n / 1000000, n / 1000 % 1000, n % 1000));
}

/* Nothing but the last status is looked at, as graph.h allows. */
TEST(running_out_of_memory_is_never_reported_as_misuse)
{
    lgl_status status = LGL_ERROR_MEMORY;
    for (size_t failing = 1; status != LGL_OK; failing++) {
        struct heap heap = {0};
        lgl_context *own = context_on(&heap);
        lgl_target *target = lgl_target_new(own, "small");
        lgl_target_add_legal(target, lgl_type_int(own, 32));
        heap.failing_request = heap.requests + failing;
        lgl_options *options = lgl_options_new(target);
        lgl_type wide = lgl_type_vector(own, lgl_type_int(own, 77), 3);
        status = lgl_legalize(operation_function(lgl_module_new(own), "f", LGL_OP_ADD, wide), options);
        ck_assert_msg(status == LGL_OK ? heap.requests < heap.failing_request : status == LGL_ERROR_MEMORY,
                      "allocation %zu: status %d, %s", failing, status, lgl_context_message(own));
        lgl_context_free(own);
    }
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_module_that_is_copied_through_the_api_prints_the_same);
    tcase_add_test(tests, the_copied_module_has_each_word_that_the_parser_knows);
    tcase_add_test(tests, the_copied_module_has_each_field_that_the_printer_writes);
    tcase_add_test(tests, a_bad_definition_is_refused_and_changes_nothing);
    tcase_add_test(tests, a_name_that_only_data_mentions_is_never_reused);
    tcase_add_test(tests, uses_are_counted_by_operand_and_without_debug_values);
    tcase_add_test(tests, the_two_spellings_of_the_version_agree);
    tcase_add_test(tests, running_out_of_memory_is_never_reported_as_misuse);
}
