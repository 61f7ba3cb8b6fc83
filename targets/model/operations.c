/* Deriving the operations of each legal type. Types with the same ones then share a bit of the target's `has`. */
#include "targets/model/operations.h"

#include "dag/support/text.h"

#include <string.h>

enum { MOST_TYPE_CLASSES = 29 };

struct op_set {
    uint64_t words[(OP_COUNT + 63) / 64];
};

/* Each list ends with OP_COUNT. */
static const uint16_t glued_carry_ops[] = {OP_ADDC, OP_ADDE, OP_SUBC, OP_SUBE, OP_COUNT};
static const uint16_t value_carry_ops[] = {OP_ADD_CARRY, OP_SUB_BORROW, OP_COUNT};
static const uint16_t overflow_flag_ops[] = {OP_UADDO, OP_SADDO, OP_USUBO, OP_SSUBO, OP_UMULO, OP_SMULO, OP_COUNT};
static const uint16_t addressing_ops[] = {OP_PTRADD, OP_PTRTOINT, OP_INTTOPTR, OP_SLOT, OP_ALLOCA, OP_COUNT};

/* The sets are those of chains and glue, of pointers, and then of the legal types. */
enum { SET_OF_CHAINS, SET_OF_POINTERS, FIRST_LEGAL_SET };

static void op_set_put(struct op_set *set, enum op op, bool is_in)
{
    set->words[op / 64] = (set->words[op / 64] & ~(1ULL << op % 64)) | (uint64_t)is_in << op % 64;
}

static void keep_ops_if(struct op_set *set, const uint16_t *ops, bool is_kept)
{
    for (; !is_kept && *ops != OP_COUNT; ops++)
        op_set_put(set, *ops, false);
}

static bool is_among_ops(enum op op, const uint16_t *ops)
{
    while (*ops != OP_COUNT && *ops != op)
        ops++;
    return *ops == op;
}

bool op_is_extra(enum op op)
{
    return !op_is(op, TRAIT_BASE | TRAIT_INTERNAL) && ((int)op >= FIRST_RELEASE_OPS || op_is(op, TRAIT_DERIVED));
}

/* Carry decides the carries, and fcmp_mask goes with fcmp. */
bool op_is_optional(enum op op)
{
    return !op_is(op, TRAIT_BASE | TRAIT_INTERNAL) && !op_is_extra(op) && op != OP_FCMP_MASK &&
           !is_among_ops(op, glued_carry_ops) && !is_among_ops(op, value_carry_ops);
}

static struct op_set ops_before_lists(const lgl_target *target, struct op_set set, type_id id)
{
    const struct type *type = type_at(target->context, id);
    bool is_scalar_integer = type->kind == KIND_INT && !type->lanes;
    bool has_carry_values = is_scalar_integer && target->carry == CARRY_VALUE;
    keep_ops_if(&set, glued_carry_ops, target->carry == CARRY_GLUE && (is_scalar_integer || id == TYPE_CHAIN));
    keep_ops_if(&set, value_carry_ops, has_carry_values);
    /* An overflow flag is a carry value that holds 1. */
    keep_ops_if(&set, overflow_flag_ops, has_carry_values && target->scalar_truth == TRUTH_ONE);
    keep_ops_if(&set, addressing_ops, id == TYPE_CHAIN || id == TYPE_PTR || id == target->offset_type);
    if (type->kind == KIND_INT) {
        bool gives_one = (type->lanes ? target->vector_truth : target->scalar_truth) == TRUTH_ONE;
        op_set_put(&set, gives_one ? OP_ICMP_MASK : OP_ICMP, false);
        op_set_put(&set, gives_one ? OP_FCMP_MASK : OP_FCMP, false);
    }
    return set;
}

/* The sets from `first` up to `end`. */
struct set_range {
    uint32_t first, end;
};

static struct set_range sets_for(const lgl_target *target, type_id type)
{
    if (type == TYPE_NONE)
        return (struct set_range){0, FIRST_LEGAL_SET + target->legal_count};
    if (type == TYPE_PTR)
        return (struct set_range){SET_OF_POINTERS, SET_OF_POINTERS + 1};
    uint32_t place = target_legal_place(target, type);
    return (struct set_range){FIRST_LEGAL_SET + place, FIRST_LEGAL_SET + place + (place < target->legal_count)};
}

static void apply_extra(const lgl_target *target, struct op_set *sets, struct op_on_type extra)
{
    bool is_known = target->known_ops > FIRST_RELEASE_OPS && extra.op < target->known_ops;
    if (op_is(extra.op, TRAIT_BASE | TRAIT_INTERNAL))
        return;
    for (struct set_range range = sets_for(target, extra.type); range.first < range.end; range.first++)
        op_set_put(&sets[range.first], extra.op, is_known);
    for (uint32_t set = 0; is_known && set < FIRST_LEGAL_SET; set++)
        op_set_put(&sets[set], extra.op, true);
}

/* The two forms of a compare are lacked together. */
static enum op other_form_of(enum op op)
{
    switch (op) {
    case OP_ICMP: return OP_ICMP_MASK;
    case OP_ICMP_MASK: return OP_ICMP;
    case OP_FCMP: return OP_FCMP_MASK;
    case OP_FCMP_MASK: return OP_FCMP;
    default: return op;
    }
}

static void apply_lack(const lgl_target *target, struct op_set *sets, struct op_on_type lack)
{
    for (struct set_range range = sets_for(target, lack.type); range.first < range.end; range.first++) {
        if (op_is(lack.op, TRAIT_BASE) &&
            (op_table[lack.op].op_class != CLASS_LANEWISE || !type_at(target->context, lack.type)->lanes))
            target_refuse(target, scratch_format(target->context,
                                                 "it lacks '%s', which is in the base set that all else is built on",
                                                 op_table[lack.op].name));
        op_set_put(&sets[range.first], lack.op, false);
        op_set_put(&sets[range.first], other_form_of(lack.op), false);
    }
}

/* A type has most operations, so `has` first holds those that it lacks. */
static void note_lacked(lgl_target *target, const struct op_set *set, uint32_t mask)
{
    for (uint32_t word = 0; word < COUNT_OF(set->words); word++)
        for (uint64_t lacked = ~set->words[word]; lacked; lacked &= lacked - 1) {
            uint32_t op = 64 * word + (uint32_t)__builtin_ctzll(lacked);
            if (op >= OP_COUNT)
                break;
            target->has[op] |= mask;
        }
}

static void share_masks(lgl_target *target, const struct op_set *legal_sets)
{
    uint32_t classes = 0;
    for (uint32_t i = 0; i < target->legal_count; i++) {
        uint32_t twin = 0;
        while (memcmp(&legal_sets[twin], &legal_sets[i], sizeof *legal_sets) != 0)
            twin++;
        if (twin == i && classes == MOST_TYPE_CLASSES)
            target_refuse(target, scratch_format(target->context,
                                                 "its legal types have more than %d different sets of operations",
                                                 MOST_TYPE_CLASSES));
        target->legal_masks[i] = twin < i ? target->legal_masks[twin] : (uint32_t)MASK_FIRST_LEGAL << classes++;
        if (twin == i)
            note_lacked(target, &legal_sets[i], target->legal_masks[i]);
    }
}

void derive_operations(lgl_target *target)
{
    struct op_set usual = {0};
    for (enum op op = 0; op < OP_COUNT; op++)
        op_set_put(&usual, op, !op_is(op, TRAIT_INTERNAL) && !op_is_extra(op));
    struct op_set *sets = SCRATCH(target->context, struct op_set, FIRST_LEGAL_SET + target->legal_count);
    sets[SET_OF_CHAINS] = ops_before_lists(target, usual, TYPE_CHAIN);
    sets[SET_OF_POINTERS] = ops_before_lists(target, usual, TYPE_PTR);
    for (uint32_t i = 0; i < target->legal_count; i++)
        sets[FIRST_LEGAL_SET + i] = ops_before_lists(target, usual, target->legal[i]);
    for (uint32_t i = 0; i < target->extras.count; i++)
        apply_extra(target, sets, target->extras.items[i]);
    for (uint32_t i = 0; i < target->lacks.count; i++)
        apply_lack(target, sets, target->lacks.items[i]);
    memset(target->has, 0, sizeof target->has);
    note_lacked(target, &sets[SET_OF_CHAINS], MASK_ALWAYS);
    note_lacked(target, &sets[SET_OF_POINTERS], MASK_PTR);
    share_masks(target, sets + FIRST_LEGAL_SET);
    for (enum op op = 0; op < OP_COUNT; op++)
        target->has[op] = ~(target->has[op] | MASK_ILLEGAL);
}
