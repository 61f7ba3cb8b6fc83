/* The language of generated routines: the words of rules, and control flow.
 *
 * A routine's variables are C variables of type `value`. A statement lists the addresses of those that its body
 * assigns, and they become block parameters:
 *
 *     WHILE (b, is_nonzero(b, y), &x, &y) {
 *         value rest = binary(b, OP_UREM, x, y);
 *         x = y;
 *         y = rest;
 *     }
 *     RETURN_IF(b, is_negative(b, x), negate(b, x));
 *
 * The C body runs once, to build the code. What else it builds may not be used after it. */
#ifndef LEGALIZE_LANGUAGE_H
#define LEGALIZE_LANGUAGE_H

#include "legalize/rules/rule.h"

struct statement;

/* `variables` ends with NULL. Returns NULL if the body can never run. */
SELDOM struct statement *statement_begin(builder *b, bool repeats, value condition, value *const *variables);
/* `again` is a loop's condition, or 0. Returns NULL. */
SELDOM struct statement *statement_end(builder *b, const struct statement *statement, value again);
SELDOM void statement_leave_if(builder *b, const struct statement *loop, value condition);
/* Returns from the routine. The result is as a rule's: `both` for two. */
SELDOM void give(builder *b, value result);

#define STATEMENT(name, b, repeats, condition, ...)                                                                    \
    for (struct statement *name = statement_begin(b, repeats, condition, (value *[]){__VA_ARGS__}); (name);            \
         (name) = statement_end(b, name, (repeats) ? (condition) : 0))
#define STATEMENT_NAME(line) statement_##line
#define STATEMENT_AT(line, ...) STATEMENT(STATEMENT_NAME(line), __VA_ARGS__)

/* (b, condition, &variable...). A loop's condition is built twice, so that each turn takes one branch. An inner loop
 * needs a C function of its own. */
#define WHEN(b, ...) STATEMENT_AT(__LINE__, b, false, __VA_ARGS__, NULL)
#define WHILE(b, ...) STATEMENT(this_loop, b, true, __VA_ARGS__, NULL)
#define BREAK_IF(b, condition) statement_leave_if(b, this_loop, condition)
#define RETURN_IF(b, condition, result)                                                                                \
    WHEN (b, condition)                                                                                                \
    give(b, result)

static inline value plus(builder *b, value x, int64_t n)
{
    return n < 0 ? subtract(b, x, number(b, x, -(uint64_t)n)) : add(b, x, number(b, x, (uint64_t)n));
}

/* Compares with a constant. */
static inline value compare_to(builder *b, value x, unsigned test, uint64_t n)
{
    return compare(b, test, x, number(b, x, n));
}

/* Cut or zero-extended to the type of `model`. */
static inline value like(builder *b, value model, value x)
{
    return resize(b, x, type_of(b, model), EXTEND_ZERO);
}

static inline value negate_if(builder *b, value condition, value x)
{
    return negate_where(b, negate(b, like(b, x, condition)), x);
}

/* Of a nonzero x. */
static inline value zeros_above(builder *b, value x)
{
    return build(b, OP_CTLZ, type_of(b, x), FLAG_EDGE_POISON, 0, x, 0, 0);
}

#endif
