/* Views: a value as the registers, limbs or lanes that a rule wants, whatever its own action was.
 *
 * They also work on a value that the rule has only just built: its parts are then `part` nodes, which the engine
 * resolves in their turn. Arrays are in the scratch arena and are the caller's to change. */
#ifndef LEGALIZE_VIEWS_H
#define LEGALIZE_VIEWS_H

#include "legalize/engine/records.h"
#include "legalize/rules/words.h"

struct parts {
    value *at;
    uint32_t count;
    enum extension known; /* of the spare bits in the last */
};

/* While the engine runs, the target learns each type as it is made. */
static inline struct breakdown breakdown_of(const builder *b, type_id type)
{
    return b->target->breakdowns.items[type];
}

static inline enum action action_for(const builder *b, type_id type)
{
    return breakdown_of(b, type).action;
}

static inline bool is_legal_type(const builder *b, type_id type)
{
    return action_for(b, type) == ACTION_LEGAL;
}

static inline struct parts new_parts(builder *b, uint32_t count)
{
    return (struct parts){SCRATCH(b->context, value, count), count, EXTEND_ANY};
}

/* The parts that the type's breakdown describes; a legal value is its own. from_parts is the reverse. */
struct parts one_step_parts(builder *b, value v);
value one_step_part(builder *b, value v, uint32_t index);
value from_parts(builder *b, type_id type, struct parts parts);

/* The register type for an integer that needs at most one: itself, or what it is promoted to. Else the limb type. */
static inline type_id register_for(const builder *b, type_id type)
{
    return breakdown_of(b, type).part;
}

/* The extensions that in_register gives for nothing. */
static inline enum extension known_extension(const builder *b, value v)
{
    if (is_constant(b, v))
        return EXTEND_BOTH;
    return has_record(b, v) ? recorded_extension(b, v) : EXTEND_ANY;
}

/* The type that a promoted value's part really has: a vector of i1 keeps the lanes of the compare that made it. */
static inline type_id held_type(const builder *b, value v)
{
    return has_record(b, v) ? type_of(b, recorded_part(b, v, 0)) : register_for(b, type_of(b, v));
}

value convert_to_register(builder *b, value v, type_id type, enum extension extension);

/* An integer, or a vector of them, cut or extended to `type`. If it is cut, the extension does not matter. */
static inline value in_register(builder *b, value v, type_id type, enum extension extension)
{
    if (has_record(b, v) && !(extension & ~recorded_extension(b, v)) && type_of(b, recorded_part(b, v, 0)) == type)
        return recorded_part(b, v, 0);
    return convert_to_register(b, v, type, extension);
}

/* A value of `type` from a register whose low bits hold it, and whose higher ones are `known`. */
value from_register(builder *b, type_id type, value held, enum extension known);

/* Any scalar integer as `count` limbs of the widest register, lowest first: cut, or extended. */
struct parts limbs_of(builder *b, value v, uint32_t count, enum extension extension);
/* The same, with as many as it needs. */
struct parts limbs(builder *b, value v, enum extension extension);
/* The reverse, for any integer type that the limbs can fill. */
value from_limbs(builder *b, type_id type, struct parts limbs);

/* How many are left without the zeros at the top; at least one. */
static inline uint32_t significant_limbs(const builder *b, const value *limbs, uint32_t count)
{
    while (count > 1 && is_zero(b, limbs[count - 1]))
        count--;
    return count;
}

/* known.c. How many low bits of an integer, or of each lane, may be ones. */
uint32_t significant_bits(const builder *b, value v);
/* Whether a limb is known to be nothing but the sign of the one below. */
bool is_sign_limb(const builder *b, value limb, value below);
/* Makes the limbs from `live` up an extension of those below. */
void extend_limbs(builder *b, struct parts x, uint32_t live, enum extension extension);

/* How many are left without the copies of the sign at the top; at least one. */
static inline uint32_t signed_limbs(const builder *b, const value *limbs, uint32_t count)
{
    while (count > 1 && is_sign_limb(b, limbs[count - 1], limbs[count - 2]))
        count--;
    return count;
}

/* For an operation on each pair of limbs: how many it must compute, if the rest are to copy the sign of those. Where
 * both end in constants, the builder folds them instead. */
static inline uint32_t live_limbs_of_both(const builder *b, struct parts x, struct parts y)
{
    uint32_t top = x.count - 1;
    if (node_at(b->f, x.at[top])->op != OP_ASHR && node_at(b->f, y.at[top])->op != OP_ASHR)
        return x.count;
    return larger(signed_limbs(b, x.at, x.count), signed_limbs(b, y.at, y.count));
}

bool has_top_bit(const builder *b, value constant);

/* A legal scalar that is zero exactly when the integer is. */
value condition_of(builder *b, value v);

value lane_of(builder *b, value vector, uint32_t lane);
value *lanes_of(builder *b, value vector);
value from_lanes(builder *b, type_id type, const value *lanes);

static inline bool in_vector_registers(const builder *b, type_id type)
{
    enum action action = action_for(b, type);
    return action == ACTION_SPLIT || action == ACTION_WIDEN || (action == ACTION_LEGAL && type_lanes(b, type));
}

#endif
