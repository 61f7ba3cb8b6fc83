/* Debug information in `.dag` text: a scope is its number, and a variable its bytes. */
#include "dag/format/debug.h"

void print_scope(struct text *text, lgl_function *f, uint32_t scope)
{
    (void)f;
    text_add(text, " !");
    print_number(text, scope);
}

uint32_t accept_scope(struct lexer *lexer, lgl_function *f)
{
    (void)f;
    return accept_mark(lexer, "!") ? expect_u32(lexer) : 0;
}

void print_variable(struct text *text, lgl_function *f, blob_id variable)
{
    print_bytes(text, blob_at(f, variable).bytes, blob_at(f, variable).size);
}

blob_id expect_variable(struct lexer *lexer, lgl_function *f)
{
    struct span bytes = expect_bytes(lexer);
    return blob_intern(f, bytes.bytes, bytes.length);
}
