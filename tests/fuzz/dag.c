/* A libFuzzer target for `.dag` text. Any bytes give a module or a clean failure. A module prints to text that reads
 * back as the same; and it legalizes to a valid one, or is refused, without breaking an invariant. */
#include "dag/support/text.h"
#include "dag/text/format.h"
#include "dag/verify/verify.h"
#include "legalize/engine/options.h"
#include "targets/records/load.h"

#include <legalize/legalize.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A small budget keeps the runs quick. */
enum { MOST_NODES = 3000, TARGETS = 8, RUNS_A_CONTEXT = 2000 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size); /* NOLINT(readability-identifier-naming,misc-use-*) */

/* Reading a target's description takes longer than a run, so a context serves many. */
static struct workshop {
    lgl_context *context;
    lgl_options *options[TARGETS];
    unsigned runs;
} workshop;

static _Noreturn void give_up(const char *what, const char *detail)
{
    fprintf(stderr, "%s\n%s\n", what, detail);
    abort();
}

static void check_round_trip(lgl_module *module)
{
    verify_module(module);
    const char *text = module_text(module);
    lgl_module *again = parse_module(module->context, "printed.dag", text, strlen(text), NULL);
    if (strcmp(module_text(again), text) != 0)
        give_up(text, module_text(again));
    module_free(again);
}

static const lgl_options *options_for(size_t index, enum check_level check)
{
    if (!workshop.options[index])
        workshop.options[index] = options_new(target_builtin(workshop.context, target_builtin_name(index)));
    workshop.options[index]->check = check;
    return workshop.options[index];
}

static bool legalizes(lgl_module *module, const lgl_options *options)
{
    lgl_context *context = module->context;
    struct guard guard;
    if (GUARD_FAILED(context, &guard)) {
        if (context->status == LGL_ERROR_INVARIANT)
            give_up(options->target->name, context->message);
        return false;
    }
    for (symbol_id id = 1, count = module->symbols.count; id <= count; id++) {
        struct symbol *symbol = symbol_at(module, id);
        if (symbol->function)
            legalize_function(symbol->function, options);
        else if (symbol->kind == SYMBOL_FUNCTION)
            legalize_declaration(symbol, options->target);
    }
    guard_leave(context, &guard);
    return true;
}

/* The input's length picks the target, and whether the run is checked or takes the shortcuts. */
static void run(lgl_context *context, const uint8_t *data, size_t size)
{
    struct guard guard;
    if (GUARD_FAILED(context, &guard))
        give_up("a valid module failed", context->message);
    context->max_nodes = DEFAULT_MAX_NODES;
    const lgl_options *options = options_for(size % TARGETS, size / TARGETS % 4 ? CHECK_INCREMENTAL : CHECK_OFF);
    context->max_nodes = MOST_NODES;
    lgl_module *module = lgl_module_parse(context, "fuzz.dag", size ? (const char *)data : "", size);
    if (module) {
        check_round_trip(module);
        print_dot(&(struct text){.context = context}, module, NULL, NULL);
        if (legalizes(module, options))
            check_round_trip(module);
        module_free(module);
    }
    guard_leave(context, &guard);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (workshop.runs++ % RUNS_A_CONTEXT == 0) {
        lgl_context_free(workshop.context);
        workshop = (struct workshop){.context = lgl_context_new(NULL), .runs = 1};
    }
    run(workshop.context, data, size);
    return 0;
}
