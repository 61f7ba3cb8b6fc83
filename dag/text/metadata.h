/* Debug entries and expressions in the syntax that `.dag` text shares with LLVM's, so that one reader and one printer
 * serve both:
 *
 *     distinct !DICompositeType(tag: DW_TAG_structure_type, name: "list", size: 128, elements: !7)
 *     !{!8, null}
 *     !DIExpression(DW_OP_deref, DW_OP_LLVM_fragment, 0, 64) */
#ifndef DAG_FORMAT_METADATA_H
#define DAG_FORMAT_METADATA_H

#include "dag/debug/debug.h"
#include "dag/support/numbering.h"
#include "dag/text/lexer.h"

/* Reads a field's value that is not plain (strings, words, numbers, flags or an expression), such as a reference. */
typedef void field_reader(void *user, struct lexer *lexer, struct debug_field *field);

/* In the scratch arena. */
struct debug_entry expect_entry(struct lexer *lexer, field_reader *read_other, void *user);
/* Stops, with false, at an operation that is not known. The words are in the scratch arena. */
bool accept_expression(struct lexer *lexer, struct debug_use *use);
/* What follows the word DW_OP_LLVM_fragment, to the end of the expression. */
void expect_fragment(struct lexer *lexer, struct debug_use *use);
void print_expression(struct text *text, const struct debug_use *use);

/* Entries are numbered as they are mentioned. Twins get one number if type_merge_twins came first. */
uint32_t entry_number(lgl_context *context, struct numbering *entries, type_id entry);
/* A line `!N = ...` for each entry that has a number, and for all that those refer to. */
void print_entries(struct text *text, struct numbering *entries);

#endif
