/* A node's flags and detail as text. Some of it stands before the operands and some after, but the parser takes any
 * part in either place. Leaves and calls, whose details are spread among their operands, are left to the callers. */
#ifndef DAG_FORMAT_DETAIL_H
#define DAG_FORMAT_DETAIL_H

#include "dag/text/words.h"

/* Each word has a blank before it. These are safe on a node that the verifier would refuse. */
void print_leading_words(struct text *text, lgl_function *f, node_id id);
void print_trailing_words(struct text *text, lgl_function *f, node_id id);

struct node_words {
    enum op op;
    uint32_t flags, detail;
    bool has_detail;
};

/* Reads one flag or one part of the detail, if one is next. */
bool accept_node_word(struct lexer *lexer, lgl_function *f, struct node_words *words);
/* What the operation still needs, such as "a test", or NULL. */
const char *missing_detail(lgl_context *context, const struct node_words *words);

#endif
