/* The main command: read, legalize, write. Nothing is written until all of the output is known. */
#include "tools/command/command.h"
#include "tools/view/around.h"

static void write_reproducer(const char *path, const struct input *input)
{
    lgl_context *context = input->module->context;
    struct arena_mark mark = arena_mark(&context->scratch);
    struct text text = {.context = context};
    struct reproducer reproducer = reproducer_of(input->module, input->options);
    reproducer.expectation = input->expectation;
    reproducer_print(&text, &reproducer);
    output_write(context, path, text.bytes.items, text.bytes.count);
    arena_release(context, &context->scratch, mark);
}

static bool has_refusals(const struct command *command)
{
    return command->listener && command->listener->count;
}

/* Even once a function is refused, what writes the others may have refusals of its own. */
static struct rendering render_unless_refused(const struct command *command, const struct input *input)
{
    if (command->listener && (command->emit == EMIT_ASM || command->emit == EMIT_C))
        try_backend(command, input);
    if (has_refusals(command) && !(input->bridge && is_llvm_format(command->emit)))
        return (struct rendering){0};
    return render(command->emit, input, !command->given[OPTION_NO_LEGALIZE]);
}

/* Leaving the guard frees the rendering, so it is written first. But a failed write is no fault of the input. */
static void legalize_and_write(const struct command *command, const char *name, const struct input *input)
{
    lgl_context *context = command->context;
    bool legalizes = !command->given[OPTION_NO_LEGALIZE];
    volatile bool is_writing = false;
    struct guard naming_the_input;
    if (GUARD_FAILED(context, &naming_the_input)) {
        if (is_writing)
            fail_again(context);
        if (has_refusals(command))
            report_refusals(command->listener, name);
        fail_in_file(context, name);
    }
    if (!legalizes)
        count_nodes_unchanged(input->module);
    double seconds = legalizes ? legalize_each(input->module, input->options, command->listener) : 0;
    around_finish(input->around);
    const char *statistics = statistics_json(input->module, seconds);
    struct rendering output = render_unless_refused(command, input);
    is_writing = true;
    if (has_refusals(command)) {
        report_refusals(command->listener, name);
        fail(context, LGL_ERROR_UNSUPPORTED, "%s: refused %u in all", name, command->listener->count);
    }
    statistics_write(command, statistics);
    output_check_reports(command);
    output_write(context, command->given[OPTION_OUTPUT], output.bytes, output.size);
    guard_leave(context, &naming_the_input);
}

enum exit_status legalize_command(const struct command *command)
{
    struct source source = source_read(command->context, command->files[0]);
    struct input input = input_read(command, &source);
    /* First, so that it is there even after a crash. */
    if (command->given[OPTION_REPRODUCER])
        write_reproducer(command->given[OPTION_REPRODUCER], &input);
    input.around = around_start(command, &source, &input);
    legalize_and_write(command, source.name, &input);
    return EXIT_DONE;
}
