/* The clauses that a target's shorthand fields stand for. */
#include "dag/support/text.h"
#include "targets/model/abi.h"

typedef VECTOR(const char *) clause_texts;

#define ADD_CLAUSE(...)                                                                                                \
    do {                                                                                                               \
        const char *text = scratch_format(target->context, __VA_ARGS__);                                               \
        SCRATCH_PUSH(target->context, *texts, text);                                                                   \
    } while (0)

static void add_pair_clauses(const lgl_target *target, clause_texts *texts)
{
    static const char *const rules[] = {NULL, "parts=2: unsplit", "parts=2:", "bits=128 parts=2..:"};
    uint32_t word = type_at(target->context, target->widest)->bits / 8;
    ADD_CLAUSE("argument scalar part=i%u %s align=%u", 8 * word, rules[target->pairs],
               target->pairs == PAIRS_ALIGN_128 ? 16 : 2 * word);
    if (target->pairs == PAIRS_UNSPLIT)
        ADD_CLAUSE("variadic: list-cursor=0 list-end=%u list-stack=8", (target->integer_registers * word) & UINT16_MAX);
    if (target->pairs == PAIRS_EVEN_VARIADIC)
        ADD_CLAUSE("variadic scalar part=i%u parts=2: even", 8 * word);
    ADD_CLAUSE("byval: copied stack=%u", word);
    if (target->pairs == PAIRS_EVEN_VARIADIC) {
        ADD_CLAUSE("argument !variadic !integer-parts !part=x86_fp80: float-registers=%u", target->float_registers);
        ADD_CLAUSE("argument !part=x86_fp80: integer-registers=%u", target->integer_registers);
    } else if (target->pairs == PAIRS_UNSPLIT) {
        ADD_CLAUSE("argument !integer-parts !part=x86_fp80: float-registers=%u", target->float_registers);
        ADD_CLAUSE("argument integer-parts: integer-registers=%u", target->integer_registers);
    }
    ADD_CLAUSE("argument part=double: stack=%u", word);
    ADD_CLAUSE("argument: stack=%u..%u", word, word == 8 ? 16 : word);
}

static void add_shorthand_clauses(const lgl_target *target, clause_texts *texts)
{
    static const char fills[][12] = {"", " nan-boxed", " high"};
    for (uint32_t i = 0; i < target->carriers.count; i++) {
        struct carrier carrier = target->carriers.items[i];
        ADD_CLAUSE("scalar type=%s: as=%s%s", type_name(target->context, carrier.type),
                   type_name(target->context, carrier.carrier), fills[carrier.fill]);
    }
    if (target->indirect_argument_bits)
        ADD_CLAUSE("argument scalar bits=%u..: by-pointer",
                   target->indirect_argument_bits + (target->indirect_argument_bits < UINT32_MAX));
    if (target->indirect_result_bits)
        ADD_CLAUSE("result scalar bits=%u..: by-pointer",
                   target->indirect_result_bits + (target->indirect_result_bits < UINT32_MAX));
    if (target->pairs != PAIRS_ANYWHERE)
        add_pair_clauses(target, texts);
}

const char *const *convention_texts(const lgl_target *target, uint32_t *count)
{
    clause_texts texts = {target->convention.items, target->convention.count, 0};
    if (!texts.count) {
        texts = (clause_texts){0};
        add_shorthand_clauses(target, &texts);
    }
    *count = texts.count;
    return texts.items;
}
