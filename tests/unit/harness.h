/* What every unit test program shares. Each test runs in its own process with a fresh `context`, under a guard that
 * fails the test if the library fails. */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include "dag/support/context.h"

#include <check.h>
#include <string.h>

extern lgl_context *context;

/* Each program defines this. */
void add_tests(TCase *tests);

#define TEST(name)                                                                                                     \
    static void name##_body(int iteration);                                                                            \
    START_TEST(name)                                                                                                   \
    {                                                                                                                  \
        run_body(name##_body, _i);                                                                                     \
    }                                                                                                                  \
    END_TEST                                                                                                           \
    static void name##_body(int iteration __attribute__((unused)))

void run_body(void (*body)(int), int iteration);
void assert_failure(lgl_status status, const char *words);

/* The statement must fail with this status, and with these words in its message. */
#define ASSERT_FAILS(status, words, ...)                                                                               \
    do {                                                                                                               \
        struct guard expecting;                                                                                        \
        if (!GUARD_FAILED(context, &expecting)) {                                                                      \
            __VA_ARGS__;                                                                                               \
            ck_abort_msg("did not fail: %s", #__VA_ARGS__);                                                            \
        }                                                                                                              \
        assert_failure(status, words);                                                                                 \
    } while (0)

#endif
