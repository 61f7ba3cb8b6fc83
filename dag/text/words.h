/* The format's vocabulary, which the printer and the parser share. */
#ifndef DAG_FORMAT_WORDS_H
#define DAG_FORMAT_WORDS_H

#include "dag/graph/graph.h"
#include "dag/text/lexer.h"

enum { FORMAT_VERSION = 1 };

/* Words by number, or by bit for a set of flags. A number with no word has NULL. */
struct words {
    const char *const *words;
    uint32_t count;
};

extern const struct words node_flag_words, int_test_words, float_test_words, ordering_words, rmw_words;
extern const struct words param_flag_words, symbol_flag_words, symbol_kind_words, linkage_words;

/* "?" for a number with no word. */
const char *word_for(struct words words, uint32_t number);
/* The word of the lowest node flag that is set. */
const char *flag_name(unsigned flags);
/* The number of the next word, which it reads; or -1. */
int accept_one_of(struct lexer *lexer, struct words words);
/* Each with a blank before it. */
void print_flags(struct text *text, struct words words, uint32_t flags);

/* Whether its first operand is a chain, which a line leaves out if it is the latest one above. */
static inline bool follows_chain(enum op op)
{
    return op_is(op, TRAIT_CHAINED) || op == OP_DEBUG_VALUE;
}

/* The word before the number in an operation's DETAIL_NUMBER. */
const char *number_word(enum op op);

/* The type of a literal that is written with none, or TYPE_NONE if it needs one. `index` leaves out the chain, `first`
 * is the type of operand 0 if that is an earlier one, and `result` is the first result's. */
type_id implied_type(const lgl_context *context, enum op op, uint32_t index, type_id first, type_id result);

#endif
