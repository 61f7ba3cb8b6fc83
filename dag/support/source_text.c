/* Byte-order marks, columns and carets. */
#include "dag/support/source_text.h"

#include <string.h>

enum { SHOWN_BEFORE = 120, SHOWN_AFTER = 80 };

size_t byte_order_mark_length(const char *start)
{
    static const char mark[] = "\xef\xbb\xbf";
    return strncmp(start, mark, strlen(mark)) ? 0 : strlen(mark);
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

size_t count_characters(const char *start, const char *end)
{
    size_t count = 0;
    for (const char *at = start; at < end; at++)
        count += !continues_character(*at);
    return count;
}

/* Tabs stay tabs in both lines, so the caret is right however wide they are drawn. */
void show_line(struct text *text, const char *line, const char *place)
{
    const char *from = place - line > SHOWN_BEFORE ? place - SHOWN_BEFORE : line;
    size_t rest = strcspn(place, "\r\n");
    const char *to = place + (rest > SHOWN_AFTER ? SHOWN_AFTER : rest);
    while (from < place && continues_character(*from))
        from++;
    while (to > place && continues_character(*to))
        to--;
    for (const char *at = from; at < to; at++)
        text_append(text, (unsigned char)*at < ' ' && *at != '\t' ? "?" : at, 1);
    text_add(text, "\n");
    for (const char *at = from; at < place; at++)
        if (!continues_character(*at))
            text_add(text, *at == '\t' ? "\t" : " ");
    text_add(text, "^");
}
