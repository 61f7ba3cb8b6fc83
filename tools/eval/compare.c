/* Running both forms on input after input, and reaching a verdict.
 *
 * A difference is a counterexample only if no choice that the original allows removes it. So the pair is run again
 * under every tape of choices, if they are few, and last with all that is left open counted as unknown. */
#include "tools/eval/crossing.h"
#include "tools/eval/memory.h"
#include "tools/eval/steer.h"

#include <string.h>

enum {
    DEFAULT_INPUTS = 1000,
    MOST_INPUTS = 8000,         /* while some of the function is unreached */
    ORIGINAL_STEPS = 1 << 21,   /* for one run */
    LEGALIZED_STEPS = 1 << 26,  /* for one run */
    COMPARISON_STEPS = 1 << 23, /* after these, no new input is tried */
    DRAWS_PER_STEP = 2,         /* so huge arguments count, even if no step can be run on them */
    MOST_CHOICES_TRIED = 8
};

enum finding { FOUND_AGREEMENT, FOUND_NOTHING, FOUND_DIFFERENCE, FOUND_OBSTACLE };

struct comparison {
    struct machine *m;
    uint32_t haste;
    lgl_function *functions[SIDE_COUNT];
    struct crossing crossing;
    struct data arguments;
    bool is_exhaustive; /* the arguments' bits are those of `input_number` */
    uint32_t input_number;
    uint64_t original_steps;
    bool knows_fusing, can_fuse; /* of the legalized module */
    /* How the original's latest run ended. */
    enum ending ending;
    struct data results;
    bool is_exact;
};

static void read_given(struct machine *m, const struct datum *datum, const uint64_t *words)
{
    uint32_t count = word_count(datum->bits);
    for (uint32_t i = 0; i < datum->count; i++) {
        struct lane *lane = &datum->lanes[i];
        mpz_import(lane->bits, count, -1, sizeof *words, 0, 0, words + (size_t)i * count);
        wrap(lane->bits, datum->bits);
        lane->object = datum->kind == KIND_PTR ? object_holding(m, lane) : 0;
    }
}

/* Returns the bits that are left. */
static uint64_t take_bits(const struct datum *datum, uint64_t bits)
{
    for (uint32_t i = 0; i < datum->count; i++, bits >>= datum->bits)
        lane_set(&datum->lanes[i], bits & low_bits_mask(datum->bits));
    return bits;
}

static void draw_arguments(struct comparison *c)
{
    struct machine *m = c->m;
    const struct signature *signature = c->crossing.source;
    c->arguments = keep(m, temporaries(m, signature->params, signature->param_count));
    uint64_t bits = c->input_number;
    for (uint32_t i = 0; i < c->arguments.count; i++) {
        draw(m, (struct drawn){.datum = c->arguments.items[i]});
        m->total_steps += cost_of(&c->arguments.items[i], 1) / DRAWS_PER_STEP;
        if (c->is_exhaustive)
            bits = take_bits(&c->arguments.items[i], bits);
        else if (m->given)
            read_given(m, &c->arguments.items[i], m->given->arguments[i]);
        else if (signature->params[i].flags & (PARAM_SRET | PARAM_BYVAL)) /* never null, never shared */
            point_at_buffer(m, c->arguments.items[i].lanes, m->buffers_used++);
    }
}

static void run_original(struct comparison *c)
{
    struct machine *m = c->m;
    const struct signature *signature = c->crossing.source;
    if (!c->arguments.items)
        draw_arguments(c);
    c->results = keep(m, temporaries(m, signature->results, signature->result_count));
    m->ending = run_function(m, c->functions[ORIGINAL], c->arguments, c->results) ? ENDING_RETURNED : ENDING_UNWOUND;
}

static struct data legalized_arguments(struct comparison *c)
{
    struct machine *m = c->m;
    struct data lowered = lower_arguments(m, &c->crossing, c->arguments);
    if (!m->given || !m->given->legalized_arguments || !c->crossing.params)
        return lowered;
    for (uint32_t i = 0; i < lowered.count; i++)
        if (lowered.items[i].kind != KIND_PTR)
            read_given(m, &lowered.items[i], m->given->legalized_arguments[i]);
    return lowered;
}

static void run_legalized(struct comparison *c)
{
    struct machine *m = c->m;
    struct data arguments = legalized_arguments(c);
    struct data results = temporaries(m, c->crossing.actual->results, c->crossing.actual->result_count);
    m->ending = run_function(m, c->functions[LEGALIZED], arguments, results) ? ENDING_RETURNED : ENDING_UNWOUND;
    if (m->ending != ENDING_RETURNED || c->ending != ENDING_RETURNED)
        return;
    results = raise_results(m, &c->crossing, arguments, results);
    for (uint32_t i = 0; i < results.count; i++) {
        const char *which = results.count > 1 ? scratch_format(m->context, " %u", i + 1) : "";
        check_datum(m, &c->results.items[i], &results.items[i],
                    scratch_format(m->context, "returns the wrong result%s", which));
        c->is_exact &= datum_state(&c->results.items[i]) < LANE_UNKNOWN;
    }
}

static void check_effects(struct comparison *c)
{
    static const char *const verbs[] = {[ENDING_RETURNED] = "returns",
                                        [ENDING_UNWOUND] = "unwinds",
                                        [ENDING_TRAPPED] = "traps",
                                        [ENDING_LEFT] = "reaches 'unreachable'"};
    struct machine *m = c->m;
    if (m->ending != c->ending)
        stop(m, ENDING_FAULTED, "%s where the original %s", verbs[m->ending], verbs[c->ending]);
    if (m->call_counts[LEGALIZED] < m->call_counts[ORIGINAL]) {
        const struct outside_call *call = &m->calls.items[m->call_counts[LEGALIZED]];
        stop(m, ENDING_FAULTED, "leaves out a call of %s", describe_address(m, call->callee, call->address));
    }
    if (m->fence_counts[LEGALIZED] < m->fence_counts[ORIGINAL])
        stop(m, ENDING_FAULTED, "leaves out a fence");
    c->is_exact &= compare_memories(m);
}

/* Returns whether the work ended as a function may: it was not wrong, and not cut short. */
static bool completes(struct comparison *c, void (*work)(struct comparison *))
{
    struct arena_mark mark = arena_mark(&c->m->context->scratch);
    if (!setjmp(c->m->stopped))
        work(c);
    abandon_frames(c->m);
    arena_release(c->m->context, &c->m->context->scratch, mark);
    return c->m->ending < ENDING_FAULTED;
}

static enum finding run_both(struct comparison *c, uint32_t tape, enum vagueness vague)
{
    struct machine *m = c->m;
    m->tape = tape;
    m->vague = vague;
    if (m->coverage)
        coverage_settle(m->coverage, false);
    machine_begin_run(m, ORIGINAL, c->original_steps);
    if (!completes(c, run_original)) {
        if (m->steering)
            steer_fault(m);
        return m->ending == ENDING_UNSUPPORTED ? FOUND_OBSTACLE : FOUND_NOTHING;
    }
    c->ending = m->ending;
    c->is_exact = true;
    machine_begin_run(m, LEGALIZED, LEGALIZED_STEPS);
    if (completes(c, run_legalized) && completes(c, check_effects))
        return FOUND_AGREEMENT;
    return m->ending == ENDING_FAULTED ? FOUND_DIFFERENCE : FOUND_OBSTACLE;
}

static bool can_fuse(const lgl_module *module)
{
    for (symbol_id id = 1; id <= module->symbols.count; id++) {
        const lgl_function *f = symbol_at(module, id)->function;
        if (strstr(symbol_at(module, id)->name, "fma"))
            return true;
        for (value v = 1; f && v < f->nodes.count; v++)
            if (node_at(f, v)->op == OP_FMA)
                return true;
    }
    return false;
}

/* A run that fuses nothing answers to the one tape that fuses nothing, however many choices there were. Without this, a
 * polynomial would excuse any difference. */
static bool has_one_tape(struct comparison *c)
{
    if (c->m->has_odd_choices || !takes_second_choices(c->m))
        return false;
    if (!c->knows_fusing)
        c->can_fuse = can_fuse(c->m->modules[LEGALIZED]);
    c->knows_fusing = true;
    return !c->can_fuse;
}

static enum finding try_input(struct comparison *c)
{
    struct machine *m = c->m;
    enum finding finding = run_both(c, 0, VAGUE_NOWHERE);
    uint32_t choices = m->choice_count;
    bool met_open = m->met_open;
    if (finding == FOUND_DIFFERENCE && choices > 1) {
        finding = run_both(c, UINT32_MAX, VAGUE_NOWHERE);
        met_open |= m->met_open;
        if (finding == FOUND_DIFFERENCE && has_one_tape(c))
            return met_open ? run_both(c, UINT32_MAX, VAGUE_OF_OPEN) : finding;
    }
    for (uint32_t tape = 1; finding == FOUND_DIFFERENCE && choices <= MOST_CHOICES_TRIED && !(tape >> choices);
         tape++) {
        finding = run_both(c, tape, VAGUE_NOWHERE);
        choices = m->choice_count > choices ? m->choice_count : choices;
        met_open |= m->met_open;
    }
    if (finding == FOUND_DIFFERENCE && (met_open || choices > MOST_CHOICES_TRIED))
        finding = run_both(c, 0, VAGUE_OF_CHOICES);
    return finding;
}

/* Why the latest run stopped. */
static const char *explain(const struct machine *m)
{
    return scratch_format(m->context, "the %s %s", m->side == ORIGINAL ? "original" : "legalized form", m->reason);
}

static bool wants_more(const struct comparison *c, uint32_t asked)
{
    const struct machine *m = c->m;
    uint32_t usual = m->steering && !steer_is_satisfied(m) ? MOST_INPUTS : DEFAULT_INPUTS;
    return c->input_number < (asked ? asked : usual) &&
           (c->is_exhaustive || m->total_steps < (uint64_t)COMPARISON_STEPS >> c->haste);
}

static enum finding try_next_input(struct comparison *c, uint64_t *seeds)
{
    struct machine *m = c->m;
    c->arguments = (struct data){0};
    c->original_steps = ORIGINAL_STEPS >> c->haste;
    if (!m->steering) {
        machine_begin_input(m, random_next(seeds));
        return try_input(c);
    }
    c->original_steps = steer_next_input(m, c->original_steps);
    enum finding finding = try_input(c);
    steer_end_input(m, finding == FOUND_AGREEMENT);
    return finding;
}

static struct eval_verdict try_inputs(struct comparison *c, const struct eval_options *options)
{
    struct machine *m = c->m;
    struct eval_verdict verdict = {.outcome = EVAL_AGREES};
    uint64_t seeds = options->seed;
    for (; wants_more(c, options->inputs); c->input_number++) {
        enum finding finding = try_next_input(c, &seeds);
        verdict.agreed += finding == FOUND_AGREEMENT;
        verdict.exact += finding == FOUND_AGREEMENT && c->is_exact;
        if (finding == FOUND_DIFFERENCE) {
            verdict.outcome = EVAL_DIFFERS;
            verdict.explanation = scratch_format(m->context, "%s%s", explain(m), describe_input(m));
            break;
        }
        if (finding == FOUND_OBSTACLE && verdict.outcome == EVAL_AGREES) {
            verdict.outcome = EVAL_NOT_RUN;
            verdict.explanation = explain(m);
        }
    }
    if (verdict.outcome == EVAL_AGREES && !verdict.agreed) {
        verdict.outcome = EVAL_NOT_RUN;
        verdict.explanation = scratch_format(m->context, "no input could be compared: on the last, %s", explain(m));
    }
    if (verdict.outcome == EVAL_AGREES && m->coverage)
        verdict.coverage = coverage_report(m, true);
    verdict.modelled_calls = m->modelled_calls;
    return verdict;
}

static struct eval_verdict not_run(const char *explanation)
{
    return (struct eval_verdict){.outcome = EVAL_NOT_RUN, .explanation = explanation};
}

static struct eval_verdict compare(lgl_function *original, lgl_function *legalized, const struct eval_options *options,
                                   const struct eval_input *input, bool is_exhaustive)
{
    struct machine *m = machine_new(options->target, original->module, legalized->module);
    struct comparison c = {
        .m = m, .haste = options->haste, .functions = {original, legalized}, .is_exhaustive = is_exhaustive};
    struct eval_verdict verdict = not_run("its signature is neither the original's nor what the target makes of that");
    m->given = input;
    if (input)
        objects_take_given(m);
    else
        steer_start(m, options->seed, original);
    if (find_crossing(m, &c.crossing, original->symbol->signature, legalized->symbol->signature))
        verdict = try_inputs(&c, options);
    owned_free(m->context, &m->owned);
    return verdict;
}

struct eval_verdict eval_compare_on(lgl_function *original, lgl_function *legalized, const struct eval_options *options,
                                    const struct eval_input *input)
{
    return compare(original, legalized, options, input, false);
}

struct eval_verdict eval_compare_all(lgl_function *original, lgl_function *legalized,
                                     const struct eval_options *options, uint32_t argument_bits)
{
    struct eval_options all = {options->target, options->seed, 1U << argument_bits, 0};
    return compare(original, legalized, &all, &(struct eval_input){0}, true);
}

struct eval_verdict eval_compare(lgl_function *original, lgl_function *legalized, const struct eval_options *options)
{
    return eval_compare_on(original, legalized, options, NULL);
}

struct eval_verdict eval_compare_namesake(lgl_function *original, lgl_module *legalized,
                                          const struct eval_options *options)
{
    const struct symbol *namesake = module_find(legalized, original->symbol->name);
    if (!namesake || !namesake->function)
        return not_run("the legalized form does not define it");
    return eval_compare(original, namesake->function, options);
}

struct eval_verdict eval_compare_modules(lgl_module *original, lgl_module *legalized,
                                         const struct eval_options *options)
{
    struct eval_verdict total = {.outcome = EVAL_AGREES};
    for (uint32_t i = 0; i < original->symbols.count && total.outcome != EVAL_DIFFERS; i++) {
        const struct symbol *symbol = original->symbols.items[i];
        if (!symbol->function)
            continue;
        struct eval_verdict verdict = eval_compare_namesake(symbol->function, legalized, options);
        total.agreed += verdict.agreed;
        total.exact += verdict.exact;
        total.modelled_calls |= verdict.modelled_calls;
        if (verdict.outcome == EVAL_DIFFERS || (verdict.outcome == EVAL_NOT_RUN && total.outcome == EVAL_AGREES)) {
            total.outcome = verdict.outcome;
            total.explanation = scratch_format(original->context, "@%s: %s", symbol->name, verdict.explanation);
        }
    }
    return total;
}
