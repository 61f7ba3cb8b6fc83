/* Dense numbers for keys. */
#include "dag/support/numbering.h"

struct wanted {
    const struct numbering *numbering;
    uint64_t key;
};

static bool has_key(const void *key, uint32_t id)
{
    const struct wanted *wanted = key;
    return wanted->numbering->keys.items[id - 1] == wanted->key;
}

uint32_t numbering_add(lgl_context *context, struct numbering *numbering, uint64_t key)
{
    uint32_t hash = (uint32_t)hash_mix(hash_mix(0, key), 0);
    uint32_t id = index_find(&numbering->index, hash, has_key, &(struct wanted){numbering, key});
    if (id)
        return id - 1;
    index_reserve(context, &numbering->index, 1);
    ARENA_PUSH(context, numbering->index.arena, numbering->keys, key);
    index_insert(context, &numbering->index, hash, numbering->keys.count);
    return numbering->keys.count - 1;
}

void numbering_free(lgl_context *context, struct numbering *numbering)
{
    VECTOR_FREE(context, numbering->keys);
    index_free(context, &numbering->index);
}
