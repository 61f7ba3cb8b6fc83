/* Graphs as text: the `.dag` format (docs/format.md), one-line descriptions, and dot.
 *
 *     dag 1
 *     function @sum(%p: ptr, %n: i32 signext) -> i128 {
 *       br ^loop(0, 0)
 *     ^loop(%i: i32, %total: i128):
 *       %at = ptradd %p, %i : ptr
 *       %x = load %at align 8 : i128
 *       %new, %wrapped = uaddo %total, %x : i128, i1
 *       %next = add nuw %i, 16 : i32
 *       %more = icmp ult %next, %n : i1
 *       br_if %more, ^loop(%next, %new), ^done
 *     ^done:
 *       store @last, i64 -1 align 8
 *       %r = call @finish(%new, i8 1 zeroext) : i128
 *       ret %r
 *     }
 *     function @finish(i128, i8 zeroext) -> i128
 *     data @last size 8 align 8 {}
 *
 * Result types follow the colon. A chained operation follows the one above it, unless it says `after`. */
#ifndef DAG_FORMAT_H
#define DAG_FORMAT_H

#include "dag/graph/graph.h"
#include "dag/support/text.h"

struct lexer; /* dag/text/lexer.h */

/* Lets a file hold statements of the caller's own, such as a reproducer's, anywhere outside a symbol. */
struct format_extension {
    /* Called at a statement that the format does not know. Reads it up to the end of its line and returns true, or
     * reads nothing and returns false. `module` has the bodies that came before, and all symbols' names. */
    bool (*read_statement)(void *user, struct lexer *lexer, lgl_module *module);
    void *user;
    /* NULL, or told each value's name, without its `%`. */
    void (*hear_name)(void *user, const lgl_function *f, value v, const char *name, size_t length);
};

/* A new, verified module, with nothing folded. Errors give `file_name`, line and column. `extension` may be NULL. */
lgl_module *parse_module(lgl_context *context, const char *file_name, const char *bytes, size_t length,
                         const struct format_extension *extension);

/* These print what the verifier accepts. A module is its version line, then its contents; an extension's statements
 * go between the two or after them. */
void print_module(struct text *text, lgl_module *module);
void print_version(struct text *text);
void print_module_contents(struct text *text, lgl_module *module);

/* All `node_count` nodes in the order in which parsing the printed function makes them, in the scratch arena. */
const node_id *nodes_in_parse_order(lgl_function *f);

/* One line with no newline, in the scratch arena, such as `%12 = add %7, i128 1 : i128`. Values are named by serial,
 * and long lists are cut short. Safe on any slot, at any moment of a rewrite. */
const char *describe_node(lgl_function *f, node_id node);
/* Such as `^loop`, or `^3` for a block with no name. */
const char *describe_block(lgl_function *f, block_id block);
/* Such as `in @main, block ^loop`, or `in @main` for NO_BLOCK. */
const char *describe_place(lgl_function *f, block_id block);

/* Whether a value type is legal. */
typedef bool legality_test(void *user, type_id type);

typedef bool node_filter(void *user, const lgl_function *f, node_id node);

/* A graphviz digraph of every function. With no test, all types are drawn as legal. */
void print_dot(struct text *text, lgl_module *module, legality_test *is_legal, void *user);
/* Of only the nodes that the filter shows. */
void print_dot_of(struct text *text, lgl_module *module, legality_test *is_legal, void *user, node_filter *shows,
                  void *filter_user);

/* In the scratch arena. */
static inline const char *module_text(lgl_module *module)
{
    struct text text = {.context = module->context};
    print_module(&text, module);
    return text_string(&text);
}

#endif
