/* A test of the library's insides runs under a guard, as they do. */
#include "tests/unit/harness.h"

void run_body(void (*body)(int), int iteration)
{
    context = lgl_context_new(NULL);
    struct guard guard;
    if (GUARD_FAILED(context, &guard))
        ck_abort_msg("%s", context->message);
    body(iteration);
    guard_leave(context, &guard);
    lgl_context_free(context);
}
