/* A growing string in the scratch arena. Start one as `struct text text = {.context = context}`. */
#ifndef DAG_TEXT_H
#define DAG_TEXT_H

#include "dag/support/context.h"

struct text {
    lgl_context *context;
    VECTOR(char) bytes;
};

void text_append(struct text *text, const char *bytes, size_t length);
void text_add(struct text *text, const char *string);
void text_format(struct text *text, const char *format, ...) PRINTF_LIKE(2);
/* The bytes so far, terminated. */
const char *text_string(struct text *text);

const char *scratch_format(lgl_context *context, const char *format, ...) PRINTF_LIKE(2);

#endif
