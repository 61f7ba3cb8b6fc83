/* Z3's terms, with just enough folding that constant guards and addresses stay constant. */
#ifndef TOOLS_PROVE_TERM_H
#define TOOLS_PROVE_TERM_H

#include "dag/graph/build.h"
#include "dag/graph/regroup.h"
#include "dag/order/order.h"
#include "dag/support/text.h"
#include "dag/text/format.h"
#include "legalize/engine/options.h"
#include "targets/model/abi.h"

#include <z3.h>

typedef Z3_ast term; /* a truth value or a bit vector; equal terms are equal pointers */
typedef VECTOR(term) term_list;

/* Terms last as long as this does. Making too many fails with LGL_ERROR_LIMIT. */
typedef struct terms {
    struct owned owned;
    lgl_context *context;
    Z3_context z3;
    term yes, no;
    uint64_t cost;          /* of the formula being made */
    uint64_t steps_counted; /* by Z3, over all the formulas that it has solved */
} terms;

/* Free it with owned_free. */
terms *terms_new(lgl_context *context);
/* Counts work on the formula, in about the gates that it takes. */
void terms_spend(terms *t, uint64_t cost);
/* What a call of Z3's returned, unless it failed. */
term term_checked(terms *t, term made);

term bool_fresh(terms *t);
term bool_not(terms *t, term x);
term bool_and(terms *t, term x, term y);
term bool_or(terms *t, term x, term y);

term term_if(terms *t, term condition, term x, term y);
term term_equal(terms *t, term x, term y);
term term_differs(terms *t, term x, term y);
term term_simplified(terms *t, term x);

uint32_t bv_width(terms *t, term x);
term bv_fresh(terms *t, uint32_t width);
term bv_number(terms *t, uint32_t width, uint64_t number);
term bv_from_words(terms *t, uint32_t width, const uint64_t *words);
/* Ones from bit `low` up to, but not including, bit `high`. */
term bv_ones(terms *t, uint32_t width, uint32_t low, uint32_t high);
/* 1 or 0. */
term bv_from_bool(terms *t, uint32_t width, term condition);
bool bv_is_number(terms *t, term x, uint64_t *number);
/* An unknown function, of which all that is known is that it is the same for the same name and widths. */
term bv_uninterpreted(terms *t, const char *name, const term *arguments, uint32_t count, uint32_t width);

term bv_slice(terms *t, term x, uint32_t low, uint32_t width);
/* Either may be NULL, for no bits. */
term bv_concat(terms *t, term high, term low);
/* Cut or extended. */
term bv_resize(terms *t, term x, uint32_t width, bool is_signed);
/* With some bits replaced, from bit `low` up. */
term bv_overwrite(terms *t, term x, uint32_t low, term bits);

typedef term binary_maker(Z3_context z3, term x, term y);

/* Such as bv_apply(t, Z3_mk_bvadd, x, y). */
term bv_apply(terms *t, binary_maker *make, term x, term y);
term bv_not(terms *t, term x);
term bv_negate(terms *t, term x);
term bv_less(terms *t, term x, term y, bool is_signed);
term bv_is_zero(terms *t, term x);
term bv_bit(terms *t, term x, uint32_t index);
term bv_is_negative(terms *t, term x);

/* Of up to 64 bits: `x` plus a number, and the reverse, which gives NULL if `x` is only a number. */
term bv_offset(terms *t, term x, uint64_t offset);
term bv_without_offset(terms *t, term x, uint64_t *offset);

#endif
