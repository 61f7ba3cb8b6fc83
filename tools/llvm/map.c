/* A map from pointers to pointers, on the library's hash index. */
#include "tools/llvm/map.h"

struct map_key {
    const struct map *map;
    const void *key;
};

static uint32_t hash_pointer(const void *key)
{
    return (uint32_t)hash_mix(0, (uintptr_t)key);
}

static bool has_key(const void *key, uint32_t id)
{
    const struct map_key *wanted = key;
    return wanted->map->entries.items[id - 1].key == wanted->key;
}

struct map map_new(lgl_context *context, struct arena *arena)
{
    return (struct map){.context = context, .index.arena = arena};
}

void map_reserve(struct map *map, size_t extra)
{
    ARENA_RESERVE(map->context, map->index.arena, map->entries, extra);
    index_reserve(map->context, &map->index, extra);
}

void *map_find(const struct map *map, const void *key)
{
    uint32_t id = index_find(&map->index, hash_pointer(key), has_key, &(struct map_key){map, key});
    return id ? map->entries.items[id - 1].item : NULL;
}

void map_add(struct map *map, const void *key, void *item)
{
    ARENA_PUSH(map->context, map->index.arena, map->entries, (struct map_entry){key, item});
    index_insert(map->context, &map->index, hash_pointer(key), map->entries.count);
}

void *map_add_new(struct map *map, const void *key, size_t size)
{
    void *item = arena_zeroed(map->context, map->index.arena, size);
    map_add(map, key, item);
    return item;
}
