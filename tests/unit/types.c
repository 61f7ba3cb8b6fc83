/* The type table: uniquing, refinement, merging, refusals and layout. */
#include "tests/unit/graphs.h"

#include "dag/types/composite.h"
#include "dag/types/type_handle.h"
#include "legalize/engine/options.h"
#include "targets/model/layout.h"
#include "targets/records/load.h"

#include <stdlib.h>

#define LIST(...) (lgl_type[]){__VA_ARGS__}, COUNT_OF(((lgl_type[]){__VA_ARGS__}))
#define STRUCT(...) lgl_type_struct(context, LIST(__VA_ARGS__))
#define FUNCTION(result, ...) lgl_type_function(context, result, LIST(__VA_ARGS__))

enum { MANY = 100000, LONG_CYCLE = 10000 };

static lgl_type integer(unsigned bits)
{
    return lgl_type_int(context, bits);
}

static lgl_type simple(lgl_type_kind kind)
{
    return lgl_type_simple(context, kind);
}

static lgl_type opaque(void)
{
    return lgl_type_opaque(context);
}

static lgl_type pointer(lgl_type pointee)
{
    return lgl_type_pointer_to(context, pointee);
}

static lgl_type array(lgl_type element, uint64_t length)
{
    return lgl_type_array(context, element, length);
}

static bool equal(lgl_type a, lgl_type b)
{
    return lgl_type_equal(context, a, b);
}

static bool merged(lgl_type a, lgl_type b)
{
    return type_from_handle(context, a) == type_from_handle(context, b);
}

/* Check records every assertion that passes, which would outweigh the long tests. */
static void refine(lgl_type placeholder, lgl_type definition)
{
    if (lgl_type_refine(context, placeholder, definition) != LGL_OK)
        ck_abort_msg("%s", lgl_context_message(context));
}

static void assert_refused(lgl_type placeholder, lgl_type definition, const char *words)
{
    lgl_type_kind kind = lgl_type_kind_of(context, placeholder);
    uint32_t count = context->types.all.count;
    ck_assert_int_eq(lgl_type_refine(context, placeholder, definition), LGL_ERROR_INVALID);
    assert_failure(LGL_ERROR_INVALID, words);
    ck_assert_int_eq(lgl_type_kind_of(context, placeholder), kind);
    ck_assert_uint_eq(context->types.all.count, count);
}

static lgl_type *placeholders(size_t count)
{
    lgl_type *all = SCRATCH(context, lgl_type, count);
    for (size_t i = 0; i < count; i++)
        all[i] = opaque();
    return all;
}

static lgl_type function_of_itself(void)
{
    lgl_type self = opaque();
    refine(self, FUNCTION(integer(32), pointer(self)));
    return self;
}

TEST(types_built_alike_are_one_and_others_differ)
{
    lgl_type i8 = integer(8);
    lgl_type all[2][10];
    for (size_t i = 0; i < 2; i++) {
        lgl_type made[] = {STRUCT(i8),
                           STRUCT(i8, i8),
                           lgl_type_packed_struct(context, LIST(i8)),
                           array(i8, 1),
                           array(i8, 2),
                           lgl_type_vector(context, i8, 1),
                           pointer(i8),
                           FUNCTION(i8, i8),
                           lgl_type_variadic_function(context, i8, LIST(i8)),
                           simple(LGL_TYPE_POINTER)};
        memcpy(all[i], made, sizeof made);
    }
    for (size_t i = 0; i < COUNT_OF(all[0]); i++)
        for (size_t j = 0; j < COUNT_OF(all[0]); j++)
            ck_assert(equal(all[0][i], all[1][j]) == (i == j) && (all[0][i] == all[1][j]) == (i == j));
    ck_assert(!equal(opaque(), opaque()));
}

TEST(queries_see_through_refinement)
{
    lgl_type list = opaque();
    ck_assert_int_eq(lgl_type_kind_of(context, list), LGL_TYPE_OPAQUE);
    refine(list, STRUCT(array(lgl_type_vector(context, integer(19), 7), 5), pointer(list)));
    ck_assert_int_eq(lgl_type_kind_of(context, list), LGL_TYPE_STRUCT);
    ck_assert(equal(lgl_type_element(context, lgl_type_element(context, list, 1), 0), list));
    lgl_type vectors = lgl_type_element(context, list, 0);
    ck_assert_uint_eq(lgl_type_element_count(context, vectors), 5);
    lgl_type vector = lgl_type_element(context, vectors, 4);
    ck_assert_uint_eq(lgl_type_element_count(context, vector), 7);
    ck_assert_uint_eq(lgl_type_bits(context, vector), 19);
    ck_assert(!lgl_type_element(context, list, 2));
    assert_failure(LGL_ERROR_INVALID, "has no element 2");
    for (lgl_type_kind kind = LGL_TYPE_HALF; kind <= LGL_TYPE_GLUE; kind++)
        ck_assert_int_eq(lgl_type_kind_of(context, simple(kind)), kind);
    ck_assert_uint_eq(value_type_from_handle(context, pointer(list)), TYPE_PTR);
}

TEST(two_functions_that_take_pointers_to_themselves_are_equal)
{
    lgl_type first = function_of_itself();
    lgl_type fresh = opaque();
    ck_assert(fresh != first && !equal(fresh, first));
    lgl_type second = function_of_itself();
    ck_assert(equal(first, second));
    ck_assert(merged(pointer(first), pointer(second)));
}

TEST(a_type_may_be_refined_between_two_legalizations)
{
    lgl_options *options = options_new(target_builtin(context, "avr"));
    const char *text = "function @f(%p: ptr) -> i77 {\n %x = load %p : i77\n ret %x\n}";
    lgl_type self = opaque();
    lgl_type function = FUNCTION(integer(200), pointer(self), self);
    legalize_function(parsed_function(text), options);
    refine(self, STRUCT(integer(77), pointer(function)));
    lgl_function *next = parsed_function(text);
    legalize_function(next, options);
    ck_assert_uint_eq(signature_at(context, next->symbol->signature)->param_count, 2); /* the result goes by pointer */
    signature_id flat = target_flatten_function(options->target, type_from_handle(context, function));
    ck_assert_uint_eq(signature_at(context, flat)->params[1].type, 77);
}

TEST(merges_cascade_through_users)
{
    lgl_type hole = opaque();
    lgl_type with_hole = hole;
    lgl_type with_int = integer(32);
    for (int i = 0; i < MANY; i++) {
        with_hole = pointer(with_hole);
        with_int = pointer(with_int);
    }
    ck_assert(!equal(with_hole, with_int));
    refine(hole, integer(32));
    ck_assert(merged(with_hole, with_int));
}

TEST(a_cycle_equals_its_unrolled_twin)
{
    lgl_type twice = opaque();
    refine(twice, FUNCTION(integer(32), pointer(FUNCTION(integer(32), pointer(twice)))));
    ck_assert(equal(twice, function_of_itself()));
}

TEST(closed_cycles_become_equal_when_a_leaf_is_refined)
{
    lgl_type leaf = opaque();
    lgl_type self = opaque();
    lgl_type other = function_of_itself();
    refine(self, FUNCTION(leaf, pointer(self)));
    ck_assert(!equal(self, other));
    refine(leaf, integer(32));
    ck_assert(equal(self, other));
}

TEST(what_cannot_be_refined_is_refused)
{
    lgl_type first = opaque();
    lgl_type second = opaque();
    assert_refused(integer(32), first, "i32: it is not an opaque type");
    assert_refused(pointer(first), first, "opaque*: it is not an opaque type");
    assert_refused(first, first, "to itself");
    refine(first, second);
    assert_refused(first, integer(8), "twice");
    assert_refused(second, first, "to itself");
    refine(second, integer(8));
    assert_refused(second, integer(8), "already refined to i8");
}

TEST(a_type_cannot_hold_itself_by_value)
{
    lgl_type inner = opaque();
    lgl_type outer = opaque();
    assert_refused(inner, STRUCT(integer(8), inner), "{i8, opaque}, which would hold itself by value");
    refine(outer, STRUCT(pointer(outer), array(inner, 0)));
    assert_refused(inner, STRUCT(outer), "by value");
    assert_refused(inner, outer, "by value");
    refine(inner, STRUCT(pointer(outer), pointer(FUNCTION(outer, outer))));
}

TEST(a_refinement_must_suit_the_placeholders_users)
{
    lgl_type nothing = simple(LGL_TYPE_VOID);
    lgl_type *all = placeholders(4);
    lgl_type function = FUNCTION(all[0], all[1]);
    assert_refused(all[1], function, "used as a parameter");
    refine(all[1], all[2]);
    assert_refused(all[2], nothing, "used as a parameter");
    assert_refused(all[0], function, "used as a function's result");
    ck_assert(array(all[3], 1));
    assert_refused(all[3], function, "part of a struct or an array");
    refine(all[0], nothing);
    refine(all[2], pointer(function));
    ck_assert(!FUNCTION(nothing, function));
    assert_failure(LGL_ERROR_INVALID, "cannot be a parameter");
}

TEST(null_and_foreign_handles_are_refused)
{
    lgl_context *other = lgl_context_new(NULL);
    assert_refused(opaque(), lgl_type_int(other, 8), "does not belong");
    lgl_context_free(other);
    assert_refused(opaque(), integer(0), "null");
    ck_assert(!equal(0, 0) && !lgl_type_opaque(NULL) && !lgl_type_struct(context, NULL, 1) && !simple(LGL_TYPE_INT));
}

TEST(many_refinements_end_in_one_type)
{
    lgl_type first = function_of_itself();
    int same = 0;
    for (int i = 0; i < MANY; i++)
        same += equal(function_of_itself(), first);
    ck_assert_int_eq(same, MANY);
}

TEST(a_long_chain_of_placeholders_is_compressed)
{
    lgl_type *chain = placeholders(MANY);
    for (size_t i = 0; i + 1 < MANY; i++)
        refine(chain[i], chain[i + 1]);
    ck_assert(equal(chain[0], chain[MANY - 1]));
    ck_assert_uint_eq(composite_at(context, (type_id)chain[1])->forward, (type_id)chain[MANY - 1]);
}

TEST(a_long_nest_is_checked_in_either_order)
{
    lgl_type *nest = placeholders(MANY);
    for (size_t i = 0; i < MANY; i++)
        STRUCT(nest[i]);
    for (size_t step = 0; step + 1 < MANY; step++) {
        size_t i = iteration ? MANY - 2 - step : step;
        refine(nest[i], STRUCT(nest[i + 1]));
    }
    assert_refused(nest[MANY - 1], nest[0], "by value");
}

/* Each points at both neighbours. The last differs from the others if `last_bits` is not 32. */
static lgl_type *ring(unsigned last_bits)
{
    lgl_type *all = placeholders(LONG_CYCLE);
    for (size_t i = 0; i < LONG_CYCLE; i++)
        refine(all[i], STRUCT(integer(i + 1 < LONG_CYCLE ? 32 : last_bits), pointer(all[(i + 1) % LONG_CYCLE]),
                              pointer(all[(i + LONG_CYCLE - 1) % LONG_CYCLE])));
    return all;
}

TEST(a_long_cycle_of_like_types_is_one_type)
{
    lgl_type *all = ring(32);
    lgl_type self = opaque();
    refine(self, STRUCT(integer(32), pointer(self), pointer(self)));
    ck_assert(equal(all[0], self));
    ck_assert(merged(all[LONG_CYCLE / 2], self));
}

TEST(one_odd_type_keeps_a_long_cycle_apart)
{
    lgl_type *first = ring(8);
    lgl_type *second = ring(8);
    int same = 0;
    for (size_t i = 1; i < LONG_CYCLE; i++)
        same += equal(first[i], second[i - 1]);
    ck_assert_int_eq(same, 0);
    ck_assert(merged(first[77], second[77]));
}

static void *allocate_while_allowed(void *user, size_t size)
{
    return (*(int *)user)-- > 0 ? malloc(size) : NULL;
}

static void *resize_while_allowed(void *user, void *block, size_t old_size, size_t size)
{
    (void)old_size;
    return (*(int *)user)-- > 0 ? realloc(block, size) : NULL;
}

static void release(void *user, void *block, size_t size)
{
    (void)user, (void)size;
    free(block);
}

/* A list whose nodes hold `leaf` by value; 0 if memory runs out. */
static lgl_type list_in(lgl_context *own, lgl_type leaf)
{
    lgl_type list = lgl_type_opaque(own);
    lgl_type node = lgl_type_struct(own, LIST(lgl_type_array(own, leaf, 2), lgl_type_pointer_to(own, list)));
    return lgl_type_refine(own, list, node) == LGL_OK ? list : 0;
}

TEST(running_out_of_memory_changes_no_type)
{
    for (int limit = 0, allowed = -1; allowed < 0; limit++) {
        allowed = INT32_MAX;
        lgl_context *own =
            lgl_context_new(&(lgl_allocator){allocate_while_allowed, resize_while_allowed, release, &allowed});
        lgl_type byte = lgl_type_int(own, 8);
        lgl_type leaf = lgl_type_opaque(own);
        lgl_type list = list_in(own, leaf);
        allowed = limit;
        lgl_type nest = byte;
        for (int i = 0; i < 100; i++)
            nest = list_in(own, nest);
        bool refined = lgl_type_refine(own, leaf, nest) == LGL_OK;
        int left = allowed;

        allowed = INT32_MAX;
        ck_assert(refined == (left >= 0));
        ck_assert_int_eq(lgl_type_kind_of(own, leaf), refined ? LGL_TYPE_STRUCT : LGL_TYPE_OPAQUE);
        lgl_type again = byte;
        for (int i = 0; i < 100; i++)
            again = list_in(own, again);
        ck_assert(refined || lgl_type_refine(own, leaf, again) == LGL_OK);
        ck_assert(lgl_type_equal(own, list, list_in(own, again)));
        lgl_context_free(own);
        allowed = left;
    }
}

/* The figures are those of each target's C compiler. */
static const struct {
    const char *target;
    uint64_t long_long, wide, pointer, size;
} layouts[] = {{"x86-64", 8, 16, 32, 48},
               {"s390x", 8, 16, 32, 48},
               {"i686", 4, 16, 32, 48},
               {"riscv32", 8, 16, 32, 40},
               {"avr", 1, 9, 25, 28}};

TEST(structs_follow_the_targets_layout)
{
    lgl_target *target = target_builtin(context, layouts[iteration].target);
    lgl_type self = opaque();
    refine(self, STRUCT(integer(8), integer(64), integer(128), pointer(self), integer(1)));
    struct fields fields = target_flatten(target, type_from_handle(context, array(self, 2)));
    ck_assert_uint_eq(fields.count, 10);
    ck_assert_uint_eq(fields.items[1].offset, layouts[iteration].long_long);
    ck_assert_uint_eq(fields.items[2].offset, layouts[iteration].wide);
    ck_assert_uint_eq(fields.items[3].type, TYPE_PTR);
    ck_assert_uint_eq(fields.items[5].offset, layouts[iteration].size);
    uint64_t number;
    ck_assert(lgl_type_offset(target, self, 3, &number) == LGL_OK && number == layouts[iteration].pointer);
    ck_assert(lgl_type_size(target, self, &number, NULL) == LGL_OK && number == layouts[iteration].size);
    lgl_type packed = lgl_type_packed_struct(context, LIST(integer(8), integer(64)));
    ck_assert(lgl_type_size(target, packed, &number, NULL) == LGL_OK && number == 9);
}

TEST(a_function_type_flattens_to_a_signature)
{
    lgl_type pair = STRUCT(integer(128), array(simple(LGL_TYPE_HALF), 2));
    lgl_type function = lgl_type_variadic_function(context, pair, LIST(pointer(pair), array(pair, 0), pair));
    const struct signature *flat = signature_at(
        context, target_flatten_function(target_builtin(context, "s390x"), type_from_handle(context, function)));
    ck_assert(flat->variadic && flat->result_count == 3 && flat->param_count == 4 && flat->fixed_count == 4);
    ck_assert(flat->params[0].type == TYPE_PTR && flat->params[1].type == TYPE_I128);
    ck_assert_uint_eq(flat->results[2].type, TYPE_HALF);
}

TEST(incomplete_and_huge_types_have_no_size)
{
    lgl_target *target = target_builtin(context, "s390x");
    lgl_type hole = opaque();
    lgl_type holder = STRUCT(hole);
    ck_assert_int_eq(lgl_type_size(target, holder, NULL, NULL), LGL_ERROR_INVALID);
    assert_failure(LGL_ERROR_INVALID, "incomplete");
    refine(hole, integer(16));
    for (int i = 0; i < 60; i++)
        holder = STRUCT(holder, holder);
    uint64_t size;
    ck_assert(lgl_type_size(target, holder, &size, NULL) == LGL_OK && size == (uint64_t)1 << 61);
    ASSERT_FAILS(LGL_ERROR_LIMIT, "node budget", target_flatten(target, type_from_handle(context, holder)));
    ck_assert_int_eq(lgl_type_size(target, array(holder, 8), NULL, NULL), LGL_ERROR_LIMIT);
    for (int i = 0; i < MANY; i++)
        holder = STRUCT(holder);
    ck_assert_int_eq(lgl_type_size(target, holder, NULL, NULL), LGL_ERROR_LIMIT);
    assert_failure(LGL_ERROR_LIMIT, "nesting limit");
}

static const struct {
    const char *data_layout;
    type_id type;
    uint64_t align;
} alignments[] = {{"e", TYPE_I64, 4},        {"e-i64:64", TYPE_I64, 8},   {"i64:64-e", TYPE_I64, 8},
                  {"p:32:16", TYPE_PTR, 2},  {"e-p0:32:16", TYPE_PTR, 2}, {"e-p10:32:16", TYPE_PTR, 4},
                  {"f64:32", TYPE_DOUBLE, 4}};

TEST(an_alignment_is_found_anywhere_in_the_data_layout)
{
    lgl_target *target = target_new(context, "toy");
    target_add_legal(target, TYPE_I32);
    target->data_layout = alignments[iteration].data_layout;
    uint64_t align;
    ck_assert_int_eq(lgl_type_size(target, type_handle(context, alignments[iteration].type), NULL, &align), LGL_OK);
    ck_assert_uint_eq(align, alignments[iteration].align);
}

TEST(vectors_and_functions_can_be_inspected)
{
    lgl_type vector = lgl_type_vector(context, integer(7), 3);
    ck_assert_int_eq(lgl_type_kind_of(context, vector), LGL_TYPE_VECTOR);
    ck_assert(equal(lgl_type_element(context, vector, 2), integer(7)));
    ck_assert_int_eq(lgl_type_kind_of(context, FUNCTION(vector, vector)), LGL_TYPE_FUNCTION);
}

TEST(a_message_spells_the_top_of_a_type)
{
    lgl_type byte = integer(8);
    lgl_type packed = lgl_type_packed_struct(context, LIST(byte, byte, byte, byte, byte, byte));
    lgl_type function = lgl_type_variadic_function(context, byte, LIST(packed));
    ck_assert_str_eq(type_name(context, type_from_handle(context, function)),
                     "i8 (<{i8, i8, i8, i8 and 2 more}>, ...)");
}

TEST(types_beyond_the_limits_are_refused)
{
    ck_assert(!lgl_type_pointer(context, 1 << 24));
    assert_failure(LGL_ERROR_LIMIT, "address space 16777216 exceeds the limit");
    context->max_nodes = 1;
    ck_assert(!STRUCT(integer(8), integer(8)));
    assert_failure(LGL_ERROR_LIMIT, "a list of 2 types exceeds the node budget");
}

TEST(only_what_is_in_memory_has_a_size_and_offsets)
{
    lgl_target *target = target_builtin(context, "s390x");
    lgl_type byte = integer(8);
    uint64_t offset;
    ck_assert_int_eq(lgl_type_offset(target, array(STRUCT(integer(32), byte), 5), 3, &offset), LGL_OK);
    ck_assert_uint_eq(offset, 24);
    ck_assert_int_eq(lgl_type_offset(target, byte, 0, &offset), LGL_ERROR_INVALID);
    assert_failure(LGL_ERROR_INVALID, "i8 is not a struct or an array");
    ck_assert_int_eq(lgl_type_size(target, FUNCTION(byte, byte), NULL, NULL), LGL_ERROR_INVALID);
    assert_failure(LGL_ERROR_INVALID, "i8 (i8) is not a value, so it has no size");
    ck_assert_uint_eq(target_flatten(target, TYPE_NONE).count, 0);
    ASSERT_FAILS(LGL_ERROR_INVALID, "i8 is not a function type", target_flatten_function(target, TYPE_I8));
    ck_assert_int_eq(lgl_type_size(NULL, byte, NULL, NULL), LGL_ERROR_INVALID);
    ck_assert_int_eq(lgl_type_offset(NULL, byte, 0, NULL), LGL_ERROR_INVALID);
    ck_assert_int_eq(lgl_type_refine(NULL, opaque(), byte), LGL_ERROR_INVALID);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, types_built_alike_are_one_and_others_differ);
    tcase_add_test(tests, queries_see_through_refinement);
    tcase_add_test(tests, two_functions_that_take_pointers_to_themselves_are_equal);
    tcase_add_test(tests, a_type_may_be_refined_between_two_legalizations);
    tcase_add_test(tests, merges_cascade_through_users);
    tcase_add_test(tests, a_cycle_equals_its_unrolled_twin);
    tcase_add_test(tests, closed_cycles_become_equal_when_a_leaf_is_refined);
    tcase_add_test(tests, what_cannot_be_refined_is_refused);
    tcase_add_test(tests, a_type_cannot_hold_itself_by_value);
    tcase_add_test(tests, a_refinement_must_suit_the_placeholders_users);
    tcase_add_test(tests, null_and_foreign_handles_are_refused);
    tcase_add_test(tests, many_refinements_end_in_one_type);
    tcase_add_test(tests, a_long_chain_of_placeholders_is_compressed);
    tcase_add_loop_test(tests, a_long_nest_is_checked_in_either_order, 0, 2);
    tcase_add_test(tests, a_long_cycle_of_like_types_is_one_type);
    tcase_add_test(tests, one_odd_type_keeps_a_long_cycle_apart);
    tcase_add_test(tests, running_out_of_memory_changes_no_type);
    tcase_add_loop_test(tests, structs_follow_the_targets_layout, 0, COUNT_OF(layouts));
    tcase_add_test(tests, a_function_type_flattens_to_a_signature);
    tcase_add_test(tests, incomplete_and_huge_types_have_no_size);
    tcase_add_loop_test(tests, an_alignment_is_found_anywhere_in_the_data_layout, 0, COUNT_OF(alignments));
    tcase_add_test(tests, vectors_and_functions_can_be_inspected);
    tcase_add_test(tests, a_message_spells_the_top_of_a_type);
    tcase_add_test(tests, types_beyond_the_limits_are_refused);
    tcase_add_test(tests, only_what_is_in_memory_has_a_size_and_offsets);
}
