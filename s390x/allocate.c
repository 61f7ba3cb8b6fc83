/* Linear scan register allocation. A value keeps one place for all its life: a register if one is free, and otherwise
 * a word of the frame, which it or the longest-lived holder of a register takes.
 *
 * Step n reads its early operands at time 2n, and at 2n + 1 reads the others and writes its results. So a result can
 * share a register with an early operand and no other, which is what a two-address instruction needs. */
#include "s390x/backend.h"

/* Sets of registers. Those that calls preserve are r6 to r13, and f8 to f15. */
#define GENERAL_REGISTERS 0x00003ffcU
#define FLOAT_REGISTERS 0xfff00000U
#define PRESERVED_REGISTERS 0xff003fc0U

/* A block that a later one branches back to: the times of its start, and of the last such branch. */
struct loop {
    size_t start, end;
};

struct scan {
    backend *b;
    struct loop *loops; /* by start; the first is the next to start */
    size_t loop_count;
    size_t next_call; /* a position, or the number of steps */
    uint32_t allowed;
    struct value *holders[REGISTER_COUNT];
};

static size_t early(size_t position)
{
    return 2 * position;
}

static size_t late(size_t position)
{
    return 2 * position + 1;
}

/* The operands of a folded node are read by the node that it is folded into. */
static void note_use(struct value *value, size_t time)
{
    const struct node *node = value->node;
    for (size_t i = 0; node->is_folded && i < node->operation->operand_count; i++)
        note_use(node->in[i], time);
    if (time > value->end)
        value->end = time;
}

static void note_uses(const struct node *node)
{
    const struct value *overwritten = overwritten_operand(node);
    bool is_call = overwrites_argument_registers(node);
    for (size_t i = 0; i < node->operation->operand_count; i++) {
        bool is_early = is_call || node->in[i] == overwritten;
        /* The same value as a later operand must outlast the first write of the result. */
        overwritten = is_early ? NULL : overwritten;
        note_use(node->in[i], is_early ? early(node->position) : late(node->position));
    }
}

static void find_loops(struct scan *scan)
{
    const struct function *f = &scan->b->f;
    size_t *last_branch = NEW(scan->b, size_t, f->step_count); /* by the position that it goes back to */
    for (size_t position = 0; position < f->step_count; position++) {
        const lgl_operation *operation = f->steps[position]->operation;
        for (size_t i = 0; i < operation->successor_count; i++)
            last_branch[f->blocks[operation->successors[i]].first] = position;
    }
    scan->loops = NEW(scan->b, struct loop, lgl_function_block_count(f->graph));
    for (size_t position = 0; position < f->step_count; position++)
        if (last_branch[position] > position)
            scan->loops[scan->loop_count++] = (struct loop){early(position), late(last_branch[position])};
}

/* A value that is alive where a loop starts is needed until that loop's end. */
static void extend_over_loops(const struct scan *scan, struct value *value)
{
    for (size_t i = 0; i < scan->loop_count && scan->loops[i].start <= value->end; i++)
        if (scan->loops[i].end > value->end)
            value->end = scan->loops[i].end;
}

static void advance(struct scan *scan, size_t position)
{
    const struct function *f = &scan->b->f;
    for (; scan->loop_count && scan->loops->start <= early(position); scan->loop_count--)
        scan->loops++;
    while (scan->next_call < f->step_count &&
           (scan->next_call <= position || !overwrites_argument_registers(f->steps[scan->next_call])))
        scan->next_call++;
}

/* No word of the frame serves two values, so that they are all intact when setjmp returns again. */
static void spill(backend *b, struct value *value)
{
    value->place = at_memory(b->f.frame.base, reserve_frame(b, size_of(value->kind)));
}

static bool is_free(const struct scan *scan, unsigned r, size_t time)
{
    return !scan->holders[r] || scan->holders[r]->end < time;
}

/* A free one, those that calls overwrite first; or else the one whose holder lives longest. */
static unsigned choose_register(const struct scan *scan, uint32_t candidates, unsigned hint, size_t time)
{
    if (candidates >> hint & 1 && is_free(scan, hint, time))
        return hint;
    unsigned chosen = 0;
    for (unsigned r = 0; r < REGISTER_COUNT; r++) {
        if (!(candidates >> r & 1))
            continue;
        if (is_free(scan, r, time))
            return r;
        if (!chosen || scan->holders[r]->end > scan->holders[chosen]->end)
            chosen = r;
    }
    return chosen;
}

static void place_value(struct scan *scan, struct value *value, size_t time)
{
    extend_over_loops(scan, value);
    uint32_t candidates = scan->allowed & (is_float(value->kind) ? FLOAT_REGISTERS : GENERAL_REGISTERS);
    if (value->end > early(scan->next_call))
        candidates &= PRESERVED_REGISTERS;
    unsigned r = choose_register(scan, candidates, value->hint, time);
    if (value->kind == F128 || (!is_free(scan, r, time) && scan->holders[r]->end <= value->end)) {
        spill(scan->b, value);
        return;
    }
    if (!is_free(scan, r, time))
        spill(scan->b, scan->holders[r]);
    scan->holders[r] = value;
    scan->b->f.frame.registers |= 1U << r;
    value->place = at_register(r);
}

static void place_results(struct scan *scan, const struct node *node)
{
    const struct value *overwritten = overwritten_operand(node);
    if (overwritten && overwritten->place.is == REGISTER)
        node->out->hint = overwritten->place.base;
    for (size_t i = 0; i < node->operation->result_count; i++) {
        struct value *value = &node->out[i];
        if (value->uses && value->kind != GLUE && value->place.is == NOWHERE)
            place_value(scan, value, late(node->position));
    }
}

void allocate_registers(backend *b)
{
    struct scan scan = {.b = b, .allowed = ~b->f.frame.registers};
    for (size_t position = 0; position < b->f.step_count; position++)
        if (!b->f.steps[position]->is_folded)
            note_uses(b->f.steps[position]);
    find_loops(&scan);
    for (size_t position = 0; position < b->f.step_count; position++) {
        advance(&scan, position);
        if (!b->f.steps[position]->is_folded)
            place_results(&scan, b->f.steps[position]);
    }
}
