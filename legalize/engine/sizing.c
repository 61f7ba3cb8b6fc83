/* Sizing a run ahead: the tables from a guess at the output, and a refusal if that is far beyond the node budget. */
#include "legalize/engine/engine.h"

/* A node for each register of a result, and an address besides for each that is loaded or stored. */
static uint64_t foreseen_nodes(const lgl_function *f, const lgl_target *target)
{
    uint64_t nodes = 0;
    FOR_EACH_NODE (f, n) {
        const struct node *node = node_at(f, n);
        if (node->op == OP_LOAD || node->op == OP_STORE)
            nodes += 2 * (uint64_t)target->illegal_registers.items[value_type(f, accessed_value(f, n))];
        else if (node->block != NO_BLOCK)
            nodes += target->illegal_registers.items[node->type];
    }
    return nodes;
}

static void check_budget(const lgl_function *f, const lgl_target *target, uint64_t registers)
{
    uint64_t most = budget_for_estimates(f->context);
    if (registers > most / 2 / f->node_count && foreseen_nodes(f, target) > most)
        fail_beyond_budget(f->context, "the parts would exceed");
}

static uint32_t at_most(uint64_t x, uint32_t limit)
{
    return x < limit ? (uint32_t)x : limit;
}

void engine_size_tables(struct engine *e)
{
    enum { MOST_GUESSED = 1 << 22, MOST_RAISED = 1 << 16 };
    lgl_function *f = e->b.f;
    const uint32_t *illegal_registers = e->b.target->illegal_registers.items;
    uint64_t registers = 0;
    for (const struct node *node = node_at(f, 1), *end = node_at(f, f->nodes.count); node < end; node++)
        registers += illegal_registers[node->type];
    check_budget(f, e->b.target, registers);
    uint32_t guess = at_most(at_most(registers, MOST_GUESSED), f->context->max_nodes);
    function_reserve(f, guess < MOST_RAISED ? 4 * guess : guess + 3 * MOST_RAISED);
    VECTOR_RESERVE(f->context, e->records, guess + at_most(guess, f->node_count));
}
