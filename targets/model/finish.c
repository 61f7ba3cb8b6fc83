/* Finishing a target: checking that its description can work, and deriving what follows from it. */
#include "dag/support/text.h"
#include "targets/model/operations.h"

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
        if (!target_lists(target, type))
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
    bool is_mask = type.lanes && type.bits == 1;
    if (type.kind == KIND_INT && !is_mask && !is_power_of_two_within(type.bits, 8, 128))
        refuse_type(target, id, "cannot be legal: an integer in a register has 8, 16, 32, 64 or 128 bits");
    if (type.lanes && !is_power_of_two_within(type.lanes, 1, 1024))
        refuse_type(target, id, "cannot be legal: the number of its lanes must be a power of two, up to 1024");
    if (type.lanes && (type.scalar == TYPE_X86_FP80 || type.scalar == TYPE_PPC_FP128))
        refuse_type(target, id, "cannot be legal: no vector unit has such lanes");
}

static void check_carrier(const lgl_target *target, struct carrier carrier)
{
    const struct type *type = type_at(target->context, carrier.type);
    if (type->kind != KIND_FLOAT || type->lanes)
        refuse_type(target, carrier.type, "cannot have a carrier: only a scalar float can");
    if (!target_lists(target, carrier.carrier) || target_bits(target, carrier.carrier) < type->bits)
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

uint32_t target_fingerprint(lgl_target *target)
{
    if (target->fingerprint)
        return target->fingerprint;
    size_t numbers = offsetof(lgl_target, shorter_in_vectors) - offsetof(lgl_target, big_endian);
    uint64_t hash = hash_bytes(&target->big_endian, numbers);
    for (uint32_t i = 0; i < target->routines.count; i++)
        hash = hash_mix(hash, hash_bytes(target->routines.items[i].symbol, strlen(target->routines.items[i].symbol)));
    hash = hash_mix(hash, hash_bytes(target->has, sizeof target->has));
    hash = hash_mix(hash, hash_bytes(target->legal_masks, target->legal_count * sizeof *target->legal_masks));
    for (uint32_t i = 0; i < target->legal_count; i++) {
        const struct type *type = type_at(target->context, target->legal[i]);
        hash = hash_mix(hash, (uint64_t)type->lanes << 32 | type->scalar);
    }
    for (uint32_t i = 0; i < target->carriers.count; i++)
        hash = hash_mix(hash, (uint64_t)target->carriers.items[i].fill << 32 | target->carriers.items[i].type);
    for (uint32_t i = 0; i < target->convention.count; i++)
        hash = hash_mix(hash, hash_bytes(target->convention.items[i], strlen(target->convention.items[i])));
    return target->fingerprint = (uint32_t)(hash >> 32 ^ hash) | 1;
}

static void forget_calls(lgl_target *target)
{
    arena_free(target->context, &target->calls_arena);
    target->interpreter = NULL;
    target->plans.items = NULL;
    target->plans.count = target->plans.capacity = 0;
    target->spills_arguments = false;
    for (uint32_t i = 0; i < target->convention.count; i++)
        target->spills_arguments |=
            strstr(target->convention.items[i], "spill") && !strstr(target->convention.items[i], "result");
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
    target->asks_for_shape = asks_for_shape(&target->shape);
    finish_code_shape(target);
    if (!target->adopted_layout.count)
        target_adopt_layout(target, NULL);
    target->fingerprint = 0;
    forget_calls(target);
    target->breakdowns.count = 0;
    target->finished = true;
}
