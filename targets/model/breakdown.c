/* How each type reaches a target's registers, one step at a time. */
#include "targets/model/target.h"

static struct breakdown step(enum action action, type_id part, uint32_t count)
{
    return (struct breakdown){action, part, count};
}

static struct breakdown break_integer(const lgl_target *target, uint32_t bits)
{
    uint32_t limb = type_at(target->context, target->widest)->bits;
    if (bits > limb)
        return step(ACTION_EXPAND, target->widest, (bits + limb - 1) / limb);
    type_id wider = target->narrowest;
    while (type_at(target->context, wider)->bits < bits || !target_legal_mask(target, wider))
        wider *= 2;
    return step(ACTION_PROMOTE, wider, 1);
}

/* Of the legal vectors with these lanes, the shortest that holds them all, or else the longest. */
static type_id best_vector(const lgl_target *target, type_id lane, uint32_t lanes)
{
    type_id best = TYPE_NONE;
    for (uint32_t i = 0; i < target->legal_count; i++) {
        const struct type *type = type_at(target->context, target->legal[i]);
        uint32_t held = type_at(target->context, best)->lanes;
        if (type->lanes && type->scalar == lane &&
            (held < lanes ? type->lanes > held : type->lanes >= lanes && type->lanes < held))
            best = target->legal[i];
    }
    return best;
}

/* The narrowest wider lane that some legal vector has. */
static type_id wider_lane(const lgl_target *target, uint32_t bits)
{
    for (type_id lane = TYPE_I8; lane <= TYPE_I128; lane *= 2)
        if (type_at(target->context, lane)->bits > bits && best_vector(target, lane, 2))
            return lane;
    return TYPE_NONE;
}

static struct breakdown break_vector(const lgl_target *target, struct type type)
{
    if (type.lanes == 1)
        return step(ACTION_SCALARIZE, type.scalar, 1);
    type_id piece = best_vector(target, type.scalar, type.lanes);
    if (piece) {
        uint32_t held = type_at(target->context, piece)->lanes;
        return step(held > type.lanes ? ACTION_WIDEN : ACTION_SPLIT, piece, (type.lanes + held - 1) / held);
    }
    type_id lane = type.kind == KIND_INT ? wider_lane(target, type.bits) : TYPE_NONE;
    if (lane)
        return step(ACTION_PROMOTE_LANES, type_vector(target->context, lane, type.lanes), 1);
    return step(ACTION_SCALARIZE, type.scalar, type.lanes);
}

static struct breakdown break_type(const lgl_target *target, type_id id)
{
    struct type type = *type_at(target->context, id);
    if (target_lists(target, id))
        return step(ACTION_LEGAL, id, 1);
    if (type.lanes)
        return break_vector(target, type);
    if (type.kind == KIND_INT)
        return break_integer(target, type.bits);
    if (id == TYPE_PPC_FP128)
        return step(ACTION_PAIR, TYPE_DOUBLE, 2);
    if (type.kind == KIND_FLOAT)
        return step(ACTION_SOFTEN, type_int(target->context, type.bits), 1);
    return step(ACTION_LEGAL, id, 1);
}

static uint32_t mask_of(const lgl_target *target, type_id type, enum action action)
{
    if (action != ACTION_LEGAL)
        return MASK_ILLEGAL;
    if (target_lists(target, type))
        return target_legal_mask(target, type);
    return type_at(target->context, type)->kind == KIND_PTR ? MASK_PTR : MASK_ALWAYS;
}

static uint32_t count_illegal_registers(const lgl_target *target, struct breakdown step)
{
    uint64_t count = step.action == ACTION_LEGAL ? 0 : step.count;
    while (count && !target_lists(target, step.part) && (step = break_type(target, step.part)).action != ACTION_LEGAL)
        count *= step.count;
    return count < UINT32_MAX ? (uint32_t)count : UINT32_MAX;
}

/* A breakdown may make a type, and while the engine runs, that comes back here. */
void target_learn_types(lgl_target *target)
{
    uint32_t unknown = target->context->types.all.count - target->breakdowns.count;
    VECTOR_RESERVE(target->context, target->masks, unknown);
    VECTOR_RESERVE(target->context, target->illegal_registers, unknown);
    VECTOR_RESERVE(target->context, target->breakdowns, unknown);
    for (type_id type; (type = target->breakdowns.count) < target->context->types.all.count;) {
        struct breakdown breakdown = break_type(target, type);
        uint32_t registers = count_illegal_registers(target, breakdown);
        if (type < target->breakdowns.count)
            continue;
        target->masks.count = target->illegal_registers.count = type;
        VECTOR_PUSH(target->context, target->masks, mask_of(target, type, breakdown.action));
        VECTOR_PUSH(target->context, target->illegal_registers, registers);
        VECTOR_PUSH(target->context, target->breakdowns, breakdown);
    }
}

uint64_t target_registers(lgl_target *target, type_id type, type_id *part)
{
    uint64_t count = 1;
    for (; !target_holds(target, type); type = target_breakdown(target, type)->part)
        count *= target_breakdown(target, type)->count;
    *part = type;
    return count;
}

const char *action_name(enum action action)
{
    static const char names[][16] = {"legal",     "promote", "expand", "soften",       "pair",
                                     "scalarize", "split",   "widen",  "promote-lanes"};
    return names[action];
}
