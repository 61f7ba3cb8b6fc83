/* Reads the command line: first into words by option, then into values. Options and files may come in any order. */
#include "tools/command/arguments.h"
#include "legalize/reproducer/reproducer.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_VSCALE = 1024, DEFAULT_RADIUS = 2, MOST_RADIUS = 1000 };

static _Noreturn void unknown_option(const struct command *command, const char *name)
{
    const char *names[OPTION_COUNT];
    size_t count = 0;
    for (enum option_id option = 0; option < OPTION_COUNT; option++)
        names[count++] = option_table[option].name;
    const char *with_two_dashes = scratch_format(command->context, "--%s", name + strspn(name, "-"));
    usage_error(command, "unknown option '%s'%s", name, suggestion(command->context, with_two_dashes, names, count));
}

static const char *before_equals(const struct command *command, const char *word)
{
    return scratch_format(command->context, "%.*s", (int)strcspn(word, "="), word);
}

/* OPTION_COUNT if there is none. */
static enum option_id option_named(const char *name)
{
    for (enum option_id option = 0; option < OPTION_COUNT; option++) {
        const struct option_info *info = &option_table[option];
        if (!strcmp(name, info->name) || (info->short_name && !strcmp(name, info->short_name)))
            return option;
    }
    return OPTION_COUNT;
}

/* The word as an option's separate value. It is "" if the line has ended or goes on with another option. */
static const char *separate_value(const struct command *command, const char *word)
{
    return word && option_named(before_equals(command, word)) == OPTION_COUNT ? word : "";
}

/* Takes "--name", "--name=value" or "--name value", and returns how many words that was. `words` ends with NULL. */
static int take_option(struct command *command, char **words)
{
    const char *equals = strchr(words[0], '=');
    const char *name = before_equals(command, words[0]);
    enum option_id option = option_named(name);
    if (option == OPTION_COUNT)
        unknown_option(command, name);
    const struct option_info *info = &option_table[option];
    if (equals && info->takes == VALUE_NONE)
        usage_error(command, "%s takes no value", name);
    bool separate = !equals && info->takes == VALUE_REQUIRED;
    const char *word = equals ? equals + 1 : separate ? separate_value(command, words[1]) : "";
    if (!*word && (equals || separate))
        usage_error(command, "%s needs a value: %s", name, info->value_name);
    command->given[option] = word;
    if (option == OPTION_FUNCTION)
        command->functions[command->function_count++] = word;
    return separate ? 2 : 1;
}

static void take_operand(struct command *command, const char *word)
{
    for (size_t i = 1; i < SUBCOMMAND_COUNT && !command->file_count && !command->subcommand->name; i++)
        if (!strcmp(word, subcommand_table[i].name)) {
            command->subcommand = &subcommand_table[i];
            return;
        }
    command->files[command->file_count++] = word;
}

/* The index of the option's value among the names; 0 if it was not given. */
static unsigned choice(const struct command *command, enum option_id option, const char *const *names, size_t count)
{
    const char *word = command->given[option];
    const char *what = scratch_format(command->context, "%s value", option_table[option].name);
    return word ? expect_choice(command, what, word, names, count) : 0;
}

static uint64_t number(const struct command *command, enum option_id option, uint64_t least, uint64_t most)
{
    const char *word = command->given[option];
    char *end;
    errno = 0;
    uint64_t result = strtoull(word, &end, 10);
    if (!isdigit((unsigned char)*word) || *end || errno || result < least || result > most)
        usage_error(command, "%s takes a number from %ju to %ju, not '%s'", option_table[option].name, (uintmax_t)least,
                    (uintmax_t)most, word);
    return result;
}

static enum fault chosen_fault(const struct command *command)
{
    const char *names[FAULT_COUNT];
    for (enum fault fault = 0; fault < FAULT_COUNT; fault++)
        names[fault] = fault_name(fault);
    return choice(command, OPTION_INJECT, names, FAULT_COUNT);
}

static void read_values(struct command *command)
{
    static const char *const emit_names[] = {"dag", "llvm", "asm", "dot", "bc", "c"};
    command->emit = choice(command, OPTION_EMIT, emit_names, COUNT_OF(emit_names));
    command->reuse = choice(command, OPTION_REUSE, reuse_names, COUNT_OF(reuse_names));
    command->order = choice(command, OPTION_ORDER, order_names, COUNT_OF(order_names));
    command->fault = chosen_fault(command);
    if (command->given[OPTION_CHECK] && !*command->given[OPTION_CHECK])
        command->check = CHECK_INCREMENTAL;
    else
        command->check = choice(command, OPTION_CHECK, check_names, COUNT_OF(check_names));
    if (command->given[OPTION_SEED])
        command->seed = number(command, OPTION_SEED, 0, UINT64_MAX);
    if (command->given[OPTION_MAX_NODES])
        command->context->max_nodes = (uint32_t)number(command, OPTION_MAX_NODES, 1, INT32_MAX);
    command->max_nodes = command->context->max_nodes;
    if (command->given[OPTION_KEEP_GOING])
        command->listener = collect_refusals(command->context);
    if (command->given[OPTION_VSCALE])
        command->vscale = (uint32_t)number(command, OPTION_VSCALE, 1, MOST_VSCALE);
    command->radius =
        command->given[OPTION_RADIUS] ? (uint32_t)number(command, OPTION_RADIUS, 0, MOST_RADIUS) : DEFAULT_RADIUS;
    if (command->given[OPTION_TARGET])
        command->target = target_named(command, command->given[OPTION_TARGET]);
}

/* A first word that names no file may be a slip for a subcommand, or lack its dashes. */
static void check_for_mistyped_subcommand(const struct command *command)
{
    if (command->subcommand->name || !command->file_count)
        return;
    const char *word = command->files[0];
    if (strpbrk(word, "./") || !access(word, F_OK))
        return;
    const char *names[SUBCOMMAND_COUNT + 1] = {option_table[OPTION_HELP].name, option_table[OPTION_VERSION].name};
    for (size_t i = 1; i < SUBCOMMAND_COUNT; i++)
        names[i + 1] = subcommand_table[i].name;
    const char *hint = suggestion(command->context, word, names, COUNT_OF(names));
    if (*hint)
        usage_error(command, "no file or subcommand is named '%s'%s", word, hint);
}

static void check_standard_input_is_read_once(const struct command *command)
{
    uint32_t readers = 0;
    for (uint32_t i = 0; i < command->file_count; i++)
        readers += is_standard_stream(command->files[i]);
    if (readers > 1)
        usage_error(command, "'-' is given %u times, but standard input can be read only once", readers);
}

/* A word too many may have been meant for an option whose value is optional. */
static const char *hint_about_equals(const struct command *command)
{
    struct text hint = {.context = command->context};
    for (enum option_id option = 0; option < OPTION_COUNT; option++) {
        const struct option_info *info = &option_table[option];
        if (command->given[option] && !*command->given[option] && info->takes == VALUE_OPTIONAL)
            text_format(&hint, "\nA value for %s must follow '=': %s=%s", info->name, info->name, info->value_name);
    }
    return text_string(&hint);
}

static void check_against_subcommand(const struct command *command)
{
    const struct subcommand *subcommand = command->subcommand;
    check_for_mistyped_subcommand(command);
    for (enum option_id option = 0; option < OPTION_COUNT; option++)
        if (command->given[option] && !takes_option(subcommand, option))
            usage_error(command, "'%s' does not take %s", invocation(command), option_table[option].name);
    if (command->file_count < subcommand->least_files)
        usage_error(command, "no input: '%s' takes %s", invocation(command), subcommand->operands);
    if (command->file_count > subcommand->most_files)
        usage_error(command, "'%s' is one too many: '%s' takes %s%s", command->files[subcommand->most_files],
                    invocation(command), subcommand->operands, hint_about_equals(command));
}

struct command parse_arguments(lgl_context *context, int count, char **arguments)
{
    struct command command = {.context = context, .subcommand = subcommand_table};
    command.files = SCRATCH(context, const char *, (size_t)count + 1);
    command.functions = SCRATCH(context, const char *, (size_t)count + 1);
    while (*arguments && strcmp(*arguments, "--") != 0) {
        if (**arguments == '-' && !is_standard_stream(*arguments))
            arguments += take_option(&command, arguments);
        else
            take_operand(&command, *arguments++);
    }
    for (arguments += *arguments != NULL; *arguments; arguments++)
        command.files[command.file_count++] = *arguments;
    if (command.given[OPTION_INJECT] && !CHECKING)
        usage_error(&command, "--inject needs a checking build: configure with --enable-checking");
    if (!asks_for_information(&command)) {
        check_against_subcommand(&command);
        check_standard_input_is_read_once(&command);
        read_values(&command);
    }
    return command;
}
