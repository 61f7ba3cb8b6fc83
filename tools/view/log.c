#include "tools/view/log.h"

#include <string.h>

enum { DIGIT_BITS = 5, MORE_DIGITS = 1 << DIGIT_BITS, FIRST_DIGIT = '?', LONGEST_SERIAL = 9 };

struct string_key {
    const struct log_writer *w;
    const char *text;
};

static bool is_string(const void *key, uint32_t id)
{
    const struct string_key *wanted = key;
    return !strcmp(wanted->w->strings.items[id - 1].text, wanted->text);
}

static uint32_t place_of_string(struct log_writer *w, const char *text)
{
    uint32_t hash = hash_bytes(text, strlen(text));
    uint32_t id = index_find(&w->index, hash, is_string, &(struct string_key){w, text});
    if (id)
        return id - 1;
    struct log_string string = {.text = arena_string(w->context, &w->arena, text, strlen(text))};
    ARENA_PUSH(w->context, &w->arena, w->strings, string);
    w->index.arena = &w->arena;
    index_insert(w->context, &w->index, hash, w->strings.count);
    return w->strings.count - 1;
}

void log_restart(struct log_writer *w)
{
    for (uint32_t i = 0; i < w->strings.count; i++)
        w->strings.items[i].last_arguments.count = 0;
}

void log_open(struct log_writer *w, const char *kind)
{
    w->kind = place_of_string(w, kind);
    w->arguments.count = 0;
}

void log_number(struct log_writer *w, uint32_t number)
{
    ARENA_PUSH(w->context, &w->arena, w->arguments, number);
}

void log_string(struct log_writer *w, const char *string)
{
    log_number(w, place_of_string(w, string));
}

void log_text_and_serials(struct log_writer *w, const char *text)
{
    struct text pattern = {.context = w->context};
    uint32_t place = w->arguments.count;
    log_number(w, 0);
    while (*text) {
        bool starts_serial = text[0] == '%' && text[1] >= '1' && text[1] <= '9';
        text_append(&pattern, text++, 1);
        if (!starts_serial)
            continue;
        uint32_t serial = 0;
        for (int digits = 0; digits < LONGEST_SERIAL && *text >= '0' && *text <= '9'; digits++)
            serial = 10 * serial + (uint32_t)(*text++ - '0');
        text_add(&pattern, "1");
        log_number(w, serial);
    }
    w->arguments.items[place] = place_of_string(w, text_string(&pattern));
}

static void add_digits(lgl_context *context, log_digits *log, uint32_t number)
{
    for (; number >= MORE_DIGITS; number >>= DIGIT_BITS)
        VECTOR_PUSH(context, *log, (char)(FIRST_DIGIT + MORE_DIGITS + number % MORE_DIGITS));
    VECTOR_PUSH(context, *log, (char)(FIRST_DIGIT + number));
}

void log_close(struct log_writer *w, log_digits *log)
{
    id_list *last = &w->strings.items[w->kind].last_arguments;
    add_digits(w->context, log, w->kind);
    add_digits(w->context, log, w->arguments.count);
    for (uint32_t i = 0; i < w->arguments.count; i++) {
        if (i == last->count)
            ARENA_PUSH(w->context, &w->arena, *last, 0);
        uint32_t difference = w->arguments.items[i] - last->items[i];
        add_digits(w->context, log, difference << 1 ^ (0U - (difference >> 31))); /* the sign goes lowest */
        last->items[i] = w->arguments.items[i];
    }
}

void print_log_strings(struct text *text, const struct log_writer *w)
{
    for (uint32_t i = 0; i < w->strings.count; i++) {
        text_add(text, i ? "\",\"" : "[\"");
        for (const char *c = w->strings.items[i].text; *c; c++) {
            if ((unsigned char)*c < ' ' || strchr("\"\\<", *c))
                text_format(text, "\\u%04x", *c);
            else
                text_append(text, c, 1);
        }
    }
    text_add(text, "\"]");
}
