/* Blocks, arenas, growable arrays and hash indexes on the caller's allocator. */
#include "dag/support/context.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CHUNK = 512, LARGEST_CHUNK = 1 << 16, LARGE_ARRAY = 1 << 19, LARGEST_SMALL_BLOCK = 1 << 15 };

struct chunk {
    struct chunk *previous;
    size_t size;
};

static void *account(lgl_context *context, void *block, size_t old_size, size_t new_size)
{
    if (!block)
        fail(context, LGL_ERROR_MEMORY, "out of memory");
    context->live_bytes += new_size - old_size;
    if (context->live_bytes > context->peak_bytes)
        context->peak_bytes = context->live_bytes;
    return block;
}

static struct spare_block *spare_for(lgl_context *context, size_t size)
{
    return &context->spare_small[(uint32_t)size * 0x9e3779b9U / (UINT32_MAX / SPARE_SMALL_BLOCKS + 1)];
}

void *memory_allocate(lgl_context *context, size_t size)
{
    struct spare_block *spare = spare_for(context, size);
    if (spare->size == size && spare->bytes) {
        void *block = spare->bytes;
        spare->bytes = NULL;
        return account(context, block, 0, size);
    }
    return account(context, context->allocator.allocate(context->allocator.user, size), 0, size);
}

void *memory_zeroed(lgl_context *context, size_t size)
{
    return memset(memory_allocate(context, size), 0, size);
}

void *memory_resize(lgl_context *context, void *block, size_t old_size, size_t new_size)
{
    if (!block)
        return memory_allocate(context, new_size);
    block = context->allocator.resize(context->allocator.user, block, old_size, new_size);
    return account(context, block, old_size, new_size);
}

/* A JIT frees and allocates the same few sizes for each function, so the latest small blocks are kept. A checking build
 * keeps none, so that a sanitizer sees each one go. */
void memory_release(lgl_context *context, void *block, size_t size)
{
    if (!block)
        return;
    context->live_bytes -= size;
    struct spare_block freed = {block, size};
    if (!CHECKING && size <= LARGEST_SMALL_BLOCK) {
        freed = *spare_for(context, size);
        *spare_for(context, size) = (struct spare_block){block, size};
    }
    if (freed.bytes)
        context->allocator.release(context->allocator.user, freed.bytes, freed.size);
}

static void release_chunk(lgl_context *context, struct chunk *chunk)
{
    if (chunk)
        memory_release(context, chunk, chunk->size);
}

void *arena_grow(lgl_context *context, struct arena *arena, size_t size)
{
    size_t needed = sizeof(struct chunk) + size + 8;
    struct chunk *chunk = arena->spare;
    if (chunk && chunk->size >= needed) {
        arena->spare = NULL;
    } else {
        size_t usual = arena->chunk ? 2 * arena->chunk->size : FIRST_CHUNK;
        usual = usual < LARGEST_CHUNK ? usual : LARGEST_CHUNK;
        needed = needed > usual ? needed : usual;
        chunk = memory_allocate(context, needed);
        chunk->size = needed;
    }
    chunk->previous = arena->chunk;
    arena->chunk = chunk;
    arena->next = (char *)(chunk + 1) + size;
    arena->end = (char *)chunk + chunk->size;
    return chunk + 1;
}

void arena_reserve(lgl_context *context, struct arena *arena, size_t size)
{
    if (!arena_has_room(arena, size))
        arena->next = arena_grow(context, arena, arena_rounded(size));
}

void arena_unwind(lgl_context *context, struct arena *arena, struct arena_mark mark)
{
    while (arena->chunk != mark.chunk) {
        struct chunk *chunk = arena->chunk;
        arena->chunk = chunk->previous;
        if (chunk->size <= LARGEST_CHUNK && (!arena->spare || arena->spare->size < chunk->size)) {
            struct chunk *smaller = arena->spare;
            arena->spare = chunk;
            chunk = smaller;
        }
        release_chunk(context, chunk);
    }
    arena->next = mark.next;
    arena->end = mark.chunk ? (char *)mark.chunk + mark.chunk->size : NULL;
}

void arena_free(lgl_context *context, struct arena *arena)
{
    arena_unwind(context, arena, (struct arena_mark){0});
    release_chunk(context, arena->spare);
    arena->spare = NULL;
}

void *arena_zeroed(lgl_context *context, struct arena *arena, size_t size)
{
    return memset(arena_allocate(context, arena, size), 0, size);
}

void *arena_copy(lgl_context *context, struct arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_allocate(context, arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_string(lgl_context *context, struct arena *arena, const char *bytes, size_t length)
{
    char *copy = arena_allocate(context, arena, length + 1);
    copy[length] = '\0';
    return length ? memcpy(copy, bytes, length) : copy;
}

void *vector_grow(lgl_context *context, struct arena *arena, void *items, uint32_t *capacity, size_t needed,
                  size_t item_size)
{
    /* A large heap array grows slowly: its slack would be most of the peak, and resizing it rarely copies. */
    size_t old_size = *capacity * item_size;
    size_t grown = (size_t)*capacity + (!arena && old_size >= LARGE_ARRAY ? *capacity / 8 : *capacity) + 4;
    grown = grown > needed ? grown : needed;
    if (grown > INT32_MAX)
        fail(context, LGL_ERROR_LIMIT, "a table would exceed the limit of 2^31 entries");
    void *moved = arena ? arena_allocate(context, arena, grown * item_size)
                        : memory_resize(context, items, old_size, grown * item_size);
    if (arena && items)
        memcpy(moved, items, old_size);
    *capacity = (uint32_t)grown;
    return moved;
}

void *vector_reach(lgl_context *context, void *items, uint32_t *count, uint32_t *capacity, size_t index,
                   size_t item_size)
{
    enum { STRIDE = 32 };
    size_t reached = index + STRIDE;
    if (reached > *capacity)
        items = vector_grow(context, NULL, items, capacity, reached, item_size);
    memset((char *)items + *count * item_size, 0, (reached - *count) * item_size);
    *count = (uint32_t)reached;
    return items;
}

uint32_t index_find(const struct index *index, uint32_t hash, index_match *matches, const void *key)
{
    if (!index->count)
        return 0;
    uint32_t mask = index->capacity - 1;
    for (uint32_t i = hash & mask; index->entries[i].id; i = (i + 1) & mask)
        if (index->entries[i].hash == hash && matches(key, index->entries[i].id))
            return index->entries[i].id;
    return 0;
}

void index_reserve(lgl_context *context, struct index *index, size_t extra)
{
    if (extra <= index_room(index))
        return;
    size_t capacity = index->capacity ? index->capacity : 16;
    while (capacity / 8 * 5 < index->count + extra)
        capacity *= 2;
    if (capacity > INT32_MAX)
        fail(context, LGL_ERROR_LIMIT, "a table would exceed the limit of 2^31 entries");
    size_t size = capacity * sizeof *index->entries;
    struct index grown = {.capacity = (uint32_t)capacity, .arena = index->arena};
    grown.entries = index->arena ? arena_zeroed(context, index->arena, size) : memory_zeroed(context, size);
    for (uint32_t i = 0; i < index->capacity; i++)
        if (index->entries[i].id)
            index_place(&grown, index->entries[i].hash, index->entries[i].id);
    index_free(context, index);
    *index = grown;
}

void index_insert(lgl_context *context, struct index *index, uint32_t hash, uint32_t id)
{
    index_reserve(context, index, 1);
    index_place(index, hash, id);
}

void index_remove(struct index *index, uint32_t hash, uint32_t id)
{
    if (!index->count)
        return;
    struct index_entry *entries = index->entries;
    uint32_t mask = index->capacity - 1;
    uint32_t hole = hash & mask;
    for (; entries[hole].id != id; hole = (hole + 1) & mask)
        if (!entries[hole].id)
            return;
    /* No tombstones: each later entry of the run moves back if the hole lies on its probe path. */
    for (uint32_t i = (hole + 1) & mask; entries[i].id; i = (i + 1) & mask)
        if (((i - entries[i].hash) & mask) >= ((i - hole) & mask)) {
            entries[hole] = entries[i];
            hole = i;
        }
    entries[hole].id = 0;
    index->count--;
}

void index_free(lgl_context *context, struct index *index)
{
    if (!index->arena)
        memory_release(context, index->entries, index->capacity * sizeof *index->entries);
    *index = (struct index){.arena = index->arena};
}

uint32_t hash_bytes(const void *bytes, size_t size)
{
    uint64_t hash = size;
    size_t done = 0;
    for (uint64_t word; done + sizeof word <= size; done += sizeof word) {
        memcpy(&word, (const char *)bytes + done, sizeof word);
        hash = hash_mix(hash, word);
    }
    if (done < size) {
        uint64_t word = 0;
        for (size_t i = size; i-- > done;)
            word = word << 8 | ((const unsigned char *)bytes)[i];
        hash = hash_mix(hash, word);
    }
    return (uint32_t)hash_mix(hash, 0);
}

uint64_t random_next(uint64_t *state)
{
    uint64_t x = *state += 0x9e3779b97f4a7c15U;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return x ^ x >> 31;
}

static int compare_keys(const void *a, const void *b)
{
    uint64_t x = *(const uint64_t *)a;
    uint64_t y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

void sort_keys(uint64_t *keys, size_t count)
{
    enum { FEW_KEYS = 24 };
    if (count > FEW_KEYS) {
        qsort(keys, count, sizeof *keys, compare_keys);
        return;
    }
    for (size_t next = 1, place; next < count; next++) {
        uint64_t key = keys[next];
        for (place = next; place && keys[place - 1] > key; place--)
            keys[place] = keys[place - 1];
        keys[place] = key;
    }
}

uint32_t *sorted_by(lgl_context *context, const uint32_t *ids, uint32_t count, const uint32_t *keys, uint32_t limit)
{
    uint32_t *start = SCRATCH_ZEROED(context, uint32_t, (size_t)limit + 1);
    uint32_t *sorted = SCRATCH(context, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        start[keys[i] + 1]++;
    for (uint32_t key = 1; key < limit; key++)
        start[key] += start[key - 1];
    for (uint32_t i = 0; i < count; i++)
        sorted[start[keys[i]]++] = ids[i];
    return sorted;
}
