/* Reproducers: `.dag` text that also holds the target, the options and the state of the node slots, so that reading
 * it and legalizing repeats a run step for step. docs/debugging.md has the statements. */
#ifndef LEGALIZE_REPRODUCER_H
#define LEGALIZE_REPRODUCER_H

#include "dag/support/text.h"
#include "legalize/engine/options.h"

/* How files and the command line spell the options' values. */
extern const char *const check_names[CHECK_FULL + 1];
extern const char *const reuse_names[REUSE_RANDOM + 1];
extern const char *const order_names[ORDER_RANDOM + 1];

enum expectation_kind { EXPECT_LEGAL, EXPECT_VERIFIES, EXPECT_FAILS };

struct expectation {
    enum expectation_kind kind;
    const char *words; /* for EXPECT_FAILS: an invariant's name, or a piece of the message */
};

struct reproducer {
    lgl_module *module; /* before legalization */
    /* Read from text, `target` is NULL if the text names none. Hooks and traces are not recorded. */
    lgl_options options;
    uint32_t max_nodes;
    struct expectation expectation;
    bool with_slot_state;
};

/* Of a run that is about to start. It changes nothing, and expects a legal result. */
struct reproducer reproducer_of(lgl_module *module, const lgl_options *options);
void reproducer_print(struct text *text, const struct reproducer *reproducer);

/* Reads any `.dag` text. What the text does not mention stays as `reproducer` has it. The caller gets a new module, and
 * a new target if the text has one. */
void reproducer_parse(lgl_context *context, const char *file_name, const char *bytes, size_t length,
                      struct reproducer *reproducer);

#endif
