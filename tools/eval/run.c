/* The interpreter: frames, blocks and the branches between them. */
#include "tools/eval/memory.h"
#include "tools/eval/steer.h"

enum { DEEPEST_CALL = 200 };

const void *running_blob(const struct machine *m, blob_id blob)
{
    return blob_at(m->frame->program->f, blob).bytes;
}

static uint32_t matching_case(struct machine *m, const struct step *terminator, uint32_t own_operands)
{
    decide(m, terminator->in->lanes, "a switch's value");
    for (uint32_t i = 1; i < own_operands; i++)
        if (!mpz_cmp(terminator->in->lanes->bits, terminator->in[i].lanes->bits))
            return i;
    return 0;
}

static uint32_t addressed_successor(struct machine *m, const struct step *terminator, const struct block *block)
{
    decide(m, terminator->in->lanes, "a branch's target");
    const struct object *object = object_at(m, object_holding(m, terminator->in->lanes));
    for (uint32_t i = 0; object && i < block->successor_count; i++)
        if (object->block == block->successors[i] && object->symbols[m->side] == m->frame->program->f->symbol)
            return i;
    stop(m, ENDING_FAULTED, "branches to an address that is none of the successors");
}

/* At `unreachable`: whether the latest call cannot have returned. The legalized form may have more steps after it. */
static bool has_left(const struct machine *m)
{
    return m->side == ORIGINAL ? m->has_just_called : m->call_counts[LEGALIZED] != 0;
}

static void pass_value(const struct datum *to, const struct datum *from)
{
    datum_copy(to, from);
    if (to->sources && from->sources)
        *to->sources = *from->sources;
}

/* Which of the block's successors comes next. */
static uint32_t successor_taken(struct machine *m, const struct step *terminator, block_id id)
{
    const struct program *program = m->frame->program;
    switch (terminator->op) {
    case OP_BR: return 0;
    case OP_BR_IF: return !decide(m, terminator->in->lanes, "a branch's condition");
    case OP_SWITCH: return matching_case(m, terminator, program->blocks[id].own_operands);
    case OP_BR_INDIRECT: return addressed_successor(m, terminator, block_at(program->f, id));
    case OP_BR_UNWIND: return m->frame->is_unwinding;
    default: stop(m, has_left(m) ? ENDING_LEFT : ENDING_FAULTED, "reaches 'unreachable'");
    }
}

static block_id branch(struct machine *m, const struct step *terminator, block_id from)
{
    const struct program *program = m->frame->program;
    const block_id *successors = block_at(program->f, from)->successors;
    uint32_t taken = successor_taken(m, terminator, from);
    const struct datum *arguments = terminator->in + program->blocks[from].own_operands;
    for (uint32_t i = 0; i < taken; i++)
        arguments += program->blocks[successors[i]].params.count;
    const struct program_block *to = &program->blocks[successors[taken]];
    for (uint32_t i = 0; i < to->params.count; i++)
        pass_value(&to->incoming.items[i], &arguments[i]);
    for (uint32_t i = 0; i < to->params.count; i++)
        pass_value(&to->params.items[i], &to->incoming.items[i]);
    m->frame->is_unwinding = false;
    return successors[taken];
}

/* Returns the `ret` that it reaches, or NULL if it unwinds. */
static const struct step *run_blocks(struct machine *m, const struct frame *frame)
{
    bool is_steered = m->steering && m->side == ORIGINAL;
    for (block_id id = 0;;) {
        const struct program_block *block = &frame->program->blocks[id];
        const struct step *terminator = &block->steps[block->step_count - 1];
        spend(m, block->cost);
        if (m->coverage)
            cover_block(m, id);
        for (const struct step *step = block->steps; step < terminator && !frame->is_unwinding; step++) {
            m->step = step;
            m->has_just_called = false;
            step->run(m, step);
            if (is_steered)
                steer_step(m, step);
        }
        if (terminator->op == OP_RESUME || (frame->is_unwinding && terminator->op != OP_BR_UNWIND))
            return NULL;
        m->step = terminator;
        if (is_steered)
            steer_step(m, terminator);
        if (terminator->op == OP_RET)
            return terminator;
        id = branch(m, terminator, id);
    }
}

static void take_arguments(struct machine *m, struct frame *frame, struct data arguments)
{
    const struct signature *signature = signature_at(m->context, frame->program->f->symbol->signature);
    struct data params = frame->program->blocks[0].params;
    for (uint32_t i = 0; i < params.count; i++) {
        struct param param = signature->params[i];
        pass_value(&params.items[i], &arguments.items[i]);
        if (params.items[i].sources && !frame->caller)
            add_site(params.items[i].sources, i % SITE_COUNT);
        if (param.flags & PARAM_BYVAL) {
            point_at_new_stack(m, params.items[i].lanes, param.size, param.align ? param.align : m->target->max_align);
            copy_bytes(m, params.items[i].lanes, arguments.items[i].lanes, param.size, (struct touch){0});
        }
    }
    frame->variadic = (struct data){arguments.items + params.count, arguments.count - params.count};
}

static void leave_frame(struct machine *m)
{
    program_give_back(m, m->frame->program);
    m->frame = m->frame->caller;
}

void abandon_frames(struct machine *m)
{
    while (m->frame)
        leave_frame(m);
}

bool run_function(struct machine *m, lgl_function *f, struct data arguments, struct data results)
{
    uint32_t depth = m->frame ? m->frame->depth + 1 : 0;
    if (depth > DEEPEST_CALL + m->side * 8U) /* generated routines go a little deeper */
        stop(m, ENDING_EXHAUSTED, "nests calls too deeply");
    if (f->broken)
        stop(m, ENDING_UNSUPPORTED, "calls @%s, which could not be legalized", f->symbol->name);
    struct arena_mark mark = arena_mark(&m->stack_arena);
    uint32_t stack_count = m->stack.count;
    struct frame *frame = arena_allocate(m->context, &m->stack_arena, sizeof *frame);
    *frame = (struct frame){.caller = m->frame, .program = program_take(m, f), .depth = depth};
    m->frame = frame;
    m->step = NULL;
    take_arguments(m, frame, arguments);
    for (uint32_t i = 0; i < frame->program->setup.count; i++)
        frame->program->setup.items[i].run(m, &frame->program->setup.items[i]);
    const struct step *ret = run_blocks(m, frame);
    for (uint32_t i = 0; ret && i < results.count; i++)
        pass_value(&results.items[i], &ret->in[i]);
    leave_frame(m);
    m->stack.count = stack_count;
    arena_release(m->context, &m->stack_arena, mark);
    return ret != NULL;
}
