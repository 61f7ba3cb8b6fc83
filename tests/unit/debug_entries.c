/* Debug entries in `.dag` text: cycles, merging, and what the parser refuses. */
#include "dag/debug/debug.h"
#include "dag/types/refine.h"
#include "tests/unit/graphs.h"

#define SUBPROGRAM "!0 = distinct !DISubprogram(name: \"f\")\n"
#define VARIABLE "!1 = !DILocalVariable(scope: !0, type: !2)\n!2 = !DIBasicType(size: 32)\n"
#define DESCRIBING(text) "function @f(%x: i32) {\n debug_value %x variable " text "\n ret\n}\n"

/* A list node whose pointer is this member. */
static type_id list_with(const char *member, const char *encoding)
{
    return parsed_function(scratch_format(context,
                                          "function @f() debug !0 {\n ret\n}\n!0 = !DISubprogram(type: !1)\n"
                                          "!1 = distinct !DICompositeType(name: \"list\", elements: !2)\n"
                                          "!2 = !{!3, !5}\n!3 = !DIDerivedType(%s, scope: !1, baseType: !4)\n"
                                          "!4 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !1, size: 64)\n"
                                          "!5 = !DIBasicType(encoding: %s)\n",
                                          member, encoding))
        ->symbol->debug;
}

TEST(debug_types_compare_names_offsets_and_encodings)
{
    type_id list = list_with("name: \"next\", offset: 64", "DW_ATE_signed");
    ck_assert(type_equal(context, list, list_with("name:\"n\\65xt\" ,\toffset: 64 ", "DW_ATE_signed")));
    ck_assert(!type_equal(context, list, list_with("name: \"link\", offset: 64", "DW_ATE_signed")));
    ck_assert(!type_equal(context, list, list_with("name: \"next\", offset: 32", "DW_ATE_signed")));
    ck_assert(!type_equal(context, list, list_with("name: \"next\", offset: 64", "DW_ATE_unsigned")));
}

TEST(equal_cycles_print_once_and_distinct_scopes_stay_apart)
{
    const char *text = module_text(parsed("dag 1\nfunction @f() debug !9 {\n ret\n}\n"
                                          "!9 = distinct !DISubprogram(retainedNodes: !8)\n!8 = !{!1, !2, !4, !5}\n"
                                          "!1 = !DICompositeType(scope: !9, vtableHolder: !1)\n"
                                          "!2 = !DICompositeType(scope: !9, vtableHolder: !3)\n"
                                          "!3 = !DICompositeType(scope: !9, vtableHolder: !2)\n"
                                          "!4 = distinct !DILexicalBlock(scope: !9)\n"
                                          "!5 = distinct !DILexicalBlock(scope: !9)\n"));
    ck_assert_str_eq(strstr(text, "\n!0"), "\n!0 = distinct !DISubprogram(retainedNodes: !1)\n!1 = !{!2, !2, !3, !4}\n"
                                           "!2 = !DICompositeType(scope: !0, vtableHolder: !2)\n"
                                           "!3 = distinct !DILexicalBlock(scope: !0)\n"
                                           "!4 = distinct !DILexicalBlock(scope: !0)\n");
}

TEST(any_file_name_comes_back)
{
    const char *path = "/a \"b\"\\\n\xc3\xa9.c";
    ck_assert_str_eq(debug_file_name(context, debug_file(context, path)), path);
    lgl_function *f = parsed_function("function @f() {\n ret at 1:1 !0\n}\n!0 = !DILocation(scope: !1)\n"
                                      "!1 = distinct !DISubprogram(file: !2)\n"
                                      "!2 = !DIFile(filename: \"\\\"a\\\".c\", directory: \"/src\")");
    ck_assert_str_eq(debug_file_name(context, location_at(f, 1).scope), "/src/\"a\".c");
}

static const struct {
    const char *text, *words;
} refusals[] = {
    {"!1 = !{!2}", ":8: error: !2 is never defined"},
    {"!1 = !{}\n!1 = !{}", "defined twice"},
    {"!1 = !DIFile(filename: @x)", "expected a field's value"},
    {"!1 = !DIFile(filename: \"a\"", "expected ','"},
    {"!1 = !DIFile(: 1)", "expected a field's name"},
    {"function @f() debug f", "expected a debug entry's number"},
    {DESCRIBING("!1 !DIExpression(DW_OP_LLVM_fragment, 0, 16)") SUBPROGRAM
     "!1 = !DILocalVariable(scope: !0, type: !2)\n!2 = !DICompositeType(tag: DW_TAG_enumeration_type, baseType: !3)\n"
     "!3 = !DIBasicType(size: 8)",
     "beyond its variable's 8 bits"},
    {"!1 = !DILexicalBlock(scope: !1)", "following 'scope' from this entry never ends"},
    {"!1 = !DIDerivedType(baseType: !2)\n!2 = !DIDerivedType(baseType: !1)", "following 'baseType'"},
    {SUBPROGRAM "!1 = !DILocation(scope: !0, inlinedAt: !1)", "following 'inlinedAt'"},
    {SUBPROGRAM "!1 = !DILocation(scope: !0, inlinedAt: !0)", "inlinedAt must be a DILocation"},
    {"!1 = !DILocalVariable(scope: null)", "scope must be a subprogram or a lexical block"},
    {DESCRIBING("!0") SUBPROGRAM, "used as a DILocalVariable"},
    {DESCRIBING("!1 !DIExpression(DW_OP_bra)") SUBPROGRAM VARIABLE, "expected a DWARF operation"},
    {DESCRIBING("!1 !DIExpression(DW_OP_LLVM_fragment, 16, 32)") SUBPROGRAM VARIABLE, "beyond its variable's 32 bits"},
    {DESCRIBING("!1 !DIExpression(DW_OP_LLVM_fragment, 0, 0)") SUBPROGRAM VARIABLE, "at least one bit"},
};

TEST(malformed_debug_information_is_refused)
{
    ASSERT_FAILS(LGL_ERROR_INVALID, refusals[iteration].words,
                 parsed(scratch_format(context, "dag 1\n%s", refusals[iteration].text)));
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, debug_types_compare_names_offsets_and_encodings);
    tcase_add_test(tests, equal_cycles_print_once_and_distinct_scopes_stay_apart);
    tcase_add_test(tests, any_file_name_comes_back);
    tcase_add_loop_test(tests, malformed_debug_information_is_refused, 0, COUNT_OF(refusals));
}
