/* Failure and memory. The backend keeps nothing from one symbol to the next, so it frees all of its memory at once. */
#include "s390x/backend.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_MESSAGE = 1024 };

struct allocation {
    struct allocation *previous;
    uint64_t bytes[];
};

void give_up(backend *b, lgl_status status, const char *format, ...)
{
    char message[LONGEST_MESSAGE] = "";
    int length = b->f.graph ? snprintf(message, sizeof message, "in @%.256s: ", lgl_function_name(b->f.graph)) : 0;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message + length, sizeof message - (size_t)length, format, arguments);
    va_end(arguments);
    lgl_location at = b->f.at_hand ? b->f.at_hand->location : (lgl_location){0};
    if (at.line && at.file)
        snprintf(message + strlen(message), sizeof message - strlen(message), "\n  from %s:%u:%u", at.file, at.line,
                 at.column);
    lgl_context_report(b->context, status, message);
    longjmp(b->failure, 1);
}

void check_call(backend *b, bool succeeded)
{
    if (!succeeded)
        longjmp(b->failure, 1);
}

void *allocate(backend *b, size_t count, size_t size)
{
    struct allocation *allocation = calloc(1, sizeof *allocation + count * size);
    if (!allocation)
        give_up(b, LGL_ERROR_MEMORY, "out of memory");
    allocation->previous = b->memory;
    b->memory = allocation;
    return allocation->bytes;
}

const char *format_string(backend *b, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *string = NEW(b, char, size);
    va_start(arguments, format);
    vsnprintf(string, size, format, arguments);
    va_end(arguments);
    return string;
}

void forget_symbol(backend *b)
{
    while (b->memory) {
        struct allocation *allocation = b->memory;
        b->memory = allocation->previous;
        free(allocation);
    }
    lgl_schedule_free(b->f.schedule);
    b->f = (struct function){0};
}
