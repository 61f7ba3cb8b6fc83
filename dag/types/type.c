/* Making, naming and reading value types. */
#include "dag/support/text.h"
#include "dag/types/composite.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const struct named_type {
    char name[12];
    enum type_kind kind;
    uint32_t bits;
    struct float_format format;
} named_types[TYPE_FIXED_COUNT - TYPE_HALF] = {
    {"half", KIND_FLOAT, 16, {5, 10, false}},
    {"bfloat", KIND_FLOAT, 16, {8, 7, false}},
    {"float", KIND_FLOAT, 32, {8, 23, false}},
    {"double", KIND_FLOAT, 64, {11, 52, false}},
    {"x86_fp80", KIND_FLOAT, 80, {15, 63, true}},
    {"fp128", KIND_FLOAT, 128, {15, 112, false}},
    {"ppc_fp128", KIND_FLOAT, 128, {0}},
    {"ptr", KIND_PTR, 0, {0}},
    {"chain", KIND_CHAIN, 0, {0}},
    {"glue", KIND_GLUE, 0, {0}},
};

void type_table_init(lgl_context *context)
{
    /* Live contexts have different addresses, and the library keeps no counter to tell them apart by. */
    context->types.tag = (uint32_t)((uintptr_t)context / sizeof *context % UINT32_MAX) + 1;
    struct type_table *table = &context->types;
    VECTOR_RESERVE(context, table->all, TYPE_FIXED_COUNT);
    VECTOR_PUSH(context, table->all, (struct type){0});
    for (type_id id = TYPE_I1; id <= TYPE_I128; id++)
        VECTOR_PUSH(context, table->all, (struct type){.kind = KIND_INT, .bits = id, .scalar = id});
    for (type_id id = TYPE_HALF; id < TYPE_FIXED_COUNT; id++) {
        const struct named_type *named = &named_types[id - TYPE_HALF];
        VECTOR_PUSH(context, table->all, (struct type){.kind = named->kind, .bits = named->bits, .scalar = id});
    }
}

void type_table_free(lgl_context *context)
{
    VECTOR_FREE(context, context->types.all);
    index_free(context, &context->types.index);
    VECTOR_FREE(context, context->types.composites);
    VECTOR_FREE(context, context->types.edges);
    index_free(context, &context->types.composite_index);
}

struct type_key {
    const struct type *all;
    struct type type;
};

static bool is_same_type(const void *key, uint32_t id)
{
    const struct type *a = &((const struct type_key *)key)->type;
    const struct type *b = &((const struct type_key *)key)->all[id];
    return a->kind == b->kind && a->bits == b->bits && a->lanes == b->lanes && a->space == b->space &&
           (!a->lanes || a->scalar == b->scalar);
}

static type_id intern(lgl_context *context, struct type type)
{
    struct type_table *table = &context->types;
    uint32_t hash = (uint32_t)hash_mix(hash_mix(type.bits, (uint64_t)type.lanes << 32), type.scalar + type.space);
    type_id id = index_find(&table->index, hash, is_same_type, &(struct type_key){table->all.items, type});
    if (id)
        return id;
    id = table->all.count;
    type.scalar = type.lanes ? type.scalar : id;
    index_reserve(context, &table->index, 1);
    VECTOR_PUSH(context, table->all, type);
    index_insert(context, &table->index, hash, id);
    if (table->on_new)
        table->on_new(table->learner);
    return id;
}

type_id type_wide_int(lgl_context *context, uint64_t bits)
{
    if (!bits)
        fail(context, LGL_ERROR_INVALID, "an integer type needs at least one bit");
    if (bits > LIMIT_INT_BITS)
        fail(context, LGL_ERROR_LIMIT, "i%" PRIu64 " exceeds the integer width limit of %d bits", bits, LIMIT_INT_BITS);
    return intern(context, (struct type){.kind = KIND_INT, .bits = (uint32_t)bits});
}

type_id type_vector(lgl_context *context, type_id lane, uint64_t lanes)
{
    struct type type = *type_at(context, lane);
    if (type.lanes || (type.kind != KIND_INT && type.kind != KIND_FLOAT && type.kind != KIND_PTR))
        fail(context, LGL_ERROR_INVALID, "a vector cannot have lanes of type %s", type_name(context, lane));
    if (!lanes)
        fail(context, LGL_ERROR_INVALID, "a vector needs at least one lane");
    if (lanes > LIMIT_LANES)
        fail(context, LGL_ERROR_LIMIT, "a vector of %" PRIu64 " lanes exceeds the lane limit of %d", lanes,
             LIMIT_LANES);
    type.lanes = (uint32_t)lanes;
    return intern(context, type);
}

type_id type_pointer(lgl_context *context, uint32_t space)
{
    if (space >= ADDRESS_SPACES)
        fail(context, LGL_ERROR_LIMIT, "address space %u exceeds the limit of %d", space, ADDRESS_SPACES - 1);
    return space ? intern(context, (struct type){.kind = KIND_PTR, .space = space}) : TYPE_PTR;
}

type_id type_like(lgl_context *context, type_id shape, type_id scalar)
{
    const struct type *type = type_at(context, shape);
    if (type->scalar == scalar)
        return shape;
    return type->lanes ? type_vector(context, scalar, type->lanes) : scalar;
}

struct float_format type_float_format(type_id type)
{
    return named_types[type - TYPE_HALF].format;
}

const char *type_name(lgl_context *context, type_id type)
{
    const struct type *t = type_at(context, type);
    if (t->kind == KIND_COMPOSITE)
        return composite_name(context, type);
    if (t->lanes)
        return scratch_format(context, "<%u x %s>", t->lanes, type_name(context, t->scalar));
    if (t->kind == KIND_INT)
        return scratch_format(context, "i%u", t->bits);
    if (t->space)
        return scratch_format(context, "ptr addrspace(%u)", t->space);
    return type == TYPE_NONE ? "void" : named_types[type - TYPE_HALF].name;
}

static bool skip(const char **cursor, const char *word)
{
    const char *start = *cursor + strspn(*cursor, " \t");
    if (strncmp(start, word, strlen(word)) != 0)
        return false;
    *cursor = start + strlen(word);
    return true;
}

static bool read_number(lgl_context *context, const char **cursor, uint64_t *number)
{
    if (**cursor < '0' || **cursor > '9')
        return false;
    char *end;
    errno = 0;
    *number = strtoull(*cursor, &end, 10);
    if (errno)
        fail(context, LGL_ERROR_LIMIT, "a number in this type does not fit in 64 bits");
    *cursor = end;
    return true;
}

static type_id read_address_space(lgl_context *context, const char **cursor)
{
    uint64_t space = 0;
    if (skip(cursor, "addrspace(") &&
        !(read_number(context, cursor, &space) && space < ADDRESS_SPACES && skip(cursor, ")")))
        return TYPE_NONE;
    return type_pointer(context, (uint32_t)space);
}

static type_id read_scalar(lgl_context *context, const char **cursor)
{
    const char *word = *cursor + strspn(*cursor, " \t");
    size_t length = strspn(word, "abcdefghijklmnopqrstuvwxyz0123456789_");
    uint64_t bits;
    *cursor = word;
    if (skip(cursor, "i") && read_number(context, cursor, &bits))
        return *cursor == word + length ? type_int(context, bits) : TYPE_NONE;
    *cursor = word + length;
    for (type_id id = TYPE_HALF; id < TYPE_FIXED_COUNT; id++) {
        const char *name = named_types[id - TYPE_HALF].name;
        if (strlen(name) == length && !memcmp(name, word, length))
            return id == TYPE_PTR ? read_address_space(context, cursor) : id;
    }
    return TYPE_NONE;
}

static type_id read_vector(lgl_context *context, const char **cursor)
{
    uint64_t lanes;
    if (skip(cursor, "vscale"))
        fail(context, LGL_ERROR_UNSUPPORTED, "scalable vectors have no fixed number of parts");
    *cursor += strspn(*cursor, " \t");
    if (!read_number(context, cursor, &lanes) || !skip(cursor, "x"))
        return TYPE_NONE;
    type_id lane = read_scalar(context, cursor);
    return lane && skip(cursor, ">") ? type_vector(context, lane, lanes) : TYPE_NONE;
}

type_id type_parse(lgl_context *context, const char **cursor)
{
    const char *rest = *cursor;
    type_id type = skip(&rest, "<") ? read_vector(context, &rest) : read_scalar(context, &rest);
    if (type)
        *cursor = rest;
    return type;
}
