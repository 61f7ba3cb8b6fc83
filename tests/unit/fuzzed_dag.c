/* The `.dag` fuzz target, run on the samples and on inputs that once made it fail. */
#include "tests/unit/graphs.h"

#include <glob.h>
#include <unistd.h>

enum { TARGETS = 8 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size); /* NOLINT(readability-identifier-naming) */

static const char *const folders[] = {"tests/compat", "tests/fuzz/dag-inputs"};

/* The fuzz target aborts on a fault. Each added line end picks another target. */
TEST(kept_inputs_pass_for_every_target)
{
    const char *root = getenv("srcdir");
    glob_t found;
    ck_assert_int_eq(chdir(root ? root : "."), 0);
    ck_assert_int_eq(glob(scratch_format(context, "%s/*.dag", folders[iteration]), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct text text = {.context = context};
        text_add(&text, project_file(found.gl_pathv[i]));
        for (int target = 0; target < TARGETS; target++) {
            LLVMFuzzerTestOneInput((const uint8_t *)text.bytes.items, text.bytes.count);
            text_add(&text, "\n");
        }
    }
    globfree(&found);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, kept_inputs_pass_for_every_target, 0, COUNT_OF(folders));
}
