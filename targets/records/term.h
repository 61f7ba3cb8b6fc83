/* Terms: the types, values and unevaluated expressions of a description, and tables that are keyed by them.
 * Terms are uniqued, so equal ones have one address, and a name is just a string term. */
#ifndef RECORDS_TERM_H
#define RECORDS_TERM_H

#include "targets/records/source.h"

enum term_kind {
    /* Types. A list type's item is its elements' type. A record type's items are the classes that its values have. */
    TERM_BIT_TYPE,
    TERM_INT_TYPE,
    TERM_STRING_TYPE,
    TERM_DAG_TYPE,
    TERM_LIST_TYPE,
    TERM_RECORD_TYPE,

    TERM_UNSET,  /* the only value with no type */
    TERM_NUMBER, /* a bit or an int */
    TERM_STRING, /* `count` bytes and a terminator stand in place of the items */
    TERM_RECORD,
    TERM_LIST,
    TERM_DAG, /* pairs of a value and its name or unset; the operator's pair is first */

    TERM_VARIABLE,
    TERM_OWN_NAME, /* an anonymous def's name, which is provisional until the def is complete */
    TERM_FIELD,    /* of its item */
    TERM_INSTANCE, /* of a class; pairs of a parameter's position or name, and its argument */

    /* Operators. !cond has pairs of a test and a value. !foreach and !filter bind `name` in their second item. */
    TERM_CAST,
    TERM_IF,
    TERM_COND,
    TERM_FOREACH,
    TERM_FILTER,
    TERM_NOT,
    TERM_SIZE,
    TERM_EMPTY,
    TERM_HEAD,
    TERM_TAIL,
    TERM_LISTCONCAT,
    TERM_STRCONCAT,
    TERM_EQ,
    TERM_NE,
    TERM_LT,
    TERM_LE,
    TERM_GT,
    TERM_GE,
    TERM_AND,
    TERM_OR,
    TERM_ADD,
    TERM_SUB,
    TERM_MUL,
    TERM_DIV,
    TERM_SHL,
    TERM_KIND_COUNT,
    TERM_FIRST_OPERATOR = TERM_CAST
};

/* All that tells one term from another, but for its items. */
struct head {
    enum term_kind kind;
    uint32_t count;
    struct term *type;
    union {
        int64_t number;
        struct record *record;
        struct term *name;
    };
    place_id place; /* a string's is where it was last written, and does not tell it apart */
};

struct term {
    struct head head;
    uint32_t stamp; /* of the resolver for which `memo` is this term's value */
    uint16_t depth; /* of lists and dags */
    bool concrete;  /* nothing in it is left to evaluate */
    bool open;      /* it mentions a variable */
    struct term *memo;
    struct term *items[];
};

typedef VECTOR(struct term *) term_list;

struct term_pool {
    term_list all;
    struct index index;
    struct term *bit_type, *int_type, *string_type, *dag_type, *unset;
};

void term_pool_init(struct records *records);
struct term *term_new(struct records *records, struct head head, struct term *const *items);
struct term *term_int(struct records *records, int64_t number);
struct term *term_bit(struct records *records, bool bit);
struct term *term_string(struct records *records, const char *bytes, size_t length);
struct term *term_text(struct records *records, const char *string);
struct term *term_list_of(struct records *records, struct term *type, struct term *const *items, uint32_t count);
struct term *term_variable(struct records *records, struct term *name, struct term *type);

static inline bool term_is(const struct term *term, enum term_kind kind)
{
    return term && term->head.kind == kind;
}

static inline const char *term_chars(const struct term *string)
{
    return (const char *)string->items;
}

/* As strcmp does. */
int term_compare_strings(const struct term *a, const struct term *b);

/* Without its `!`. */
const char *td_operator_name(enum term_kind kind);
/* Appends the term as TableGen prints it. */
void term_print(struct records *records, struct text *text, const struct term *term);
/* The same, cut short for a message. */
const char *term_brief(struct records *records, const struct term *term);

/* A field, a parameter, or anything else that has a name. */
struct slot {
    struct term *name, *type, *value;
    struct term *result; /* the resolved value, or NULL while the resolver is at work on it */
    uint32_t stamp;      /* of that resolver */
    place_id place;
    uint32_t order; /* of its last `let`, among all in the text; 0 if it has had none */
};

/* In order of addition. Empty when zeroed. */
struct table {
    VECTOR(struct slot) slots;
    struct index *index; /* of a large one */
};

/* A slot lasts until the next addition. */
struct slot *td_table_find(const struct table *table, const struct term *name);
struct slot *td_table_add(struct records *records, struct table *table, struct slot slot);
/* NULL if it is not there. */
struct term *td_table_value(const struct table *table, const struct term *name);

#endif
