/* The public functions that make, refine and inspect types, and the handles that they use. */
#include "dag/types/type_handle.h"

#include "dag/types/composite.h"

#include <inttypes.h>

static const type_id simple_types[] = {
    [LGL_TYPE_VOID] = TYPE_NONE,   [LGL_TYPE_HALF] = TYPE_HALF,           [LGL_TYPE_BFLOAT] = TYPE_BFLOAT,
    [LGL_TYPE_FLOAT] = TYPE_FLOAT, [LGL_TYPE_DOUBLE] = TYPE_DOUBLE,       [LGL_TYPE_X86_FP80] = TYPE_X86_FP80,
    [LGL_TYPE_FP128] = TYPE_FP128, [LGL_TYPE_PPC_FP128] = TYPE_PPC_FP128, [LGL_TYPE_POINTER] = TYPE_PTR,
    [LGL_TYPE_CHAIN] = TYPE_CHAIN, [LGL_TYPE_GLUE] = TYPE_GLUE,
};

/* The id that the handle was made with. */
static type_id own_id(lgl_context *context, lgl_type handle)
{
    if (!handle) {
        pass_on_lack_of_memory(context);
        fail(context, LGL_ERROR_INVALID, "the type is null: the call that should have made it failed");
    }
    type_id type = (type_id)handle;
    if (handle >> 32 != context->types.tag || type >= context->types.all.count ||
        type_form(context, type) == FORM_DEBUG)
        fail(context, LGL_ERROR_INVALID, "the type does not belong to this context");
    return type;
}

type_id type_from_handle(lgl_context *context, lgl_type handle)
{
    return type_find(context, own_id(context, handle));
}

type_id value_type_from_handle(lgl_context *context, lgl_type handle)
{
    type_id type = type_from_handle(context, handle);
    enum type_form form = type_form(context, type);
    if (form == FORM_POINTER)
        return TYPE_PTR;
    if (form != FORM_VALUE || type == TYPE_NONE)
        fail(context, LGL_ERROR_INVALID, "%s is not the type of a single value", type_name(context, type));
    return type;
}

/* The body of a public function: the expression's value, or 0 if it fails. */
#define RETURN_GUARDED(context, result_type, ...)                                                                      \
    struct guard guard;                                                                                                \
    if (!(context))                                                                                                    \
        return 0;                                                                                                      \
    if (GUARD_FAILED(context, &guard))                                                                                 \
        return 0;                                                                                                      \
    result_type result_value = (__VA_ARGS__);                                                                          \
    guard_leave(context, &guard);                                                                                      \
    return result_value
#define RETURN_TYPE(context, ...) RETURN_GUARDED(context, lgl_type, type_handle(context, __VA_ARGS__))

static type_id make_simple(lgl_context *context, lgl_type_kind kind)
{
    if (kind != LGL_TYPE_VOID && ((size_t)kind >= COUNT_OF(simple_types) || !simple_types[kind]))
        fail(context, LGL_ERROR_INVALID, "type kind %d does not describe a type by itself", (int)kind);
    return simple_types[kind];
}

/* `first`, if it is not NULL, goes ahead of the list. */
static type_id make_list(lgl_context *context, enum type_form form, const lgl_type *first, const lgl_type *list,
                         size_t count)
{
    if (count && !list)
        fail(context, LGL_ERROR_INVALID, "a list of %zu types is null", count);
    if (count > context->max_nodes)
        fail(context, LGL_ERROR_LIMIT, "a list of %zu types exceeds the node budget of %u", count, context->max_nodes);
    id_list elements = {0};
    if (first)
        SCRATCH_PUSH(context, elements, type_from_handle(context, *first));
    for (size_t i = 0; i < count; i++)
        SCRATCH_PUSH(context, elements, type_from_handle(context, list[i]));
    return type_composite(
        context, &(struct composite_request){.form = form, .elements = elements.items, .count = elements.count});
}

static type_id make_array(lgl_context *context, lgl_type handle, uint64_t length)
{
    type_id element = type_from_handle(context, handle);
    return type_composite(context, &(struct composite_request){FORM_ARRAY, &length, sizeof length, &element, 1});
}

lgl_type lgl_type_simple(lgl_context *context, lgl_type_kind kind)
{
    RETURN_TYPE(context, make_simple(context, kind));
}

lgl_type lgl_type_int(lgl_context *context, unsigned bits)
{
    RETURN_TYPE(context, type_int(context, bits));
}

lgl_type lgl_type_pointer(lgl_context *context, unsigned address_space)
{
    RETURN_TYPE(context, type_pointer(context, address_space));
}

lgl_type lgl_type_vector(lgl_context *context, lgl_type lane, size_t lanes)
{
    RETURN_TYPE(context, type_vector(context, value_type_from_handle(context, lane), lanes));
}

lgl_type lgl_type_pointer_to(lgl_context *context, lgl_type pointee)
{
    RETURN_TYPE(context, make_list(context, FORM_POINTER, &pointee, NULL, 0));
}

lgl_type lgl_type_struct(lgl_context *context, const lgl_type *members, size_t count)
{
    RETURN_TYPE(context, make_list(context, FORM_STRUCT, NULL, members, count));
}

lgl_type lgl_type_packed_struct(lgl_context *context, const lgl_type *members, size_t count)
{
    RETURN_TYPE(context, make_list(context, FORM_PACKED_STRUCT, NULL, members, count));
}

lgl_type lgl_type_array(lgl_context *context, lgl_type element, uint64_t length)
{
    RETURN_TYPE(context, make_array(context, element, length));
}

lgl_type lgl_type_function(lgl_context *context, lgl_type result, const lgl_type *params, size_t count)
{
    RETURN_TYPE(context, make_list(context, FORM_FUNCTION, &result, params, count));
}

lgl_type lgl_type_variadic_function(lgl_context *context, lgl_type result, const lgl_type *params, size_t count)
{
    RETURN_TYPE(context, make_list(context, FORM_VARIADIC_FUNCTION, &result, params, count));
}

lgl_type lgl_type_opaque(lgl_context *context)
{
    RETURN_TYPE(context, type_opaque(context));
}

lgl_status lgl_type_refine(lgl_context *context, lgl_type opaque, lgl_type definition)
{
    struct guard guard;
    if (!context)
        return LGL_ERROR_INVALID;
    if (GUARD_FAILED(context, &guard))
        return context->status;
    type_refine(context, own_id(context, opaque), own_id(context, definition));
    return guard_leave(context, &guard);
}

bool lgl_type_equal(lgl_context *context, lgl_type a, lgl_type b)
{
    RETURN_GUARDED(context, bool, type_equal(context, own_id(context, a), own_id(context, b)));
}

static lgl_type_kind kind_of(const lgl_context *context, type_id type)
{
    enum type_form form = type_form(context, type);
    const struct type *value = type_at(context, type);
    if (form_is_function(form))
        return LGL_TYPE_FUNCTION;
    if (form_is_aggregate(form))
        return form == FORM_ARRAY ? LGL_TYPE_ARRAY : LGL_TYPE_STRUCT;
    if (form == FORM_OPAQUE)
        return LGL_TYPE_OPAQUE;
    if (value->lanes)
        return LGL_TYPE_VECTOR;
    if (form == FORM_POINTER || value->kind == KIND_PTR)
        return LGL_TYPE_POINTER;
    for (size_t kind = LGL_TYPE_VOID; kind < COUNT_OF(simple_types); kind++)
        if (simple_types[kind] == type)
            return (lgl_type_kind)kind;
    return LGL_TYPE_INT;
}

static uint64_t count_elements(const lgl_context *context, type_id type)
{
    switch (type_form(context, type)) {
    case FORM_VALUE: return type_at(context, type)->lanes;
    case FORM_ARRAY: return array_length(context, type);
    default: return composite_at(context, type)->edge_count;
    }
}

type_id type_checked_element(lgl_context *context, type_id type, uint64_t index)
{
    enum type_form form = type_form(context, type);
    /* Even an empty array has an element type. */
    if (index >= count_elements(context, type) && (index || form != FORM_ARRAY))
        fail(context, LGL_ERROR_INVALID, "%s has no element %" PRIu64, type_name(context, type), index);
    if (form == FORM_VALUE)
        return type_at(context, type)->scalar;
    return type_element(context, type, form == FORM_ARRAY ? 0 : (uint32_t)index);
}

lgl_type_kind lgl_type_kind_of(lgl_context *context, lgl_type type)
{
    RETURN_GUARDED(context, lgl_type_kind, kind_of(context, type_from_handle(context, type)));
}

unsigned lgl_type_bits(lgl_context *context, lgl_type type)
{
    RETURN_GUARDED(context, unsigned, type_at(context, type_from_handle(context, type))->bits);
}

uint64_t lgl_type_element_count(lgl_context *context, lgl_type type)
{
    RETURN_GUARDED(context, uint64_t, count_elements(context, type_from_handle(context, type)));
}

lgl_type lgl_type_element(lgl_context *context, lgl_type type, uint64_t index)
{
    RETURN_TYPE(context, type_checked_element(context, type_from_handle(context, type), index));
}
