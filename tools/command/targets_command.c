/* legalize targets: lists the built-in targets, describes one, or explains how a type reaches its registers. */
#include "targets/model/abi.h"
#include "tools/command/command.h"

#include <inttypes.h>

enum { LABEL_WIDTH = 16, LINE_WIDTH = 100 };

static const char *legal_types(const lgl_target *target)
{
    struct text text = {.context = target->context};
    for (uint32_t i = 0; i < target->legal_count; i++)
        text_format(&text, "%s%s", i ? " " : "", type_name(target->context, target->legal[i]));
    return text_string(&text);
}

static const char *byte_order(const lgl_target *target)
{
    return target->big_endian ? "big-endian" : "little-endian";
}

static void list_target(const lgl_target *target)
{
    printf("%-10s %-13s  %2u-bit  %s\n", target->name, byte_order(target), target->pointer_bits, legal_types(target));
}

/* A label, and words that wrap beside it. */
static void print_row(const char *label, const char *words)
{
    if (!words || !*words)
        return;
    int column = printf("%-*s", LABEL_WIDTH, label);
    while (*words) {
        int length = (int)strcspn(words, " ");
        if (column > LABEL_WIDTH && column + length >= LINE_WIDTH && strlen(words) > LABEL_WIDTH)
            column = printf("\n%*s", LABEL_WIDTH, "") - 1;
        column += printf(" %.*s", length, words);
        words += length + (words[length] == ' ');
    }
    putchar('\n');
}

/* The operations that it lacks for just this type, or with TYPE_NONE, for all. */
static void print_lacks(const lgl_target *target, type_id type)
{
    lgl_context *context = target->context;
    struct text names = {.context = context};
    for (uint32_t i = 0; i < target->lacks.count; i++)
        if (target->lacks.items[i].type == type)
            text_format(&names, "%s ", op_table[target->lacks.items[i].op].name);
    if (names.bytes.count)
        print_row("lacks", scratch_format(context, "on %s: %s", type ? type_name(context, type) : "every type",
                                          text_string(&names)));
}

static void print_passing(const lgl_target *target)
{
    uint32_t count;
    const char *const *clauses = convention_texts(target, &count);
    for (uint32_t i = 0; i < count; i++)
        printf("%-*s %s\n", LABEL_WIDTH, i ? "" : "convention", clauses[i]);
}

static void print_routines(const lgl_target *target)
{
    struct text names = {.context = target->context};
    for (uint32_t i = 0; i < target->routines.count; i++) {
        struct routine routine = target->routines.items[i];
        bool renamed = strcmp(routine.name, routine.symbol) != 0;
        text_format(&names, "%s%s%s ", routine.name, renamed ? "=" : "", renamed ? routine.symbol : "");
    }
    print_row("routines", text_string(&names));
}

static void describe_target(const lgl_target *target)
{
    static const char *const carries[] = {"none", "value", "glue"};
    static const char *const truths[] = {"1", "all ones"};
    lgl_context *context = target->context;
    print_row("name", target->name);
    print_row("triple", target->triple);
    print_row("cpu", target->cpu);
    print_row("legal types", legal_types(target));
    print_row("byte order", byte_order(target));
    print_row("pointer", scratch_format(context, "%u bits", target->pointer_bits));
    print_row("widest atomic", scratch_format(context, "%u bits", target->atomic_bits));
    print_row("carry", carries[target->carry]);
    print_row("true is", scratch_format(context, "%s in a scalar, %s in a lane", truths[target->scalar_truth],
                                        truths[target->vector_truth]));
    print_lacks(target, TYPE_NONE);
    print_lacks(target, TYPE_PTR);
    for (uint32_t i = 0; i < target->legal_count; i++)
        print_lacks(target, target->legal[i]);
    print_passing(target);
    print_routines(target);
}

static const char *parts_name(lgl_context *context, uint64_t count, type_id part)
{
    const char *name = type_name(context, part);
    return count == 1 ? name : scratch_format(context, "%" PRIu64 " x %s", count, name);
}

static void explain_type(lgl_target *target, type_id type)
{
    lgl_context *context = target->context;
    printf("%s on %s:\n", type_name(context, type), target->name);
    for (type_id from = type; !target_holds(target, from);) {
        struct breakdown step = *target_breakdown(target, from);
        printf("  %s %s -> %s\n", action_name(step.action), type_name(context, from),
               parts_name(context, step.count, step.part));
        from = step.part;
    }
    type_id part;
    uint64_t count = target_registers(target, type, &part);
    printf("  %s is legal: %" PRIu64 " register%s\n", type_name(context, part), count, count == 1 ? "" : "s");
}

/* TYPE_NONE if there is no --type. */
static type_id asked_type(const struct command *command)
{
    const char *spelling = command->given[OPTION_TYPE];
    if (!spelling)
        return TYPE_NONE;
    const char *rest = spelling;
    type_id type = type_parse(command->context, &rest);
    if (!type || type == TYPE_CHAIN || type == TYPE_GLUE || rest[strspn(rest, " \t")])
        fail(command->context, LGL_ERROR_INVALID,
             "--type: unknown type '%s'; write one such as i129, half or '<7 x i19>'", spelling);
    return type;
}

static void show_target(const struct command *command, const char *name, type_id type)
{
    lgl_target *target = target_named(command, name);
    if (type)
        explain_type(target, type);
    else if (command->file_count)
        describe_target(target);
    else
        list_target(target);
    target_free(target);
}

enum exit_status targets_command(const struct command *command)
{
    type_id type = asked_type(command);
    if (command->file_count)
        show_target(command, command->files[0], type);
    else
        for (size_t i = 0; target_builtin_name(i); i++)
            show_target(command, target_builtin_name(i), type);
    return EXIT_DONE;
}
