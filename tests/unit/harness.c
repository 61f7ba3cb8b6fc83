/* The main function of every unit test program. */
#include "tests/unit/harness.h"

enum { TIMEOUT_SECONDS = 300 }; /* only to end a hang: no test is timed */

lgl_context *context;

void assert_failure(lgl_status status, const char *words)
{
    ck_assert_msg(strstr(context->message, words), "expected '%s' in: %s", words, context->message);
    ck_assert_int_eq(context->status, status);
}

int main(int argc, char **argv)
{
    (void)argc;
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    add_tests(tests);
    Suite *suite = suite_create(argv[0]);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
