/* The words that rules are written in: one short function or macro an operation. They only build, so they serve any
 * type, legal or not, scalar or vector. */
#ifndef LEGALIZE_WORDS_H
#define LEGALIZE_WORDS_H

#include "dag/graph/build.h"

static inline uint32_t type_bits(const builder *b, type_id type)
{
    return type_at(b->context, type)->bits;
}

static inline uint32_t type_lanes(const builder *b, type_id type)
{
    return type_at(b->context, type)->lanes;
}

static inline type_id type_scalar(const builder *b, type_id type)
{
    return type_at(b->context, type)->scalar;
}

static inline bool is_integer(const builder *b, type_id type)
{
    return type_at(b->context, type)->kind == KIND_INT;
}

static inline bool is_float(const builder *b, type_id type)
{
    return type_at(b->context, type)->kind == KIND_FLOAT;
}

static inline uint32_t bits_of(const builder *b, value v)
{
    return type_bits(b, type_of(b, v));
}

/* An integer type with as many lanes as `shape`. */
static inline type_id integer_like(builder *b, type_id shape, uint64_t bits)
{
    return type_like(b->context, shape, type_int(b->context, bits));
}

static inline value zero(builder *b, type_id type)
{
    return constant(b, type, 0);
}

static inline value all_ones(builder *b, type_id type)
{
    return constant_ones(b, type, 0, type_bits(b, type));
}

static inline value sign_bit(builder *b, type_id type)
{
    return constant_ones(b, type, type_bits(b, type) - 1, type_bits(b, type));
}

static inline value greatest_signed(builder *b, type_id type)
{
    return constant_ones(b, type, 0, type_bits(b, type) - 1);
}

/* A constant of x's type. */
static inline value number(builder *b, value x, uint64_t bits)
{
    return constant(b, type_of(b, x), bits);
}

static inline value cast(builder *b, enum op op, type_id type, value x)
{
    return build(b, op, type, 0, 0, x, 0, 0);
}

static inline value unary(builder *b, enum op op, value x)
{
    return cast(b, op, type_of(b, x), x);
}

/* C leaves the order of a call's arguments to the compiler, and the order in which nodes are made shows in the output.
 * So the words with several operands are macros, which take them from left to right. In any other call, at most one
 * argument may build: `.ci/check-order` sees to that. */
#define IN_ORDER(x, y, call)                                                                                           \
    __extension__({                                                                                                    \
        value left_ = (x), right_ = (y);                                                                               \
        call;                                                                                                          \
    })
/* NOLINTBEGIN(readability-identifier-naming) */
#define binary(b, op, x, y) IN_ORDER(x, y, build_binary(b, op, left_, right_))
#define add(b, x, y) binary(b, OP_ADD, x, y)
#define subtract(b, x, y) binary(b, OP_SUB, x, y)
#define multiply(b, x, y) binary(b, OP_MUL, x, y)
#define bit_and(b, x, y) binary(b, OP_AND, x, y)
#define bit_or(b, x, y) binary(b, OP_OR, x, y)
#define bit_xor(b, x, y) binary(b, OP_XOR, x, y)
/* 0 or 1 in the given type. */
#define flag(b, type, test, x, y) IN_ORDER(x, y, build_flag(b, type, test, left_, right_))
/* An i1 for each lane. */
#define compare(b, test, x, y) IN_ORDER(x, y, build_flag(b, integer_like(b, type_of(b, left_), 1), test, left_, right_))
#define choose(b, condition, x, y)                                                                                     \
    __extension__({                                                                                                    \
        value condition_ = (condition);                                                                                \
        IN_ORDER(x, y, build(b, OP_SELECT, type_of(b, left_), 0, 0, condition_, left_, right_));                       \
    })
#define store(b, address, x, access) IN_ORDER(address, x, build_store(b, left_, right_, access))
/* What a rule for an operation with two results returns. `second` may be 0. */
#define both(b, first, second) IN_ORDER(first, second, right_ ? build_both(b, left_, right_) : left_)
/* NOLINTEND(readability-identifier-naming) */

static inline value build_flag(builder *b, type_id type, unsigned test, value x, value y)
{
    return build(b, is_float(b, type_of(b, x)) ? OP_FCMP : OP_ICMP, type, 0, test, x, y, 0);
}

static inline value bit_not(builder *b, value x)
{
    return bit_xor(b, x, all_ones(b, type_of(b, x)));
}

static inline value negate(builder *b, value x)
{
    return subtract(b, number(b, x, 0), x);
}

static inline value shift_by(builder *b, enum op op, value x, uint64_t amount)
{
    return amount ? binary(b, op, x, number(b, x, amount)) : x;
}

static inline value shift_left(builder *b, value x, uint64_t amount)
{
    return shift_by(b, OP_SHL, x, amount);
}

static inline value shift_right(builder *b, value x, uint64_t amount)
{
    return shift_by(b, OP_LSHR, x, amount);
}

/* All ones if x is negative, else zero. */
static inline value sign_mask(builder *b, value x)
{
    return shift_by(b, OP_ASHR, x, bits_of(b, x) - 1);
}

static inline value low_bits(builder *b, value x, uint32_t count)
{
    return bit_and(b, x, constant_ones(b, type_of(b, x), 0, count));
}

/* -x where the mask is all ones, x where it is zero. */
static inline value negate_where(builder *b, value mask, value x)
{
    return subtract(b, bit_xor(b, x, mask), mask);
}

/* Cuts or extends an integer. */
static inline value resize(builder *b, value x, type_id type, enum extension extension)
{
    if (type_of(b, x) == type)
        return x;
    return cast(b,
                bits_of(b, x) > type_bits(b, type) ? OP_TRUNC
                : extension == EXTEND_SIGN         ? OP_SEXT
                                                   : OP_ZEXT,
                type, x);
}

static inline value bitcast(builder *b, value x, type_id type)
{
    return type_of(b, x) == type ? x : cast(b, OP_BITCAST, type, x);
}

static inline value as_integer(builder *b, value x)
{
    return bitcast(b, x, integer_like(b, type_of(b, x), bits_of(b, x)));
}

static inline value is_negative(builder *b, value x)
{
    return compare(b, TEST_SLT, x, number(b, x, 0));
}

static inline value is_nonzero(builder *b, value x)
{
    return compare(b, TEST_NE, x, number(b, x, 0));
}

static inline value load(builder *b, type_id type, value address, union access access)
{
    return build_load(b, type, address, access);
}

/* An operation with two results; `second_of` gives the other. */
static inline value build_pair(builder *b, enum op op, type_id second, value x, value y, value z)
{
    return build_paired(b, head_with(op, 0, type_of(b, x)), second, x, y, z);
}

/* The same operation on other operands and types. */
static inline value rebuild(builder *b, const struct operation *o, const value *in, const type_id *types)
{
    value results[2] = {0};
    build_operation(b, &(struct operation){o->op, o->flags, o->detail, o->count, o->result_count, in, types}, results);
    return results[0];
}

static inline uint32_t log2_floor(uint64_t x)
{
    return 63 - (uint32_t)__builtin_clzll(x);
}

static inline uint32_t log2_ceiling(uint64_t x)
{
    return x > 1 ? log2_floor(x - 1) + 1 : 0;
}

static inline uint32_t smaller(uint32_t x, uint32_t y)
{
    return x < y ? x : y;
}

static inline uint32_t larger(uint32_t x, uint32_t y)
{
    return x > y ? x : y;
}

static inline uint32_t round_up(uint32_t x, uint32_t unit)
{
    return (x + unit - 1) / unit * unit;
}

#endif
