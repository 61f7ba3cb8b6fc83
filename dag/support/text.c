/* Growing strings. */
#include "dag/support/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { USUAL_LENGTH = 64 };

/* Where `length` more bytes and a terminator can go. */
static char *room(struct text *text, size_t length)
{
    ARENA_RESERVE(text->context, &text->context->scratch, text->bytes, length + 1);
    return text->bytes.items + text->bytes.count;
}

void text_append(struct text *text, const char *bytes, size_t length)
{
    if (length)
        memcpy(room(text, length), bytes, length);
    text->bytes.count += (uint32_t)length;
}

void text_add(struct text *text, const char *string)
{
    text_append(text, string, strlen(string));
}

__attribute__((format(printf, 2, 0))) static void format_list(struct text *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(room(text, USUAL_LENGTH), USUAL_LENGTH + 1, format, arguments);
    if (length > USUAL_LENGTH)
        (void)vsnprintf(room(text, length), length + 1, format, again);
    va_end(again);
    text->bytes.count += (uint32_t)length;
}

void text_format(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    format_list(text, format, arguments);
    va_end(arguments);
}

const char *text_string(struct text *text)
{
    *room(text, 0) = '\0';
    return text->bytes.items;
}

const char *scratch_format(lgl_context *context, const char *format, ...)
{
    struct text text = {.context = context};
    va_list arguments;
    va_start(arguments, format);
    format_list(&text, format, arguments);
    va_end(arguments);
    return text_string(&text);
}
