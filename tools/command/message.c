/* Errors on standard error. */
#include "tools/command/arguments.h"

#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

const char *in_colour(FILE *stream, const char *code)
{
    const char *refusal = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    bool wanted = !(refusal && *refusal) && !(terminal && !strcmp(terminal, "dumb"));
    return wanted && isatty(fileno(stream)) ? code : "";
}

void report_error(const char *message)
{
    /* A message about a place in a file has its own "error:", after the place. */
    static const char label[] = "error:";
    const char *found = strstr(message, label);
    if (found && memchr(message, '\n', (size_t)(found - message)))
        found = NULL;
    fflush(stdout);
    if (found)
        fwrite(message, 1, (size_t)(found - message), stderr);
    else
        fputs("legalize: ", stderr);
    fprintf(stderr, "%s%s%s%s%s\n", in_colour(stderr, RED), label, in_colour(stderr, PLAIN), found ? "" : " ",
            found ? found + strlen(label) : message);
}

bool names_file(const char *message, const char *name)
{
    return !strncmp(message, name, strlen(name)) && message[strlen(name)] == ':';
}

void fail_in_file(lgl_context *context, const char *name)
{
    if (!names_file(context->message, name))
        prefix_message(context, "%s: ", name);
    fail_again(context);
}

void usage_error(const struct command *command, const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    report_error(message);
    fprintf(stderr, "Try '%s --help'.\n", invocation(command));
    lgl_context_free(command->context);
    exit(EXIT_USAGE);
}
