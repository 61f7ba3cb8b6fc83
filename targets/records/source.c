/* Reading files, finding includes, and showing a place in a message. */
#include "targets/records/records.h"

#include "dag/support/source_text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { READ_SIZE = 4096, INCLUDE_STEPS = 256 };

static struct source *add_source(struct records *records, const char *path, const char *text, size_t length)
{
    size_t skipped = byte_order_mark_length(text);
    const struct source *last = records->sources.count ? records->sources.items[records->sources.count - 1] : NULL;
    place_id start = last ? last->start + last->length + 1 : 0;
    if (length >= UINT32_MAX - start)
        fail(records->context, LGL_ERROR_LIMIT, "%s: the description exceeds the size limit of 4 GB", path);
    struct source *source = SCRATCH(records->context, struct source, 1);
    *source =
        (struct source){.path = path, .text = text + skipped, .length = (uint32_t)(length - skipped), .start = start};
    SCRATCH_PUSH(records->context, records->sources, source);
    return source;
}

struct source *source_from_text(struct records *records, const char *path, const char *text, size_t length)
{
    return add_source(records, path, arena_string(records->context, &records->context->scratch, text, length), length);
}

struct source *source_embedded(struct records *records, const char *path, const char *text)
{
    struct source *source = add_source(records, path, text, strlen(text));
    source->embedded = true;
    return source;
}

/* Closes the file, also on failure. Returns 0 or an errno. */
static int read_and_close(struct records *records, FILE *file, struct text *text)
{
    lgl_context *context = records->context;
    struct guard guard;
    if (GUARD_FAILED(context, &guard)) {
        (void)fclose(file);
        fail_again(context);
    }
    char block[READ_SIZE];
    while (!feof(file) && !ferror(file))
        append_within_budget(records, text, block, fread(block, 1, sizeof block, file));
    int error = ferror(file) ? errno : 0;
    (void)fclose(file);
    guard.scratch = arena_mark(&context->scratch); /* the text outlives the guard */
    guard_leave(context, &guard);
    return error;
}

/* NULL, with *error set, if it cannot be read. */
static struct source *read_source(struct records *records, const char *path, int *error)
{
    struct stat status;
    struct text text = {.context = records->context};
    FILE *file = stat(path, &status) ? NULL : fopen(path, "rbe");
    *error = file ? read_and_close(records, file, &text) : errno;
    if (!file || *error)
        return NULL;
    struct source *source = add_source(records, path, text_string(&text), text.bytes.count);
    source->device = status.st_dev;
    source->inode = status.st_ino;
    return source;
}

struct source *source_from_file(struct records *records, const char *path)
{
    int error;
    struct source *source = read_source(records, path, &error);
    if (!source)
        fail(records->context, LGL_ERROR_INVALID, "%s: cannot read: %s", path, strerror(error));
    return source;
}

/* NULL if there is no such file. */
static struct source *include_file(struct records *records, place_id place, const char *path)
{
    int error;
    struct source *source = read_source(records, path, &error);
    if (!source && error != ENOENT && error != ENOTDIR)
        REJECT(records, place, "cannot read '%s': %s", path, strerror(error));
    return source;
}

static struct source *find_include(struct records *records, place_id place, const char *name)
{
    const struct source *includer = source_at(records, place);
    const char *slash = strrchr(includer->path, '/');
    struct source *source = NULL;
    if (slash && name[0] != '/') {
        int directory = (int)(slash - includer->path);
        source =
            include_file(records, place, scratch_format(records->context, "%.*s/%s", directory, includer->path, name));
    }
    if (!source && !includer->embedded)
        source = include_file(records, place, name);
    for (const struct embedded_file *file = records->library; !source && file->name; file++)
        if (!strcmp(file->name, name))
            source = source_embedded(records, file->name, file->text);
    return source;
}

static _Noreturn void reject_include_cycle(struct records *records, place_id place, const struct source *first,
                                           const struct source *again)
{
    const char *cycle = again->path;
    for (const struct source *source = again; source != first; source = source->includer)
        cycle = scratch_format(records->context, "%s -> %.*s", source->includer->path, MESSAGE_SIZE / 2, cycle);
    REJECT(records, place, "include cycle: %s", cycle);
}

struct source *source_include(struct records *records, place_id place, const char *name)
{
    spend_steps(records, INCLUDE_STEPS);
    struct source *source = find_include(records, place, name);
    if (!source)
        REJECT(records, place, "cannot find the included file '%s'", name);
    source->includer = source_at(records, place);
    for (const struct source *outer = source->includer; outer && source->inode; outer = outer->includer)
        if (outer->inode == source->inode && outer->device == source->device)
            reject_include_cycle(records, place, outer, source);
    return source;
}

struct source *source_at(const struct records *records, place_id place)
{
    uint32_t low = 0;
    for (uint32_t high = records->sources.count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        *(records->sources.items[middle]->start <= place ? &low : &high) = middle;
    }
    return records->sources.items[low];
}

uint32_t td_line_at(struct records *records, place_id place)
{
    struct source *source = source_at(records, place);
    if (!source->line_starts.count)
        for (uint32_t i = 0; i <= source->length; i++)
            if (!i || source->text[i - 1] == '\n')
                SCRATCH_PUSH(records->context, source->line_starts, source->start + i);
    uint32_t low = 0;
    for (uint32_t high = source->line_starts.count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        *(source->line_starts.items[middle] <= place ? &low : &high) = middle;
    }
    return low + 1;
}

static uint32_t bytes_before_in_line(struct records *records, place_id place)
{
    uint32_t line = td_line_at(records, place);
    return place - source_at(records, place)->line_starts.items[line - 1];
}

const char *td_place_name(struct records *records, place_id place)
{
    return scratch_format(records->context, "%s:%u:%u", source_at(records, place)->path, td_line_at(records, place),
                          bytes_before_in_line(records, place) + 1);
}

void td_fail_at(struct records *records, place_id place, lgl_status status, const char *message)
{
    struct text text = {.context = records->context};
    text_format(&text, "%s: error: %.*s\n", td_place_name(records, place), MESSAGE_SIZE / 2, message);
    const struct source *source = source_at(records, place);
    const char *spot = source->text + (place - source->start);
    show_line(&text, spot - bytes_before_in_line(records, place), spot);
    const struct record *def = records->current;
    for (uint32_t i = 0; def && i < def->places.count; i++)
        if (def->places.items[i] != place)
            text_format(&text, "\n%s: note: %s", td_place_name(records, def->places.items[i]),
                        i ? "from this defm" : "in this def");
    records->reported = true;
    fail(records->context, status, "%s", text_string(&text));
}

void td_reject_feature(struct records *records, place_id place, const char *feature)
{
    td_fail_at(records, place, LGL_ERROR_UNSUPPORTED,
               scratch_format(records->context, "%s is a TableGen feature outside the supported subset", feature));
}
