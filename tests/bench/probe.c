/* Times what the command's --stats cannot: `probe MODE TARGET FILE` prints one figure a line, after its name.
 * tests/bench/compare.py runs it. The file is LLVM IR for the mode `bridge`, and .dag text for the others. */
#include "tools/command/allocator.h"
#include "tools/command/command.h"
#include "tools/llvm/source.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <pthread.h>
#include <stdlib.h>

/* One thread's work, in a context of its own. */
struct job {
    const struct mode *mode;
    const char *target_name, *path;
    pthread_barrier_t *ready;
    lgl_context *context;
    lgl_options *options;
    struct source source;
};

struct mode {
    const char *name;
    void (*measure)(const struct job *job);
    lgl_context *(*new_context)(void);
    unsigned threads; /* 1 or 2 */
};

static _Noreturn void stop(const char *message)
{
    fprintf(stderr, "probe: %s\n", message);
    _Exit(EXIT_FAILURE);
}

/* Linking jemalloc replaces `malloc`, so glibc's own is looked up in glibc itself. */
static struct {
    void *(*malloc)(size_t);
    void *(*realloc)(void *, size_t);
    void (*free)(void *);
} glibc;

static void *glibc_allocate(void *user, size_t size)
{
    (void)user;
    return glibc.malloc(size);
}

static void *glibc_resize(void *user, void *block, size_t old_size, size_t new_size)
{
    (void)user, (void)old_size;
    return glibc.realloc(block, new_size);
}

static void glibc_release(void *user, void *block, size_t size)
{
    (void)user, (void)size;
    glibc.free(block);
}

static lgl_context *context_on_glibc(void)
{
    void *library = dlopen(LIBC_SO, RTLD_NOW);
    if (!library)
        stop(dlerror());
    glibc.malloc = dlsym(library, "malloc");
    glibc.realloc = dlsym(library, "realloc");
    glibc.free = dlsym(library, "free");
    return lgl_context_new(&(lgl_allocator){glibc_allocate, glibc_resize, glibc_release, NULL});
}

static void report(const char *name, double figure)
{
    printf("%s %.9f\n", name, figure);
}

/* The seconds since `*mark`, which moves to now. */
static double lap(double *mark)
{
    double start = *mark;
    *mark = seconds_now();
    return *mark - start;
}

static lgl_module *parse_source(const struct job *job)
{
    return parse_module(job->context, job->path, job->source.bytes, job->source.size, NULL);
}

static void measure_legalizing(const struct job *job)
{
    lgl_module *module = parse_source(job);
    pthread_barrier_wait(job->ready);
    double start = seconds_now();
    legalize_module(module, job->options);
    report("legalize", lap(&start));
}

static void measure_text(const struct job *job)
{
    struct text text = {.context = job->context};
    double mark = seconds_now();
    lgl_module *module = parse_source(job);
    report("parse", lap(&mark));
    print_module(&text, module);
    report("print", lap(&mark));
}

/* The command's steps for --emit=llvm. The bridge's first step includes our scan for limits, and its last
 * includes LLVM's printer: each is run again alone, to move its time to the right side. */
static void measure_bridge(const struct job *job)
{
    const struct source *source = &job->source;
    size_t size;
    double mark = seconds_now();
    struct bridge *bridge = bridge_parse(job->context, job->path, source->bytes, source->size);
    double parsing = lap(&mark);
    check_text_limits(bridge, job->path, source->bytes, source->size);
    double scanning = lap(&mark);
    lgl_module *module = bridge_read(bridge, job->options->target, false);
    double reading = lap(&mark);
    legalize_module(module, job->options);
    double legalizing = lap(&mark);
    bridge_write(bridge, module, job->options->target, &size);
    double writing = lap(&mark);
    char *printed = LLVMPrintModuleToString(bridge->module);
    double printing = lap(&mark);
    LLVMDisposeMessage(printed);
    report("parser", parsing - scanning);
    report("reader", reading + scanning);
    report("legalize", legalizing);
    report("writer", writing - printing);
    report("printer", printing);
}

static const struct mode modes[] = {
    {"legalize", measure_legalizing, context_on_own_arena, 1}, {"glibc", measure_legalizing, context_on_glibc, 1},
    {"threads", measure_legalizing, context_on_own_arena, 2},  {"text", measure_text, context_on_own_arena, 1},
    {"bridge", measure_bridge, context_on_own_arena, 1},
};

static void *run_job(void *argument)
{
    struct job *job = argument;
    job->context = job->mode->new_context();
    if (!job->context)
        stop("out of memory");
    struct guard guard;
    if (GUARD_FAILED(job->context, &guard))
        stop(job->context->message);
    job->options = options_new(target_builtin(job->context, job->target_name));
    job->source = source_read(job->context, job->path);
    job->mode->measure(job);
    guard_leave(job->context, &guard);
    lgl_context_free(job->context);
    return NULL;
}

/* The first job is the main thread's, as in the command: glibc gives other threads a different kind of heap. */
static void run_mode(const struct mode *mode, const char *target_name, const char *path)
{
    bool is_paired = mode->threads == 2;
    pthread_barrier_t ready;
    pthread_t thread;
    struct job first = {.mode = mode, .target_name = target_name, .path = path, .ready = &ready}, second = first;
    pthread_barrier_init(&ready, NULL, mode->threads);
    if (is_paired && pthread_create(&thread, NULL, run_job, &second))
        stop("cannot start a thread");
    run_job(&first);
    if (is_paired)
        pthread_join(thread, NULL);
}

int main(int count, char **arguments)
{
    for (size_t i = 0; count == 4 && i < COUNT_OF(modes); i++)
        if (!strcmp(arguments[1], modes[i].name)) {
            run_mode(&modes[i], arguments[2], arguments[3]);
            return EXIT_SUCCESS;
        }
    stop("usage: probe legalize|glibc|threads|text|bridge TARGET FILE");
}
