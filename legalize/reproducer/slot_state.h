/* A function's slot state: what its text leaves out, and a legalization can still tell. */
#ifndef LEGALIZE_REPRODUCER_SLOT_STATE_H
#define LEGALIZE_REPRODUCER_SLOT_STATE_H

#include "dag/graph/graph.h"
#include "dag/text/lexer.h"

/* A `slots` statement, unless parsing the function's text leaves this same state. */
void print_slot_state(struct text *text, lgl_function *f);
/* Reads what follows the word `slots`, and puts the function that it names in that state. */
void read_slot_state(struct lexer *lexer, lgl_module *module);
/* Puts a function in the state in which parsing its text would leave it, so that both are legalized alike. */
void renumber_as_parsed(lgl_function *f);

#endif
