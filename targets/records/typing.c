/* Subtypes, common types and conversions. */
#include "targets/records/typing.h"

struct term *td_list_type(struct records *records, struct term *element)
{
    return term_new(records, (struct head){.kind = TERM_LIST_TYPE, .count = 1}, &element);
}

struct term *td_class_type(struct records *records, const struct record *class)
{
    return term_new(records, (struct head){.kind = TERM_RECORD_TYPE, .count = 1}, &class->term);
}

static void queue_classes(struct records *records, const struct term *type)
{
    spend_steps(records, type->head.count);
    for (uint32_t i = 0; i < type->head.count; i++)
        SCRATCH_PUSH(records->context, records->unvisited, type->items[i]->head.record);
}

/* Gives a fresh stamp to every class that the type's values have. */
static uint32_t stamp_classes(struct records *records, const struct term *type)
{
    uint32_t stamp = ++records->stamp;
    for (queue_classes(records, type); records->unvisited.count;) {
        struct record *class = VECTOR_POP(records->unvisited);
        if (class->stamp != stamp)
            queue_classes(records, class->bases);
        class->stamp = stamp;
    }
    return stamp;
}

static void strip_lists(const struct term **a, const struct term **b)
{
    while (term_is(*a, TERM_LIST_TYPE) && term_is(*b, TERM_LIST_TYPE)) {
        *a = (*a)->items[0];
        *b = (*b)->items[0];
    }
}

bool td_is_subtype(struct records *records, const struct term *type, const struct term *of)
{
    if (type == of)
        return true;
    strip_lists(&type, &of);
    if (!term_is(type, TERM_RECORD_TYPE) || !term_is(of, TERM_RECORD_TYPE))
        return false;
    uint32_t stamp = stamp_classes(records, type);
    for (uint32_t i = 0; i < of->head.count; i++)
        if (of->items[i]->head.record->stamp != stamp)
            return false;
    return true;
}

bool td_is_convertible(struct records *records, const struct term *type, const struct term *to)
{
    strip_lists(&type, &to);
    return (is_numeric(type) && is_numeric(to)) || td_is_subtype(records, type, to);
}

/* The nearest classes that both have. */
static struct term *common_record_type(struct records *records, const struct term *a, const struct term *b)
{
    uint32_t in_b = stamp_classes(records, b);
    uint32_t seen = ++records->stamp;
    term_list shared = {0};
    for (queue_classes(records, a); records->unvisited.count;) {
        struct record *class = VECTOR_POP(records->unvisited);
        if (class->stamp == in_b)
            SCRATCH_PUSH(records->context, shared, class->term);
        else if (class->stamp != seen)
            queue_classes(records, class->bases);
        class->stamp = seen;
    }
    return term_new(records, (struct head){.kind = TERM_RECORD_TYPE, .count = shared.count}, shared.items);
}

struct term *td_common_type(struct records *records, struct term *a, struct term *b)
{
    if (td_is_convertible(records, a, b))
        return b;
    if (td_is_convertible(records, b, a))
        return a;
    if (term_is(a, TERM_RECORD_TYPE) && term_is(b, TERM_RECORD_TYPE))
        return common_record_type(records, a, b);
    if (!term_is(a, TERM_LIST_TYPE) || !term_is(b, TERM_LIST_TYPE))
        return NULL;
    struct term *element = td_common_type(records, a->items[0], b->items[0]);
    return element ? td_list_type(records, element) : NULL;
}

struct term *td_field_type(const struct term *value, const struct term *name)
{
    const struct term *type = value->head.type;
    const struct slot *field = term_is(value, TERM_RECORD) ? td_table_find(&value->head.record->fields, name) : NULL;
    for (uint32_t i = 0; !field && term_is(type, TERM_RECORD_TYPE) && i < type->head.count; i++)
        field = td_table_find(&type->items[i]->head.record->fields, name);
    return field ? field->type : NULL;
}

static struct term *convert_list(struct records *records, const struct term *list, struct term *type)
{
    spend_steps(records, list->head.count);
    struct term **items = SCRATCH(records->context, struct term *, list->head.count);
    for (uint32_t i = 0; i < list->head.count; i++) {
        items[i] = td_convert_now(records, list->items[i], type->items[0]);
        if (!items[i])
            return NULL;
    }
    return term_list_of(records, type, items, list->head.count);
}

struct term *td_convert_now(struct records *records, struct term *value, struct term *type)
{
    if (!value->head.type || td_is_subtype(records, value->head.type, type))
        return value;
    if (term_is(value, TERM_LIST) && term_is(type, TERM_LIST_TYPE))
        return convert_list(records, value, type);
    if (!term_is(value, TERM_NUMBER))
        return NULL;
    int64_t number = value->head.number;
    if (term_is(type, TERM_INT_TYPE))
        return term_int(records, number);
    return term_is(type, TERM_BIT_TYPE) && (number == 0 || number == 1) ? term_bit(records, number) : NULL;
}

struct term *td_convert(struct records *records, place_id place, struct term *value, struct term *type)
{
    struct term *converted = td_convert_now(records, value, type);
    if (converted || !td_is_convertible(records, value->head.type, type))
        return converted;
    return term_new(records, (struct head){.kind = TERM_CAST, .count = 1, .type = type, .place = place}, &value);
}
