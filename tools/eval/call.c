/* Calls: of the module's functions, of runtime routines, and of anything else.
 *
 * A call of anything else is modelled. The original's run notes the arguments and what they point at, and draws the
 * results. The legalized run must make the same calls in the same order, and gets the same results. */
#include "tools/eval/crossing.h"
#include "tools/eval/memory.h"

enum { OUTSIDE_CALL_COST = 200 };

static const char *callee_name(struct machine *m, const struct outside_call *call)
{
    return describe_address(m, call->callee, call->address);
}

/* A lowered call lists the arguments that are in registers first, but va_arg finds them in the original's order. So the
 * original's run notes its signatures, and the legalized run goes by the one with the same number. */
static void add_variadic(struct machine *m, const struct outside_call *call, struct data *arguments)
{
    const struct signature *site = signature_at(m->context, call->signature);
    struct crossing crossing;
    signature_id original = 0;
    if (m->side == ORIGINAL)
        VECTOR_PUSH(m->context, m->variadic_calls, call->signature);
    else if (m->variadic_calls_matched < m->variadic_calls.count)
        original = m->variadic_calls.items[m->variadic_calls_matched++];
    if (original && find_crossing(m, &crossing, original, call->signature) && crossing.params) {
        const struct passing *end = crossing.params + crossing.source->param_count;
        for (const struct passing *p = crossing.params + crossing.source->fixed_count; p < end; p++)
            for (uint32_t i = 0; i < p->count && arguments->count < site->param_count; i++)
                arguments->items[arguments->count++] = call->arguments.items[p->first + i];
        return;
    }
    for (uint32_t i = site->fixed_count; i < site->param_count; i++)
        if (!(site->params[i].flags & PARAM_PADDING))
            arguments->items[arguments->count++] = call->arguments.items[i];
}

static bool call_inside(struct machine *m, lgl_function *f, const struct outside_call *call)
{
    const struct signature *callee = signature_at(m->context, f->symbol->signature);
    const struct signature *site = signature_at(m->context, call->signature);
    if (site->fixed_count != callee->param_count || site->result_count != callee->result_count ||
        !has_types(callee->params, call->arguments.items, callee->param_count) ||
        !has_types(callee->results, call->results.items, callee->result_count))
        stop(m, ENDING_FAULTED, "calls @%s with another signature than its own", f->symbol->name);
    struct data arguments = {SCRATCH(m->context, struct datum, site->param_count), 0};
    for (; arguments.count < site->fixed_count; arguments.count++)
        arguments.items[arguments.count] = call->arguments.items[arguments.count];
    if (site->variadic)
        add_variadic(m, call, &arguments);
    return run_function(m, f, arguments, call->results);
}

/* On a third of the inputs nothing throws, so that long runs of calls get to their end. */
static bool throws(const struct machine *m, uint32_t call)
{
    static const uint32_t calls_per_throw[] = {0, 3, 12};
    uint32_t odds = calls_per_throw[hash_mix(m->seed, 0) % COUNT_OF(calls_per_throw)];
    const struct frame *catcher = m->frame;
    while (catcher && !catcher->catches)
        catcher = catcher->caller;
    return catcher && odds && hash_mix(m->seed, call + 1) % odds == 0;
}

/* Another run of the same input finds the results that the first one drew. */
static const struct outside_call *note_call(struct machine *m, struct outside_call call)
{
    uint32_t n = m->call_counts[ORIGINAL]++;
    if (n == m->calls.count)
        VECTOR_PUSH(m->context, m->calls, (struct outside_call){0});
    struct outside_call *noted = &m->calls.items[n];
    if (noted->signature != call.signature) {
        noted->results = keep(m, call.results);
        for (uint32_t i = 0; i < call.results.count; i++)
            draw(m, (struct drawn){.datum = noted->results.items[i], .call = n + 1});
    }
    call.results = noted->results;
    call.arguments = keep(m, call.arguments);
    call.unwinds = throws(m, n);
    call.pointees = arena_allocate(m->context, &m->input_arena, sizeof *call.pointees * call.arguments.count);
    for (uint32_t i = 0; i < call.arguments.count; i++)
        call.pointees[i] = take_snapshot(m, call.arguments.items[i].lanes);
    *noted = call;
    return noted;
}

static const struct outside_call *match_call(struct machine *m, const struct outside_call *call,
                                             struct crossing *crossing)
{
    const struct object *callee = object_at(m, call->callee);
    if (callee && callee->name && !callee->symbols[ORIGINAL])
        stop(m, ENDING_UNSUPPORTED, "calls @%s, which has no body and is no routine that is known", callee->name);
    uint32_t n = m->call_counts[LEGALIZED]++;
    if (n >= m->call_counts[ORIGINAL])
        stop(m, ENDING_FAULTED, "calls %s where the original calls nothing more", callee_name(m, call));
    const struct outside_call *noted = &m->calls.items[n];
    if (noted->address != call->address)
        stop(m, ENDING_FAULTED, "calls %s where the original calls %s", callee_name(m, call), callee_name(m, noted));
    if (!find_crossing(m, crossing, noted->signature, call->signature))
        stop(m, ENDING_FAULTED, "calls %s with the wrong signature", callee_name(m, call));
    struct data arguments = raise_arguments(m, crossing, call->arguments);
    for (uint32_t i = 0; i < arguments.count; i++) {
        check_datum(m, &noted->arguments.items[i], &arguments.items[i],
                    scratch_format(m->context, "passes %s the wrong argument %u", callee_name(m, call), i + 1));
        check_snapshot(m, noted->pointees[i], arguments.items[i].lanes);
    }
    return noted;
}

static bool call_outside(struct machine *m, const struct outside_call *call)
{
    struct crossing crossing = {0};
    spend(m, OUTSIDE_CALL_COST);
    m->modelled_calls = true;
    const struct outside_call *noted = m->side == ORIGINAL ? note_call(m, *call) : match_call(m, call, &crossing);
    lower_results(m, &crossing, noted->results, call->arguments, call->results);
    m->has_just_called = true;
    return !noted->unwinds;
}

void run_call(struct machine *m, const struct step *step)
{
    struct arena_mark scratch = arena_mark(&m->context->scratch);
    struct pool_mark mark = m->temporaries.top;
    const struct lane *pointer = step->in->lanes;
    struct outside_call call = {.callee = pointer->object ? pointer->object : object_holding(m, pointer),
                                .address = decide(m, pointer, "a callee"),
                                .signature = step->detail,
                                .arguments = {(struct datum *)step->in + 1, step->in_count - 1},
                                .results = {(struct datum *)step->out, step->out_count}};
    const struct object *callee = object_at(m, call.callee);
    if (!callee || call.callee & ON_STACK)
        stop(m, ENDING_FAULTED, "calls %s, which is no function", callee_name(m, &call));
    const struct symbol *symbol = callee->symbols[m->side];
    m->frame->catches = step->op == OP_INVOKE;
    if (symbol && symbol->function)
        m->frame->is_unwinding = !call_inside(m, symbol->function, &call);
    else if (!symbol || !call_routine(m, call.callee, call.signature, call.arguments, call.results))
        m->frame->is_unwinding = !call_outside(m, &call);
    m->temporaries.top = mark;
    arena_release(m->context, &m->context->scratch, scratch);
}

/* Variadic arguments. A va_list is known by its address alone. An original that reads its fields cannot be run, and
 * what the legalized form does to them, to skip padding, has no effect. */

static struct argument_list *list_at(struct machine *m, const struct lane *pointer, bool is_new)
{
    uint64_t address = decide(m, pointer, "a va_list");
    for (uint32_t i = 0; i < m->argument_lists.count; i++)
        if (m->argument_lists.items[i].address == address)
            return &m->argument_lists.items[i];
    if (!is_new)
        stop(m, ENDING_UNSUPPORTED, "reads a va_list that it did not start");
    VECTOR_PUSH(m->context, m->argument_lists, (struct argument_list){.address = address});
    return &m->argument_lists.items[m->argument_lists.count - 1];
}

static void take_variadic(struct machine *m, const struct step *step)
{
    struct data *rest = &list_at(m, step->in->lanes, false)->rest;
    if (!rest->count)
        stop(m, ENDING_FAULTED, "reads more variadic arguments than it was given");
    if (rest->items->type != step->out->type)
        stop(m, ENDING_UNSUPPORTED, "reads a variadic argument as another type than it has");
    datum_copy(step->out, rest->items);
    *rest = (struct data){rest->items + 1, rest->count - 1};
}

static void poison_fields(struct machine *m, const struct lane *list)
{
    struct object *object = object_at(m, list->object);
    if (!object || !object->bytes)
        return;
    uint64_t offset = mpz_get_ui(list->bits) - object->address;
    for (; offset < object->size && object->bytes[offset].state == BYTE_UNSET; offset++)
        object->bytes[offset].state = LANE_POISON;
}

void run_variadic(struct machine *m, const struct step *step)
{
    if (step->op == OP_VA_ARG) {
        take_variadic(m, step);
        return;
    }
    struct data rest = {0};
    if (step->op != OP_VA_END)
        rest = step->op == OP_VA_COPY ? list_at(m, step->in[1].lanes, false)->rest : m->frame->variadic;
    list_at(m, step->in->lanes, true)->rest = rest;
    if (m->side == ORIGINAL)
        poison_fields(m, step->in->lanes);
}
