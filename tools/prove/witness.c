/* Reading arguments and memory out of a model. */
#include "tools/prove/memory.h"
#include "tools/prove/solver.h"

/* Of up to 64 bits. */
static uint64_t number_in_model(const struct solver *solver, term x)
{
    uint64_t number = 0;
    term evaluated;
    if (Z3_model_eval(solver->t->z3, solver->model, x, true, &evaluated))
        bv_is_number(solver->t, evaluated, &number);
    return number;
}

static const uint64_t *words_of(const struct solver *solver, const struct side *side, type_id type, lanes in)
{
    uint32_t width = side_lane_width(side, type);
    uint64_t *words = SCRATCH(side->t->context, uint64_t, (size_t)side_lane_count(side, type) * word_count(width));
    uint64_t *next = words;
    for (uint32_t i = 0; i < side_lane_count(side, type); i++)
        for (uint32_t low = 0; low < width; low += 64)
            *next++ = number_in_model(solver, bv_slice(side->t, in[i].bits, low, width - low < 64 ? width - low : 64));
    return words;
}

static const uint64_t *const *arguments_of(const struct solver *solver, const struct side *side,
                                           const struct signature *signature, const lanes *arguments)
{
    const uint64_t **all = SCRATCH(side->t->context, const uint64_t *, signature->param_count);
    for (uint32_t i = 0; i < signature->param_count; i++)
        all[i] = words_of(solver, side, signature->params[i].type, arguments[i]);
    return all;
}

struct eval_input witness_of(const struct solver *solver, const struct query *query, const struct signature *source,
                             const lanes *arguments, const struct signature *lowered, const lanes *parts)
{
    const struct side *side = &query->original;
    VECTOR(struct eval_region) regions = {0};
    uint8_t *bytes = SCRATCH(query->context, uint8_t, query->initial_bytes.count);
    for (uint32_t i = 0; i < query->globals.count; i++) {
        struct global global = query->globals.items[i];
        SCRATCH_PUSH(query->context, regions,
                     (struct eval_region){.symbol = global.name, .address = number_in_model(solver, global.address)});
    }
    for (uint32_t i = 0; i < query->initial_bytes.count; i++) {
        const struct touch *initial = &query->initial_bytes.items[i];
        uint64_t address = number_in_model(solver, memory_address(side, initial->place));
        bytes[i] = (uint8_t)number_in_model(solver, initial->byte.bits);
        SCRATCH_PUSH(query->context, regions, (struct eval_region){.address = address, .size = 1, .bytes = &bytes[i]});
    }
    return (struct eval_input){arguments_of(solver, side, source, arguments),
                               arguments_of(solver, side, lowered, parts), regions.items, regions.count};
}
