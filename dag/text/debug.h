/* Where debug information enters `.dag` text: a symbol's entry, a node's scope, a debug value's variable, and the
 * statements that define what those refer to. The numbers in use are kept in the module while it is read or printed. */
#ifndef DAG_FORMAT_DEBUG_H
#define DAG_FORMAT_DEBUG_H

#include "dag/graph/graph.h"
#include "dag/text/lexer.h"

/* Before a module is printed: numbers start again. After it: the entries that were mentioned. */
void start_debug_numbers(lgl_module *module);
void print_debug_entries(struct text *text, lgl_module *module);

/* Reads a statement `!N = ...` up to the end of its line, if one is next. */
bool accept_debug_entry(struct lexer *lexer, lgl_module *module);
/* At the end of the text: every entry that was mentioned is defined, and fits its use. */
void finish_debug_entries(struct lexer *lexer, lgl_module *module);

/* Among a symbol's attributes: `debug !N`, if it has an entry. */
void print_symbol_debug(struct text *text, lgl_module *module, const struct symbol *symbol);
bool accept_symbol_debug(struct lexer *lexer, lgl_module *module, struct symbol *symbol);

/* After `at LINE:COLUMN`, for a scope other than 0. Reading gives 0 if no scope is next. */
void print_scope(struct text *text, lgl_function *f, uint32_t scope);
uint32_t accept_scope(struct lexer *lexer, lgl_function *f);

/* After the word `variable`: the detail of a `debug_value`. */
void print_variable(struct text *text, lgl_function *f, blob_id variable);
blob_id expect_variable(struct lexer *lexer, lgl_function *f);

#endif
