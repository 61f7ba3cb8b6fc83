/* What refinement means, and the order in which it is asked.
 *
 * Wherever the original is defined, the legalized form must be defined, trap exactly if it does, touch only the bytes
 * that it touches, and leave each lane of the results and each byte of memory as it does, unless that is poison or
 * left open. Each of these is a question of its own, since many small formulas are easier than one large one. */
#include "tools/prove/prove.h"

#include "tools/prove/crossing.h"
#include "tools/prove/memory.h"
#include "tools/prove/solver.h"

#include <stdio.h>

enum { STEPS_PER_EFFORT = 1000000, CONFIRMING_RUNS = 16 };

/* One way to be wrong. */
struct flaw {
    term condition;
    const char *what; /* with the legalized form as its subject */
};

struct attempt {
    struct query query;
    struct solver *solver;
    lgl_function *original, *legalized;
    struct crossing crossing;
    const lanes *arguments, *parts;
    term_list outputs; /* the lanes that the legalized form returns */
    VECTOR(struct flaw) flaws;
};

static void add_flaw(struct attempt *a, term condition, const char *what)
{
    if (condition != a->query.t->no)
        SCRATCH_PUSH(a->query.context, a->flaws, (struct flaw){condition, what});
}

static const lanes *free_arguments(struct side *side, const struct signature *signature)
{
    lanes *arguments = SCRATCH(side->t->context, lanes, signature->param_count);
    for (uint32_t i = 0; i < signature->param_count; i++) {
        type_id type = signature->params[i].type;
        struct lane *argument = side_new_lanes(side, side_lane_count(side, type));
        for (uint32_t k = 0; k < side_lane_count(side, type); k++)
            argument[k] = lane_of_bits(side->t, bv_fresh(side->t, side_lane_width(side, type)));
        arguments[i] = argument;
    }
    return arguments;
}

/* Whether `actual` is not among what `expected` allows. Undef stands for poison too, so it allows that. */
static term is_wrong(terms *t, type_id scalar, struct lane expected, struct lane actual)
{
    term is_free = expected.poison;
    term differs = term_differs(t, expected.bits, actual.bits);
    if (expected.open) {
        term fixed = bv_not(t, expected.open);
        term is_any_nan = bool_and(t, bool_not(t, bv_is_zero(t, expected.open)),
                                   float_both_nan(t, scalar, expected.bits, actual.bits));
        differs = term_differs(t, bv_apply(t, Z3_mk_bvand, expected.bits, fixed),
                               bv_apply(t, Z3_mk_bvand, actual.bits, fixed));
        differs = bool_and(t, differs, bool_not(t, is_any_nan));
        is_free = bool_or(t, is_free, bv_is_zero(t, fixed));
    }
    return bool_and(t, bool_not(t, is_free), bool_or(t, actual.poison, differs));
}

static void add_result_flaws(struct attempt *a, const lanes *expected, const lanes *actual)
{
    terms *t = a->query.t;
    const struct side *original = &a->query.original;
    for (uint32_t i = 0; i < a->crossing.source->result_count; i++) {
        type_id type = a->crossing.source->results[i].type;
        for (uint32_t k = 0; k < side_lane_count(original, type); k++) {
            term wrong = is_wrong(t, type_at(t->context, type)->scalar, expected[i][k], actual[i][k]);
            add_flaw(a, bool_and(t, bool_not(t, original->trapped), wrong), "returns a wrong result");
            SCRATCH_PUSH(t->context, a->outputs, actual[i][k].bits);
        }
    }
}

static term happens_outside(terms *t, const struct touch *touch)
{
    return bool_and(t, touch->guard, memory_is_outside(t, touch->place));
}

static void add_memory_flaws(struct attempt *a)
{
    terms *t = a->query.t;
    struct side *original = &a->query.original;
    struct side *legalized = &a->query.legalized;
    for (uint32_t i = 0; i < original->touches.count; i++) {
        const struct touch *touch = &original->touches.items[i];
        if (!touch->is_write || happens_outside(t, touch) == t->no)
            continue;
        struct place place = memory_place_outside(t, touch->place);
        term wrong = is_wrong(t, TYPE_I8, memory_byte(original, place), memory_byte(legalized, place));
        add_flaw(a, bool_and(t, happens_outside(t, touch), wrong), "leaves a wrong byte in memory");
    }
    for (uint32_t i = 0; i < legalized->touches.count; i++) {
        const struct touch *touch = &legalized->touches.items[i];
        if (happens_outside(t, touch) == t->no)
            continue;
        term is_allowed = memory_touched(original, memory_place_outside(t, touch->place), touch->is_write);
        add_flaw(a, bool_and(t, happens_outside(t, touch), bool_not(t, is_allowed)),
                 "touches a byte that the original does not");
    }
}

/* The evaluator keeps its stack in the top quarter of memory, and checks the bounds of symbols. */
static void prefer_plain_addresses(struct attempt *a)
{
    terms *t = a->query.t;
    uint32_t width = a->query.target->pointer_bits;
    term *preferred = &a->query.preferred;
    for (uint32_t i = 0; i < a->crossing.source->param_count; i++)
        if (a->crossing.source->params[i].type == TYPE_PTR)
            *preferred = bool_and(t, *preferred,
                                  term_equal(t, bv_slice(t, a->arguments[i]->bits, width - 3, 3), bv_number(t, 3, 4)));
    for (uint32_t i = 0; i < a->query.globals.count; i++) {
        term address = bv_number(t, width, (uint64_t)(i + 1) << (width - 8));
        *preferred = bool_and(t, *preferred, term_equal(t, a->query.globals.items[i].address, address));
    }
}

static void encode(struct attempt *a)
{
    terms *t = a->query.t;
    struct side *original = &a->query.original;
    struct side *legalized = &a->query.legalized;
    *original = *legalized =
        (struct side){.query = &a->query, .t = t, .reach = t->yes, .undefined = t->no, .trapped = t->no};
    a->query.preferred = t->yes;
    t->cost = 0;
    if (!crossing_plan(&a->crossing, legalized, a->original->symbol->signature, a->legalized->symbol->signature))
        side_cannot_model(legalized, "a signature that is neither the original's nor what the target makes of that");
    a->arguments = free_arguments(original, a->crossing.source);
    const lanes *expected = encode_function(original, a->original, a->arguments);
    a->parts = crossing_send_arguments(&a->crossing, a->arguments);
    const lanes *result_parts = encode_function(legalized, a->legalized, a->parts);
    add_result_flaws(a, expected, crossing_take_results(&a->crossing, a->parts, result_parts));
    add_memory_flaws(a);
    add_flaw(a, term_differs(t, original->trapped, legalized->trapped), "does not trap as the original does");
    add_flaw(a, legalized->undefined, "has undefined behaviour");
    a->query.assumed = bool_and(t, bool_not(t, original->undefined),
                                bool_and(t, memory_objects_are_apart(original), memory_objects_are_apart(legalized)));
    prefer_plain_addresses(a);
}

static struct proof timeout(void)
{
    return (struct proof){PROOF_TIMEOUT, "the solver gave up"};
}

static struct eval_verdict run_model(struct attempt *a)
{
    struct eval_input input =
        witness_of(a->solver, &a->query, a->crossing.source, a->arguments, a->crossing.lowered, a->parts);
    struct eval_options options = {.target = a->query.target, .inputs = CONFIRMING_RUNS};
    return eval_compare_on(a->original, a->legalized, &options, &input);
}

/* "Proved" here means only that this flaw is not there. */
static struct proof seek(struct attempt *a, struct flaw flaw)
{
    terms *t = a->query.t;
    enum answer answer = solver_can_satisfy(a->solver, flaw.condition);
    if (answer != ANSWER_YES)
        return answer == ANSWER_NO ? (struct proof){.outcome = PROOF_PROVED} : timeout();
    if (a->query.preferred != t->yes)
        solver_can_satisfy(a->solver, bool_and(t, flaw.condition, a->query.preferred));
    struct eval_verdict verdict = run_model(a);
    if (verdict.outcome == EVAL_DIFFERS)
        return (struct proof){PROOF_REFUTED, verdict.explanation};
    return (struct proof){
        PROOF_UNCONFIRMED,
        scratch_format(t->context, "the solver finds that the legalized form %s, but the evaluator does not confirm it",
                       flaw.what)};
}

/* With each of the original's choices made as first guessed, which is nearly always enough, and needs no quantifier. */
static struct proof seek_under_guesses(struct attempt *a)
{
    const struct query *query = &a->query;
    terms *t = query->t;
    struct proof proof = {.outcome = PROOF_PROVED};
    for (uint32_t i = 0; i < a->flaws.count; i++) {
        struct flaw flaw = a->flaws.items[i];
        flaw.condition = query_with_guesses(query, bool_and(t, query->assumed, flaw.condition));
        struct proof found = seek(a, flaw);
        if (found.outcome == PROOF_REFUTED || found.outcome == PROOF_TIMEOUT)
            return found;
        proof = proof.outcome == PROOF_PROVED ? found : proof;
    }
    return proof;
}

static struct proof seek_under_all_choices(struct attempt *a)
{
    const struct query *query = &a->query;
    terms *t = query->t;
    term any = t->no;
    for (uint32_t i = 0; i < a->flaws.count; i++)
        any = bool_or(t, any, a->flaws.items[i].condition);
    Z3_app *bound = SCRATCH(t->context, Z3_app, query->choices.count);
    for (uint32_t i = 0; i < query->choices.count; i++)
        bound[i] = Z3_to_app(t->z3, query->choices.items[i]);
    term always = Z3_mk_forall_const(t->z3, 0, query->choices.count, bound, 0, NULL, bool_and(t, query->assumed, any));
    return seek(a, (struct flaw){term_checked(t, always), "is wrong for some choice of what is undefined"});
}

/* A frozen value is often returned as it is. So guess that each choice is the next output of its width. */
static bool guess_outputs(struct attempt *a)
{
    struct query *query = &a->query;
    uint32_t next = 0;
    for (uint32_t i = 0; i < query->choices.count && next < a->outputs.count; i++)
        if (bv_width(query->t, query->choices.items[i]) == bv_width(query->t, a->outputs.items[next]))
            query->guesses.items[i] = query_with_guesses(query, a->outputs.items[next++]);
    return next;
}

static struct proof decide(struct attempt *a)
{
    encode(a);
    struct proof proof = seek_under_guesses(a);
    if (proof.outcome == PROOF_UNCONFIRMED && guess_outputs(a))
        proof = seek_under_guesses(a);
    /* An inexact query is about to be asked again, so it leaves the effort for that. */
    if (proof.outcome == PROOF_UNCONFIRMED && a->query.choices.count && !a->query.was_inexact)
        return seek_under_all_choices(a);
    return proof;
}

/* Why the attempt could not be finished. A failure of another kind is passed on. */
static struct proof obstacle(const struct attempt *a)
{
    lgl_context *context = a->query.context;
    if (context->status != LGL_ERROR_UNSUPPORTED && context->status != LGL_ERROR_LIMIT)
        fail_again(context);
    enum proof_outcome outcome = context->status == LGL_ERROR_LIMIT ? PROOF_TIMEOUT
                                 : a->query.has_loop                ? PROOF_LOOP
                                                                    : PROOF_UNMODELLED;
    return (struct proof){outcome, scratch_format(context, "%s", context->message)};
}

static struct proof try_to_decide(struct attempt *a)
{
    lgl_context *context = a->query.context;
    struct guard guard;
    if (GUARD_FAILED(context, &guard))
        return obstacle(a);
    struct proof proof = decide(a);
    char explanation[MESSAGE_SIZE]; /* leaving the guard frees the original */
    snprintf(explanation, sizeof explanation, "%s", proof.explanation ? proof.explanation : "");
    guard_leave(context, &guard);
    return (struct proof){proof.outcome, scratch_format(context, "%s", explanation)};
}

struct proof prove_refinement(lgl_function *original, lgl_function *legalized, const struct proof_options *options)
{
    lgl_context *context = original->context;
    terms *t = options->terms ? options->terms : terms_new(context);
    struct solver *solver = solver_new(t, (uint64_t)options->effort * STEPS_PER_EFFORT);
    const struct attempt blank = {.query = {.t = t, .context = context, .target = options->target},
                                  .solver = solver,
                                  .original = original,
                                  .legalized = legalized};
    struct attempt attempt = blank;
    struct proof proof = try_to_decide(&attempt);
    if (proof.outcome == PROOF_UNCONFIRMED && attempt.query.was_inexact) {
        attempt = blank;
        attempt.query.is_exact = true;
        proof = try_to_decide(&attempt);
    }
    owned_free(context, &solver->owned);
    if (!options->terms)
        owned_free(context, &t->owned);
    return proof;
}
