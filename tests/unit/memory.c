/* Arenas, growable arrays, indexes and guards; and text under an allocator that fails. */
#include "tests/unit/graphs.h"

#include <stdlib.h>

TEST(arena_blocks_are_aligned_and_keep_their_bytes)
{
    enum { BLOCKS = 300 };
    uint8_t *blocks[BLOCKS];
    size_t sizes[BLOCKS];
    uint64_t seed = 1;
    for (int i = 0; i < BLOCKS; i++) {
        sizes[i] = random_below(&seed, i % 50 ? 300 : 200000);
        blocks[i] = memset(arena_allocate(context, &context->scratch, sizes[i]), i, sizes[i]);
        ck_assert_uint_eq((uintptr_t)blocks[i] % 8, 0);
    }
    for (int i = 0; i < BLOCKS; i++)
        for (size_t at = 0; at < sizes[i]; at++)
            REQUIRE(blocks[i][at] == (uint8_t)i, "block %d was overwritten", i);
}

TEST(work_that_releases_its_arena_stops_growing)
{
    size_t settled = 0;
    for (int round = 0; round < 100; round++) {
        struct arena_mark mark = arena_mark(&context->scratch);
        for (int i = 0; i < 1000; i++)
            arena_allocate(context, &context->scratch, 1000);
        arena_release(context, &context->scratch, mark);
        settled = round == 1 ? context->live_bytes : settled;
    }
    ck_assert_uint_eq(context->live_bytes, settled);
    ck_assert_uint_lt(settled, context->peak_bytes / 4);
}

TEST(an_array_keeps_its_items_as_it_grows_and_gives_back_its_bytes)
{
    id_list on_heap = {0}, in_arena = {0};
    for (uint32_t i = 0; i < 100000; i++)
        SCRATCH_PUSH(context, in_arena, i);
    size_t before = context->live_bytes;
    for (uint32_t i = 0; i < 100000; i++)
        VECTOR_PUSH(context, on_heap, i);
    for (uint32_t i = 100000; i--;)
        REQUIRE(VECTOR_POP(on_heap) == i && in_arena.items[i] == i, "item %u changed", i);
    VECTOR_FREE(context, on_heap);
    ck_assert_uint_eq(context->live_bytes, before);
}

static bool is_id(const void *key, uint32_t id)
{
    return *(const uint32_t *)key == id;
}

/* The hashes collide, and crowd around the end of the table, so that runs wrap. */
TEST(an_index_agrees_with_a_plain_set_through_insertions_and_removals)
{
    enum { IDS = 60 };
    struct index index = {.arena = iteration ? &context->scratch : NULL};
    bool held[IDS] = {0};
    uint64_t seed = 1;
    for (int step = 0; step < 5000; step++) {
        uint32_t changed = 1 + random_below(&seed, IDS - 1), count = 0;
        held[changed] = !held[changed] && random_below(&seed, 4);
        if (held[changed])
            index_insert(context, &index, changed % 13 - 8, changed);
        else
            index_remove(&index, changed % 13 - 8, changed);
        for (uint32_t id = 1; id < IDS; count += held[id++])
            REQUIRE(index_find(&index, id % 13 - 8, is_id, &id) == (held[id] ? id : 0), "step %d lost %u", step, id);
        REQUIRE(index.count == count, "step %d miscounted", step);
    }
    index_free(context, &index);
}

TEST(a_failure_reaches_the_nearest_guard_and_gives_back_the_scratch_arena)
{
    const struct guard *outer = context->guard;
    const char *next = (const char *)SCRATCH(context, uint64_t, 1) + sizeof(uint64_t);
    ASSERT_FAILS(LGL_ERROR_LIMIT, "too far", SCRATCH(context, char, 1 << 20),
                 (fail)(context, LGL_ERROR_LIMIT, "too %s", "far"));
    ck_assert_ptr_eq(context->guard, outer);
    ck_assert_ptr_eq(context->scratch.next, next);
    prefix_message(context, "line %d: ", 3);
    ck_assert_str_eq(context->message, "line 3: too far");
}

struct ration {
    int allowed;
    size_t live;
};

static void *resize_rationed(void *user, void *block, size_t old_size, size_t new_size)
{
    struct ration *ration = user;
    if (!ration->allowed--)
        return NULL;
    ration->live += new_size - old_size;
    return realloc(block, new_size);
}

static void *allocate_rationed(void *user, size_t size)
{
    return resize_rationed(user, NULL, 0, size);
}

static void release_rationed(void *user, void *block, size_t size)
{
    ((struct ration *)user)->live -= size;
    free(block);
}

static lgl_status parse_and_print(lgl_context *own, const char *source)
{
    struct guard guard;
    if (GUARD_FAILED(own, &guard))
        return own->status;
    lgl_module *module = parse_module(own, "t", source, strlen(source), NULL);
    print_module(&(struct text){.context = own}, module);
    print_dot(&(struct text){.context = own}, module, NULL, NULL);
    return guard_leave(own, &guard);
}

TEST(each_allocation_of_parsing_and_printing_can_fail_without_a_leak)
{
    const char *source = project_file("tests/compat/printed-1.dag");
    int failures = 0;
    for (lgl_status status = LGL_ERROR_MEMORY; status != LGL_OK; failures++) {
        struct ration ration = {.allowed = failures};
        lgl_context *own =
            lgl_context_new(&(lgl_allocator){allocate_rationed, resize_rationed, release_rationed, &ration});
        status = own ? parse_and_print(own, source) : LGL_ERROR_MEMORY;
        ck_assert_int_eq(status, ration.allowed < 0 ? LGL_ERROR_MEMORY : LGL_OK);
        lgl_context_free(own);
        ck_assert_uint_eq(ration.live, 0);
    }
    ck_assert_int_gt(failures, 20);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, arena_blocks_are_aligned_and_keep_their_bytes);
    tcase_add_test(tests, work_that_releases_its_arena_stops_growing);
    tcase_add_test(tests, an_array_keeps_its_items_as_it_grows_and_gives_back_its_bytes);
    tcase_add_loop_test(tests, an_index_agrees_with_a_plain_set_through_insertions_and_removals, 0, 2);
    tcase_add_test(tests, a_failure_reaches_the_nearest_guard_and_gives_back_the_scratch_arena);
    tcase_add_test(tests, each_allocation_of_parsing_and_printing_can_fail_without_a_leak);
}
