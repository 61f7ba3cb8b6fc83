/* The rules for vectors. */
#ifndef LEGALIZE_VECTOR_H
#define LEGALIZE_VECTOR_H

#include "legalize/rules/rule.h"

rule lower_lanewise, unroll, lower_lanes, lower_shuffle, lower_reduction, lower_bitcast, define_regrouping;

/* bitcast.c: all the lanes as one integer, in which a lane that is poison spoils no other. */
value packed_bits(builder *b, value x);

/* define_regroup.c: whether a dot of `factors` is one for each register. */
bool dots_by_registers(builder *b, enum op op, type_id type, type_id factors);

/* shuffle.c */

/* `count` lanes of x, from `first` on and `stride` apart. Those past its end are undefined. */
value slice_lanes(builder *b, value x, uint32_t first, uint32_t count, uint32_t stride);
/* The lanes of x and then of y, which has the same type. */
value concatenate(builder *b, value x, value y);
/* x, and then lanes of the constant `fill` up to a multiple of `unit`. */
value padded_lanes(builder *b, value x, value fill, uint32_t unit);

/* registers.c */

/* A vector in vector registers, as pieces of a power of two of lanes. vector_of_pieces is the reverse. */
struct parts in_pieces(builder *b, value v, uint32_t lanes);
value vector_of_pieces(builder *b, type_id type, struct parts pieces);
/* A lanewise operation with one result, on legal pieces for which the target has it. */
rule by_registers;
/* The same, sooner, for two operands of the result's type. It does not ask whether the target has it. */
rule on_each_register;

/* resize.c */

rule resize_lanes, convert_lanes, vector_high_product;
/* A _lanes operation for each register of the result, or 0 if the target lacks it. y may be 0. */
value widen_registers(builder *b, enum op op, type_id type, value x, value y);

/* known_lanes.c: what the registers of a vector of integers show about how it was made. */

/* How many bits every lane needs, read either way. */
struct lane_range {
    uint32_t as_unsigned, as_signed;
};

struct lane_range range_of_lanes(builder *b, value v);
/* Whether `op` made it, and from which operands. */
bool is_made_by(builder *b, value v, enum op op, value in[2]);
/* The same, if the second operand is one small constant in every lane; else 0. Returns the first. */
value made_with_constant(builder *b, value v, enum op op, uint64_t constant);
/* The narrower vector of which it is an extension, or 0. */
value extended_from(builder *b, value v, enum extension *extension);
/* The same lanes at half their width, if that costs nothing and `extension` restores them; else 0. */
value halved_lanes(builder *b, value v, enum extension extension);
/* If it is a product of lanes half as wide, gives them and returns their extension. */
enum extension factors_of(builder *b, value v, value factors[2]);
/* Arithmetic on several registers of extended lanes, in the narrowest that hold its result. */
rule in_narrower_lanes;

/* masks.c: vectors of i1 that are held in wider lanes. Each returns 0 where lane by lane is the only way. */

/* The lanes as an integer for each register, of which the last may have spare lanes. None is poison. */
struct parts bits_of_mask(builder *b, value mask);
value mask_from_bits(builder *b, value bits, type_id type);
/* Whether any lane is set, for OP_OR, or all are, for OP_AND. */
value test_mask(builder *b, enum op op, value mask);

/* reduction.c */

/* Folds a vector's registers into one, whose first `*lanes` lanes count. */
value fold_registers(builder *b, enum op op, unsigned flags, value vector, uint32_t *lanes);

static inline value reduce_lanes(builder *b, enum op op, value x)
{
    return build(b, OP_REDUCE, type_scalar(b, type_of(b, x)), 0, op, x, 0, 0);
}

/* The type with that many of this one's lanes. */
static inline type_id with_lanes(builder *b, type_id type, uint32_t count)
{
    return type_lanes(b, type) == count ? type : type_vector(b->context, type_scalar(b, type), count);
}

/* How many lanes each of a vector's registers has. */
static inline uint32_t lanes_held(const builder *b, type_id type)
{
    return type_lanes(b, register_for(b, type));
}

static inline bool has_promoted_lanes(const builder *b, type_id type)
{
    return action_for(b, type) == ACTION_PROMOTE_LANES;
}

/* One extension that both give for nothing, if there is any. */
static inline enum extension shared_extension(const builder *b, value x, value y)
{
    enum extension both =
        known_extension(b, x) & (node_at(b->f, y)->op == OP_UNDEF ? EXTEND_BOTH : known_extension(b, y));
    return both & EXTEND_SIGN ? EXTEND_SIGN : both;
}

/* Whether the vector is in registers for which the target has the operation. */
static inline bool registers_have(const builder *b, enum op op, type_id type)
{
    return in_vector_registers(b, type) && has(b, op, register_for(b, type));
}

#endif
