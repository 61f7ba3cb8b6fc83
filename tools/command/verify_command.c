/* `legalize verify`: legalizes a module under several policies and orders, or takes its legalized form from a second
 * file, and compares each function with the original in the evaluator and, if asked, in the prover. */
#include "tools/command/command.h"
#include "tools/eval/eval.h"
#include "tools/prove/prove.h"

enum { RANDOM_ORDERS = 3 };

/* One legalized form. */
struct form {
    lgl_module *module;
    const char *text;
    const char *origin; /* the options that made it, or the file that held it */
};

enum result { RESULT_PROVED, RESULT_VERIFIED, RESULT_INCONCLUSIVE, RESULT_WRONG, RESULT_NOT_RUN, RESULT_COUNT };

struct verification {
    const struct command *command;
    struct source source;
    struct input original;
    struct form forms[1 + RANDOM_ORDERS]; /* no two alike */
    uint32_t form_count;
    uint32_t counts[RESULT_COUNT];
    struct eval_coverage coverage; /* of all the functions that were run */
};

static const char *spell_options(lgl_context *context, const lgl_options *options)
{
    return scratch_format(context, "--reuse=%s --order=%s --seed=%ju", reuse_names[options->reuse],
                          order_names[options->order], (uintmax_t)options->seed);
}

static struct form legalize_copy(const struct verification *v, const lgl_options *options, struct input *copy)
{
    lgl_context *context = v->command->context;
    struct guard naming_the_run;
    *copy = input_read(v->command, &v->source);
    if (GUARD_FAILED(context, &naming_the_run)) {
        if (context->status == LGL_ERROR_INVARIANT)
            prefix_message(context, "with %s: ", spell_options(context, options));
        fail_in_file(context, v->source.name);
    }
    legalize_module(copy->module, options);
    guard_leave(context, &naming_the_run);
    return (struct form){copy->module, module_text(copy->module), spell_options(context, options)};
}

static void check_reuse_policies(const struct verification *v, lgl_options options, struct form form)
{
    lgl_context *context = v->command->context;
    enum reuse first = options.reuse;
    for (options.reuse = 0; options.reuse < COUNT_OF(reuse_names); options.reuse++) {
        if (options.reuse == first)
            continue;
        struct arena_mark mark = arena_mark(&context->scratch);
        struct input copy;
        struct form other = legalize_copy(v, &options, &copy);
        if (strcmp(form.text, other.text) != 0)
            fail(context, LGL_ERROR_INVARIANT, "%s: the output with %s differs from that with %s", v->source.name,
                 other.origin, form.origin);
        input_free(&copy);
        arena_release(context, &context->scratch, mark);
    }
}

static void add_form(struct verification *v, lgl_options options, bool tries_policies)
{
    struct input copy;
    struct form form = legalize_copy(v, &options, &copy);
    if (tries_policies)
        check_reuse_policies(v, options, form);
    for (uint32_t i = 0; i < v->form_count; i++) {
        if (!strcmp(v->forms[i].text, form.text)) {
            input_free(&copy);
            return;
        }
    }
    v->forms[v->form_count++] = form;
}

/* A policy or an order that the user chose is the only one tried. */
static void make_forms(struct verification *v)
{
    bool varies_reuse = !v->command->given[OPTION_REUSE];
    lgl_options options = *v->original.options;
    add_form(v, options, varies_reuse);
    options.trace = NULL;
    for (uint32_t i = 0; i < RANDOM_ORDERS && !v->command->given[OPTION_ORDER]; i++) {
        options.order = !i && v->original.options->order == ORDER_RANDOM ? ORDER_LIFO : ORDER_RANDOM;
        options.seed = v->original.options->seed + i;
        options.reuse = varies_reuse ? (enum reuse)(REUSE_RANDOM - i) : options.reuse;
        add_form(v, options, varies_reuse && !i);
    }
}

static enum result report(const struct verification *v, const lgl_function *f, enum result result, const char *words)
{
    struct text name = {.context = v->command->context};
    print_name(&name, '@', f->symbol->name);
    const char *colour = result == RESULT_WRONG ? RED : result <= RESULT_VERIFIED ? GREEN : "";
    printf("%s%s%s: %s\n", in_colour(stdout, colour), text_string(&name), in_colour(stdout, PLAIN), words);
    return result;
}

static enum result report_wrong(const struct verification *v, const lgl_function *f, const struct form *form,
                                const char *counterexample)
{
    return report(v, f, RESULT_WRONG,
                  scratch_format(f->context, "counterexample (%s): %s", form->origin, counterexample));
}

static struct proof prove_form(const struct verification *v, lgl_function *f, const struct form *form)
{
    const struct symbol *namesake = module_find(form->module, f->symbol->name);
    if (!namesake || !namesake->function)
        return (struct proof){PROOF_UNMODELLED, "the legalized form does not define it"};
    struct proof_options options = {.target = v->original.options->target, .effort = PROOF_DEFAULT_EFFORT};
    return prove_refinement(f, namesake->function, &options);
}

static enum result result_of(struct eval_verdict verdict)
{
    if (verdict.outcome == EVAL_NOT_RUN)
        return RESULT_NOT_RUN;
    return eval_is_covered(verdict.coverage) ? RESULT_VERIFIED : RESULT_INCONCLUSIVE;
}

static const char *describe_verdict(lgl_context *context, struct eval_verdict verdict)
{
    struct eval_coverage coverage = verdict.coverage;
    if (verdict.outcome == EVAL_NOT_RUN)
        return scratch_format(context, "could not run: %s", verdict.explanation);
    return scratch_format(context, "%s on %u inputs%s%s; reached %u/%u blocks and %u/%u outputs%s",
                          eval_is_covered(coverage) ? "verified" : "inconclusive", verdict.agreed,
                          verdict.exact ? "" : ", on each of which some output may be anything",
                          verdict.modelled_calls ? ", with its external calls modelled" : "", coverage.blocks_reached,
                          coverage.blocks, coverage.outputs_defined, coverage.outputs, coverage.gaps);
}

/* The first form is what a user gets. It has most of the effort, and the coverage is its own. */
static enum result verify_one(struct verification *v, lgl_function *f)
{
    struct eval_options options = {.target = v->original.options->target, .seed = v->original.options->seed};
    struct eval_verdict total = {.outcome = EVAL_AGREES};
    for (uint32_t i = 0; i < v->form_count; i++, options.seed++) {
        struct eval_verdict verdict = eval_compare_namesake(f, v->forms[i].module, &options);
        if (verdict.outcome == EVAL_DIFFERS)
            return report_wrong(v, f, &v->forms[i], verdict.explanation);
        total = i ? total : verdict;
        total.agreed += i ? verdict.agreed : 0;
        options.haste = 2;
    }
    v->coverage.blocks += total.coverage.blocks;
    v->coverage.blocks_reached += total.coverage.blocks_reached;
    v->coverage.outputs += total.coverage.outputs;
    v->coverage.outputs_defined += total.coverage.outputs_defined;
    const char *words = describe_verdict(f->context, total);
    if (v->command->given[OPTION_PROVE]) {
        struct proof proof = prove_form(v, f, &v->forms[0]);
        if (proof.outcome == PROOF_REFUTED)
            return report_wrong(v, f, &v->forms[0], proof.explanation);
        if (proof.outcome == PROOF_PROVED)
            return report(v, f, RESULT_PROVED, "proved");
        words = scratch_format(f->context, "unknown: %s; %s", proof.explanation, words);
    }
    return report(v, f, result_of(total), words);
}

static const char *statistics_of(const struct verification *v)
{
    struct text json = {.context = v->command->context};
    static const char *const keys[RESULT_COUNT] = {"proved", "verified", "inconclusive", "wrong", "not_run"};
    for (enum result result = 0; result < RESULT_COUNT; result++)
        text_format(&json, "%s  \"%s\": %u,\n", result ? "" : "{\n", keys[result], v->counts[result]);
    text_format(&json,
                "  \"blocks\": %u,\n  \"blocks_reached\": %u,\n  \"outputs\": %u,\n  \"outputs_reached\": %u\n}\n",
                v->coverage.blocks, v->coverage.blocks_reached, v->coverage.outputs, v->coverage.outputs_defined);
    return text_string(&json);
}

static enum exit_status summarize(const struct verification *v)
{
    static const char *const words[RESULT_COUNT] = {"proved", "verified", "inconclusive", "wrong", "not run"};
    bool is_first = true;
    for (enum result result = 0; result < RESULT_COUNT; result++) {
        if (v->counts[result])
            printf("%s%u %s", is_first ? "" : ", ", v->counts[result], words[result]);
        is_first &= !v->counts[result];
    }
    uint32_t unknown = v->counts[RESULT_VERIFIED] + v->counts[RESULT_INCONCLUSIVE] + v->counts[RESULT_NOT_RUN];
    if (v->command->given[OPTION_PROVE] && unknown)
        printf("; the proof is unknown for %u", unknown);
    puts(is_first ? "no functions" : "");
    if (v->counts[RESULT_WRONG])
        return EXIT_WRONG;
    if (v->command->given[OPTION_CONCLUSIVE] && (v->counts[RESULT_INCONCLUSIVE] || v->counts[RESULT_NOT_RUN]))
        return EXIT_BAD_INPUT;
    bool checked_nothing = !v->counts[RESULT_PROVED] && unknown == v->counts[RESULT_NOT_RUN];
    return checked_nothing && v->counts[RESULT_NOT_RUN] ? EXIT_BAD_INPUT : EXIT_DONE;
}

/* With --function, it keeps the helpers that it has gained, and has the same functions modelled as the original. */
static struct form read_form(const struct verification *v, const char *path)
{
    struct command whole = *v->command;
    whole.function_count = 0;
    struct source source = source_read(whole.context, path);
    lgl_module *module = input_read(&whole, &source).module;
    for (symbol_id id = 1; v->command->function_count && id <= module->symbols.count; id++) {
        const struct symbol *namesake = module_find(v->original.module, symbol_at(module, id)->name);
        if (namesake && !namesake->function && symbol_at(module, id)->function)
            function_free(symbol_at(module, id)->function);
    }
    return (struct form){module, NULL, source.name};
}

enum exit_status verify_command(const struct command *command)
{
    lgl_context *context = command->context;
    struct verification v = {.command = command, .source = source_read(context, command->files[0])};
    v.original = input_read(command, &v.source);
    if (command->file_count > 1)
        v.forms[v.form_count++] = read_form(&v, command->files[1]);
    else
        make_forms(&v);
    for (symbol_id id = 1; id <= v.original.module->symbols.count; id++) {
        struct arena_mark mark = arena_mark(&context->scratch);
        lgl_function *f = symbol_at(v.original.module, id)->function;
        if (f)
            v.counts[verify_one(&v, f)]++;
        output_flush(context);
        arena_release(context, &context->scratch, mark);
    }
    enum exit_status status = summarize(&v);
    statistics_write(command, statistics_of(&v));
    return status;
}
