/* `legalize replay`: runs reproducers, and compares what happens with what they expect. */
#include "tools/command/command.h"
#include "tools/eval/eval.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

struct tally {
    unsigned passed, failed;
    enum exit_status status; /* the worst so far */
};

static void record(struct tally *tally, const char *path, enum exit_status status, const char *remark)
{
    bool passed = status == EXIT_DONE;
    printf("%s%s%s ", in_colour(stdout, passed ? GREEN : RED), passed ? "PASS" : "FAIL", in_colour(stdout, PLAIN));
    if (!names_file(remark, path))
        printf("%s%s", path, *remark ? ": " : "");
    puts(remark);
    fflush(stdout);
    *(passed ? &tally->passed : &tally->failed) += 1;
    if (status > tally->status)
        tally->status = status;
}

static void verify_against_original(const struct command *command, const struct source *source,
                                    const struct input *legalized)
{
    struct input original = input_read(command, source);
    struct eval_options options = {.target = legalized->options->target, .seed = legalized->options->seed};
    struct eval_verdict verdict = eval_compare_modules(original.module, legalized->module, &options);
    if (verdict.outcome == EVAL_DIFFERS)
        fail(command->context, LGL_ERROR_INVARIANT, "wrong result: %s", verdict.explanation);
    if (verdict.outcome == EVAL_NOT_RUN)
        fail(command->context, LGL_ERROR_UNSUPPORTED, "not verified: %s", verdict.explanation);
}

static lgl_status try_legalizing(const struct command *command, const struct source *source, const struct input *input)
{
    struct guard guard;
    if (GUARD_FAILED(command->context, &guard))
        return command->context->status;
    legalize_module(input->module, input->options);
    verify_module(input->module);
    if (input->expectation.kind == EXPECT_VERIFIES)
        verify_against_original(command, source, input);
    return guard_leave(command->context, &guard);
}

/* Fails unless the file does what it expects. Returns a remark. */
static const char *replay(const struct command *command, const char *path)
{
    lgl_context *context = command->context;
    struct source source = source_read(context, path);
    struct input input = input_read(command, &source);
    const char *words = input.expectation.words;
    lgl_status status = try_legalizing(command, &source, &input);
    if (input.expectation.kind != EXPECT_FAILS) {
        if (status != LGL_OK)
            fail_again(context);
        return "";
    }
    if (status == LGL_OK)
        fail(context, LGL_ERROR_INVARIANT, "expected to fail with '%s', but it legalized", words);
    if (!strstr(context->message, words))
        fail(context, status, "expected to fail with '%s', but: %s", words, context->message);
    return scratch_format(context, "fails as expected: %.*s", (int)strcspn(context->message, "\n"), context->message);
}

/* A target belongs to one context, and gets to another as its description. */
static lgl_target *target_in(lgl_context *context, const lgl_target *target)
{
    struct text description = {.context = context};
    target_write(&description, target);
    const char *text = text_string(&description);
    return target_from_text(context, target->name, text, strlen(text));
}

static void replay_guarded(struct command *command, const char *path, struct tally *tally)
{
    struct guard guard;
    if (GUARD_FAILED(command->context, &guard)) {
        record(tally, path, exit_status_of(command->context->status), command->context->message);
        return;
    }
    if (command->target)
        command->target = target_in(command->context, command->target);
    record(tally, path, EXIT_DONE, replay(command, path));
    guard_leave(command->context, &guard);
}

/* Each file has a context of its own, so that it runs the same alone as in company. */
static void replay_file(const struct command *command, const char *path, struct tally *tally)
{
    struct command own = *command;
    own.context = lgl_context_new(&command->context->allocator);
    if (!own.context)
        fail(command->context, LGL_ERROR_MEMORY, "out of memory");
    replay_guarded(&own, path, tally);
    lgl_context_free(own.context);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

/* Every .dag file in it and below it, by name. Links to folders are not followed, as they can form a loop. */
static void replay_folder(const struct command *command, const char *folder, struct tally *tally)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_visible, alphasort);
    if (count < 0)
        record(tally, folder, EXIT_BAD_INPUT, strerror(errno));
    for (int i = 0; i < count; i++) {
        const char *slash = has_suffix(folder, "/") ? "" : "/";
        const char *path = scratch_format(command->context, "%s%s%s", folder, slash, entries[i]->d_name);
        free(entries[i]);
        struct stat found;
        if (!lstat(path, &found) && S_ISDIR(found.st_mode))
            replay_folder(command, path, tally);
        else if (has_suffix(path, ".dag"))
            replay_file(command, path, tally);
    }
    free(entries);
}

enum exit_status replay_command(const struct command *command)
{
    struct tally tally = {0};
    for (uint32_t i = 0; i < command->file_count; i++) {
        const char *path = command->files[i];
        unsigned before = tally.passed + tally.failed;
        struct stat found;
        if (!stat(path, &found) && S_ISDIR(found.st_mode))
            replay_folder(command, path, &tally);
        else
            replay_file(command, path, &tally);
        if (tally.passed + tally.failed == before)
            record(&tally, path, EXIT_BAD_INPUT, "the folder holds no .dag file");
    }
    printf("%u passed, %u failed\n", tally.passed, tally.failed);
    return tally.status;
}
