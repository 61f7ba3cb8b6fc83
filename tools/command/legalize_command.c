/* The main command: read, legalize, write. Nothing is written until all of the output is known. */
#include "tools/command/command.h"
#include "tools/llvm/bridge.h"

/* Adds what is known of the node that legalization stopped at: its LLVM instruction, and its place in the source. */
static _Noreturn void fail_with_origin(const lgl_function *f)
{
    lgl_context *context = f->context;
    struct location location = location_at(f, f->failed_location);
    struct text message = {.context = context};
    text_add(&message, context->message);
#ifdef HAVE_LLVM
    if (location.origin)
        text_format(&message, "\n%s", bridge_quote(context, location.origin));
#endif
    const char *file = debug_file_name(context, location.scope);
    if (file && location.line)
        text_format(&message, "\n  from %s:%u:%u", file, location.line, location.column);
    fail(context, context->status, "%s", text_string(&message));
}

double legalize_module(lgl_module *module, const lgl_options *options)
{
    double seconds = 0;
    uint32_t count = module->symbols.count; /* the routines that get added are legal already */
    for (symbol_id id = 1; id <= count; id++) {
        struct symbol *symbol = symbol_at(module, id);
        if (symbol->function) {
            double start = seconds_now();
            if (lgl_legalize(symbol->function, options) != LGL_OK)
                fail_with_origin(symbol->function);
            seconds += seconds_now() - start;
        } else if (symbol->kind == SYMBOL_FUNCTION) {
            legalize_declaration(symbol, options->target);
        }
    }
    return seconds;
}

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
        fail_in_file(context, name);
    }
    if (!legalizes)
        count_nodes_unchanged(input->module);
    double seconds = legalizes ? legalize_module(input->module, input->options) : 0;
    const char *statistics = statistics_json(input->module, seconds);
    struct rendering output = render(command->emit, input, legalizes);
    is_writing = true;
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
    legalize_and_write(command, source.name, &input);
    return EXIT_DONE;
}
