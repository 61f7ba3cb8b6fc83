/* The names of one function's values and blocks, while its text is read. A name may be used above its definition. */
#ifndef DAG_FORMAT_NAMES_H
#define DAG_FORMAT_NAMES_H

#include "dag/text/lexer.h"

/* The variant of a label such as `^3`, whose block gets no name. */
#define UNNAMED_BLOCK UINT64_MAX

/* A value's name, or a block's. Each is made at its first mention, and is known by its place in a list, from 1. */
struct name {
    struct span text;
    const char *place; /* of its definition, or else of its first use */
    uint64_t variant;  /* tells apart blocks that have the same text */
    bool defined;
    uint32_t line;  /* a value's: the line that gives it, from 1; 0 for a parameter */
    uint32_t bound; /* the value or the block, once it is made */
};

struct names {
    VECTOR(struct name) all;
    struct index index;
};

uint32_t expect_value_name(struct lexer *lexer, struct names *values);
uint32_t expect_label(struct lexer *lexer, struct names *labels);
/* Fails the second time. The pointer lasts until the next new name. */
struct name *define_name(const struct lexer *lexer, const struct names *names, uint32_t id, const char *place);
void require_defined(const struct lexer *lexer, const struct names *names);
/* As it is written, in the scratch arena. */
const char *spell_name(lgl_context *context, char sigil, const struct name *name);

static inline struct name *name_at(const struct names *names, uint32_t id)
{
    return &names->all.items[id - 1];
}

#endif
