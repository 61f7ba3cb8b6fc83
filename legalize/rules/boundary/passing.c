/* From a value to the parts that cross a call, and back. */
#include "legalize/rules/boundary/passing.h"

#include "legalize/rules/rules.h"

static type_id bits_type(builder *b, type_id type)
{
    return integer_like(b, type, target_bits(b->target, type_scalar(b, type)));
}

static bool holds_pointers(const builder *b, type_id type)
{
    return type_at(b->context, type)->kind == KIND_PTR;
}

/* Each lane as one of `cell`. High bits are also copied low, for a convention that does not say when the stack is used.
 */
static value into_cells(builder *b, value x, type_id cell, enum carrier_fill fill, enum extension extension)
{
    type_id type = type_of(b, x);
    if (type_scalar(b, type) == cell)
        return x;
    if (fill == FILL_CONVERTED)
        return cast(b, OP_FPEXT, cell, x);
    x = holds_pointers(b, type) ? cast(b, OP_PTRTOINT, bits_type(b, type), x) : as_integer(b, x);
    uint32_t width = bits_of(b, x);
    value bits =
        resize(b, x, type_like(b->context, type, cell), width == 1 && type_lanes(b, type) ? EXTEND_SIGN : extension);
    if (fill == FILL_NAN_BOX)
        return bit_or(b, bits, constant_ones(b, type_of(b, bits), width, bits_of(b, bits)));
    return fill == FILL_HIGH ? bit_or(b, bits, shift_left(b, bits, bits_of(b, bits) - width)) : bits;
}

static value out_of_cells(builder *b, value cells, type_id type, enum carrier_fill fill)
{
    if (type_of(b, cells) == type)
        return cells;
    if (fill == FILL_CONVERTED)
        return cast(b, OP_FPTRUNC, type, cells);
    type_id bits = bits_type(b, type);
    if (fill == FILL_HIGH)
        cells = shift_right(b, cells, bits_of(b, cells) - type_bits(b, bits));
    cells = resize(b, cells, bits, EXTEND_ANY);
    return holds_pointers(b, type) ? cast(b, OP_INTTOPTR, type, cells) : bitcast(b, cells, type);
}

/* The first lanes of x, and undefined ones if it has too few. */
static value with_lane_count(builder *b, value x, uint32_t count)
{
    uint32_t own = type_lanes(b, type_of(b, x));
    if (own == count)
        return x;
    uint32_t *mask = SCRATCH(b->context, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        mask[i] = i < own ? i : UNDEFINED_LANE;
    return build_shuffle(b, x, undefined(b, type_of(b, x)), mask, count);
}

/* Whether each lane is a piece of its own. */
static bool goes_by_lane(builder *b, type_id type, const struct passing *passing)
{
    return passing_pieces(b->target, passing) == type_lanes(b, type) &&
           type_lanes(b, type) == type_lanes(b, passing->form);
}

/* All the pieces, as one value whose parts they are. */
static type_id all_pieces(builder *b, const struct passing *passing)
{
    uint64_t pieces = passing_pieces(b->target, passing);
    type_id piece = passing->piece;
    return pieces == 1 ? piece : type_vector(b->context, type_scalar(b, piece), pieces * type_lanes(b, piece));
}

static void append_pieces(builder *b, id_list *parts, value x, const struct passing *passing, enum extension extension)
{
    type_id type = type_of(b, x);
    type_id cell = type_scalar(b, passing->form);
    if (goes_by_lane(b, type, passing)) {
        const value *lanes = lanes_of(b, x);
        for (uint32_t i = 0; i < type_lanes(b, type); i++)
            append_legal_parts(b, parts,
                               bitcast(b,
                                       into_cells(b, lanes[i], cell, fill_of_lane(b->target, passing, i), EXTEND_ANY),
                                       passing->piece),
                               EXTEND_ANY);
        return;
    }
    value form = with_lane_count(b, into_cells(b, x, cell, fill_of_lane(b->target, passing, 0), extension),
                                 type_lanes(b, passing->form));
    /* Where lanes share a wider one, poison must not spread from one to the next. */
    if (type_lanes(b, type) && type_bits(b, passing->piece) > bits_of(b, form))
        form = unary(b, OP_FREEZE, form);
    append_legal_parts(b, parts, bitcast(b, form, all_pieces(b, passing)), EXTEND_ANY);
}

static value from_pieces(builder *b, type_id type, const struct passing *passing, const value *parts)
{
    if (goes_by_lane(b, type, passing)) {
        value *lanes = SCRATCH(b->context, value, type_lanes(b, type));
        for (uint32_t i = 0; i < type_lanes(b, type); i++, parts += passing->count / type_lanes(b, type)) {
            value piece = from_legal_parts(b, passing->piece, parts, EXTEND_ANY);
            lanes[i] = out_of_cells(b, bitcast(b, piece, type_scalar(b, passing->form)), type_scalar(b, type),
                                    fill_of_lane(b->target, passing, i));
        }
        return from_lanes(b, type, lanes);
    }
    value form = bitcast(b, from_legal_parts(b, all_pieces(b, passing), parts, EXTEND_ANY), passing->form);
    return out_of_cells(b, with_lane_count(b, form, type_lanes(b, type)), type, fill_of_lane(b->target, passing, 0));
}

static union access copy_access(const struct passing *passing)
{
    union access access = {.detail = 0};
    access.align_log2 = log2_floor(passing->align) & 63;
    return access;
}

static void reverse_parts(value *to, const value *from, uint32_t count)
{
    for (uint32_t i = 0; i < (count + 1) / 2; i++) {
        value first = from[i];
        to[i] = from[count - 1 - i];
        to[count - 1 - i] = first;
    }
}

void send_value(builder *b, value x, struct param param, const struct passing *passing, value *lowered)
{
    id_list parts = {lowered + passing->first, 0, passing->count};
    param.flags = sending_flags(passing, param.flags);
    if (passing->kind == PASS_POINTER) {
        if (passing->form)
            x = into_cells(b, x, type_scalar(b, passing->form), passing->fill, param_extension(param));
        store(b, offset_address(b, lowered[passing->first], passing->offset), x, copy_access(passing));
    } else if (passing->form) {
        append_pieces(b, &parts, x, passing, param_extension(param));
    } else {
        append_legal_parts(b, &parts, x, param_extension(param));
    }
    if (passing->is_reversed)
        reverse_parts(parts.items, parts.items, parts.count);
}

value receive_value(builder *b, struct param param, const struct passing *passing, const value *lowered)
{
    const value *parts = lowered + passing->first;
    if (passing->kind == PASS_POINTER) {
        value address = offset_address(b, *parts, passing->offset);
        value copy = load(b, passing->form ? passing->form : param.type, address, copy_access(passing));
        return out_of_cells(b, copy, param.type, passing->fill);
    }
    if (passing->is_reversed) {
        value *in_order = SCRATCH(b->context, value, passing->count);
        reverse_parts(in_order, parts, passing->count);
        parts = in_order;
    }
    if (passing->form)
        return from_pieces(b, param.type, passing, parts);
    return from_legal_parts(b, param.type, parts, passing->count == 1 ? param_extension(param) : EXTEND_ANY);
}
