/* What the parser's parts share. parse.c reads symbols, and parse_body.c a function's lines. A line may use a name that
 * is defined further down, so the lines are kept as they were written, and parse_make.c then makes their nodes. */
#ifndef DAG_FORMAT_PARSE_H
#define DAG_FORMAT_PARSE_H

#include "dag/text/format.h"
#include "dag/text/names.h"
#include "dag/text/words.h"

enum operand_form {
    OPERAND_VALUE,
    OPERAND_CHAIN_OF_LINE,
    OPERAND_ENTRY,
    OPERAND_LITERAL,
    OPERAND_UNDEF,
    OPERAND_SYMBOL,
    OPERAND_BLOCK
};

struct written_operand {
    const char *place;
    enum operand_form form;
    uint32_t id;  /* a name, a line, a literal's length or a symbol, by the form */
    type_id type; /* as written, or TYPE_NONE */
    value made;
};

struct written_result {
    type_id type;
    uint32_t name; /* or 0 */
};

struct written_edge {
    const char *place;
    uint32_t label, argument_count;
};

/* Part of a list. */
struct range {
    uint32_t first, count;
};

struct line {
    const char *place; /* of its opcode */
    enum op op;
    uint32_t flags, detail, location;
    block_id block;
    struct range operands, results; /* with the chains */
    struct signature *call;         /* a call's, but for the types of its arguments */
    uint32_t scanned;               /* operands whose lines have been made, or are about to be */
    bool started;
    node_id node;
    value chain;
};

struct written_block {
    struct range lines, edges;
};

struct body {
    struct lexer *lexer;
    lgl_function *f;
    const char *place; /* of the function's name */
    struct names values, labels;
    VECTOR(struct written_block) blocks;
    VECTOR(struct line) lines;
    VECTOR(struct written_operand) operands;
    VECTOR(struct written_result) results;
    VECTOR(struct written_edge) edges;
};

/* `(%a: i32 signext, i8, ...)`, in which each name may be left out. */
struct written_params {
    VECTOR(struct param) params;
    VECTOR(const char *) name_places; /* NULL for no name */
    bool variadic;
};

struct written_params expect_params(struct lexer *lexer);
/* What may follow a parameter's, an argument's or a result's type. */
void accept_param_words(struct lexer *lexer, struct param *param);
const struct symbol *expect_symbol(struct lexer *lexer, const lgl_module *module);

/* Reads from after the opening brace through the closing one, and verifies the function. */
void parse_body(struct lexer *lexer, lgl_function *f, const char *place, const struct written_params *params,
                const struct format_extension *extension);
void make_nodes(struct body *body);

#endif
