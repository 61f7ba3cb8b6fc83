/* Memory from the caller's allocator: blocks, arenas, growable arrays and hash indexes.
 *
 * Nothing here returns NULL: a failed allocation unwinds (see context.h). So a block must hang off something that
 * the context owns before the next allocation, and temporaries belong in the scratch arena. */
#ifndef DAG_MEMORY_H
#define DAG_MEMORY_H

#include <legalize/context.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
/* For what most runs never call, or call once a module. It is compiled for size, as is whatever must call it. */
#define SELDOM __attribute__((cold))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

void *memory_allocate(lgl_context *context, size_t size);
void *memory_zeroed(lgl_context *context, size_t size);
void *memory_resize(lgl_context *context, void *block, size_t old_size, size_t new_size);
void memory_release(lgl_context *context, void *block, size_t size);

/* A stack of chunks. Releasing to a mark keeps a spare one, so steady work allocates nothing. */
struct arena {
    struct chunk *chunk, *spare;
    char *next, *end;
};

struct arena_mark {
    struct chunk *chunk;
    char *next;
};

void *arena_grow(lgl_context *context, struct arena *arena, size_t size);
/* After this, that many bytes take no further allocation. */
void arena_reserve(lgl_context *context, struct arena *arena, size_t size);
void arena_unwind(lgl_context *context, struct arena *arena, struct arena_mark mark);
void arena_free(lgl_context *context, struct arena *arena);
void *arena_zeroed(lgl_context *context, struct arena *arena, size_t size);
void *arena_copy(lgl_context *context, struct arena *arena, const void *bytes, size_t size);
/* A copy with a terminator added. */
char *arena_string(lgl_context *context, struct arena *arena, const char *bytes, size_t length);

static inline size_t arena_rounded(size_t size)
{
    return (size + 7) & ~(size_t)7;
}

static inline bool arena_has_room(const struct arena *arena, size_t size)
{
    return arena_rounded(size) < (size_t)(arena->end - arena->next);
}

static inline void *arena_take(struct arena *arena, size_t size)
{
    arena->next += arena_rounded(size);
    return arena->next - arena_rounded(size);
}

static inline void *arena_allocate(lgl_context *context, struct arena *arena, size_t size)
{
    return UNLIKELY(!arena_has_room(arena, size)) ? arena_grow(context, arena, arena_rounded(size))
                                                  : arena_take(arena, size);
}

static inline struct arena_mark arena_mark(const struct arena *arena)
{
    return (struct arena_mark){arena->chunk, arena->next};
}

static inline void arena_release(lgl_context *context, struct arena *arena, struct arena_mark mark)
{
    if (UNLIKELY(arena->chunk != mark.chunk))
        arena_unwind(context, arena, mark);
    arena->next = mark.next;
}

/* A growable array, empty when zeroed. It grows on the heap (VECTOR_) or in an arena (ARENA_PUSH), never both. */
#define VECTOR(type)                                                                                                   \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        uint32_t count, capacity;                                                                                      \
    }

void *vector_grow(lgl_context *context, struct arena *arena, void *items, uint32_t *capacity, size_t needed,
                  size_t item_size);
void *vector_reach(lgl_context *context, void *items, uint32_t *count, uint32_t *capacity, size_t index,
                   size_t item_size);

#define ARENA_RESERVE(context, arena, vector, extra)                                                                   \
    (UNLIKELY((size_t)(vector).count + (extra) > (vector).capacity)                                                    \
         ? (void)((vector).items = vector_grow(context, arena, (vector).items, &(vector).capacity,                     \
                                               (size_t)(vector).count + (extra), sizeof *(vector).items))              \
         : (void)0)
#define ARENA_PUSH(context, arena, vector, ...)                                                                        \
    (ARENA_RESERVE(context, arena, vector, 1), (vector).items[(vector).count] = (__VA_ARGS__), (void)(vector).count++)
#define VECTOR_RESERVE(context, vector, extra) ARENA_RESERVE(context, NULL, vector, extra)
#define VECTOR_PUSH(context, vector, ...) ARENA_PUSH(context, NULL, vector, __VA_ARGS__)
/* Lengthens it with zeros until it has that index. */
#define VECTOR_REACH(context, vector, index)                                                                           \
    (UNLIKELY((index) >= (vector).count)                                                                               \
         ? (void)((vector).items = vector_reach(context, (vector).items, &(vector).count, &(vector).capacity, index,   \
                                                sizeof *(vector).items))                                               \
         : (void)0)
#define VECTOR_POP(vector) ((vector).items[--(vector).count])
#define VECTOR_FREE(context, vector)                                                                                   \
    (memory_release(context, (vector).items, (vector).capacity * sizeof *(vector).items), (vector).items = NULL,       \
     (void)((vector).count = (vector).capacity = 0))

typedef VECTOR(uint32_t) id_list;

/* An open-addressed table of nonzero ids, empty when zeroed. The keys live with whatever the ids name. */
struct index {
    struct index_entry {
        uint32_t hash, id;
    } *entries;
    uint32_t count, capacity;
    struct arena *arena; /* where it grows; NULL for the heap */
};

typedef bool index_match(const void *key, uint32_t id);

/* The id for which `matches` holds, or 0. */
uint32_t index_find(const struct index *index, uint32_t hash, index_match *matches, const void *key);
/* After this, that many more insertions cannot fail. */
void index_reserve(lgl_context *context, struct index *index, size_t extra);
void index_insert(lgl_context *context, struct index *index, uint32_t hash, uint32_t id);
/* How many insertions need no growth. */
static inline uint32_t index_room(const struct index *index)
{
    return index->capacity / 8 * 5 - index->count;
}

/* An insertion for which there is room. */
static inline void index_place(struct index *index, uint32_t hash, uint32_t id)
{
    uint32_t mask = index->capacity - 1;
    uint32_t i = hash & mask;
    while (index->entries[i].id)
        i = (i + 1) & mask;
    index->entries[i] = (struct index_entry){hash, id};
    index->count++;
}

/* Does nothing if the id is not there. */
void index_remove(struct index *index, uint32_t hash, uint32_t id);
void index_free(lgl_context *context, struct index *index);

static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

uint32_t hash_bytes(const void *bytes, size_t size);

void sort_keys(uint64_t *keys, size_t count);
/* A counting sort into the scratch arena: stable, and linear. `keys` is by place in `ids`, and each is below `limit`.
 */
uint32_t *sorted_by(lgl_context *context, const uint32_t *ids, uint32_t count, const uint32_t *keys, uint32_t limit);

/* The next number of a seeded sequence (splitmix64). */
uint64_t random_next(uint64_t *state);

#endif
