/* Reads an input, tells its format by its content, and settles its target and options. */
#include "targets/model/triples.h"
#include "tools/command/arguments.h"
#include "tools/driver/choice.h"
#include "tools/llvm/bridge.h"
#include "tools/llvm/machine.h"

#include <ctype.h>
#include <stdlib.h>

static const char default_target[] = "s390x";

/* Past any blanks and comments. */
static const char *first_word(const char *text)
{
    while (isspace((unsigned char)*text) || *text == ';')
        text += *text == ';' ? strcspn(text, "\r\n") : 1;
    return text;
}

/* A .dag file that lacks its version line still goes to the parser that can say so, unless it is plainly LLVM's. */
static bool is_dag_text(const struct source *source)
{
    static const char *const llvm_starts[] = {"BC\xc0\xde", "define", "declare", "target", "source_filename", "@", "%"};
    const char *word = first_word(source->bytes);
    if (word == source->bytes + source->size || !strncmp(word, "dag", 3))
        return true;
    for (size_t i = 0; i < COUNT_OF(llvm_starts); i++)
        if (!strncmp(word, llvm_starts[i], strlen(llvm_starts[i])))
            return false;
    return has_suffix(source->name, ".dag");
}

static void expect_builtin(const struct command *command, const char *name)
{
    VECTOR(const char *) names = {0};
    for (size_t i = 0; target_builtin_name(i); i++)
        SCRATCH_PUSH(command->context, names, target_builtin_name(i));
    expect_choice(command, "target", name, names.items, names.count);
}

lgl_target *target_named(const struct command *command, const char *name)
{
    if (!has_suffix(name, ".td") && !strchr(name, '/'))
        expect_builtin(command, name);
    return with_extras(target_load(command->context, name));
}

/* C takes any little-endian module. */
static lgl_target *target_for_c(lgl_context *context, const struct machine_facts *facts)
{
    const char *family = machine_family(context, facts);
    bool is_narrow = facts->layout && *facts->layout ? layout_summary(facts->layout).pointer_bits == 32
                                                     : family && target_builtin(context, family)->pointer_bits == 32;
    lgl_target *target = with_extras(target_builtin(context, is_narrow ? "c32" : "c64"));
    target_meet_module(target, facts->triple, facts->layout, false);
    return target;
}

/* NULL if the machine has no target and the command can do without one. */
static lgl_target *target_for_module(const struct command *command, const struct machine_facts *facts)
{
    if (command->given[OPTION_NO_LEGALIZE]) {
        const char *family = machine_family(command->context, facts);
        return family ? with_extras(target_builtin(command->context, machine_target(family, facts))) : NULL;
    }
    return (command->emit == EMIT_C ? target_for_c : target_for_machine)(command->context, facts);
}

/* Only the main command's graphs and LLVM IR can hold functions of several targets. */
static void choose_each(const struct command *command, struct bridge *bridge, const struct reproducer *run,
                        const struct machine_facts *facts)
{
    bool keeps_one = command->subcommand->name || command->emit == EMIT_ASM || command->given[OPTION_REPRODUCER];
    if (!command->given[OPTION_NO_LEGALIZE] && command->emit != EMIT_C)
        choose_for_functions(run->module, bridge, run->options.target, facts, keeps_one, command->listener);
}

static void read_dag(const struct command *command, const struct source *source, struct reproducer *run)
{
    reproducer_parse(command->context, source->name, source->bytes, source->size, run);
    pick_functions(command, source->name, run->module);
    if (command->target || run->options.target) {
        run->options.target = command->target ? command->target : with_extras(run->options.target);
        return;
    }
    struct machine_facts facts = module_facts(run->module);
    struct guard naming_the_input;
    if (GUARD_FAILED(command->context, &naming_the_input))
        fail_in_file(command->context, source->name);
    run->options.target = target_for_module(command, &facts);
    choose_each(command, NULL, run, &facts);
    guard_leave(command->context, &naming_the_input);
}

static struct bridge *read_llvm(const struct command *command, const struct source *source, struct reproducer *run)
{
#ifdef HAVE_LLVM
    struct bridge *bridge = bridge_parse(command->context, source->name, source->bytes, source->size);
    prepare_bridge(command, source->name, bridge);
    struct guard naming_the_input;
    if (GUARD_FAILED(command->context, &naming_the_input))
        fail_in_file(command->context, source->name);
    struct machine_facts facts = bridge_facts(bridge);
    run->options.target = command->target ? command->target : target_for_module(command, &facts);
    if (run->options.target)
        target_adopt_layout(run->options.target, facts.layout);
    bool only_goes_back =
        !command->subcommand->name && is_llvm_format(command->emit) && !command->given[OPTION_REPRODUCER];
    run->module = bridge_read(bridge, run->options.target, !only_goes_back);
    if (!command->target)
        choose_each(command, bridge, run, &facts);
    guard_leave(command->context, &naming_the_input);
    return bridge;
#else
    (void)run;
    fail(command->context, LGL_ERROR_UNSUPPORTED, "%s: this is not .dag text, and legalize was built without LLVM",
         source->name);
#endif
}

static void print_trace(void *user, const char *line)
{
    (void)user;
    fprintf(stderr, "%s\n", line);
}

static lgl_options *settle_options(const struct command *command, const lgl_options *recorded)
{
    const char *const *given = command->given;
    lgl_target *target = recorded->target ? recorded->target : target_builtin(command->context, default_target);
    lgl_options *options = options_new(target_for_emitting(command->emit, target));
    options->any_layout = true; /* the target was named, or was chosen to fit */
    options->check = given[OPTION_CHECK] ? command->check : recorded->check;
    options->reuse = given[OPTION_REUSE] ? command->reuse : recorded->reuse;
    options->order = given[OPTION_ORDER] ? command->order : recorded->order;
    options->seed = given[OPTION_SEED] ? command->seed : recorded->seed;
    options->fault = given[OPTION_INJECT] ? command->fault : recorded->fault;
    options->trace = given[OPTION_TRACE] ? print_trace : NULL;
    return options;
}

struct input input_read(const struct command *command, const struct source *source)
{
    lgl_context *context = command->context;
    /* The subcommands are there to find faults, so they check by default in every build. */
    struct reproducer run = {.options.check = CHECKING || command->subcommand->name ? CHECK_INCREMENTAL : CHECK_OFF,
                             .max_nodes = command->max_nodes};
    struct input input = {0};
    context->max_nodes = command->max_nodes;
    if (is_dag_text(source))
        read_dag(command, source, &run);
    else
        input.bridge = read_llvm(command, source, &run);
    /* A file may lower the budget, but only the user may raise it. */
    if (!command->given[OPTION_MAX_NODES] && run.max_nodes < context->max_nodes)
        context->max_nodes = run.max_nodes;
    input.module = run.module;
    input.options = settle_options(command, &run.options);
    target_adopt_layout(input.options->target, run.module->data_layout);
    input.expectation = run.expectation;
    if (input.options->fault && !CHECKING && !command->given[OPTION_NO_LEGALIZE])
        fail(context, LGL_ERROR_UNSUPPORTED, "%s: it injects '%s', which needs a build with --enable-checking",
             source->name, fault_name(input.options->fault));
    return input;
}

void input_free(struct input *input)
{
    owned_free(input->module->context, &input->options->owned);
    module_free(input->module);
#ifdef HAVE_LLVM
    if (input->bridge)
        bridge_free(input->bridge);
#endif
    *input = (struct input){0};
}
