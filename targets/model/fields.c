/* The table of a target's numeric fields. */
#include "targets/model/fields.h"

#include <string.h>

static const char *const carry_choices[] = {"CarryStyle", "NoCarry", "ValueCarry", "GlueCarry", NULL};
static const char *const truth_choices[] = {"Truth", "TruthOne", "TruthAllOnes", NULL};
static const char *const pair_choices[] = {"PairRule",          "PairsAnywhere", "PairsUnsplit",
                                           "PairsEvenVariadic", "PairsAlign128", NULL};
static const char *const block_param_choices[] = {"on-edges", "as-copies", "in-slots", NULL};
static const char *const narrow_access_choices[] = {"as-needed", "fused", "never", NULL};
const char *const fill_choices[] = {"Fill", "FillLow", "FillNaNBox", "FillHigh", NULL};

#define FIELD(name, member, form, most, choices) {name, offsetof(lgl_target, member), form, false, most, choices}
#define SHORTHAND(name, member, form, most, choices) {name, offsetof(lgl_target, member), form, true, most, choices}

const struct target_field target_fields[] = {
    FIELD("BigEndian", big_endian, FIELD_BIT, 1, NULL),
    FIELD("PointerBits", pointer_bits, FIELD_INT, LIMIT_INT_BITS, NULL),
    FIELD("IntBits", int_bits, FIELD_INT, LIMIT_INT_BITS, NULL),
    FIELD("CompareResultBits", compare_result_bits, FIELD_INT, LIMIT_INT_BITS, NULL),
    FIELD("AtomicBits", atomic_bits, FIELD_INT, LIMIT_INT_BITS, NULL),
    FIELD("MaxAlign", max_align, FIELD_INT, UINT16_MAX, NULL),
    FIELD("Carry", carry, FIELD_DEF, CARRY_GLUE, carry_choices),
    FIELD("ScalarTruth", scalar_truth, FIELD_DEF, TRUTH_ALL_ONES, truth_choices),
    FIELD("VectorTruth", vector_truth, FIELD_DEF, TRUTH_ALL_ONES, truth_choices),
    SHORTHAND("IndirectArgumentBits", indirect_argument_bits, FIELD_INT, LIMIT_INT_BITS, NULL),
    SHORTHAND("IndirectResultBits", indirect_result_bits, FIELD_INT, LIMIT_INT_BITS, NULL),
    SHORTHAND("Pairs", pairs, FIELD_DEF, PAIRS_ALIGN_128, pair_choices),
    SHORTHAND("IntegerRegisters", integer_registers, FIELD_INT, UINT16_MAX, NULL),
    SHORTHAND("FloatRegisters", float_registers, FIELD_INT, UINT16_MAX, NULL),
    FIELD("KnownOperations", known_ops, FIELD_UNWRITTEN, UINT16_MAX, NULL),
    FIELD("PrefersSize", prefers_size, FIELD_BIT, 1, NULL),
    FIELD("LacksMemoryRoutines", lacks_memory_routines, FIELD_BIT, 1, NULL),
    FIELD("OneResult", shape.one_result, FIELD_BIT, 1, NULL),
    FIELD("NoSwitch", shape.no_switch, FIELD_BIT, 1, NULL),
    FIELD("NoSelect", shape.no_select, FIELD_BIT, 1, NULL),
    FIELD("BlockParams", shape.block_params, FIELD_WORD, PARAMS_IN_SLOTS, block_param_choices),
    FIELD("IntTests", shape.int_tests, FIELD_INT_TESTS, UINT16_MAX, NULL),
    FIELD("FloatTests", shape.float_tests, FIELD_FLOAT_TESTS, UINT16_MAX, NULL),
    FIELD("ConditionBits", shape.condition_bits, FIELD_INT, LIMIT_INT_BITS, NULL),
    FIELD("ShiftCountBits", shape.shift_count_bits, FIELD_INT, LIMIT_INT_BITS, NULL),
    FIELD("PointerOffsetBits", shape.pointer_offset_bits, FIELD_INT, LIMIT_INT_BITS, NULL),
    FIELD("NarrowAccesses", shape.narrow_accesses, FIELD_WORD, NARROW_NEVER, narrow_access_choices),
    FIELD("InlineMemoryBytes", shape.inline_memory_bytes, FIELD_INT, UINT16_MAX, NULL),
    FIELD("NoLifetimes", shape.no_lifetimes, FIELD_BIT, 1, NULL),
    FIELD("VaListBytes", shape.va_list_bytes, FIELD_INT, UINT16_MAX, NULL),
    FIELD("SlotsInEntry", shape.slots_in_entry, FIELD_BIT, 1, NULL),
    FIELD("SlotAlign", shape.slot_align, FIELD_INT, UINT16_MAX, NULL),
    FIELD("UnalignedAtomics", unaligned_atomics, FIELD_BIT, 1, NULL),
    FIELD("EarlyCompareBits", early_compare_bits, FIELD_INT, LIMIT_INT_BITS, NULL),
};

const size_t target_field_count = COUNT_OF(target_fields);

_Static_assert(sizeof(enum carry) == sizeof(uint32_t), "enums are read as uint32_t");

uint32_t target_field_get(const lgl_target *target, const struct target_field *field)
{
    uint32_t number;
    memcpy(&number, (const char *)target + field->offset, sizeof number);
    return number;
}

void target_field_set(lgl_target *target, const struct target_field *field, uint32_t number)
{
    memcpy((char *)target + field->offset, &number, sizeof number);
    target->finished = false;
}
