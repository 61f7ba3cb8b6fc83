/* A candidate is judged in a child process, from its text, just as `legalize` would read it. The child reports how
 * the run failed. Two failures are the same if their messages agree once the particulars are taken out. */
#include "tools/reduce/judge.h"
#include "dag/verify/verify.h"

#include "tools/eval/eval.h"
#include "tools/reduce/child.h"

#include <sys/stat.h>
#include <unistd.h>

/* Candidates that are right, or never return, use up the evaluator's whole budget. So it starts small. */
enum { MOST_HASTE = 6, HASTE_STEP = 2 };
/* How long a candidate may take, beside the input. Dropping a node can make a loop endless. */
enum { LEAST_SECONDS = 10, MOST_SLOWDOWN = 10 };

/* A report starts with this once the candidate is made. Without it, there was no candidate. */
static const char judged[] = "judged:";
static const char wrong_result[] = "a wrong result";

struct judge judge_new(const struct command *command)
{
    const char *folder = temporary_folder(command->context);
    return (struct judge){.command = command,
                          .candidate = scratch_format(command->context, "%s/candidate.dag", folder),
                          .translated = scratch_format(command->context, "%s/translated", folder),
                          .folder = folder,
                          .tests_llvm = is_llvm_format(command->emit),
                          .evaluates = !command->given[OPTION_NO_LEGALIZE]};
}

/* The candidate holds the options already. */
static struct input read_candidate(const struct judge *judge)
{
    struct command plain = *judge->command;
    plain.target = NULL;
    plain.function_count = 0;
    plain.given[OPTION_TRACE] = NULL;
    struct source source = source_read(plain.context, judge->candidate);
    return input_read(&plain, &source);
}

/* Its translation gets those same options. */
static struct input read_translated(const struct judge *judge)
{
    struct command plain = *judge->command;
    lgl_options *options = read_candidate(judge).options;
    plain.target = options->target;
    plain.function_count = 0;
    struct source source = source_read(plain.context, judge->translated);
    struct input input = input_read(&plain, &source);
    input.options = options;
    return input;
}

typedef struct input input_reader(const struct judge *judge);

static void look_for_wrong_result(const struct judge *judge, lgl_module *original, const struct input *legalized)
{
    struct eval_options options = {
        .target = legalized->options->target, .seed = legalized->options->seed, .haste = judge->haste};
    for (symbol_id id = 1; id <= original->symbols.count; id++) {
        lgl_function *f = symbol_at(original, id)->function;
        if (f && eval_compare_namesake(f, legalized->module, &options).outcome == EVAL_DIFFERS)
            fail(f->context, LGL_ERROR_INVARIANT, "in @%s: %s", f->symbol->name, wrong_result);
    }
}

static void run_legalizer(const struct judge *judge, input_reader *read_input)
{
    const struct command *command = judge->command;
    struct input input = read_input(judge);
    if (!command->given[OPTION_NO_LEGALIZE]) {
        legalize_module(input.module, input.options);
        verify_module(input.module);
    }
    if (judge->evaluates)
        look_for_wrong_result(judge, read_input(judge).module, &input);
    if (command->given[OPTION_EMIT])
        render(command->emit, &input, !command->given[OPTION_NO_LEGALIZE]);
}

/* A test may change or remove its file, so it gets a copy. Returns the path. */
static const char *copy_for_test(const struct judge *judge)
{
    lgl_context *context = judge->command->context;
    bool is_bitcode = judge->command->emit == EMIT_BC;
    const char *path = scratch_format(context, "%s/test.%s", judge->folder,
                                      is_bitcode          ? "bc"
                                      : judge->tests_llvm ? "ll"
                                                          : "dag");
    struct input input = read_candidate(judge); /* what does not parse is no candidate */
    struct source source = source_read(context, judge->candidate);
    struct rendering text = judge->tests_llvm ? render(is_bitcode ? EMIT_BC : EMIT_LLVM, &input, false)
                                              : (struct rendering){source.bytes, source.size};
    output_write(context, path, text.bytes, text.size);
    return path;
}

static bool is_program(const char *path)
{
    struct stat found;
    return !stat(path, &found) && S_ISREG(found.st_mode) && !access(path, X_OK);
}

/* The test is a program's path, or else a shell command. Either way the file is its last argument. */
static void run_test(const struct judge *judge)
{
    lgl_context *context = judge->command->context;
    const char *test = judge->command->given[OPTION_TEST];
    const char *file = copy_for_test(judge);
    if (is_program(test))
        execl("/bin/sh", "sh", "-c", "\"$0\" \"$1\"", scratch_format(context, strchr(test, '/') ? "%s" : "./%s", test),
              file, (char *)NULL);
    else
        execl("/bin/sh", "sh", "-c", scratch_format(context, "%s \"$1\"", test), "sh", file, (char *)NULL);
    fail(context, LGL_ERROR_INVALID, "cannot run /bin/sh");
}

struct hearing {
    const struct judge *judge;
    candidate_maker *make; /* NULL if the candidate is there */
    void *user;
    bool is_translated;
};

static void hold_hearing(void *user, int report)
{
    const struct hearing *hearing = user;
    if (hearing->make && !hearing->make(hearing->user))
        return;
    dprintf(report, "%s", judged);
    if (hearing->judge->command->given[OPTION_TEST])
        run_test(hearing->judge);
    else
        run_legalizer(hearing->judge, hearing->is_translated ? read_translated : read_candidate);
}

/* How it failed; "" if it did not; NULL if there was no candidate. */
static const char *hear(struct hearing hearing)
{
    const char *report = run_in_child(hearing.judge->command->context, hold_hearing, &hearing, hearing.judge->seconds);
    return was_interrupted() || strncmp(report, judged, strlen(judged)) != 0 ? NULL : report + strlen(judged);
}

/* How much of the text here is a particular: a number, a name such as `%12`, or a vector's wrapping. */
static size_t particular_at(const char *at)
{
    static const char digits[] = "0123456789";
    if (strchr("%@^", *at))
        return strcspn(at, " ,:()\n");
    if (*at == '<' && !strncmp(at + 1 + strspn(at + 1, digits), " x ", 3))
        return 1 + strspn(at + 1, digits) + 3;
    return *at == '>' ? 1 : strspn(at, digits);
}

/* An invariant's name; or the message's first line without its place and particulars, which shrinking changes. */
static const char *cause_of(lgl_context *context, const char *message)
{
    static const char before_name[] = "invariant '";
    const char *invariant = strstr(message, before_name);
    if (invariant) {
        const char *name = invariant + strlen(before_name);
        return scratch_format(context, "%.*s", (int)strcspn(name, "'"), name);
    }
    if (!strncmp(message, "in @", 4) && strstr(message, ": "))
        message = strstr(message, ": ") + strlen(": ");
    struct text cause = {.context = context};
    while (*message && *message != '\n') {
        size_t skipped = particular_at(message);
        text_append(&cause, message, !skipped);
        message += skipped ? skipped : 1;
    }
    return text_string(&cause);
}

/* A lack of memory is no fault of the input's. Our own code exits with 1, in silence here, only for that. */
static const char *hear_input(const struct judge *judge)
{
    const char *failure = hear((struct hearing){.judge = judge});
    bool has_exited = failure && !judge->command->given[OPTION_TEST] && !strcmp(failure, "exit status 1");
    if (has_exited || (failure && has_suffix(failure, "out of memory")))
        fail(judge->command->context, LGL_ERROR_MEMORY, "out of memory");
    return failure;
}

static void learn_test(struct judge *judge, const char *name, bool came_from_llvm)
{
    const char *failure = hear_input(judge);
    /* A test that was written for llvm-reduce wants LLVM IR. */
    if (failure && *failure && came_from_llvm && !judge->command->given[OPTION_EMIT]) {
        judge->tests_llvm = true;
        failure = hear_input(judge);
    }
    if (failure && *failure)
        fail(judge->command->context, LGL_ERROR_INVALID,
             "%s: nothing to reduce: the test must exit with 0 on the input, but ends in %s", name, failure);
    fprintf(stderr, "keeping what the test accepts%s\n", judge->tests_llvm ? " as LLVM IR" : "");
}

static void learn_failure(struct judge *judge, const char *name)
{
    lgl_context *context = judge->command->context;
    judge->haste = MOST_HASTE;
    const char *failure = hear_input(judge);
    while (failure && !*failure && judge->haste) {
        judge->haste -= HASTE_STEP;
        failure = hear_input(judge);
    }
    if (!failure)
        return;
    if (!*failure)
        fail(context, LGL_ERROR_INVALID,
             "%s: nothing to reduce: it legalizes, and no wrong result shows; for another symptom, use --test", name);
    fprintf(stderr, "keeping: %.*s\n", (int)strcspn(failure, "\n"), failure);
    judge->failure = failure;
    judge->cause = cause_of(context, failure);
    judge->evaluates = judge_keeps_wrong_result(judge);
}

void judge_learn(struct judge *judge, const char *name, bool came_from_llvm)
{
    double start = seconds_now();
    judge->failure = judge->cause = "";
    if (judge->command->given[OPTION_TEST])
        learn_test(judge, name, came_from_llvm);
    else
        learn_failure(judge, name);
    judge->seconds = LEAST_SECONDS + (unsigned)((double)MOST_SLOWDOWN * (seconds_now() - start));
}

static bool is_same_failure(const struct judge *judge, const char *failure)
{
    return failure && !*failure == !*judge->cause && !strcmp(cause_of(judge->command->context, failure), judge->cause);
}

bool judge_accepts(const struct judge *judge, candidate_maker *make, void *user)
{
    return is_same_failure(judge, hear((struct hearing){judge, make, user, false}));
}

bool judge_suspects(const struct judge *judge, const char *function)
{
    if (strncmp(judge->failure, "in @", strlen("in @")) != 0)
        return false;
    const char *name = judge->failure + strlen("in @");
    size_t length = strlen(function);
    return !strncmp(name, function, length) && (name[length] == ':' || name[length] == ',');
}

struct translating {
    const struct judge *judge;
    enum emit format;
};

static void translate(void *user, int report)
{
    const struct translating *job = user;
    struct input input = read_candidate(job->judge);
    struct rendering text = render(job->format, &input, false);
    output_write(input.module->context, job->judge->translated, text.bytes, text.size);
    (void)report;
}

enum translation judge_translate(const struct judge *judge, enum emit format, bool asks_if_faithful,
                                 const char **complaint)
{
    const struct command *command = judge->command;
    *complaint = run_in_child(command->context, translate, &(struct translating){judge, format}, judge->seconds);
    if (**complaint || !asks_if_faithful)
        return **complaint ? TRANSLATION_INVALID : TRANSLATION_VALID;
    bool is_faithful = command->given[OPTION_TEST] ||
                       is_same_failure(judge, hear((struct hearing){.judge = judge, .is_translated = true}));
    return is_faithful ? TRANSLATION_FAITHFUL : TRANSLATION_VALID;
}

bool judge_keeps_wrong_result(const struct judge *judge)
{
    return !strcmp(judge->cause, wrong_result);
}
