/* What each operator computes. Every function here returns NULL while it knows too little. */
#include "targets/records/evaluate.h"
#include "targets/records/typing.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static struct term *cast_to_string(struct records *records, struct term *value)
{
    if (term_is(value, TERM_RECORD))
        return value->head.record->name;
    if (!term_is(value, TERM_NUMBER))
        return td_convert_now(records, value, records->terms.string_type);
    char digits[sizeof "-9223372036854775808"];
    (void)snprintf(digits, sizeof digits, "%" PRId64, value->head.number);
    return term_text(records, digits);
}

static struct term *fold_cast(struct records *records, struct head head, struct term *value)
{
    if (term_is(head.type, TERM_STRING_TYPE))
        return cast_to_string(records, value);
    if (!term_is(head.type, TERM_RECORD_TYPE) || !term_is(value, TERM_STRING))
        return td_convert_now(records, value, head.type);
    struct term *def = td_table_value(&records->defs, value);
    if (def && !td_is_subtype(records, def->head.type, head.type))
        REJECT(records, head.place, "'%s' does not have type %s", term_chars(value), term_brief(records, head.type));
    return def;
}

static struct term *fold_field(struct records *records, struct head head, const struct term *owner)
{
    if (!term_is(owner, TERM_RECORD))
        return NULL;
    const struct record *def = owner->head.record;
    if (!def->complete)
        REJECT(records, head.place, "'%s' cannot reach its own field '%s' through its name", term_chars(def->name),
               term_chars(head.name));
    struct term *value = td_table_value(&def->fields, head.name);
    return value && value->concrete ? value : NULL;
}

static struct term *fold_cond(struct records *records, struct head head, struct term *const *items)
{
    for (uint32_t i = 0; i < head.count; i += 2) {
        if (!term_is(items[i], TERM_NUMBER))
            return NULL;
        if (items[i]->head.number) {
            struct term *converted = td_convert_now(records, items[i + 1], head.type);
            return converted ? converted : items[i + 1];
        }
    }
    REJECT(records, head.place, "no condition of this !cond is true");
}

/* The body of a !foreach or a !filter, for one element. */
static struct term *apply(struct records *records, struct head head, struct term *body, struct term *element)
{
    struct slot slot = {.name = head.name, .value = element};
    struct bindings bindings = {.table.slots = {&slot, 1, 1}};
    struct resolver resolver = td_resolver_new(records, &bindings);
    td_nest(records, head.place);
    struct term *result = td_resolve(&resolver, body);
    td_unnest(records);
    return result;
}

static struct term *map_dag(struct records *records, struct head head, struct term *body, const struct term *dag)
{
    size_t size = dag->head.count * sizeof *dag->items;
    struct term **items = arena_copy(records->context, &records->context->scratch, dag->items, size);
    td_nest(records, head.place);
    for (uint32_t i = 0; i < dag->head.count; i += 2)
        items[i] = i && term_is(items[i], TERM_DAG) ? map_dag(records, head, body, items[i])
                                                    : apply(records, head, body, items[i]);
    td_unnest(records);
    return term_new(records, dag->head, items);
}

static struct term *fold_loop(struct records *records, struct head head, const struct term *over, struct term *body)
{
    if (term_is(over, TERM_DAG) && term_is(head.type, TERM_DAG_TYPE))
        return map_dag(records, head, body, over);
    if (!term_is(over, TERM_LIST) || !term_is(head.type, TERM_LIST_TYPE))
        return NULL;
    struct term **items = SCRATCH(records->context, struct term *, over->head.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < over->head.count; i++) {
        struct term *result = apply(records, head, body, over->items[i]);
        if (head.kind == TERM_FOREACH)
            items[count++] = result;
        else if (!term_is(result, TERM_NUMBER))
            return NULL;
        else if (result->head.number)
            items[count++] = over->items[i];
    }
    return term_list_of(records, head.type, items, count);
}

static struct term *fold_size(struct records *records, struct head head, const struct term *value)
{
    if (!term_is(value, TERM_LIST) && !term_is(value, TERM_STRING) && !term_is(value, TERM_DAG))
        return NULL;
    uint32_t size = term_is(value, TERM_DAG) ? value->head.count / 2 - 1 : value->head.count;
    return term_int(records, head.kind == TERM_SIZE ? size : !size);
}

static struct term *fold_head_or_tail(struct records *records, struct head head, const struct term *list)
{
    if (!term_is(list, TERM_LIST))
        return NULL;
    if (!list->head.count)
        REJECT(records, head.place, "!%s of an empty list", td_operator_name(head.kind));
    if (head.kind == TERM_HEAD)
        return list->items[0];
    return term_list_of(records, list->head.type, list->items + 1, list->head.count - 1);
}

/* Of two strings or two lists. */
static struct term *join(struct records *records, enum term_kind kind, const struct term *a, const struct term *b)
{
    if (!term_is(a, kind) || !term_is(b, kind))
        return NULL;
    size_t unit = kind == TERM_STRING ? 1 : sizeof *a->items;
    uint64_t count = (uint64_t)a->head.count + b->head.count;
    afford_bytes(records, 2 * count * unit);
    ARENA_RESERVE(records->context, &records->context->scratch, records->buffer, (size_t)count * unit + 1);
    void *joined = memcpy(records->buffer.items, a->items, a->head.count * unit);
    memcpy(records->buffer.items + a->head.count * unit, b->items, b->head.count * unit);
    return kind == TERM_STRING ? term_string(records, joined, (size_t)count)
                               : term_list_of(records, a->head.type, joined, (uint32_t)count);
}

static struct term *fold_comparison(struct records *records, enum term_kind kind, const struct term *a,
                                    const struct term *b)
{
    int order;
    if (term_is(a, TERM_NUMBER) && term_is(b, TERM_NUMBER))
        order = (a->head.number > b->head.number) - (a->head.number < b->head.number);
    else if (term_is(a, TERM_STRING) && term_is(b, TERM_STRING))
        order = term_compare_strings(a, b);
    else if (term_is(a, TERM_RECORD) && term_is(b, TERM_RECORD) && (kind == TERM_EQ || kind == TERM_NE))
        order = a != b;
    else
        return NULL;
    switch (kind) {
    case TERM_EQ: return term_bit(records, order == 0);
    case TERM_NE: return term_bit(records, order != 0);
    case TERM_LT: return term_bit(records, order < 0);
    case TERM_LE: return term_bit(records, order <= 0);
    case TERM_GT: return term_bit(records, order > 0);
    default: return term_bit(records, order >= 0);
    }
}

static int64_t divide(struct records *records, place_id place, int64_t a, int64_t b)
{
    if (!b)
        REJECT(records, place, "division by zero");
    if (a == INT64_MIN && b == -1)
        REJECT(records, place, "the quotient of %" PRId64 " and -1 does not fit in an int", a);
    return a / b;
}

static int64_t shift_left(struct records *records, place_id place, int64_t a, int64_t b)
{
    if (b < 0 || b >= 64)
        REJECT(records, place, "a shift by %" PRId64 " is outside the range 0 to 63", b);
    return (int64_t)((uint64_t)a << b);
}

static int64_t calculate(struct records *records, struct head head, int64_t a, int64_t b)
{
    switch (head.kind) {
    case TERM_AND: return a & b;
    case TERM_OR: return a | b;
    case TERM_ADD: return (int64_t)((uint64_t)a + (uint64_t)b);
    case TERM_SUB: return (int64_t)((uint64_t)a - (uint64_t)b);
    case TERM_MUL: return (int64_t)((uint64_t)a * (uint64_t)b);
    case TERM_DIV: return divide(records, head.place, a, b);
    default: return shift_left(records, head.place, a, b);
    }
}

static struct term *fold_binary(struct records *records, struct head head, const struct term *a, const struct term *b)
{
    if (head.kind <= TERM_GE)
        return fold_comparison(records, head.kind, a, b);
    if (!term_is(a, TERM_NUMBER) || !term_is(b, TERM_NUMBER))
        return NULL;
    return term_int(records, calculate(records, head, a->head.number, b->head.number));
}

static struct term *fold_instance(struct records *records, struct head head, struct term *const *items)
{
    for (uint32_t i = 0; i < head.count; i++)
        if (items[i]->open)
            return NULL;
    return record_instantiate(records, head, items);
}

static struct term *evaluate(struct records *records, struct head head, struct term *const *items)
{
    switch (head.kind) {
    case TERM_LIST:
    case TERM_DAG: return NULL;
    case TERM_FIELD: return fold_field(records, head, items[0]);
    case TERM_INSTANCE: return fold_instance(records, head, items);
    case TERM_CAST: return fold_cast(records, head, items[0]);
    case TERM_IF: return term_is(items[0], TERM_NUMBER) ? items[items[0]->head.number ? 1 : 2] : NULL;
    case TERM_COND: return fold_cond(records, head, items);
    case TERM_FOREACH:
    case TERM_FILTER: return fold_loop(records, head, items[0], items[1]);
    case TERM_NOT: return term_is(items[0], TERM_NUMBER) ? term_int(records, !items[0]->head.number) : NULL;
    case TERM_SIZE:
    case TERM_EMPTY: return fold_size(records, head, items[0]);
    case TERM_HEAD:
    case TERM_TAIL: return fold_head_or_tail(records, head, items[0]);
    case TERM_LISTCONCAT: return join(records, TERM_LIST, items[0], items[1]);
    case TERM_STRCONCAT: return join(records, TERM_STRING, items[0], items[1]);
    default: return fold_binary(records, head, items[0], items[1]);
    }
}

struct term *td_fold(struct records *records, struct head head, struct term *const *items)
{
    struct term *value = evaluate(records, head, items);
    return value ? value : term_new(records, head, items);
}

struct term *td_fold_concatenation(struct records *records, place_id place, struct term *a, struct term *b)
{
    enum term_kind kind = term_is(a->head.type, TERM_LIST_TYPE) ? TERM_LISTCONCAT : TERM_STRCONCAT;
    struct head head = {.kind = kind, .count = 2, .type = a->head.type, .place = place};
    return td_fold(records, head, (struct term *[]){a, b});
}
