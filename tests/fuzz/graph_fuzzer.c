/* libFuzzer's way into the graph fuzzer: its bytes choose the target, the options and the module. */
#include "tests/fuzz/trial.h"

#include <stdio.h>
#include <stdlib.h>

_Noreturn static void found(const char *failure)
{
    fprintf(stderr, "%s\n", failure);
    abort();
}

/* NOLINTNEXTLINE(readability-identifier-naming,misc-use-internal-linkage): libFuzzer calls it */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    lgl_context *context = lgl_context_new(NULL);
    struct guard guard;
    if (GUARD_FAILED(context, &guard))
        found(context->message);
    bool is_exact;
    const char *name = scratch_format(context, "fuzzed-%08x", hash_bytes(bytes, size));
    const char *failure = fuzz_once(context, (struct dice){bytes, size, size}, name, &is_exact);
    if (failure)
        found(failure);
    guard_leave(context, &guard);
    lgl_context_free(context);
    return 0;
}
