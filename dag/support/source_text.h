/* What the readers of `.dag` and `.td` text share. The text is UTF-8, or close to it, and is terminated. */
#ifndef DAG_SOURCE_TEXT_H
#define DAG_SOURCE_TEXT_H

#include "dag/support/text.h"

/* 0 if the text starts with none. */
size_t byte_order_mark_length(const char *start);
size_t count_characters(const char *start, const char *end);
/* Adds the line that holds `place`, or the part of a long one that is near it, and then a line with a caret. */
void show_line(struct text *text, const char *line, const char *place);

#endif
