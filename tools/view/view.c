/* `legalize view`: legalizes under the recorder, and fills page.html with the style, the logs and the script. */
#include "tools/view/view.h"
#include "tools/view/record.h"

/* targets/records/embed makes these of tools/view/page.*. */
extern const struct embedded_file {
    const char *name, *text;
} page_files[];

static const char *page_files_of(lgl_context *context, const char *suffix)
{
    struct text all = {.context = context};
    for (const struct embedded_file *file = page_files; file->name; file++)
        if (has_suffix(file->name, suffix))
            text_add(&all, file->text);
    return text_string(&all);
}

static void add_attribute(struct text *page, const char *name, const char *words)
{
    text_format(page, " data-%s=\"", name);
    for (; *words; words++) {
        if (strchr("\"&<", *words))
            text_format(page, "&#%d;", *words);
        else
            text_append(page, words, 1);
    }
    text_add(page, "\"");
}

/* Each log is parsed only when its function is chosen. */
static void add_runs(struct text *page, const struct recording *recording, const char *title)
{
    text_add(page, "<script id=\"strings\" type=\"application/json\">");
    print_log_strings(page, &recording->writer);
    text_add(page, "</script>\n");
    for (uint32_t i = 0; i < recording->runs.count; i++) {
        const struct recorded_run *run = &recording->runs.items[i];
        text_format(page, "<script class=\"run\" type=\"text/plain\" data-steps=\"%ju\"", (uintmax_t)run->steps);
        add_attribute(page, "name", run->name);
        if (!i)
            add_attribute(page, "title", title);
        if (recording->has_failed && i + 1 == recording->runs.count)
            add_attribute(page, "failed", "true");
        text_add(page, ">");
        text_append(page, run->log.items, run->log.count);
        text_add(page, "</script>\n");
    }
}

/* Adds the template up to the mark, and returns what follows that. */
static const char *add_until(struct text *page, const char *template, const char *mark)
{
    const char *found = strstr(template, mark);
    text_append(page, template, (size_t)(found - template));
    return found + strlen(mark);
}

static void write_page(const struct command *command, const struct recording *recording, const char *title)
{
    struct text page = {.context = command->context};
    const char *rest = add_until(&page, page_files_of(page.context, ".html"), "{{style}}");
    text_add(&page, page_files_of(page.context, ".css"));
    rest = add_until(&page, rest, "{{runs}}");
    add_runs(&page, recording, title);
    rest = add_until(&page, rest, "{{script}}");
    text_add(&page, page_files_of(page.context, ".js"));
    text_add(&page, rest);
    output_write(command->context, command->given[OPTION_OUTPUT], page.bytes.items, page.bytes.count);
}

static lgl_status legalize_guarded(const struct input *input)
{
    lgl_context *context = input->module->context;
    struct guard guard;
    if (GUARD_FAILED(context, &guard))
        return context->status;
    legalize_module(input->module, input->options);
    return guard_leave(context, &guard);
}

/* A run that fails is the one most worth seeing, so its page is written before the failure is passed on. */
enum exit_status view_command(const struct command *command)
{
    lgl_context *context = command->context;
    struct source source = source_read(context, command->files[0]);
    struct input input = input_read(command, &source);
    struct value_names names = value_names_of(&source, &input);
    struct recording *recording = recording_start(input.options, &names);
    lgl_status status = legalize_guarded(&input);
    const char *message = scratch_format(context, "%s", context->message);
    if (status != LGL_OK && status != LGL_ERROR_MEMORY)
        recording_fail(recording, message);
    if (status != LGL_OK && !recording->has_failed)
        fail_in_file(context, source.name);
    if (!recording->runs.count)
        fail(context, LGL_ERROR_INVALID, "%s: there is no run to show, since all of it is legal for %s already",
             source.name, input.options->target->name);
    write_page(command, recording, scratch_format(context, "%s for %s", source.name, input.options->target->name));
    if (status != LGL_OK)
        fail(context, status, "%s: %s\nThe page shows the run up to there.", source.name, message);
    return EXIT_DONE;
}
