/* Writing the words of `.dag` text. All that is written is ASCII. */
#include "dag/text/lexer.h"

#include <string.h>

void print_number(struct text *text, uint64_t number)
{
    char digits[20];
    size_t first = sizeof digits;
    do
        digits[--first] = (char)('0' + number % 10);
    while (number /= 10);
    text_append(text, digits + first, sizeof digits - first);
}

void print_bytes(struct text *text, const void *bytes, size_t length)
{
    static const char hex[] = "0123456789ABCDEF";
    text_add(text, "\"");
    for (size_t i = 0; i < length; i++) {
        unsigned char c = ((const unsigned char *)bytes)[i];
        if (c == '"' || c == '\\' || c == '\n')
            text_append(text, (char[]){'\\', (char)(c == '\n' ? 'n' : c)}, 2);
        else if (c < ' ' || c > '~')
            text_append(text, (char[]){'\\', hex[c >> 4], hex[c & 15]}, 3);
        else
            text_append(text, (char[]){(char)c}, 1);
    }
    text_add(text, "\"");
}

void print_string(struct text *text, const char *string)
{
    print_bytes(text, string, strlen(string));
}

void print_name(struct text *text, char sigil, const char *name)
{
    size_t length = 0;
    while (is_word_byte(name[length]))
        length++;
    text_append(text, &sigil, 1);
    if (length && !name[length] && (*name < '0' || *name > '9'))
        text_append(text, name, length);
    else
        print_string(text, name);
}

void print_type(struct text *text, type_id type)
{
    const struct type *t = type_at(text->context, type);
    if (t->lanes) {
        text_add(text, "<");
        print_number(text, t->lanes);
        text_add(text, " x ");
        print_type(text, t->scalar);
        text_add(text, ">");
    } else if (t->kind == KIND_INT) {
        text_add(text, "i");
        print_number(text, t->bits);
    } else {
        text_add(text, type_name(text->context, type));
    }
}

void print_field(struct text *text, const char *word, uint64_t number)
{
    if (!number)
        return;
    text_add(text, " ");
    text_add(text, word);
    text_add(text, " ");
    print_number(text, number);
}
