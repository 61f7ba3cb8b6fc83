/* Where debug information enters `.dag` text: a node's scope, a debug value's variable, and the statements that
 * define what those refer to. */
#ifndef DAG_FORMAT_DEBUG_H
#define DAG_FORMAT_DEBUG_H

#include "dag/format/lexer.h"
#include "dag/graph.h"

/* After `at LINE:COLUMN`, for a scope other than 0. Reading gives 0 if no scope is next. */
void print_scope(struct text *text, lgl_function *f, uint32_t scope);
uint32_t accept_scope(struct lexer *lexer, lgl_function *f);

/* After the word `variable`: the detail of a `debug_value`. */
void print_variable(struct text *text, lgl_function *f, blob_id variable);
blob_id expect_variable(struct lexer *lexer, lgl_function *f);

#endif
