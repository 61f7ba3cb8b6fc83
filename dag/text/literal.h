/* The bits of a constant, as text. */
#ifndef DAG_FORMAT_LITERAL_H
#define DAG_FORMAT_LITERAL_H

#include "dag/graph/build.h"
#include "dag/text/lexer.h"

/* One lane's bits: in decimal if that is short and exact, or else in hexadecimal. */
void print_literal(struct text *text, type_id type, const uint64_t *words);
/* The constant that a word of the lexer's text spells. */
value read_literal(const struct lexer *lexer, builder *b, type_id type, struct span word);

#endif
