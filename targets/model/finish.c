/* Finishing a target: checking that its description can work, and deriving which operations it has. */
#include "targets/model/target.h"

#include "dag/support/text.h"

#include <string.h>

_Noreturn static void refuse_type(const lgl_target *target, type_id type, const char *reason)
{
    target_refuse(target, scratch_format(target->context, "%s %s", type_name(target->context, type), reason));
}

static bool is_power_of_two_within(uint32_t x, uint32_t least, uint32_t most)
{
    return x >= least && x <= most && !(x & (x - 1));
}

static void find_integers(lgl_target *target)
{
    target->narrowest = target->widest = target->offset_type = TYPE_NONE;
    for (type_id type = TYPE_I8; type <= TYPE_I128; type *= 2) {
        if (!target_legal_mask(target, type))
            continue;
        target->widest = type;
        if (!target->narrowest)
            target->narrowest = type;
        if (!target->offset_type && type_at(target->context, type)->bits >= target->pointer_bits)
            target->offset_type = type;
    }
    if (!target->widest)
        target_refuse(target, "it has no legal integer type");
    if (!target->offset_type)
        target->offset_type = target->widest;
}

static void check_legal_type(const lgl_target *target, type_id id)
{
    struct type type = *type_at(target->context, id);
    if (type.kind != KIND_INT && type.kind != KIND_FLOAT)
        refuse_type(target, id, "cannot be legal: only integers, floats and vectors of them can");
    if (type.kind == KIND_INT && !is_power_of_two_within(type.bits, 8, 128))
        refuse_type(target, id, "cannot be legal: an integer in a register has 8, 16, 32, 64 or 128 bits");
    if (!type.lanes)
        return;
    if (!is_power_of_two_within(type.lanes, 2, 1024) || !is_power_of_two_within(type.bits, 8, 128))
        refuse_type(target, id, "cannot be legal: the number and width of its lanes must be powers of two");
    if (type.kind == KIND_FLOAT ? !target_legal_mask(target, type.scalar)
                                : type.bits > type_at(target->context, target->widest)->bits)
        refuse_type(target, id, "cannot be legal: no scalar register holds one of its lanes");
}

static void check_carrier(const lgl_target *target, struct carrier carrier)
{
    const struct type *type = type_at(target->context, carrier.type);
    if (type->kind != KIND_FLOAT || type->lanes)
        refuse_type(target, carrier.type, "cannot have a carrier: only a scalar float can");
    if (!target_legal_mask(target, carrier.carrier) || target_bits(target, carrier.carrier) < type->bits)
        refuse_type(target, carrier.type, "needs a carrier that is legal and at least as wide");
}

static void check_widths(const lgl_target *target)
{
    if (!is_power_of_two_within(target->pointer_bits, 8, 64))
        target_refuse(target, "a pointer must have 8, 16, 32 or 64 bits");
    if (!is_power_of_two_within(target->int_bits, 16, 64) ||
        !is_power_of_two_within(target->compare_result_bits, 8, 64))
        target_refuse(target, "an int must have 16, 32 or 64 bits, and a comparison's result one of those or 8");
    if (!is_power_of_two_within(target->max_align, 1, 256))
        target_refuse(target, "the largest alignment must be a power of two up to 256");
    if (target->atomic_bits > type_at(target->context, target->widest)->bits)
        target_refuse(target, "its atomic accesses are wider than its widest integer");
}

/* The masks of the legal types of one kind. */
static uint32_t masks_of(const lgl_target *target, enum type_kind kind, bool vectors)
{
    uint32_t masks = 0;
    for (uint32_t i = 0; i < target->legal_count; i++) {
        const struct type *type = type_at(target->context, target->legal[i]);
        if (type->kind == kind && (type->lanes != 0) == vectors)
            masks |= (uint32_t)MASK_FIRST_LEGAL << i;
    }
    return masks;
}

static void keep_only(lgl_target *target, enum op first, enum op last, uint32_t masks)
{
    for (enum op op = first; op <= last; op++)
        target->has[op] &= masks;
}

static void apply_truth(lgl_target *target, enum truth truth, bool vectors)
{
    uint32_t others = ~masks_of(target, KIND_INT, vectors);
    target->has[truth == TRUTH_ONE ? OP_ICMP_MASK : OP_ICMP] &= others;
    target->has[truth == TRUTH_ONE ? OP_FCMP_MASK : OP_FCMP] &= others;
}

static void apply_lack(lgl_target *target, struct lack lack)
{
    uint32_t vectors = masks_of(target, KIND_INT, true) | masks_of(target, KIND_FLOAT, true);
    uint32_t masks = lack.type == TYPE_NONE  ? UINT32_MAX
                     : lack.type == TYPE_PTR ? MASK_PTR
                                             : target_legal_mask(target, lack.type);
    bool is_essential =
        op_is(lack.op, TRAIT_BASE) && (op_table[lack.op].op_class != CLASS_LANEWISE || masks & ~vectors);
    if (is_essential && masks)
        target_refuse(target, scratch_format(target->context,
                                             "it lacks '%s', which is in the base set that all else is built on",
                                             op_table[lack.op].name));
    target->has[lack.op] &= ~masks;
    if (lack.op == OP_FCMP || lack.op == OP_FCMP_MASK)
        keep_only(target, OP_FCMP, OP_FCMP_MASK, ~masks);
    if (lack.op == OP_ICMP || lack.op == OP_ICMP_MASK)
        keep_only(target, OP_ICMP, OP_ICMP_MASK, ~masks);
}

static void derive_operations(lgl_target *target)
{
    for (enum op op = 0; op < OP_COUNT; op++)
        target->has[op] = op_is(op, TRAIT_DERIVED | TRAIT_INTERNAL) ? 0 : ~MASK_ILLEGAL;
    uint32_t integers = masks_of(target, KIND_INT, false);
    keep_only(target, OP_ADDC, OP_SUBE, target->carry == CARRY_GLUE ? integers | MASK_ALWAYS : 0);
    keep_only(target, OP_ADD_CARRY, OP_SUB_BORROW, target->carry == CARRY_VALUE ? integers : 0);
    /* An overflow flag is a carry value that holds 1. */
    bool has_flags = target->carry == CARRY_VALUE && target->scalar_truth == TRUTH_ONE;
    keep_only(target, OP_UADDO, OP_SMULO, has_flags ? integers : 0);
    apply_truth(target, target->scalar_truth, false);
    apply_truth(target, target->vector_truth, true);
    uint32_t addressing = MASK_ALWAYS | MASK_PTR | target_legal_mask(target, target->offset_type);
    keep_only(target, OP_PTRADD, OP_INTTOPTR, addressing);
    keep_only(target, OP_SLOT, OP_ALLOCA, addressing);
    for (uint32_t i = 0; i < target->lacks.count; i++)
        apply_lack(target, target->lacks.items[i]);
}

void target_finish(lgl_target *target)
{
    if (target->finished)
        return;
    find_integers(target);
    for (uint32_t i = 0; i < target->legal_count; i++)
        check_legal_type(target, target->legal[i]);
    for (uint32_t i = 0; i < target->carriers.count; i++)
        check_carrier(target, target->carriers.items[i]);
    check_widths(target);
    derive_operations(target);
    target->breakdowns.count = 0;
    memset(target->first_masks, 0, sizeof target->first_masks);
    target->finished = true;
}
