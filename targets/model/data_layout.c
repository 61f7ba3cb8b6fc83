/* Reading data layout strings. The defaults are those of LLVM's language reference. */
#include "targets/model/data_layout.h"

#include <stdlib.h>
#include <string.h>

/* Such as f80:32, or p270:32:32. */
struct layout_entry {
    char letter;
    uint32_t numbers[3]; /* after the letter, and after each colon; 0 if there is none */
};

/* Reads the entry at the cursor, if there is one, and moves past it. */
static bool next_layout_entry(const char **cursor, struct layout_entry *entry)
{
    const char *c = *cursor;
    if (!c || !*c)
        return false;
    *entry = (struct layout_entry){.letter = *c};
    c += strspn(c + 1, "ue") + (*c != '-');
    for (size_t i = 0; *c && *c != '-'; c++)
        if (*c == ':')
            i++;
        else if (i < COUNT_OF(entry->numbers) && *c >= '0' && *c <= '9' && entry->numbers[i] < ADDRESS_SPACES)
            entry->numbers[i] = 10 * entry->numbers[i] + (uint32_t)(*c - '0');
    *cursor = c + (*c == '-');
    return true;
}

struct layout_summary layout_summary(const char *layout)
{
    struct layout_summary summary = {.pointer_bits = 64};
    for (struct layout_entry entry; next_layout_entry(&layout, &entry);)
        if (entry.letter == 'e' || entry.letter == 'E')
            summary.big_endian = entry.letter == 'E';
        else if (entry.letter == 'p' && !entry.numbers[0])
            summary.pointer_bits = entry.numbers[1];
    return summary;
}

void target_adopt_layout(lgl_target *target, const char *layout)
{
    layout = layout ? layout : target->data_layout ? target->data_layout : "";
    if (target->adopted_layout.count && !strcmp(layout, target->adopted_layout.items))
        return;
    size_t size = strlen(layout) + 1;
    target->adopted_layout.count = target->pointer_spaces.count = 0;
    VECTOR_RESERVE(target->context, target->adopted_layout, (uint32_t)size);
    memcpy(target->adopted_layout.items, layout, size);
    target->adopted_summary = layout_summary(layout);
    for (struct layout_entry entry; next_layout_entry(&layout, &entry);)
        if (entry.letter == 'p' && entry.numbers[0] && entry.numbers[1] - 1 < LIMIT_INT_BITS)
            VECTOR_PUSH(target->context, target->pointer_spaces,
                        (struct pointer_space){entry.numbers[0], entry.numbers[1]});
    target->adopted_layout.count = (uint32_t)size;
}

uint32_t target_pointer_bits(const lgl_target *target, uint32_t space)
{
    for (uint32_t i = space ? target->pointer_spaces.count : 0; i--;)
        if (target->pointer_spaces.items[i].space == space)
            return target->pointer_spaces.items[i].bits;
    return target->pointer_bits;
}

uint32_t natural_alignment(const lgl_target *target, type_id type)
{
    uint32_t align = 1;
    while (align < target->max_align && (uint64_t)align * 8 < target_bits(target, type))
        align *= 2;
    return align;
}

/* The key is a size in bits, or for a pointer, its address space. */
static uint64_t stated_alignment(const char *layout, char letter, uint64_t key, uint64_t fallback)
{
    for (struct layout_entry entry; next_layout_entry(&layout, &entry);) {
        uint32_t bytes = entry.numbers[letter == 'p' ? 2 : 1] / 8;
        if (entry.letter == letter && entry.numbers[0] == key && bytes)
            fallback = bytes;
    }
    return fallback;
}

uint64_t target_alignment(const lgl_target *target, type_id id)
{
    const char *layout = target->data_layout;
    if (!layout)
        return natural_alignment(target, id);
    const struct type *type = type_at(target->context, id);
    uint64_t bits = target_bits(target, id);
    uint64_t natural = 1;
    while (natural * 8 < bits)
        natural *= 2;
    if (type->lanes || type->kind == KIND_FLOAT)
        return stated_alignment(layout, type->lanes ? 'v' : 'f', bits, natural);
    if (type->kind == KIND_PTR)
        return stated_alignment(layout, 'p', bits == target->pointer_bits ? 0 : type->space, natural);
    if (bits <= 32)
        return stated_alignment(layout, 'i', natural * 8, natural);
    uint64_t of_i64 = stated_alignment(layout, 'i', 64, 4);
    return bits <= 64 ? of_i64 : stated_alignment(layout, 'i', 128, of_i64);
}
