/* The `legalize` command: reads the command line, and runs a subcommand under a guard. */
#include "tools/command/allocator.h"
#include "tools/command/arguments.h"
#include "tools/eval/no_memory.h"

#include <signal.h>

static enum exit_status dispatch(lgl_context *context, int count, char **arguments)
{
    struct command command = parse_arguments(context, count, arguments);
    enum exit_status status = EXIT_DONE;
    if (asks_for_information(&command))
        print_information(&command);
    else
        status = command.subcommand->run(&command);
    output_flush(context);
    if (status == EXIT_DONE)
        output_check_reports(&command);
    return status;
}

static enum exit_status dispatch_guarded(lgl_context *context, int count, char **arguments)
{
    struct guard guard;
    if (GUARD_FAILED(context, &guard)) {
        report_error(context->message);
        return exit_status_of(context->status);
    }
    enum exit_status status = dispatch(context, count, arguments);
    guard_leave(context, &guard);
    return status;
}

int main(int argc, char **argv)
{
    /* A closed pipe or a file size limit becomes a failed write, with a message. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    exit_when_gmp_lacks_memory();
    lgl_context *context = context_on_own_arena();
    if (!context)
        exit_without_memory();
    enum exit_status status = dispatch_guarded(context, argc - 1, argv + 1);
    lgl_context_free(context);
    return (int)status;
}
