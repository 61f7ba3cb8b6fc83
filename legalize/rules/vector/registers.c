/* Vectors register by register. Where registers come in several widths, the operands of one operation may be held in
 * different numbers of lanes, and are cut or joined to agree. Spare lanes hold anything, so nothing that can trap runs
 * on them. */
#include "legalize/rules/rules.h"

struct parts in_pieces(builder *b, value v, uint32_t lanes)
{
    struct parts registers = one_step_parts(b, v);
    uint32_t held = lanes_held(b, type_of(b, v));
    if (lanes == held)
        return registers;
    struct parts pieces = new_parts(b, round_up(type_lanes(b, type_of(b, v)), lanes) / lanes);
    for (uint32_t i = 0, first = 0; i < pieces.count; i++, first += lanes)
        pieces.at[i] = lanes > held ? slice_lanes(b, v, first, lanes, 1)
                                    : slice_lanes(b, registers.at[first / held], first % held, lanes, 1);
    return pieces;
}

/* A power of two of pieces as one vector, of which only `left` are there. */
static value concatenated_pieces(builder *b, const value *pieces, uint32_t count, uint32_t left)
{
    if (count == 1)
        return pieces[0];
    uint32_t half = count / 2;
    value low = concatenated_pieces(b, pieces, half, left);
    return concatenate(
        b, low, left > half ? concatenated_pieces(b, pieces + half, half, left - half) : undefined(b, type_of(b, low)));
}

value vector_of_pieces(builder *b, type_id type, struct parts pieces)
{
    uint32_t held = lanes_held(b, type), lanes = type_lanes(b, type_of(b, pieces.at[0]));
    struct parts registers = new_parts(b, breakdown_of(b, type).count);
    for (uint32_t i = 0; i < registers.count; i++) {
        uint32_t first = i * held / lanes;
        registers.at[i] = lanes > held ? slice_lanes(b, pieces.at[first], i * held % lanes, held, 1)
                                       : concatenated_pieces(b, pieces.at + first, held / lanes, pieces.count - first);
    }
    return from_parts(b, type, registers);
}

static struct parts on_pieces(builder *b, const operation *o, type_id piece)
{
    uint32_t lanes = type_lanes(b, piece);
    struct parts result = in_pieces(b, o->in[0], lanes);
    const value *second = o->count > 1 ? in_pieces(b, o->in[1], lanes).at : NULL;
    const value *third = o->count > 2 ? in_pieces(b, o->in[2], lanes).at : NULL;
    for (uint32_t i = 0; i < result.count; i++)
        result.at[i] =
            build(b, o->op, piece, o->flags, o->detail, result.at[i], second ? second[i] : 0, third ? third[i] : 0);
    result.known = EXTEND_ANY;
    return result;
}

value on_each_register(builder *b, const operation *o)
{
    type_id piece = register_for(b, o->types[0]);
    struct parts result = one_step_parts(b, o->in[0]);
    const value *second = one_step_parts(b, o->in[1]).at;
    for (uint32_t i = 0; i < result.count; i++)
        result.at[i] = build(b, o->op, piece, o->flags, o->detail, result.at[i], second[i], 0);
    result.known = EXTEND_ANY;
    return from_parts(b, o->types[0], result);
}

static bool has_pieces(builder *b, enum op op, type_id type, uint32_t lanes)
{
    return in_vector_registers(b, type) &&
           has(b, op, lanes_held(b, type) == lanes ? register_for(b, type) : with_lanes(b, type, lanes));
}

static bool works_on_pieces(builder *b, const operation *o, uint32_t lanes)
{
    if (!lanes || (op_is(o->op, TRAIT_CHAINED) && type_lanes(b, o->types[0]) % lanes))
        return false;
    for (uint32_t k = 0; k < o->count; k++)
        if (type_of(b, o->in[k]) != o->types[0] && !has_pieces(b, o->op, type_of(b, o->in[k]), lanes))
            return false;
    return has_pieces(b, o->op, o->types[0], lanes);
}

value by_registers(builder *b, const operation *o)
{
    type_id type = o->types[0];
    if (o->result_count > 1 || o->count > 3 || !in_vector_registers(b, type))
        return 0;
    if (works_on_pieces(b, o, lanes_held(b, type)))
        return from_parts(b, type, on_pieces(b, o, register_for(b, type)));
    uint32_t lanes = lanes_held(b, type_of(b, o->in[0]));
    return works_on_pieces(b, o, lanes) ? vector_of_pieces(b, type, on_pieces(b, o, with_lanes(b, type, lanes))) : 0;
}
