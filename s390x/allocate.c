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

/* By position: the last one that branches to it, or 0. */
static const size_t *last_branches(backend *b)
{
    const struct function *f = &b->f;
    size_t *last_branch = NEW(b, size_t, f->step_count);
    for (size_t position = 0; position < f->step_count; position++) {
        const lgl_operation *operation = f->steps[position]->operation;
        for (size_t i = 0; i < operation->successor_count; i++)
            last_branch[f->blocks[operation->successors[i]].first] = position;
    }
    return last_branch;
}

/* The end of the loop that holds a time, or else that time. The loops are disjoint, and the latest is first. */
static size_t past_loop(const struct loop *loops, size_t count, size_t time)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (loops[middle].start > time)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && loops[low].end > time ? loops[low].end : time;
}

/* A value that is alive where a loop starts is needed until that loop's end. This goes backwards, so that it has just
 * the loops that start after each value, and joins those that overlap. */
static void extend_over_loops(backend *b)
{
    const size_t *last_branch = last_branches(b);
    struct loop *loops = NEW(b, struct loop, lgl_function_block_count(b->f.graph));
    size_t count = 0;
    for (size_t position = b->f.step_count; position--;) {
        const struct node *node = b->f.steps[position];
        for (size_t i = 0; i < node->operation->result_count; i++)
            node->out[i].end = past_loop(loops, count, node->out[i].end);
        if (last_branch[position] <= position)
            continue;
        size_t end = past_loop(loops, count, late(last_branch[position]));
        while (count && loops[count - 1].start <= end)
            count--;
        loops[count++] = (struct loop){early(position), end};
    }
}

static void advance(struct scan *scan, size_t position)
{
    const struct function *f = &scan->b->f;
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
    extend_over_loops(b);
    for (size_t position = 0; position < b->f.step_count; position++) {
        advance(&scan, position);
        if (!b->f.steps[position]->is_folded)
            place_results(&scan, b->f.steps[position]);
    }
}
