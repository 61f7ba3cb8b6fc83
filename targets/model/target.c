/* Making, copying and describing a target. */
#include "targets/model/target.h"

#include "dag/support/text.h"
#include "targets/records/tables.h"

#include <string.h>

enum { MOST_ROUTINES = 1 << 16 };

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
    VECTOR_FREE(context, target->masks);
    VECTOR_FREE(context, target->illegal_registers);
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

#define COPY_LIST(list)                                                                                                \
    do {                                                                                                               \
        VECTOR_RESERVE(context, copy->list, target->list.count);                                                       \
        copy->list.count = target->list.count;                                                                         \
        if (copy->list.count)                                                                                          \
            memcpy(copy->list.items, target->list.items, copy->list.count * sizeof *copy->list.items);                 \
    } while (0)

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
    COPY_LIST(lacks);
    COPY_LIST(extras);
    COPY_LIST(separate_spaces);
    COPY_LIST(carriers);
    for (uint32_t i = 0; i < target->spellings.count; i++)
        target_add_spelling(copy, target->spellings.items[i]);
    for (uint32_t i = 0; i < target->convention.count; i++)
        target_add_clause(copy, target->convention.items[i]);
    for (uint32_t i = 0; i < target->routine_conventions.count; i++)
        target_add_routine_convention(copy, target->routine_conventions.items[i].symbol,
                                      target->routine_conventions.items[i].number);
    COPY_LIST(routines);
    for (struct routine *r = copy->routines.items; r && r < copy->routines.items + copy->routines.count; r++) {
        r->name = target_string(copy, r->name);
        r->symbol = target_string(copy, r->symbol);
    }
    COPY_LIST(adopted_layout);
    COPY_LIST(pointer_spaces);
    copy->adopted_summary = target->adopted_summary;
    copy->spills_arguments = target->spills_arguments;
    first = offsetof(lgl_target, finished);
    memcpy((char *)copy + first, (const char *)target + first, offsetof(lgl_target, breakdowns) - first);
    return copy;
}

void target_free(lgl_target *target)
{
    owned_free(target->context, &target->owned);
}

const char *target_string(lgl_target *target, const char *string)
{
    if ((uintptr_t)string - (uintptr_t)builtin_text < builtin_text_size)
        return string; /* it lasts for ever */
    return string ? arena_string(target->context, &target->arena, string, strlen(string)) : NULL;
}

void target_refuse(const lgl_target *target, const char *reason)
{
    fail(target->context, LGL_ERROR_INVALID, "target '%s' cannot work: %s", target->name, reason);
}

void target_add_legal(lgl_target *target, type_id type)
{
    if (type == TYPE_PTR || target_lists(target, type))
        return;
    if (target->legal_count == MOST_LEGAL_TYPES)
        target_refuse(target, scratch_format(target->context, "it has more than %d legal types", MOST_LEGAL_TYPES));
    target->legal[target->legal_count++] = type;
    if (type < COUNT_OF(target->first_places))
        target->first_places[type] = (uint8_t)target->legal_count;
    target->finished = false;
}

void target_add_lack(lgl_target *target, enum op op, type_id type)
{
    VECTOR_PUSH(target->context, target->lacks, (struct op_on_type){op, type});
    target->finished = false;
}

void target_add_extra(lgl_target *target, enum op op, type_id type)
{
    VECTOR_PUSH(target->context, target->extras, (struct op_on_type){op, type});
    target->finished = false;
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
    target->finished = false;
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

/* Where the name is among the routines, or where it would go. */
static uint32_t routine_place(const lgl_target *target, const char *name, bool *is_there)
{
    uint32_t low = 0;
    uint32_t high = target->routines.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        int order = strcmp(name, target->routines.items[middle].name);
        *is_there = !order;
        if (!order)
            return middle;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    *is_there = false;
    return low;
}

void target_add_routine(lgl_target *target, const char *name, const char *symbol)
{
    if (target->routines.count == MOST_ROUTINES)
        target_refuse(target, scratch_format(target->context, "it has more than %d routines", MOST_ROUTINES));
    struct routine routine = {.name = target_string(target, name)};
    routine.symbol = symbol && symbol != name ? target_string(target, symbol) : routine.name;
    bool is_there;
    uint32_t place = routine_place(target, name, &is_there);
    VECTOR_RESERVE(target->context, target->routines, 1);
    struct routine *slot = target->routines.items + place;
    if (!is_there && place < target->routines.count++)
        memmove(slot + 1, slot, (target->routines.count - 1 - place) * sizeof *slot);
    *slot = routine;
    target->finished = false;
}

void target_keep_routines(lgl_target *target, bool (*is_kept)(const void *user, const char *name), const void *user)
{
    uint32_t count = target->routines.count;
    target->routines.count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (is_kept(user, target->routines.items[i].name))
            target->routines.items[target->routines.count++] = target->routines.items[i];
}

const char *target_routine(const lgl_target *target, const char *name)
{
    bool is_there;
    uint32_t place = routine_place(target, name, &is_there);
    return is_there ? target->routines.items[place].symbol : NULL;
}
