/* Terms as TableGen prints them. */
#include "targets/records/records.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { BRIEF_LENGTH = 120 };

struct printer {
    struct records *records;
    struct text *text;
    bool brief; /* stop once there is enough for a message */
    unsigned depth;
};

const char *td_operator_name(enum term_kind kind)
{
    static const char *const names[TERM_KIND_COUNT] = {[TERM_CAST] = "cast",
                                                       [TERM_IF] = "if",
                                                       [TERM_COND] = "cond",
                                                       [TERM_FOREACH] = "foreach",
                                                       [TERM_FILTER] = "filter",
                                                       [TERM_NOT] = "not",
                                                       [TERM_SIZE] = "size",
                                                       [TERM_EMPTY] = "empty",
                                                       [TERM_HEAD] = "head",
                                                       [TERM_TAIL] = "tail",
                                                       [TERM_LISTCONCAT] = "listconcat",
                                                       [TERM_STRCONCAT] = "strconcat",
                                                       [TERM_EQ] = "eq",
                                                       [TERM_NE] = "ne",
                                                       [TERM_LT] = "lt",
                                                       [TERM_LE] = "le",
                                                       [TERM_GT] = "gt",
                                                       [TERM_GE] = "ge",
                                                       [TERM_AND] = "and",
                                                       [TERM_OR] = "or",
                                                       [TERM_ADD] = "add",
                                                       [TERM_SUB] = "sub",
                                                       [TERM_MUL] = "mul",
                                                       [TERM_DIV] = "div",
                                                       [TERM_SHL] = "shl"};
    return names[kind];
}

static void print(struct printer *printer, const struct term *term);

static bool is_full(const struct printer *printer)
{
    return printer->brief && printer->text->bytes.count > BRIEF_LENGTH;
}

static void put_bytes(struct printer *printer, const char *bytes, size_t length)
{
    if (!is_full(printer))
        append_within_budget(printer->records, printer->text, bytes,
                             printer->brief && length > BRIEF_LENGTH ? BRIEF_LENGTH + 1 : length);
}

static void put(struct printer *printer, const char *string)
{
    put_bytes(printer, string, strlen(string));
}

/* A string without its quotes, or else the expression that will become one. */
static void print_name(struct printer *printer, const struct term *name)
{
    if (term_is(name, TERM_STRING))
        put_bytes(printer, term_chars(name), name->head.count);
    else
        print(printer, name);
}

static void print_items(struct printer *printer, const char *open, const struct term *term, const char *close)
{
    put(printer, open);
    for (uint32_t i = 0; i < term->head.count; i++) {
        if (i)
            put(printer, i % 2 && (term_is(term, TERM_COND) || term_is(term, TERM_INSTANCE)) ? ": " : ", ");
        print(printer, term->items[i]);
    }
    put(printer, close);
}

static void print_dag(struct printer *printer, const struct term *dag)
{
    put(printer, "(");
    for (uint32_t i = 0; i < dag->head.count; i += 2) {
        if (i)
            put(printer, i == 2 ? " " : ", ");
        print(printer, dag->items[i]);
        if (term_is(dag->items[i + 1], TERM_STRING)) {
            put(printer, ":$");
            print_name(printer, dag->items[i + 1]);
        }
    }
    put(printer, ")");
}

static void print_operator(struct printer *printer, const struct term *term)
{
    put(printer, "!");
    put(printer, td_operator_name(term->head.kind));
    if (term_is(term, TERM_CAST)) {
        put(printer, "<");
        print(printer, term->head.type);
        put(printer, ">");
    }
    put(printer, "(");
    if (term_is(term, TERM_FOREACH) || term_is(term, TERM_FILTER)) {
        print_name(printer, term->head.name);
        put(printer, ", ");
    }
    print_items(printer, "", term, ")");
}

static void print_number(struct printer *printer, int64_t number)
{
    char digits[sizeof "-9223372036854775808"];
    (void)snprintf(digits, sizeof digits, "%" PRId64, number);
    put(printer, digits);
}

static void print_by_kind(struct printer *printer, const struct term *term)
{
    bool is_single = term->head.count == 1;
    switch (term->head.kind) {
    case TERM_BIT_TYPE: put(printer, "bit"); break;
    case TERM_INT_TYPE: put(printer, "int"); break;
    case TERM_STRING_TYPE: put(printer, "string"); break;
    case TERM_DAG_TYPE: put(printer, "dag"); break;
    case TERM_LIST_TYPE: print_items(printer, "list<", term, ">"); break;
    case TERM_RECORD_TYPE: print_items(printer, is_single ? "" : "{", term, is_single ? "" : "}"); break;
    case TERM_UNSET: put(printer, "?"); break;
    case TERM_NUMBER: print_number(printer, term->head.number); break;
    case TERM_RECORD: print_name(printer, term->head.record->name); break;
    case TERM_LIST: print_items(printer, "[", term, "]"); break;
    case TERM_DAG: print_dag(printer, term); break;
    case TERM_VARIABLE:
    case TERM_OWN_NAME: print_name(printer, term->head.name); break;
    case TERM_STRING:
        put(printer, "\"");
        print_name(printer, term);
        put(printer, "\"");
        break;
    case TERM_FIELD:
        print_items(printer, "", term, ".");
        print_name(printer, term->head.name);
        break;
    case TERM_INSTANCE:
        print_name(printer, term->head.record->name);
        print_items(printer, "<", term, ">");
        break;
    default: print_operator(printer, term);
    }
}

static void print(struct printer *printer, const struct term *term)
{
    if (is_full(printer))
        return;
    /* Lists and dags are within the limit already, but an unevaluated expression need not be. */
    if (printer->depth++ > LIMIT_NESTING)
        td_reject_nesting(printer->records, printer->records->budget.place);
    spend_steps(printer->records, 1);
    print_by_kind(printer, term);
    printer->depth--;
}

void term_print(struct records *records, struct text *text, const struct term *term)
{
    print(&(struct printer){.records = records, .text = text}, term);
}

const char *term_brief(struct records *records, const struct term *term)
{
    struct text text = {.context = records->context};
    struct printer printer = {.records = records, .text = &text, .brief = true};
    print(&printer, term);
    if (is_full(&printer))
        text_add(&text, "...");
    return text_string(&text);
}
