/* Uniquing terms, and tables of them. */
#include "targets/records/records.h"

#include <string.h>

enum { LARGEST_UNINDEXED_TABLE = 16, BYTES_PER_STEP = 64 };

struct term_key {
    const struct term_pool *pool;
    struct head head;
    const void *contents;
    size_t size;
};

static bool is_same_term(const void *opaque, uint32_t id)
{
    const struct term_key *key = opaque;
    const struct term *term = key->pool->all.items[id - 1];
    const struct head *a = &term->head;
    const struct head *b = &key->head;
    return a->kind == b->kind && a->count == b->count && a->type == b->type && a->number == b->number &&
           (a->kind == TERM_STRING || a->place == b->place) &&
           (!key->size || !memcmp(term->items, key->contents, key->size));
}

static void summarize_items(struct records *records, struct term *term)
{
    enum term_kind kind = term->head.kind;
    term->concrete = kind < TERM_VARIABLE;
    term->open = kind == TERM_VARIABLE || kind == TERM_OWN_NAME;
    for (uint32_t i = 0; kind != TERM_STRING && i < term->head.count; i++) {
        const struct term *item = term->items[i];
        term->concrete &= item->concrete;
        term->open |= item->open;
        term->depth = item->depth > term->depth ? item->depth : term->depth;
    }
    if ((kind == TERM_LIST || kind == TERM_DAG || kind == TERM_LIST_TYPE) && ++term->depth > LIMIT_NESTING)
        td_reject_nesting(records, records->budget.place);
}

static struct term *intern(struct records *records, struct head head, const void *contents, size_t size)
{
    struct term_pool *pool = &records->terms;
    spend_steps(records, size / BYTES_PER_STEP);
    uint64_t hash = hash_mix(hash_bytes(contents, size), (uint64_t)head.place << 32 | head.kind);
    hash = hash_mix(hash_mix(hash, (uintptr_t)head.type), (uint64_t)head.number);
    uint32_t id =
        index_find(&pool->index, (uint32_t)hash, is_same_term, &(struct term_key){pool, head, contents, size});
    if (id)
        return pool->all.items[id - 1];
    afford_bytes(records, size);
    size_t terminator = head.kind == TERM_STRING;
    struct term *term = arena_zeroed(records->context, &records->context->scratch, sizeof *term + size + terminator);
    term->head = head;
    if (size)
        memcpy(term->items, contents, size);
    summarize_items(records, term);
    SCRATCH_PUSH(records->context, pool->all, term);
    index_insert(records->context, &pool->index, (uint32_t)hash, pool->all.count);
    return term;
}

struct term *term_new(struct records *records, struct head head, struct term *const *items)
{
    return intern(records, head, items, head.count * sizeof *items);
}

void term_pool_init(struct records *records)
{
    struct term_pool *pool = &records->terms;
    pool->index.arena = &records->context->scratch;
    pool->bit_type = term_new(records, (struct head){.kind = TERM_BIT_TYPE}, NULL);
    pool->int_type = term_new(records, (struct head){.kind = TERM_INT_TYPE}, NULL);
    pool->string_type = term_new(records, (struct head){.kind = TERM_STRING_TYPE}, NULL);
    pool->dag_type = term_new(records, (struct head){.kind = TERM_DAG_TYPE}, NULL);
    pool->unset = term_new(records, (struct head){.kind = TERM_UNSET}, NULL);
}

struct term *term_int(struct records *records, int64_t number)
{
    return term_new(records, (struct head){.kind = TERM_NUMBER, .type = records->terms.int_type, .number = number},
                    NULL);
}

struct term *term_bit(struct records *records, bool bit)
{
    return term_new(records, (struct head){.kind = TERM_NUMBER, .type = records->terms.bit_type, .number = bit}, NULL);
}

struct term *term_string(struct records *records, const char *bytes, size_t length)
{
    struct head head = {.kind = TERM_STRING, .count = (uint32_t)length, .type = records->terms.string_type};
    return intern(records, head, bytes, length);
}

struct term *term_text(struct records *records, const char *string)
{
    return term_string(records, string, strlen(string));
}

struct term *term_list_of(struct records *records, struct term *type, struct term *const *items, uint32_t count)
{
    return term_new(records, (struct head){.kind = TERM_LIST, .count = count, .type = type}, items);
}

struct term *term_variable(struct records *records, struct term *name, struct term *type)
{
    return term_new(records, (struct head){.kind = TERM_VARIABLE, .type = type, .name = name}, NULL);
}

int term_compare_strings(const struct term *a, const struct term *b)
{
    uint32_t a_length = a->head.count;
    uint32_t b_length = b->head.count;
    int order = memcmp(term_chars(a), term_chars(b), a_length < b_length ? a_length : b_length);
    return order ? order : (a_length > b_length) - (a_length < b_length);
}

struct slot_key {
    const struct table *table;
    const struct term *name;
};

static bool is_same_slot(const void *opaque, uint32_t id)
{
    const struct slot_key *key = opaque;
    return key->table->slots.items[id - 1].name == key->name;
}

static uint32_t hash_name(const struct term *name)
{
    return (uint32_t)hash_mix(0, (uintptr_t)name);
}

struct slot *td_table_find(const struct table *table, const struct term *name)
{
    if (table->index) {
        uint32_t id = index_find(table->index, hash_name(name), is_same_slot, &(struct slot_key){table, name});
        return id ? &table->slots.items[id - 1] : NULL;
    }
    for (uint32_t i = 0; i < table->slots.count; i++)
        if (table->slots.items[i].name == name)
            return &table->slots.items[i];
    return NULL;
}

struct slot *td_table_add(struct records *records, struct table *table, struct slot slot)
{
    lgl_context *context = records->context;
    spend_steps(records, 1);
    SCRATCH_PUSH(context, table->slots, slot);
    if (!table->index && table->slots.count > LARGEST_UNINDEXED_TABLE) {
        table->index = SCRATCH(context, struct index, 1);
        *table->index = (struct index){.arena = &context->scratch};
        index_reserve(context, table->index, table->slots.capacity);
    }
    while (table->index && table->index->count < table->slots.count) {
        uint32_t next = table->index->count;
        index_insert(context, table->index, hash_name(table->slots.items[next].name), next + 1);
    }
    return &table->slots.items[table->slots.count - 1];
}

struct term *td_table_value(const struct table *table, const struct term *name)
{
    const struct slot *slot = td_table_find(table, name);
    return slot ? slot->value : NULL;
}
