/* The library's memory, kept apart from LLVM's so that the arena's statistics speak of the library alone. */
#include "tools/command/allocator.h"

#ifdef HAVE_JEMALLOC

#include <jemalloc/jemalloc.h>
#include <stdio.h>

/* Without huge pages, half of the time in lgl_legalize is page faults. */
__attribute__((visibility("default"))) const char *malloc_conf = "thp:always";

/* The allocator's `user` holds the numbers of its arena and its cache. The thread's cache would mix in other arenas. */
enum { CACHE_SHIFT = 16 };

static unsigned arena_of(void *user)
{
    return (uint16_t)(uintptr_t)user;
}

/* A cache keeps a block for its own size alone, but the room of one function's input should serve another's output. */
static int flags_for(void *user, size_t size)
{
    enum { LARGEST_CACHED = 1 << 10 };
    return MALLOCX_ARENA(arena_of(user)) |
           (size > LARGEST_CACHED ? MALLOCX_TCACHE_NONE : MALLOCX_TCACHE((uintptr_t)user >> CACHE_SHIFT));
}

/* jemalloc's extended calls do not take a size of zero. */
static size_t at_least_one(size_t size)
{
    return size ? size : 1;
}

static void *allocate(void *user, size_t size)
{
    return mallocx(at_least_one(size), flags_for(user, size));
}

static void *resize(void *user, void *block, size_t old_size, size_t new_size)
{
    return rallocx(block, at_least_one(new_size), flags_for(user, old_size > new_size ? old_size : new_size));
}

static void release(void *user, void *block, size_t size)
{
    sdallocx(block, at_least_one(size), flags_for(user, size));
}

/* An arena starts with mappings of a few megabytes, which seldom hold a whole huge page. This makes its first one
 * large and aligned. No memory is touched, and if there is no such mapping to be had, small ones serve. */
static void widen_first_mapping(unsigned arena)
{
    enum { HUGE_PAGE_LOG2 = 21, FIRST_MAPPING = 32 << 20 };
    char purge[32];
    void *block = mallocx(FIRST_MAPPING, MALLOCX_ARENA(arena) | MALLOCX_TCACHE_NONE | MALLOCX_LG_ALIGN(HUGE_PAGE_LOG2));
    if (block)
        dallocx(block, MALLOCX_TCACHE_NONE);
    snprintf(purge, sizeof purge, "arena.%u.purge", arena);
    mallctl(purge, NULL, NULL, NULL, 0);
}

lgl_context *context_on_own_arena(void)
{
    unsigned arena, cache;
    if (mallctl("arenas.create", &arena, &(size_t){sizeof arena}, NULL, 0) ||
        mallctl("tcache.create", &cache, &(size_t){sizeof cache}, NULL, 0))
        return NULL;
    widen_first_mapping(arena);
    uintptr_t user = arena | (uintptr_t)cache << CACHE_SHIFT;
    return lgl_context_new(&(lgl_allocator){allocate, resize, release, (void *)user});
}

static uint64_t arena_statistic(struct text *json, unsigned arena, const char *name, size_t size)
{
    union {
        size_t bytes;
        uint64_t count;
    } figure = {.count = 0};
    mallctl(scratch_format(json->context, "stats.arenas.%u.%s", arena, name), &figure, &size, NULL, 0);
    return size == sizeof figure.count ? figure.count : figure.bytes;
}

void add_allocator_statistics(struct text *json, const lgl_context *context)
{
    static const struct {
        const char *key, *name;
        size_t size;
    } figures[] = {
        {"small_allocations", "small.nmalloc", sizeof(uint64_t)},
        {"large_allocations", "large.nmalloc", sizeof(uint64_t)},
        {"small_bytes", "small.allocated", sizeof(size_t)},
        {"large_bytes", "large.allocated", sizeof(size_t)},
        {"resident_bytes", "resident", sizeof(size_t)},
        {"mapped_bytes", "mapped", sizeof(size_t)},
    };
    unsigned arena = arena_of(context->allocator.user);
    mallctl("epoch", NULL, NULL, &(uint64_t){1}, sizeof(uint64_t)); /* brings the figures up to date */
    text_add(json, ",\n  \"allocator\": \"jemalloc\"");
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        text_format(json, ",\n  \"jemalloc_%s\": %ju", figures[i].key,
                    (uintmax_t)arena_statistic(json, arena, figures[i].name, figures[i].size));
}

#else

lgl_context *context_on_own_arena(void)
{
    return lgl_context_new(NULL);
}

void add_allocator_statistics(struct text *json, const lgl_context *context)
{
    (void)context;
    text_add(json, ",\n  \"allocator\": \"malloc\"");
}

#endif
