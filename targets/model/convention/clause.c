/* Reading a convention's clauses, and matching them. */
#include "targets/model/convention/clause.h"

#include "dag/support/text.h"
#include "targets/model/data_layout.h"

#include <stdlib.h>
#include <string.h>

/* Each in its enum's order. A word that ends in = takes a number or LOW..HIGH, and one that ends in : takes a type. */
static const char fact_words[] = "argument result variadic ellipsis scalar vector integer float illegal lane member "
                                 "aggregate array homogeneous byval sret inreg integer-parts float-parts vector-parts "
                                 "stacked ";
static const char quantity_words[] = "bits= lanes= parts= aligned= members= cc= ";
static const char deed_words[] =
    "as: nan-boxed high converted zero-extended by-pointer round-up= widen promote-lanes halve each-lane "
    "parts-by-pointer whole "
    "copied "
    "on-stack-as: even unsplit leaving-registers descending align= list-cursor= list-end= list-stack= "
    "integer-registers= float-registers= vector-registers= other-registers= register-bytes= back-fill stack= anywhere "
    "spill unmarked refuse ";

enum { GREATEST_DEED_NUMBER = UINT16_MAX };

struct clause_reader {
    lgl_target *target;
    const char *text, *at;
};

static _Noreturn void refuse_clause(const struct clause_reader *r, const char *wanted)
{
    target_refuse(r->target, scratch_format(r->target->context, "the clause \"%s\" needs %s %s%s%s", r->text, wanted,
                                            *r->at ? "where it has '" : "at its end", r->at, *r->at ? "'" : ""));
}

static bool accept_text(struct clause_reader *r, const char *text)
{
    bool is_there = !strncmp(r->at, text, strlen(text));
    r->at += is_there ? strlen(text) : 0;
    return is_there;
}

/* The place of the next word in a list, or -1. Stores what follows it there: a blank, or the mark of what it takes. */
static int accept_listed(struct clause_reader *r, const char *list, char *takes)
{
    size_t length = strcspn(r->at, " =:");
    for (int place = 0; *list; place++, list = strchr(list, ' ') + 1)
        if (*list == *r->at && !strncmp(list, r->at, length) && strchr(" =:", list[length]) &&
            (list[length] != ' ') == (r->at[length] == '=')) {
            *takes = list[length];
            r->at += length + (*takes != ' ');
            return place;
        }
    return -1;
}

static uint32_t expect_clause_number(struct clause_reader *r, uint32_t most)
{
    char *end;
    unsigned long long number = strtoull(r->at, &end, 10);
    if (*r->at < '0' || *r->at > '9' || number > most)
        refuse_clause(r, scratch_format(r->target->context, "a number up to %u", most));
    r->at = end;
    return (uint32_t)number;
}

/* N, or LOW..HIGH, or LOW.. with no end. */
static struct bounds expect_bounds(struct clause_reader *r, uint32_t most)
{
    struct bounds bounds = {expect_clause_number(r, most), 0};
    bounds.high = !accept_text(r, "..") ? bounds.low : strchr(" :", *r->at) ? most : expect_clause_number(r, most);
    return bounds;
}

static type_id expect_clause_type(struct clause_reader *r)
{
    type_id type = type_parse(r->target->context, &r->at);
    if (!type || type == TYPE_CHAIN || type == TYPE_GLUE)
        refuse_clause(r, "a type");
    return type;
}

static void read_type_choice(struct clause_reader *r, struct type_choice *choice, bool is_negated)
{
    *choice = (struct type_choice){.is_negated = is_negated};
    do {
        if (choice->count == MOST_CLAUSE_TYPES)
            refuse_clause(r, "a shorter list of types");
        choice->types[choice->count++] = expect_clause_type(r);
    } while (accept_text(r, "|"));
}

static void read_condition(struct clause_reader *r, struct clause *clause)
{
    bool is_negated = accept_text(r, "!");
    char takes;
    int place = accept_listed(r, fact_words, &takes);
    if (place >= 0) {
        *(is_negated ? &clause->non_facts : &clause->facts) |= 1U << place;
    } else if (accept_text(r, "type=")) {
        read_type_choice(r, &clause->types, is_negated);
    } else if (accept_text(r, "part=")) {
        read_type_choice(r, &clause->parts, is_negated);
    } else {
        place = accept_listed(r, quantity_words, &takes);
        if (place < 0)
            refuse_clause(r, "a condition or a colon");
        clause->bounded |= 1U << place;
        clause->outside |= (uint32_t)is_negated << place;
        clause->bounds[place] = expect_bounds(r, UINT32_MAX);
    }
}

static void read_deed(struct clause_reader *r, struct deeds *deeds)
{
    char takes;
    int deed = accept_listed(r, deed_words, &takes);
    if (deed < 0)
        refuse_clause(r, "an action");
    deeds->set |= 1ULL << deed;
    if (takes == ':')
        deeds->type = expect_clause_type(r);
    if (takes != '=')
        return;
    const char *number = r->at;
    deeds->numbers[deed] = expect_bounds(r, GREATEST_DEED_NUMBER);
    bool is_size = deed == DEED_ROUND_UP || deed == DEED_ALIGN || deed == DEED_REGISTER_BYTES || deed == DEED_STACK;
    if (is_size && !deeds->numbers[deed].low) {
        r->at = number;
        refuse_clause(r, "a size of at least 1");
    }
}

static bool is_at_word(struct clause_reader *r)
{
    r->at += strspn(r->at, " ");
    return *r->at;
}

static struct clause read_clause(lgl_target *target, const char *text)
{
    struct clause_reader r = {target, text, text};
    struct clause clause = {0};
    for (is_at_word(&r); !accept_text(&r, ":"); is_at_word(&r))
        read_condition(&r, &clause);
    while (is_at_word(&r) || !clause.deeds.set)
        read_deed(&r, &clause.deeds);
    return clause;
}

const struct convention *clauses_of(lgl_target *target)
{
    if (target->interpreter)
        return target->interpreter;
    uint32_t count;
    const char *const *texts = convention_texts(target, &count);
    struct clause *clauses = arena_allocate(target->context, &target->calls_arena, (count + 1) * sizeof *clauses);
    struct convention convention = {.clauses = clauses, .end = clauses + count};
    for (uint32_t i = 0; i < count; i++)
        clauses[i] = read_clause(target, texts[i]);
    target->interpreter = arena_copy(target->context, &target->calls_arena, &convention, sizeof convention);
    return target->interpreter;
}

void check_clause(lgl_target *target, const char *text)
{
    read_clause(target, text);
}

void convention_check(lgl_target *target)
{
    clauses_of(target);
}

uint32_t item_facts(lgl_target *target, const struct item *item)
{
    uint32_t facts = item->facts | (target_holds(target, item->type) ? 0 : FACT_ILLEGAL);
    const struct type *type = type_at(target->context, item->type);
    const struct type *part = type_at(target->context, item->part);
    facts |= (type->lanes ? FACT_VECTOR : FACT_SCALAR) | (type->kind == KIND_FLOAT ? FACT_FLOAT : FACT_INTEGER);
    if (item->part)
        facts |= part->lanes ? FACT_VECTOR_PARTS : part->kind == KIND_FLOAT ? FACT_FLOAT_PARTS : FACT_INTEGER_PARTS;
    return facts;
}

static uint64_t quantity_of(const lgl_target *target, const struct item *item, enum quantity quantity)
{
    switch (quantity) {
    case QUANTITY_BITS: return target_bits(target, item->type);
    case QUANTITY_LANES: return type_at(target->context, item->type)->lanes;
    case QUANTITY_PARTS: return item->count;
    case QUANTITY_ALIGNED: return item->align ? item->align : target_alignment(target, item->type);
    case QUANTITY_MEMBERS: return item->members;
    default: return item->cc;
    }
}

static bool admits_type(const struct type_choice *choice, type_id type, type_id or_else)
{
    bool is_listed = !choice->count;
    for (uint32_t i = 0; i < choice->count; i++)
        is_listed |= choice->types[i] == type || choice->types[i] == or_else;
    return is_listed != choice->is_negated;
}

bool clause_matches(const lgl_target *target, const struct clause *clause, const struct item *item, uint32_t facts)
{
    if (clause->facts & ~facts || clause->non_facts & facts || !admits_type(&clause->parts, item->part, item->part) ||
        !admits_type(&clause->types, item->type, type_at(target->context, item->type)->scalar))
        return false;
    for (enum quantity quantity = 0; clause->bounded >> quantity; quantity++) {
        if (!(clause->bounded >> quantity & 1))
            continue;
        uint64_t number = quantity_of(target, item, quantity);
        struct bounds bounds = clause->bounds[quantity];
        bool is_within = number >= bounds.low && (number <= bounds.high || bounds.high == UINT32_MAX);
        if (is_within == (clause->outside >> quantity & 1))
            return false;
    }
    return true;
}
