/* The command line's grammar: which subcommands and options there are, and their help. */
#ifndef TOOLS_ARGUMENTS_H
#define TOOLS_ARGUMENTS_H

#include "tools/command/command.h"

enum option_value { VALUE_NONE, VALUE_OPTIONAL, VALUE_REQUIRED };

struct option_info {
    const char *name, *short_name; /* the second may be NULL */
    enum option_value takes;
    const char *value_name, *help;
};

extern const struct option_info option_table[OPTION_COUNT];

struct subcommand {
    const char *name; /* NULL for the main command, which is the first */
    enum exit_status (*run)(const struct command *command);
    uint32_t options; /* a bit for each that it takes */
    uint32_t least_files, most_files;
    const char *operands, *summary, *details, *examples;
};

enum { SUBCOMMAND_COUNT = 7 };

extern const struct subcommand subcommand_table[SUBCOMMAND_COUNT];

static inline bool takes_option(const struct subcommand *subcommand, enum option_id option)
{
    return subcommand->options >> option & 1;
}

/* Exits with a usage error if the line is wrong. What it returns is in the scratch arena. */
struct command parse_arguments(lgl_context *context, int count, char **arguments);
/* Whether it asks only for help, the version or the list of faults. */
bool asks_for_information(const struct command *command);
void print_information(const struct command *command);

/* "legalize", and the subcommand's name if there is one. */
const char *invocation(const struct command *command);

#endif
