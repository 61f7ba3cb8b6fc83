/* Reads an input, tells its format by its content, and settles its target and options. */
#include "tools/command/arguments.h"
#include "tools/llvm/bridge.h"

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

/* The command's writers and its evaluator know every operation. */
static lgl_target *with_extras(lgl_target *target)
{
    target->known_ops = OP_COUNT;
    target->finished = false;
    target_finish(target);
    return target;
}

lgl_target *target_named(const struct command *command, const char *name)
{
    if (!has_suffix(name, ".td") && !strchr(name, '/'))
        expect_builtin(command, name);
    return with_extras(target_load(command->context, name));
}

/* What a data layout leaves unsaid is little-endian, with pointers of 64 bits. */
static void check_layout(const struct source *source, const char *layout, const lgl_target *target)
{
    static const char *const orders[] = {"little-endian", "big-endian"};
    bool big_endian = false;
    unsigned long pointer_bits = 64;
    for (const char *entry = layout; *entry; entry += strcspn(entry, "-"), entry += *entry == '-') {
        if (*entry == 'e' || *entry == 'E')
            big_endian = *entry == 'E';
        else if (!strncmp(entry, "p:", 2) || !strncmp(entry, "p0:", 3))
            pointer_bits = strtoul(strchr(entry, ':') + 1, NULL, 10);
    }
    if (big_endian != target->big_endian || pointer_bits != target->pointer_bits)
        fail(target->context, LGL_ERROR_UNSUPPORTED,
             "%s: the data layout is %s with %lu-bit pointers, but the triple's target, %s, is %s with %u-bit "
             "pointers; choose or describe one that fits with --target",
             source->name, orders[big_endian], pointer_bits, target->name, orders[target->big_endian],
             target->pointer_bits);
}

/* NULL if the triple has no target and the command can do without one. */
static lgl_target *target_for_module(const struct command *command, const struct source *source, const char *triple,
                                     const char *cpu, const char *layout)
{
    if (!triple || !*triple)
        return target_builtin(command->context, default_target);
    bool legalizes = !command->given[OPTION_NO_LEGALIZE];
    const char *name = target_name_for_triple(triple, cpu);
    if (!name && legalizes)
        fail(command->context, LGL_ERROR_UNSUPPORTED,
             "%s: no built-in target matches the triple '%s'; choose one with --target (see 'legalize targets')",
             source->name, triple);
    lgl_target *target = name ? target_builtin(command->context, name) : NULL;
    if (legalizes && layout && *layout)
        check_layout(source, layout, target);
    return target;
}

static void read_dag(const struct command *command, const struct source *source, struct reproducer *run)
{
    reproducer_parse(command->context, source->name, source->bytes, source->size, run);
    pick_functions(command, source->name, run->module);
    if (command->target)
        run->options.target = command->target;
    if (!run->options.target)
        run->options.target =
            target_for_module(command, source, run->module->triple, run->module->cpu, run->module->data_layout);
}

static struct bridge *read_llvm(const struct command *command, const struct source *source, struct reproducer *run)
{
#ifdef HAVE_LLVM
    struct bridge *bridge = bridge_parse(command->context, source->name, source->bytes, source->size);
    prepare_bridge(command, source->name, bridge);
    run->options.target = command->target ? command->target
                                          : target_for_module(command, source, bridge_triple(bridge),
                                                              bridge_cpu(bridge), bridge_layout(bridge));
    if (run->options.target)
        target_adopt_layout(run->options.target, bridge_layout(bridge));
    bool only_goes_back =
        !command->subcommand->name && is_llvm_format(command->emit) && !command->given[OPTION_REPRODUCER];
    struct guard naming_the_input;
    if (GUARD_FAILED(command->context, &naming_the_input))
        fail_in_file(command->context, source->name);
    run->module = bridge_read(bridge, run->options.target, !only_goes_back);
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
    lgl_options *options = options_new(target_for_emitting(command->emit, with_extras(target)));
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
