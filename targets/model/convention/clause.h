/* A calling convention is a list of clauses, "CONDITIONS: ACTIONS", which docs/conventions.md explains. They are read
 * twice for each value: to cut it into legal parts (cut.c), and to find the place of those (place.c). */
#ifndef TARGETS_CLAUSE_H
#define TARGETS_CLAUSE_H

#include "targets/model/abi.h"

/* What is true or false of a value on its way through a call. */
enum fact {
    FACT_ARGUMENT = 1 << 0,
    FACT_RESULT = 1 << 1,
    FACT_VARIADIC = 1 << 2, /* it comes after the ellipsis */
    FACT_ELLIPSIS = 1 << 3, /* the function has one */
    FACT_SCALAR = 1 << 4,
    FACT_VECTOR = 1 << 5,
    FACT_INTEGER = 1 << 6, /* or a pointer; of a vector, its lanes */
    FACT_FLOAT = 1 << 7,
    FACT_ILLEGAL = 1 << 8,
    FACT_LANE = 1 << 9,       /* of a vector that goes lane by lane */
    FACT_MEMBER = 1 << 10,    /* of an aggregate that goes member by member */
    FACT_AGGREGATE = 1 << 11, /* the whole of one, whose other facts are its first member's */
    FACT_ARRAY = 1 << 12,
    FACT_HOMOGENEOUS = 1 << 13, /* a whole argument whose values have one type */
    FACT_BYVAL = 1 << 14,
    FACT_SRET = 1 << 15,
    FACT_INREG = 1 << 16,
    FACT_INTEGER_PARTS = 1 << 17,
    FACT_FLOAT_PARTS = 1 << 18,
    FACT_VECTOR_PARTS = 1 << 19,
    FACT_STACKED = 1 << 20, /* an earlier argument is on the stack */
    FACT_COUNT = 21
};

enum quantity {
    QUANTITY_BITS,
    QUANTITY_LANES,
    QUANTITY_PARTS,
    QUANTITY_ALIGNED,
    QUANTITY_MEMBERS,
    QUANTITY_CC,
    QUANTITY_COUNT
};

enum deed {
    /* Cutting. The first that can be done is. */
    DEED_AS,
    DEED_NAN_BOXED,
    DEED_HIGH,
    DEED_CONVERTED,
    DEED_ZERO_EXTENDED,
    DEED_BY_POINTER,
    DEED_ROUND_UP,
    DEED_WIDEN,
    DEED_PROMOTE_LANES,
    DEED_HALVE,
    DEED_EACH_LANE,
    /* What a value is, for the clauses that follow. */
    DEED_PARTS_BY_POINTER,
    DEED_WHOLE,
    DEED_COPIED,
    DEED_ON_STACK_AS,
    /* Conditions on its place, which add up. */
    DEED_EVEN,
    DEED_UNSPLIT,
    DEED_LEAVING_REGISTERS,
    DEED_DESCENDING,
    DEED_ALIGN,
    DEED_LIST_CURSOR,
    DEED_LIST_END,
    DEED_LIST_STACK,
    /* Places. What finds no room in registers goes on to the next clause. */
    DEED_INTEGER_REGISTERS,
    DEED_FLOAT_REGISTERS,
    DEED_VECTOR_REGISTERS,
    DEED_OTHER_REGISTERS,
    DEED_REGISTER_BYTES,
    DEED_BACK_FILL,
    DEED_STACK,
    DEED_ANYWHERE,
    DEED_SPILL,
    DEED_UNMARKED,
    DEED_REFUSE,
    DEED_COUNT
};

struct bounds {
    uint32_t low, high;
};

enum { MOST_CLAUSE_TYPES = 8 };

/* With no types, it admits all. */
struct type_choice {
    type_id types[MOST_CLAUSE_TYPES];
    uint32_t count;
    bool is_negated;
};

struct deeds {
    uint64_t set; /* a bit for each */
    struct bounds numbers[DEED_COUNT];
    type_id type; /* of DEED_AS or DEED_ON_STACK_AS */
};

struct clause {
    uint32_t facts, non_facts;
    uint32_t bounded, outside; /* a bit for each quantity that has bounds, and for each that must not be in them */
    struct bounds bounds[QUANTITY_COUNT];
    struct type_choice types, parts;
    struct deeds deeds;
};

struct convention {
    const struct clause *clauses, *end;
};

/* What the clauses are asked about. */
struct item {
    uint32_t facts; /* those that its types do not tell */
    type_id type, part;
    uint32_t count;       /* of parts */
    uint32_t members, cc; /* of an aggregate; and the signature's convention */
    uint32_t align;       /* of what a byval pointer points at; else 0 */
    uint64_t bytes;       /* of all the parts, or of what a byval pointer points at */
};

/* The target's, which is read at its first use. Fails if a clause makes no sense. */
const struct convention *clauses_of(lgl_target *target);

/* All the facts about an item, for clause_matches. */
uint32_t item_facts(lgl_target *target, const struct item *item);
bool clause_matches(const lgl_target *target, const struct clause *clause, const struct item *item, uint32_t facts);

static inline bool has_deed(const struct deeds *deeds, enum deed deed)
{
    return deeds->set >> deed & 1;
}

/* cut.c: how the item's type is cut. Fills in the item's parts. */
struct passing cut_item(lgl_target *target, struct item *item);
/* The same parts, but in memory. */
void pass_parts_by_pointer(lgl_target *target, struct item *item, struct passing *passing);
/* The same lanes in another carrier, if they fit. */
void change_carrier(lgl_target *target, struct item *item, struct passing *passing, type_id carrier);

#endif
