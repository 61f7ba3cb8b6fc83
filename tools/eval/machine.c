/* The machine's life, how a run stops, and how what LLVM leaves open is settled. */
#include "tools/eval/coverage.h"
#include "tools/eval/memory.h"

#include <stdarg.h>
#include <stdio.h>

enum { TAPE_LENGTH = 32 };

static void destroy(lgl_context *context, struct owned *owned)
{
    struct machine *m = (struct machine *)owned;
    for (int i = 0; i < SPARE_INTEGERS; i++)
        mpz_clear(m->z[i]);
    for (int i = 0; i < SPARE_REALS; i++)
        mpfr_clear(m->r[i]);
    pool_free(context, &m->registers);
    pool_free(context, &m->input_pool);
    pool_free(context, &m->temporaries);
    arena_free(context, &m->arena);
    arena_free(context, &m->input_arena);
    arena_free(context, &m->stack_arena);
    VECTOR_FREE(context, m->idle_programs);
    VECTOR_FREE(context, m->objects);
    VECTOR_FREE(context, m->buffers);
    VECTOR_FREE(context, m->constants);
    VECTOR_FREE(context, m->drawn);
    VECTOR_FREE(context, m->pages);
    VECTOR_FREE(context, m->calls);
    VECTOR_FREE(context, m->variadic_calls);
    VECTOR_FREE(context, m->stack);
    VECTOR_FREE(context, m->argument_lists);
    memory_release(context, m, sizeof *m);
}

struct machine *machine_new(lgl_target *target, lgl_module *original, lgl_module *legalized)
{
    struct machine *m = owned_new(target->context, sizeof *m, destroy);
    m->context = target->context;
    m->target = target;
    m->modules[ORIGINAL] = original;
    m->modules[LEGALIZED] = legalized;
    for (int i = 0; i < SPARE_INTEGERS; i++)
        mpz_init(m->z[i]);
    for (int i = 0; i < SPARE_REALS; i++)
        mpfr_init(m->r[i]);
    return m;
}

void machine_begin_input(struct machine *m, uint64_t seed)
{
    arena_release(m->context, &m->input_arena, (struct arena_mark){0});
    m->input_pool.top = (struct pool_mark){0};
    m->seed = m->random = seed;
    m->drawn.count = m->calls.count = 0;
    memory_begin_input(m);
}

void machine_begin_run(struct machine *m, enum side side, uint64_t steps)
{
    arena_release(m->context, &m->stack_arena, (struct arena_mark){0});
    m->temporaries.top = (struct pool_mark){0};
    m->side = side;
    m->noise = hash_mix(m->seed, side + 1);
    m->steps_left = steps;
    m->step = NULL;
    m->has_just_called = false;
    m->stack.count = m->argument_lists.count = 0;
    m->call_counts[side] = m->fence_counts[side] = 0;
    if (side == ORIGINAL) {
        m->choice_count = m->variadic_calls.count = m->variadic_calls_matched = 0;
        m->met_open = m->has_odd_choices = false;
        memory_forget_runs(m);
    }
}

void stop(struct machine *m, enum ending ending, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(m->reason, sizeof m->reason, format, arguments);
    va_end(arguments);
    m->ending = ending;
    longjmp(m->stopped, 1);
}

void stop_at_unknown(struct machine *m, enum op op)
{
    stop(m, ENDING_UNSUPPORTED, "holds '%s', which the evaluator does not know", op_table[op].name);
}

void spend(struct machine *m, uint64_t steps)
{
    if (steps > m->steps_left)
        stop(m, ENDING_EXHAUSTED, "does not finish within the step budget");
    m->steps_left -= steps;
    m->total_steps += steps;
}

struct datum temporary(struct machine *m, type_id type)
{
    return datum_new(m->target, &m->temporaries, type);
}

struct data temporaries(struct machine *m, const struct param *params, uint32_t count)
{
    struct data data = {SCRATCH(m->context, struct datum, count), count};
    for (uint32_t i = 0; i < count; i++)
        data.items[i] = temporary(m, params[i].type);
    return data;
}

struct data keep(struct machine *m, struct data data)
{
    struct data kept = {arena_allocate(m->context, &m->input_arena, sizeof(struct datum) * data.count), data.count};
    for (uint32_t i = 0; i < data.count; i++) {
        kept.items[i] = datum_new(m->target, &m->input_pool, data.items[i].type);
        datum_copy(&kept.items[i], &data.items[i]);
    }
    return kept;
}

bool takes_second_choices(const struct machine *m)
{
    return hash_mix(m->seed, 0) & 1;
}

static bool depends_on_input(const struct machine *m, const struct step *step)
{
    struct sources sources = m->coverage ? sources_of_operands(step, step->in_count) : (struct sources){0};
    return has_sources(&sources);
}

static bool is_plain_fusing(struct machine *m, const struct step *step)
{
    return step && step->op == OP_FMULADD && (step->out->scalar == TYPE_FLOAT || step->out->scalar == TYPE_DOUBLE) &&
           target_holds(m->target, step->out->scalar) && depends_on_input(m, step);
}

bool choose(struct machine *m, struct lane *result)
{
    if (m->side == LEGALIZED)
        return takes_second_choices(m);
    m->has_odd_choices |= !is_plain_fusing(m, m->step);
    if (m->vague == VAGUE_OF_CHOICES)
        lane_worsen(result, LANE_UNKNOWN);
    return m->tape >> m->choice_count++ % TAPE_LENGTH & 1;
}

void leave_unknown(struct machine *m, struct lane *lane, uint32_t bits)
{
    set_random(lane->bits, bits, &m->noise);
    lane->object = 0;
    if (m->side == ORIGINAL)
        lane_worsen(lane, LANE_UNKNOWN);
}

void leave_open(struct machine *m, struct lane *lane, enum lane_state state)
{
    if (m->side == LEGALIZED)
        return;
    m->met_open = true;
    if (m->vague)
        lane_worsen(lane, state);
}

void set_poison(struct machine *m, struct lane *lane, uint32_t bits)
{
    leave_unknown(m, lane, bits);
    lane->state = LANE_POISON;
}

uint64_t decide(struct machine *m, const struct lane *lane, const char *use)
{
    if (lane->state != LANE_EXACT)
        stop(m, ENDING_FAULTED, "uses %s as %s", lane->state == LANE_POISON ? "poison" : "an unspecified value", use);
    return mpz_fits_ulong_p(lane->bits) ? mpz_get_ui(lane->bits) : UINT64_MAX;
}
