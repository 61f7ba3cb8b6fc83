/* What the subcommands share: the parsed command line, inputs, outputs and exit statuses.
 *
 * A subcommand runs under main's guard. So it may `fail`: main prints the message, and exits with the status that
 * `exit_status_of` gives. */
#ifndef TOOLS_COMMAND_H
#define TOOLS_COMMAND_H

#include "dag/support/source_text.h"
#include "dag/support/text.h"
#include "dag/text/format.h"
#include "dag/text/lexer.h"
#include "dag/verify/verify.h"
#include "legalize/engine/options.h"
#include "legalize/reproducer/reproducer.h"
#include "targets/model/abi.h"
#include "targets/records/load.h"
#include "tools/driver/driver.h"

#include <stdio.h>
#include <string.h>

enum exit_status {
    EXIT_DONE = 0,
    EXIT_BAD_INPUT = 1, /* or unsupported */
    EXIT_USAGE = 2,
    EXIT_WRONG = 3 /* a broken invariant or a wrong result */
};

enum emit { EMIT_DAG, EMIT_LLVM, EMIT_ASM, EMIT_DOT, EMIT_BC, EMIT_C };

enum option_id {
    OPTION_TARGET,
    OPTION_EMIT,
    OPTION_OUTPUT,
    OPTION_NO_LEGALIZE,
    OPTION_FUNCTION,
    OPTION_KEEP_GOING,
    OPTION_VSCALE,
    OPTION_CHECK,
    OPTION_TRACE,
    OPTION_AROUND,
    OPTION_RADIUS,
    OPTION_STATS,
    OPTION_REUSE,
    OPTION_ORDER,
    OPTION_SEED,
    OPTION_REPRODUCER,
    OPTION_INJECT,
    OPTION_MAX_NODES,
    OPTION_PROVE,
    OPTION_CONCLUSIVE,
    OPTION_TEST,
    OPTION_TYPE,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT
};

/* The command line, already checked against what the subcommand takes. */
struct command {
    lgl_context *context;
    const struct subcommand *subcommand;
    const char **files;
    uint32_t file_count;
    /* NULL for an option that was not given, and "" for one given without a value. */
    const char *given[OPTION_COUNT];

    /* The values of those that were given. */
    lgl_target *target; /* read once, since its file may be a pipe */
    enum emit emit;
    enum check_level check;
    enum reuse reuse;
    enum work_order order;
    enum fault fault;
    uint64_t seed;
    uint32_t max_nodes;     /* the default if it was not given */
    uint32_t vscale;        /* 0 if it was not given */
    uint32_t radius;        /* the default if it was not given */
    const char **functions; /* those that --function picks; with none, all are */
    uint32_t function_count;
    struct refusal_listener *listener; /* NULL if the first refusal ends the run */
};

static inline bool is_llvm_format(enum emit emit)
{
    return emit == EMIT_LLVM || emit == EMIT_BC;
}

enum exit_status legalize_command(const struct command *command);
enum exit_status verify_command(const struct command *command);  /* FILE [LEGALIZED] */
enum exit_status replay_command(const struct command *command);  /* FILE... */
enum exit_status reduce_command(const struct command *command);  /* FILE */
enum exit_status targets_command(const struct command *command); /* [NAME|FILE.td] */
enum exit_status records_command(const struct command *command); /* FILE.td */

static inline enum exit_status exit_status_of(lgl_status status)
{
    return status == LGL_OK ? EXIT_DONE : status == LGL_ERROR_INVARIANT ? EXIT_WRONG : EXIT_BAD_INPUT;
}

/* Messages: tools/command/message.c */

/* Prints a line on standard error, with "error:" in colour on a terminal. */
void report_error(const char *message);
/* Whether the message starts with this file's name, as its place. */
bool names_file(const char *message, const char *name);
/* Passes the recorded failure on, with the file's name in front unless it is there already. */
_Noreturn void fail_in_file(lgl_context *context, const char *name);
/* Prints the complaint and where to find help, and exits with EXIT_USAGE. */
_Noreturn void usage_error(const struct command *command, const char *format, ...) PRINTF_LIKE(2);

#define RED "\033[1;31m"
#define GREEN "\033[1;32m"
#define PLAIN "\033[0m"

/* The code if the stream is a terminal that wants colour, or else "". */
const char *in_colour(FILE *stream, const char *code);

/* Mistyped words: tools/command/suggestion.c */

/* "; did you mean 'x'?" for the candidate that `word` is a slip for, or else "". It is in the scratch arena. */
const char *suggestion(lgl_context *context, const char *word, const char *const *candidates, size_t count);
/* The word's index among the choices; or else a usage error that suggests the nearest, and lists them all. */
unsigned expect_choice(const struct command *command, const char *what, const char *word, const char *const *choices,
                       size_t count);

/* Files: tools/command/source.c */

/* A file's bytes, without a byte-order mark and with a terminator. They last as long as the context. */
struct source {
    const char *name; /* for messages */
    const char *bytes;
    size_t size;
    struct owned *storage; /* to free them sooner */
};

/* "-" is standard input. */
struct source source_read(lgl_context *context, const char *path);
bool has_suffix(const char *name, const char *suffix);

/* Input: tools/command/input.c */

/* A module as it was read, and how to legalize it. */
struct input {
    lgl_module *module;
    /* From the command line; failing that from a reproducer; failing that, for the target, from the module's triple.
     * Change them freely. The target outlives them. */
    lgl_options *options;
    struct bridge *bridge; /* the LLVM module that it came from, or NULL */
    struct expectation expectation;
    struct around *around; /* what --around shows, or NULL for all */
};

/* Reads LLVM IR, bitcode or .dag text, told apart by content. For a second copy of the module, read it again. */
struct input input_read(const struct command *command, const struct source *source);
/* Frees the module, the options and the bridge. */
void input_free(struct input *input);

/* A built-in target's name, or a description's path. A mistyped name is a usage error. */
lgl_target *target_named(const struct command *command, const char *name);

/* Picking functions: tools/command/pick.c. Each makes declarations of those that --function does not name. */

void pick_functions(const struct command *command, const char *file_name, lgl_module *module);
/* Between parsing and reading. It also hands on --vscale and the listener. */
void prepare_bridge(const struct command *command, const char *file_name, struct bridge *bridge);

/* Makes declarations of the aliases and data that name a function's body, if that is gone. */
void forget_lost_bodies(lgl_module *module);

/* --keep-going: tools/command/refusals.c */

/* A listener that lasts as long as the context. */
struct refusal_listener *collect_refusals(lgl_context *context);
/* Tells the listener of each function that the backend for --emit refuses, and drops its body. */
void try_backend(const struct command *command, const struct input *input);
/* Prints them, grouped by cause. The input that they came from must still be there. */
void report_refusals(struct refusal_listener *listener, const char *file_name);

/* Statistics: tools/command/statistics.c */

/* Fills in the node counts of a module that is not legalized. */
void count_nodes_unchanged(lgl_module *module);
/* In the scratch arena. */
const char *statistics_json(const lgl_module *module, double seconds);
/* Sends it where --stats says, if anywhere. */
void statistics_write(const struct command *command, const char *json);

/* Formats: tools/command/emit.c */

struct rendering {
    const char *bytes; /* in the scratch arena, or longer lived */
    size_t size;
};

/* The target to legalize for, if the result is to be written in this format. */
lgl_target *target_for_emitting(enum emit emit, lgl_target *target);
struct rendering render(enum emit emit, const struct input *input, bool legalized);

/* Output: tools/command/output.c. What a subcommand prints on stdout is checked by main. */

/* Writes all of it, or fails and leaves the file as it was. NULL and "-" are standard output. */
void output_write(lgl_context *context, const char *path, const char *bytes, size_t size);
/* Whether it is a plain file or not there yet, so that a second write replaces the first. */
bool output_is_replaceable(const char *path);
/* Fails if anything that was printed on standard output did not arrive. */
void output_flush(lgl_context *context);
/* Fails if a trace or statistics were asked for on standard error, and did not arrive. */
void output_check_reports(const struct command *command);

static inline bool is_standard_stream(const char *path)
{
    return !path || !strcmp(path, "-");
}

#endif
