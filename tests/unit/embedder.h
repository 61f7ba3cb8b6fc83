/* What the tests of the public API share: an allocator that counts and fails, a writer, and short ways to build. */
#ifndef TESTS_EMBEDDER_H
#define TESTS_EMBEDDER_H

#include "tests/unit/harness.h"

#include <legalize/legalize.h>

#include <stdlib.h>

struct heap {
    size_t live_bytes, requests;
    size_t failing_request; /* from 1; 0 for none */
};

static inline void *heap_resize(void *user, void *block, size_t old_size, size_t new_size)
{
    struct heap *heap = user;
    if (++heap->requests == heap->failing_request)
        return NULL;
    heap->live_bytes += new_size - old_size;
    return realloc(block, new_size);
}

static inline void *heap_allocate(void *user, size_t size)
{
    return heap_resize(user, NULL, 0, size);
}

static inline void heap_release(void *user, void *block, size_t size)
{
    ((struct heap *)user)->live_bytes -= size;
    free(block);
}

static inline lgl_context *context_on(struct heap *heap)
{
    return lgl_context_new(&(lgl_allocator){heap_allocate, heap_resize, heap_release, heap});
}

/* Terminated text, which the test frees. */
struct page {
    char *bytes;
    size_t size;
};

static inline bool write_on_page(void *user, const char *bytes, size_t size)
{
    struct page *page = user;
    char *larger = realloc(page->bytes, page->size + size + 1);
    if (!larger)
        return false;
    memcpy(larger + page->size, bytes, size);
    page->bytes = larger;
    page->size += size;
    page->bytes[page->size] = '\0';
    return true;
}

static inline lgl_options *options_for(lgl_context *owner, const char *name)
{
    lgl_target *target = lgl_target_named(owner, name);
    lgl_options *options = lgl_options_new(target);
    lgl_target_free(target);
    return options;
}

/* `type name(type, type)`, with an empty body. */
static inline lgl_function *binary_function(lgl_module *module, const char *name, lgl_type type)
{
    lgl_param params[] = {{.type = type}, {.type = type}};
    return lgl_function_new(module, name, lgl_signature_new(lgl_module_context(module), params, 2, params, 1));
}

static inline lgl_value apply_to_params(lgl_function *f, lgl_op op, lgl_type type)
{
    return lgl_apply(f, op, type, lgl_block_param(f, 0, 0), lgl_block_param(f, 0, 1));
}

static inline lgl_status return_value(lgl_function *f, lgl_value result)
{
    return lgl_build(f, &(lgl_operation){.op = LGL_OP_RET, .operands = &result, .operand_count = 1}, NULL);
}

/* `type name(type x, type y) { return x op y; }` */
static inline lgl_function *operation_function(lgl_module *module, const char *name, lgl_op op, lgl_type type)
{
    lgl_function *f = binary_function(module, name, type);
    return_value(f, apply_to_params(f, op, type));
    return f;
}

static inline lgl_value build_foreign(lgl_function *f, const char *name, lgl_type type, const lgl_value *operands,
                                      size_t count)
{
    lgl_operation foreign = {.op = LGL_OP_FOREIGN_PURE, .name = name, .operands = operands, .operand_count = count};
    foreign.types = &type;
    foreign.result_count = 1;
    lgl_value result = 0;
    lgl_build(f, &foreign, &result);
    return result;
}

#define ASSERT_OK(call) ck_assert_msg((call) == LGL_OK, "%s", lgl_context_message(context))

#endif
