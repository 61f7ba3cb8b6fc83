/* Making terms. */
#include "tools/prove/term.h"
#include "tools/eval/no_memory.h"

/* Beyond these the solver would run out of memory before it ran out of effort. */
enum { MOST_COST = 1 << 22, MOST_BITS = 1 << 15 };

static void destroy_terms(lgl_context *context, struct owned *owned)
{
    terms *t = (terms *)owned;
    Z3_del_context(t->z3);
    memory_release(context, t, sizeof *t);
}

static void hear_error(Z3_context z3, Z3_error_code code)
{
    (void)z3;
    if (code == Z3_MEMOUT_FAIL)
        exit_without_memory();
}

terms *terms_new(lgl_context *context)
{
    terms *t = owned_new(context, sizeof *t, destroy_terms);
    Z3_config config = Z3_mk_config();
    t->context = context;
    t->z3 = config ? Z3_mk_context(config) : NULL;
    if (!t->z3)
        exit_without_memory();
    Z3_del_config(config);
    Z3_set_error_handler(t->z3, hear_error);
    t->yes = Z3_mk_true(t->z3);
    t->no = Z3_mk_false(t->z3);
    return t;
}

void terms_spend(terms *t, uint64_t cost)
{
    t->cost += cost;
    if (t->cost > MOST_COST)
        fail(t->context, LGL_ERROR_LIMIT, "the formula is too large for the solver");
}

term term_checked(terms *t, term made)
{
    if (!made)
        fail(t->context, LGL_ERROR_INVARIANT, "Z3 failed: %s", Z3_get_error_msg(t->z3, Z3_get_error_code(t->z3)));
    terms_spend(t, 4);
    return made;
}

term bool_fresh(terms *t)
{
    return term_checked(t, Z3_mk_fresh_const(t->z3, "truth", Z3_mk_bool_sort(t->z3)));
}

term bool_not(terms *t, term x)
{
    return x == t->yes ? t->no : x == t->no ? t->yes : term_checked(t, Z3_mk_not(t->z3, x));
}

term bool_and(terms *t, term x, term y)
{
    if (x == t->no || y == t->yes || x == y)
        return x;
    return y == t->no || x == t->yes ? y : term_checked(t, Z3_mk_and(t->z3, 2, (term[]){x, y}));
}

term bool_or(terms *t, term x, term y)
{
    if (x == t->yes || y == t->no || x == y)
        return x;
    return y == t->yes || x == t->no ? y : term_checked(t, Z3_mk_or(t->z3, 2, (term[]){x, y}));
}

term term_if(terms *t, term condition, term x, term y)
{
    if (condition == t->yes || x == y)
        return x;
    return condition == t->no ? y : term_checked(t, Z3_mk_ite(t->z3, condition, x, y));
}

static bool is_numeral(terms *t, term x)
{
    return Z3_get_ast_kind(t->z3, x) == Z3_NUMERAL_AST;
}

term term_equal(terms *t, term x, term y)
{
    if (x == y)
        return t->yes;
    return is_numeral(t, x) && is_numeral(t, y) ? t->no : term_checked(t, Z3_mk_eq(t->z3, x, y));
}

term term_differs(terms *t, term x, term y)
{
    return bool_not(t, term_equal(t, x, y));
}

term term_simplified(terms *t, term x)
{
    return term_checked(t, Z3_simplify(t->z3, x));
}

/* `made` is an operation on `x` and `y`. */
static term folded(terms *t, term made, term x, term y)
{
    term_checked(t, made);
    return is_numeral(t, x) && is_numeral(t, y) ? term_simplified(t, made) : made;
}

uint32_t bv_width(terms *t, term x)
{
    return Z3_get_bv_sort_size(t->z3, Z3_get_sort(t->z3, x));
}

static Z3_sort sort_of_width(terms *t, uint32_t width)
{
    if (width > MOST_BITS)
        terms_spend(t, MOST_COST + 1);
    return Z3_mk_bv_sort(t->z3, width);
}

term bv_fresh(terms *t, uint32_t width)
{
    return term_checked(t, Z3_mk_fresh_const(t->z3, "bits", sort_of_width(t, width)));
}

term bv_number(terms *t, uint32_t width, uint64_t number)
{
    return term_checked(t, Z3_mk_unsigned_int64(t->z3, number, sort_of_width(t, width)));
}

term bv_from_words(terms *t, uint32_t width, const uint64_t *words)
{
    term whole = NULL;
    sort_of_width(t, width);
    for (uint32_t low = 0; low < width; low += 64)
        whole = bv_concat(t, bv_number(t, width - low < 64 ? width - low : 64, words[low / 64]), whole);
    return whole;
}

term bv_ones(terms *t, uint32_t width, uint32_t low, uint32_t high)
{
    term zero = bv_number(t, width, 0);
    return low < high ? bv_overwrite(t, zero, low, bv_not(t, bv_number(t, high - low, 0))) : zero;
}

term bv_from_bool(terms *t, uint32_t width, term condition)
{
    return bv_resize(t, term_if(t, condition, bv_number(t, 1, 1), bv_number(t, 1, 0)), width, false);
}

bool bv_is_number(terms *t, term x, uint64_t *number)
{
    return is_numeral(t, x) && Z3_get_numeral_uint64(t->z3, x, number);
}

term bv_uninterpreted(terms *t, const char *name, const term *arguments, uint32_t count, uint32_t width)
{
    Z3_sort *sorts = SCRATCH(t->context, Z3_sort, count);
    for (uint32_t i = 0; i < count; i++)
        sorts[i] = Z3_get_sort(t->z3, arguments[i]);
    Z3_func_decl function =
        Z3_mk_func_decl(t->z3, Z3_mk_string_symbol(t->z3, name), count, sorts, sort_of_width(t, width));
    return term_checked(t, Z3_mk_app(t->z3, function, count, arguments));
}

term bv_slice(terms *t, term x, uint32_t low, uint32_t width)
{
    if (!width)
        return NULL;
    return width == bv_width(t, x) ? x : folded(t, Z3_mk_extract(t->z3, low + width - 1, low, x), x, x);
}

term bv_concat(terms *t, term high, term low)
{
    if (!high || !low)
        return high ? high : low;
    return folded(t, Z3_mk_concat(t->z3, high, low), high, low);
}

term bv_resize(terms *t, term x, uint32_t width, bool is_signed)
{
    uint32_t old = bv_width(t, x);
    if (width <= old)
        return bv_slice(t, x, 0, width);
    return folded(t, (is_signed ? Z3_mk_sign_ext : Z3_mk_zero_ext)(t->z3, width - old, x), x, x);
}

term bv_overwrite(terms *t, term x, uint32_t low, term bits)
{
    uint32_t high = low + bv_width(t, bits);
    return bv_concat(t, bv_slice(t, x, high, bv_width(t, x) - high), bv_concat(t, bits, bv_slice(t, x, 0, low)));
}

term bv_apply(terms *t, binary_maker *make, term x, term y)
{
    return folded(t, make(t->z3, x, y), x, y);
}

term bv_not(terms *t, term x)
{
    return folded(t, Z3_mk_bvnot(t->z3, x), x, x);
}

term bv_negate(terms *t, term x)
{
    return folded(t, Z3_mk_bvneg(t->z3, x), x, x);
}

term bv_less(terms *t, term x, term y, bool is_signed)
{
    return bv_apply(t, is_signed ? Z3_mk_bvslt : Z3_mk_bvult, x, y);
}

term bv_is_zero(terms *t, term x)
{
    return term_equal(t, x, bv_number(t, bv_width(t, x), 0));
}

term bv_bit(terms *t, term x, uint32_t index)
{
    return term_equal(t, bv_slice(t, x, index, 1), bv_number(t, 1, 1));
}

term bv_is_negative(terms *t, term x)
{
    return bv_bit(t, x, bv_width(t, x) - 1);
}

term bv_without_offset(terms *t, term x, uint64_t *offset)
{
    *offset = 0;
    if (bv_is_number(t, x, offset))
        return NULL;
    Z3_app app = Z3_to_app(t->z3, x);
    bool is_sum =
        Z3_get_decl_kind(t->z3, Z3_get_app_decl(t->z3, app)) == Z3_OP_BADD && Z3_get_app_num_args(t->z3, app) == 2;
    return is_sum && bv_is_number(t, Z3_get_app_arg(t->z3, app, 1), offset) ? Z3_get_app_arg(t->z3, app, 0) : x;
}

term bv_offset(terms *t, term x, uint64_t offset)
{
    uint32_t width = bv_width(t, x);
    uint64_t earlier;
    term base = bv_without_offset(t, x, &earlier);
    offset = (offset + earlier) & low_bits_mask(width);
    if (!base)
        return bv_number(t, width, offset);
    return offset ? bv_apply(t, Z3_mk_bvadd, base, bv_number(t, width, offset)) : base;
}
