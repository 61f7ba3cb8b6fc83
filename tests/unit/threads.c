/* Threads with a context each share nothing. ThreadSanitizer sees any race; without it, the results are compared. */
#include "tests/unit/embedder.h"

#include <pthread.h>

struct job {
    struct page page;
    bool succeeded;
};

static bool compile_for(lgl_context *owner, const char *target, struct page *page)
{
    static const lgl_op ops[] = {LGL_OP_MUL, LGL_OP_SDIV, LGL_OP_ASHR, LGL_OP_SADD_SAT};
    lgl_options *options = options_for(owner, target);
    lgl_module *module = lgl_module_new(owner);
    lgl_type type = lgl_type_vector(owner, lgl_type_int(owner, 130), 2);
    for (size_t i = 0; i < COUNT_OF(ops); i++)
        if (lgl_legalize(operation_function(module, lgl_op_name(ops[i]), ops[i], type), options) != LGL_OK)
            return false;
    size_t start = page->size;
    /* Failures unwind, and each thread has its own message. */
    return !lgl_type_int(owner, 0) && lgl_module_print(module, write_on_page, page) == LGL_OK &&
           lgl_module_parse(owner, target, page->bytes + start, page->size - start);
}

static void *compile_for_every_target(void *user)
{
    struct job *job = user;
    lgl_context *owner = lgl_context_new(NULL);
    job->succeeded = true;
    for (size_t i = 0; lgl_target_builtin(i); i++)
        job->succeeded &= compile_for(owner, lgl_target_builtin(i), &job->page);
    lgl_context_free(owner);
    return NULL;
}

TEST(two_threads_get_what_one_alone_does)
{
    struct job alone = {0};
    struct job jobs[2] = {0};
    pthread_t threads[2];
    for (size_t i = 0; i < 2; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, compile_for_every_target, &jobs[i]), 0);
    for (size_t i = 0; i < 2; i++)
        ck_assert_int_eq(pthread_join(threads[i], NULL), 0);
    compile_for_every_target(&alone);
    for (size_t i = 0; i < 2; i++) {
        ck_assert(alone.succeeded && jobs[i].succeeded && !strcmp(jobs[i].page.bytes, alone.page.bytes));
        free(jobs[i].page.bytes);
    }
    free(alone.page.bytes);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, two_threads_get_what_one_alone_does);
}
