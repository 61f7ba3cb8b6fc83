/* Making, copying and describing a target. */
#include "targets/model/target.h"

#include "dag/support/text.h"

#include <string.h>

static void destroy_target(lgl_context *context, struct owned *owned)
{
    lgl_target *target = (lgl_target *)owned;
    VECTOR_FREE(context, target->lacks);
    VECTOR_FREE(context, target->carriers);
    VECTOR_FREE(context, target->routines);
    VECTOR_FREE(context, target->breakdowns);
    VECTOR_FREE(context, target->illegal_registers);
    index_free(context, &target->routine_index);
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

uint32_t target_legal_mask(const lgl_target *target, type_id type)
{
    for (uint32_t i = 0; i < target->legal_count; i++)
        if (target->legal[i] == type)
            return (uint32_t)MASK_FIRST_LEGAL << i;
    return 0;
}

void target_add_legal(lgl_target *target, type_id type)
{
    if (type == TYPE_PTR || target_legal_mask(target, type))
        return;
    if (target->legal_count == MOST_LEGAL_TYPES)
        target_refuse(target, scratch_format(target->context, "it has more than %d legal types", MOST_LEGAL_TYPES));
    target->legal[target->legal_count++] = type;
}

void target_add_lack(lgl_target *target, enum op op, type_id type)
{
    VECTOR_PUSH(target->context, target->lacks, (struct lack){op, type});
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
    struct routine *earlier = find_routine(target, name);
    if (earlier) {
        *earlier = routine;
        return;
    }
    index_reserve(target->context, &target->routine_index, 1);
    VECTOR_PUSH(target->context, target->routines, routine);
    index_insert(target->context, &target->routine_index, hash_bytes(name, strlen(name)), target->routines.count);
}

const char *target_routine(const lgl_target *target, const char *name)
{
    const struct routine *routine = find_routine(target, name);
    return routine ? routine->symbol : NULL;
}
