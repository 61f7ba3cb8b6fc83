/* Reads a file or a stream whole. */
#include "tools/command/command.h"

#include <errno.h>
#include <stdlib.h>

static const size_t largest_file = (size_t)1 << 31;

enum { FIRST_CAPACITY = 1 << 16 };

/* A file's bytes come from malloc, so that they do not count as the library's memory. */
struct buffer {
    struct owned owned;
    FILE *stream;
    char *bytes;
};

static void close_stream(struct buffer *buffer)
{
    if (buffer->stream && buffer->stream != stdin)
        fclose(buffer->stream);
    buffer->stream = NULL;
}

static void destroy_buffer(lgl_context *context, struct owned *owned)
{
    struct buffer *buffer = (struct buffer *)owned;
    close_stream(buffer);
    free(buffer->bytes);
    memory_release(context, buffer, sizeof *buffer);
}

/* Returns the size. A read that fills less than its room has met the end, or an error. */
static size_t read_to_end(lgl_context *context, struct buffer *buffer, const char *name)
{
    for (size_t size = 0, capacity = FIRST_CAPACITY;; capacity *= 2) {
        if (size >= largest_file)
            fail(context, LGL_ERROR_LIMIT, "cannot read %s: it is too large", name);
        char *grown = realloc(buffer->bytes, capacity + 1);
        if (!grown)
            fail(context, LGL_ERROR_MEMORY, "cannot read %s: out of memory", name);
        buffer->bytes = grown;
        size += fread(grown + size, 1, capacity - size, buffer->stream);
        grown[size] = '\0';
        if (size < capacity)
            return size;
    }
}

struct source source_read(lgl_context *context, const char *path)
{
    const char *name = is_standard_stream(path) ? "<stdin>" : path;
    struct buffer *buffer = owned_new(context, sizeof *buffer, destroy_buffer);
    buffer->stream = is_standard_stream(path) ? stdin : fopen(path, "rb");
    size_t size = buffer->stream ? read_to_end(context, buffer, name) : 0;
    if (!buffer->stream || ferror(buffer->stream))
        fail(context, LGL_ERROR_INVALID, "cannot read %s: %s", name, strerror(errno));
    close_stream(buffer);
    size_t mark = byte_order_mark_length(buffer->bytes);
    return (struct source){name, buffer->bytes + mark, size - mark, &buffer->owned};
}

bool has_suffix(const char *name, const char *suffix)
{
    return strlen(name) >= strlen(suffix) && !strcmp(name + strlen(name) - strlen(suffix), suffix);
}
