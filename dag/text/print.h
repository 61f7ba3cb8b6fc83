/* What the printer's two halves share: symbols (print.c) and bodies (print_body.c). */
#ifndef DAG_FORMAT_PRINT_H
#define DAG_FORMAT_PRINT_H

#include "dag/text/words.h"

/* What follows a parameter's, an argument's or a result's type. */
void print_param_words(struct text *text, struct param param);
/* The lines between a function's braces. Its parameters are %0, %1 and so on. */
void print_body(struct text *text, lgl_function *f);

#endif
