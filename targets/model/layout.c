/* Sizes, alignments and offsets as C has them, and aggregates as flat lists of values. */
#include "targets/model/layout.h"

#include "dag/support/numbering.h"
#include "dag/support/text.h"
#include "dag/types/composite.h"
#include "dag/types/type_handle.h"
#include "targets/model/abi.h"
#include "targets/model/data_layout.h"

/* In bytes. The size includes the padding up to the next element of an array. */
struct layout {
    uint64_t size, align;
};

struct measure {
    struct layout layout;
    uint64_t values;  /* each takes at least a byte, so this cannot overflow before the size does */
    uint32_t nesting; /* of aggregates */
};

/* Each type is measured once, however often it is held. */
struct measurer {
    lgl_context *context;
    lgl_target *target;
    struct numbering types;
    VECTOR(struct measure) measures; /* by number */
    VECTOR(struct field) fields;
};

static struct measurer measurer_for(lgl_target *target)
{
    target_finish(target);
    return (struct measurer){
        .context = target->context, .target = target, .types.index.arena = &target->context->scratch};
}

static uint64_t checked_size(const struct measurer *m, uint64_t size, uint64_t times, uint64_t more)
{
    if (__builtin_mul_overflow(size, times, &size) || __builtin_add_overflow(size, more, &size))
        fail(m->context, LGL_ERROR_LIMIT, "the size of a type exceeds the limit of 2^64 - 1 bytes");
    return size;
}

static uint64_t align_up(const struct measurer *m, uint64_t size, uint64_t align)
{
    return checked_size(m, size, 1, (align - size % align) % align);
}

static struct measure measure_value(const struct measurer *m, type_id type)
{
    uint64_t align = target_alignment(m->target, type);
    return (struct measure){{align_up(m, (target_bits(m->target, type) + 7) / 8, align), align}, 1, 0};
}

static struct measure measure(struct measurer *m, type_id type, uint32_t depth);

/* Adds a member to what is known of its struct so far, and returns its offset. */
static uint64_t place_member(struct measurer *m, struct measure *whole, type_id type, uint32_t index, uint32_t depth)
{
    struct measure member = measure(m, type_element(m->context, type, index), depth + 1);
    uint64_t align = type_form(m->context, type) == FORM_PACKED_STRUCT ? 1 : member.layout.align;
    uint64_t offset = align_up(m, whole->layout.size, align);
    whole->layout.size = checked_size(m, offset, 1, member.layout.size);
    whole->layout.align = align > whole->layout.align ? align : whole->layout.align;
    whole->values += member.values;
    whole->nesting = member.nesting > whole->nesting ? member.nesting : whole->nesting;
    return offset;
}

/* An array is measured as a struct of one element, repeated. */
static struct measure measure_aggregate(struct measurer *m, type_id type, uint32_t depth)
{
    struct measure whole = {.layout.align = 1};
    for (uint32_t i = 0; i < composite_at(m->context, type)->edge_count; i++)
        place_member(m, &whole, type, i, depth);
    uint64_t times = type_form(m->context, type) == FORM_ARRAY ? array_length(m->context, type) : 1;
    whole.layout.size = checked_size(m, align_up(m, whole.layout.size, whole.layout.align), times, 0);
    whole.values *= times;
    whole.nesting++;
    return whole;
}

static type_id as_value(const lgl_context *context, type_id type)
{
    return type_form(context, type) == FORM_POINTER ? TYPE_PTR : type;
}

static void check_measurable(lgl_context *context, type_id type)
{
    if (type_form(context, type) == FORM_OPAQUE)
        fail(context, LGL_ERROR_INVALID, "an incomplete type has no size: refine the opaque type that it is or holds");
    if (type_unfit_role(context, type, ROLE_MEMBER))
        fail(context, LGL_ERROR_INVALID, "%s is not a value, so it has no size", type_name(context, type));
}

static void check_nesting(lgl_context *context, uint32_t nesting)
{
    if (nesting > LIMIT_NESTING)
        fail(context, LGL_ERROR_LIMIT, "an aggregate exceeds the nesting limit of %d", LIMIT_NESTING);
}

static struct measure measure(struct measurer *m, type_id type, uint32_t depth)
{
    type = as_value(m->context, type);
    check_measurable(m->context, type);
    check_nesting(m->context, depth);
    uint32_t number = numbering_add(m->context, &m->types, type);
    if (number == m->measures.count) {
        SCRATCH_PUSH(m->context, m->measures, (struct measure){0});
        struct measure found =
            type_form(m->context, type) == FORM_VALUE ? measure_value(m, type) : measure_aggregate(m, type, depth);
        check_nesting(m->context, found.nesting);
        m->measures.items[number] = found;
    }
    return m->measures.items[number];
}

static void add_fields(struct measurer *m, type_id type, uint64_t offset)
{
    lgl_context *context = m->context;
    enum type_form form = type_form(context, type);
    if (!form_is_aggregate(form)) {
        SCRATCH_PUSH(context, m->fields, (struct field){as_value(context, type), offset});
    } else if (!measure(m, type, 0).values) {
        return;
    } else if (form == FORM_ARRAY) {
        type_id element = type_element(context, type, 0);
        uint64_t stride = measure(m, element, 0).layout.size;
        for (uint64_t i = 0; i < array_length(context, type); i++)
            add_fields(m, element, offset + i * stride);
    } else {
        struct measure so_far = {0};
        for (uint32_t i = 0; i < composite_at(context, type)->edge_count; i++)
            add_fields(m, type_element(context, type, i), offset + place_member(m, &so_far, type, i, 0));
    }
}

static void flatten(struct measurer *m, type_id type)
{
    if (type == TYPE_NONE)
        return;
    uint64_t values = measure(m, type, 0).values;
    if (values > m->context->max_nodes - m->fields.count)
        fail(m->context, LGL_ERROR_LIMIT, "the values of %s exceed the node budget of %u (--max-nodes)",
             type_name(m->context, type), m->context->max_nodes);
    ARENA_RESERVE(m->context, &m->context->scratch, m->fields, (size_t)values);
    add_fields(m, type, 0);
}

static struct layout layout_of(lgl_target *target, type_id type)
{
    struct measurer m = measurer_for(target);
    return measure(&m, type_find(m.context, type), 0).layout;
}

struct fields target_flatten(lgl_target *target, type_id type)
{
    struct measurer m = measurer_for(target);
    flatten(&m, type_find(m.context, type));
    return (struct fields){m.fields.items, m.fields.count};
}

/* The values that were flattened last are one argument's. */
static void mark_aggregate(struct measurer *m, id_list *flags, type_id type)
{
    enum type_form form = type_form(m->context, type);
    uint32_t flag = !form_is_aggregate(form) ? 0 : form == FORM_ARRAY ? PARAM_ARRAY : PARAM_STRUCT;
    for (; flags->count < m->fields.count; flag = PARAM_MEMBER)
        SCRATCH_PUSH(m->context, *flags, flag);
}

static bool lie_as_in_plain_struct(const struct measurer *m, uint32_t count)
{
    uint64_t end = 0;
    for (const struct field *field = m->fields.items; count--; field++) {
        struct layout layout = measure_value(m, field->type).layout;
        if (field->offset != align_up(m, end, layout.align))
            return false;
        end = field->offset + layout.size;
    }
    return true;
}

static signature_id signature_of_fields(const struct measurer *m, struct signature signature, const uint32_t *flags)
{
    struct param *all = SCRATCH(m->context, struct param, m->fields.count);
    bool has_offsets = flags && !lie_as_in_plain_struct(m, signature.result_count);
    for (uint32_t i = 0; i < m->fields.count; i++) {
        all[i] = (struct param){.type = m->fields.items[i].type};
        if (i >= signature.result_count)
            all[i].flags = flags ? flags[i] : 0;
        else if (has_offsets)
            all[i].offset = (uint32_t)m->fields.items[i].offset;
    }
    signature.results = all;
    signature.params = all + signature.result_count;
    return signature_intern(m->context, &signature);
}

/* Aggregates are marked only where the target's convention would pass them otherwise without. */
signature_id target_flatten_function(lgl_target *target, type_id function)
{
    struct measurer m = measurer_for(target);
    lgl_context *context = m.context;
    function = type_find(context, function);
    if (!form_is_function(type_form(context, function)))
        fail(context, LGL_ERROR_INVALID, "%s is not a function type", type_name(context, function));
    struct signature shape = {.variadic = type_form(context, function) == FORM_VARIADIC_FUNCTION};
    id_list flags = {0};
    for (uint32_t i = 0; i < composite_at(context, function)->edge_count; i++) {
        flatten(&m, type_element(context, function, i));
        mark_aggregate(&m, &flags, type_element(context, function, i));
        shape.result_count = i ? shape.result_count : m.fields.count;
    }
    shape.fixed_count = shape.param_count = m.fields.count - shape.result_count;
    signature_id plain = signature_of_fields(&m, shape, NULL);
    signature_id marked = signature_of_fields(&m, shape, flags.items);
    return marked == plain || abi_ignores_marks(target, marked, plain) ? plain : marked;
}

static uint64_t offset_of(lgl_target *target, type_id type, uint64_t index)
{
    struct measurer m = measurer_for(target);
    enum type_form form = type_form(m.context, type);
    measure(&m, type, 0);
    if (!form_is_aggregate(form))
        fail(m.context, LGL_ERROR_INVALID, "%s is not a struct or an array", type_name(m.context, type));
    type_id element = type_checked_element(m.context, type, index);
    if (form == FORM_ARRAY)
        return index * measure(&m, element, 0).layout.size;
    struct measure so_far = {0};
    for (uint32_t i = 0; i < index; i++)
        place_member(&m, &so_far, type, i, 0);
    return place_member(&m, &so_far, type, (uint32_t)index, 0);
}

static void store_if_wanted(uint64_t *place, uint64_t number)
{
    if (place)
        *place = number;
}

lgl_status lgl_type_size(lgl_target *target, lgl_type type, uint64_t *size, uint64_t *alignment)
{
    struct guard guard;
    if (!target)
        return LGL_ERROR_INVALID;
    if (GUARD_FAILED(target->context, &guard))
        return target->context->status;
    struct layout layout = layout_of(target, type_from_handle(target->context, type));
    store_if_wanted(size, layout.size);
    store_if_wanted(alignment, layout.align);
    return guard_leave(target->context, &guard);
}

lgl_status lgl_type_offset(lgl_target *target, lgl_type aggregate, uint64_t index, uint64_t *offset)
{
    struct guard guard;
    if (!target)
        return LGL_ERROR_INVALID;
    if (GUARD_FAILED(target->context, &guard))
        return target->context->status;
    store_if_wanted(offset, offset_of(target, type_from_handle(target->context, aggregate), index));
    return guard_leave(target->context, &guard);
}
