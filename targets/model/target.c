/* Making, copying and describing a target. */
#include "targets/model/target.h"

#include "dag/support/text.h"

#include <string.h>

static void destroy_target(lgl_context *context, struct owned *owned)
{
    lgl_target *target = (lgl_target *)owned;
    VECTOR_FREE(context, target->lacks);
    VECTOR_FREE(context, target->extras);
    VECTOR_FREE(context, target->spellings);
    VECTOR_FREE(context, target->convention);
    VECTOR_FREE(context, target->carriers);
    VECTOR_FREE(context, target->routine_conventions);
    VECTOR_FREE(context, target->separate_spaces);
    VECTOR_FREE(context, target->adopted_layout);
    VECTOR_FREE(context, target->pointer_spaces);
    VECTOR_FREE(context, target->routines);
    VECTOR_FREE(context, target->breakdowns);
    VECTOR_FREE(context, target->illegal_registers);
    index_free(context, &target->routine_index);
    arena_free(context, &target->calls_arena);
    arena_free(context, &target->arena);
    memory_release(context, target, sizeof *target);
}

lgl_target *target_new(lgl_context *context, const char *name)
{
    lgl_target *target = owned_new(context, sizeof *target, destroy_target);
    target->context = context;
    target->name = target_string(target, name);
    target->pointer_bits = target->int_bits = target->compare_result_bits = 32;
    target->max_align = 16;
    target->known_ops = FIRST_RELEASE_OPS;
    target->vector_truth = TRUTH_ALL_ONES;
    return target;
}

lgl_target *target_copy(const lgl_target *target)
{
    lgl_context *context = target->context;
    lgl_target *copy = target_new(context, target->name);
    copy->triple = target_string(copy, target->triple);
    copy->cpu = target_string(copy, target->cpu);
    copy->data_layout = target_string(copy, target->data_layout);
    /* The fields from `big_endian` up to `lacks` hold no pointers. */
    size_t first = offsetof(lgl_target, big_endian);
    memcpy((char *)copy + first, (const char *)target + first, offsetof(lgl_target, lacks) - first);
    for (uint32_t i = 0; i < target->lacks.count; i++)
        VECTOR_PUSH(context, copy->lacks, target->lacks.items[i]);
    for (uint32_t i = 0; i < target->extras.count; i++)
        VECTOR_PUSH(context, copy->extras, target->extras.items[i]);
    for (uint32_t i = 0; i < target->separate_spaces.count; i++)
        VECTOR_PUSH(context, copy->separate_spaces, target->separate_spaces.items[i]);
    for (uint32_t i = 0; i < target->spellings.count; i++)
        target_add_spelling(copy, target->spellings.items[i]);
    for (uint32_t i = 0; i < target->convention.count; i++)
        target_add_clause(copy, target->convention.items[i]);
    for (uint32_t i = 0; i < target->routine_conventions.count; i++)
        target_add_routine_convention(copy, target->routine_conventions.items[i].symbol,
                                      target->routine_conventions.items[i].number);
    for (uint32_t i = 0; i < target->carriers.count; i++)
        VECTOR_PUSH(context, copy->carriers, target->carriers.items[i]);
    for (uint32_t i = 0; i < target->routines.count; i++)
        target_add_routine(copy, target->routines.items[i].name, target->routines.items[i].symbol);
    return copy;
}

void target_free(lgl_target *target)
{
    owned_free(target->context, &target->owned);
}

const char *target_string(lgl_target *target, const char *string)
{
    return string ? arena_string(target->context, &target->arena, string, strlen(string)) : NULL;
}

void target_refuse(const lgl_target *target, const char *reason)
{
    fail(target->context, LGL_ERROR_INVALID, "target '%s' cannot work: %s", target->name, reason);
}

uint32_t target_legal_place(const lgl_target *target, type_id type)
{
    uint32_t place = 0;
    while (place < target->legal_count && target->legal[place] != type)
        place++;
    return place;
}

void target_add_legal(lgl_target *target, type_id type)
{
    if (type == TYPE_PTR || target_lists(target, type))
        return;
    if (target->legal_count == MOST_LEGAL_TYPES)
        target_refuse(target, scratch_format(target->context, "it has more than %d legal types", MOST_LEGAL_TYPES));
    target->legal[target->legal_count++] = type;
}

void target_add_lack(lgl_target *target, enum op op, type_id type)
{
    VECTOR_PUSH(target->context, target->lacks, (struct op_on_type){op, type});
}

void target_add_extra(lgl_target *target, enum op op, type_id type)
{
    VECTOR_PUSH(target->context, target->extras, (struct op_on_type){op, type});
}

void target_add_spelling(lgl_target *target, struct spelling spelling)
{
    spelling.text = target_string(target, spelling.text);
    spelling.constraints = target_string(target, spelling.constraints);
    VECTOR_PUSH(target->context, target->spellings, spelling);
}

const struct spelling *target_spelling(const lgl_target *target, enum op op, type_id type)
{
    for (uint32_t i = target->spellings.count; i--;)
        if (target->spellings.items[i].of.op == op && target->spellings.items[i].of.type == type)
            return &target->spellings.items[i];
    return NULL;
}

bool target_space_is_apart(const lgl_target *target, uint32_t space)
{
    for (uint32_t i = 0; i < target->separate_spaces.count; i++)
        if (target->separate_spaces.items[i] == space)
            return true;
    return false;
}

void target_add_clause(lgl_target *target, const char *clause)
{
    const char *copy = target_string(target, clause);
    VECTOR_PUSH(target->context, target->convention, copy);
}

void target_add_routine_convention(lgl_target *target, const char *symbol, uint32_t number)
{
    struct routine_convention added = {target_string(target, symbol), number};
    VECTOR_PUSH(target->context, target->routine_conventions, added);
}

uint32_t target_routine_convention(const lgl_target *target, const char *symbol)
{
    for (uint32_t i = target->routine_conventions.count; i--;)
        if (!strcmp(target->routine_conventions.items[i].symbol, symbol))
            return target->routine_conventions.items[i].number;
    return 0;
}

struct routine_key {
    const lgl_target *target;
    const char *name;
};

static bool has_routine_name(const void *key, uint32_t id)
{
    const struct routine_key *wanted = key;
    return !strcmp(wanted->target->routines.items[id - 1].name, wanted->name);
}

static struct routine *find_routine(const lgl_target *target, const char *name)
{
    uint32_t id = index_find(&target->routine_index, hash_bytes(name, strlen(name)), has_routine_name,
                             &(struct routine_key){target, name});
    return id ? &target->routines.items[id - 1] : NULL;
}

void target_add_routine(lgl_target *target, const char *name, const char *symbol)
{
    struct routine routine = {.name = target_string(target, name)};
    routine.symbol = symbol && strcmp(symbol, name) != 0 ? target_string(target, symbol) : routine.name;
    target->routines_hash += hash_bytes(routine.symbol, strlen(routine.symbol));
    struct routine *earlier = find_routine(target, name);
    if (earlier) {
        target->routines_hash -= hash_bytes(earlier->symbol, strlen(earlier->symbol));
        *earlier = routine;
        return;
    }
    index_reserve(target->context, &target->routine_index, 1);
    VECTOR_PUSH(target->context, target->routines, routine);
    index_insert(target->context, &target->routine_index, hash_bytes(name, strlen(name)), target->routines.count);
}

void target_keep_routines(lgl_target *target, bool (*is_kept)(const void *user, const char *name), const void *user)
{
    uint32_t count = target->routines.count;
    target->routines.count = target->routines_hash = 0;
    index_free(target->context, &target->routine_index);
    for (uint32_t i = 0; i < count; i++)
        if (is_kept(user, target->routines.items[i].name))
            target_add_routine(target, target->routines.items[i].name, target->routines.items[i].symbol);
}

const char *target_routine(const lgl_target *target, const char *name)
{
    const struct routine *routine = find_routine(target, name);
    return routine ? routine->symbol : NULL;
}
