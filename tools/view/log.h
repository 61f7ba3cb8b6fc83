/* The page's logs, in a form that a browser takes in quickly. page.decode.js reads it.
 *
 * An entry is numbers: its kind, how many arguments it has, and those. A kind, like any string, is a place in one table
 * for the whole page. An argument is written as its difference from the same one of the last entry of that kind, and a
 * number in digits of five bits, so most take one character. */
#ifndef TOOLS_VIEW_LOG_H
#define TOOLS_VIEW_LOG_H

#include "dag/support/text.h"

typedef VECTOR(char) log_digits; /* with no `<` */

struct log_writer {
    lgl_context *context;
    struct arena arena;
    VECTOR(struct log_string {
        const char *text;
        id_list last_arguments; /* if it is a kind */
    }) strings;
    struct index index;
    uint32_t kind;
    id_list arguments; /* of the entry that is open */
};

/* The next entry is the first of another log. */
void log_restart(struct log_writer *w);
void log_open(struct log_writer *w, const char *kind);
void log_number(struct log_writer *w, uint32_t number);
void log_string(struct log_writer *w, const char *string);
/* The text with `%1` for each serial, so that few differ; and then the serials. */
void log_text_and_serials(struct log_writer *w, const char *text);
void log_close(struct log_writer *w, log_digits *log);

/* As a JSON array with no `<`, so that nothing in it can end the element that holds it. */
void print_log_strings(struct text *text, const struct log_writer *w);

#endif
