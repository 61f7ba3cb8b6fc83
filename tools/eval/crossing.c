/* Taking values apart into their legal parts, and putting them together again. */
#include "tools/eval/crossing.h"
#include "tools/eval/memory.h"
#include "tools/eval/real.h"

enum { EXTENSIONS = PARAM_SIGNEXT | PARAM_ZEROEXT };

bool has_types(const struct param *params, const struct datum *data, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (params[i].type != data[i].type)
            return false;
    return true;
}

static bool have_same_types(const struct param *a, const struct param *b, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (a[i].type != b[i].type)
            return false;
    return true;
}

bool eval_signatures_match(lgl_context *context, signature_id a, signature_id b)
{
    const struct signature *x = signature_at(context, a);
    const struct signature *y = signature_at(context, b);
    return x->param_count == y->param_count && x->result_count == y->result_count &&
           have_same_types(x->params, y->params, x->param_count) &&
           have_same_types(x->results, y->results, x->result_count);
}

bool find_crossing(struct machine *m, struct crossing *crossing, signature_id source, signature_id actual)
{
    *crossing =
        (struct crossing){.source = signature_at(m->context, source), .actual = signature_at(m->context, actual)};
    if (eval_signatures_match(m->context, source, actual))
        return true;
    struct abi_plan plan = abi_plan(m->target, source);
    crossing->params = plan.params;
    crossing->results = plan.results;
    return eval_signatures_match(m->context, plan.lowered, actual);
}

/* Where a lane of one part lies in the whole: which lane, and from which bit. */
struct place {
    uint32_t lane, bit;
};

static struct place place_of(struct machine *m, struct breakdown step, const struct datum *part, uint32_t k, uint32_t i)
{
    if (step.action == ACTION_EXPAND && m->target->big_endian)
        return (struct place){0, (step.count - 1 - k) * part->bits};
    if (step.action == ACTION_EXPAND || step.action == ACTION_PAIR)
        return (struct place){0, k * part->bits};
    return (struct place){k * part->count + i, 0};
}

/* `bits` bits of a lane from `place` on. Above the lane's own they are as `flags` say, or noise. */
static void cut(struct machine *m, mpz_ptr piece, uint32_t bits, const struct datum *whole, struct place place,
                unsigned flags)
{
    mpz_srcptr x = whole->lanes[place.lane].bits;
    mpz_fdiv_q_2exp(piece, flags & PARAM_SIGNEXT ? as_signed(m->z[0], x, whole->bits) : x, place.bit);
    if (!(flags & EXTENSIONS) && place.bit + bits > whole->bits) {
        set_random(m->z[0], bits, &m->noise);
        mpz_mul_2exp(m->z[0], m->z[0], whole->bits - place.bit);
        mpz_ior(piece, piece, m->z[0]);
    }
    wrap(piece, bits);
}

/* Fills parts from *next on. */
static void take_apart(struct machine *m, const struct datum *whole, unsigned flags, const struct datum **next)
{
    struct breakdown step = *target_breakdown(m->target, whole->type);
    if (step.action == ACTION_LEGAL) {
        datum_copy((*next)++, whole);
        return;
    }
    struct datum part = temporary(m, step.part);
    for (uint32_t k = 0; k < step.count; k++) {
        for (uint32_t i = 0; i < part.count; i++) {
            struct place place = place_of(m, step, &part, k, i);
            struct lane *lane = &part.lanes[i];
            lane_set(lane, 0);
            if (place.lane >= whole->count) {
                set_random(lane->bits, part.bits, &m->noise);
                continue;
            }
            cut(m, lane->bits, part.bits, whole, place, flags);
            lane->object = whole->lanes[place.lane].object;
            lane->state = whole->lanes[place.lane].state == LANE_POISON ? LANE_POISON : LANE_EXACT;
        }
        take_apart(m, &part, flags, next);
    }
}

static void check_extension(struct machine *m, const struct datum *whole, mpz_srcptr with_spare_bits, uint32_t bits,
                            unsigned flags)
{
    cut(m, m->z[1], bits, whole, (struct place){0, 0}, flags);
    if (mpz_cmp(m->z[1], with_spare_bits))
        lane_worsen(whole->lanes, LANE_MISPACKED);
}

/* Fills a zeroed whole from the parts at *next. */
static void put_together(struct machine *m, const struct datum *whole, unsigned flags, const struct datum **next)
{
    struct breakdown step = *target_breakdown(m->target, whole->type);
    if (step.action == ACTION_LEGAL) {
        datum_copy(whole, (*next)++);
        return;
    }
    struct lane *all_bits = temporary(m, TYPE_I1).lanes;
    for (uint32_t k = 0; k < step.count; k++) {
        struct datum part = temporary(m, step.part);
        put_together(m, &part, flags, next);
        for (uint32_t i = 0; i < part.count && place_of(m, step, &part, k, i).lane < whole->count; i++) {
            struct place place = place_of(m, step, &part, k, i);
            struct lane *lane = &whole->lanes[place.lane];
            mpz_mul_2exp(m->z[0], part.lanes[i].bits, place.bit);
            mpz_ior(all_bits->bits, all_bits->bits, m->z[0]);
            mpz_ior(lane->bits, lane->bits, m->z[0]);
            wrap(lane->bits, whole->bits);
            lane->object = part.lanes[i].object;
            lane_worsen(lane, part.lanes[i].state);
        }
    }
    if (flags & EXTENSIONS && (step.action == ACTION_PROMOTE || step.action == ACTION_EXPAND))
        check_extension(m, whole, all_bits->bits, step.count * datum_form(m->target, step.part).bits, flags);
}

/* Only a scalar integer is extended. */
static unsigned extension_of(const struct datum *whole, unsigned flags)
{
    return whole->kind == KIND_INT && whole->type == whole->scalar ? flags : 0;
}

static void convert_carried(const struct datum *to, const struct datum *from)
{
    mpfr_t x;
    mpfr_init(x);
    real_decode(x, from->scalar, from->lanes->bits);
    real_encode(to->lanes->bits, to->scalar, x, false);
    if (mpfr_nan_p(x))
        real_copy_payload(to->lanes->bits, to->scalar, from->lanes->bits, from->scalar);
    mpfr_clear(x);
}

/* Each lane grows as the passing says. Spare bits and spare lanes that may hold anything get noise. */
static struct datum into_form(struct machine *m, const struct passing *passing, unsigned flags,
                              const struct datum *whole)
{
    struct datum form = temporary(m, passing->form);
    uint32_t spare = form.bits - whole->bits;
    for (uint32_t i = 0; i < form.count; i++) {
        struct lane *lane = &form.lanes[i];
        lane_set(lane, 0);
        set_random(lane->bits, form.bits, &m->noise);
        if (i >= whole->count)
            continue;
        if (passing->fill == FILL_CONVERTED) {
            convert_carried(&form, whole);
        } else if (fill_of_lane(m->target, passing, i) == FILL_LOW) {
            cut(m, lane->bits, form.bits, whole, (struct place){i, 0}, flags);
        } else {
            if (passing->fill == FILL_NAN_BOX)
                set_ones(lane->bits, spare);
            wrap(lane->bits, spare);
            mpz_mul_2exp(lane->bits, lane->bits, passing->fill == FILL_HIGH ? 0 : whole->bits);
            mpz_mul_2exp(m->z[0], whole->lanes[i].bits, passing->fill == FILL_HIGH ? spare : 0);
            mpz_ior(lane->bits, lane->bits, m->z[0]);
        }
        lane->object = whole->lanes[i].object;
        lane->state = whole->lanes[i].state == LANE_POISON ? LANE_POISON : LANE_EXACT;
    }
    return form;
}

static void out_of_form(struct machine *m, const struct passing *passing, const struct datum *whole,
                        const struct datum *form)
{
    for (uint32_t i = 0; i < whole->count; i++) {
        struct lane *lane = &whole->lanes[i];
        mpz_srcptr x = form->lanes[i].bits;
        mpz_fdiv_q_2exp(lane->bits, x, fill_of_lane(m->target, passing, i) == FILL_HIGH ? form->bits - whole->bits : 0);
        wrap(lane->bits, whole->bits);
        if (passing->fill == FILL_CONVERTED)
            convert_carried(whole, form);
        lane->object = form->lanes[i].object;
        lane->state = form->lanes[i].state;
        if (passing->fill == FILL_NAN_BOX && mpz_scan0(x, whole->bits) < form->bits)
            lane_worsen(lane, LANE_MISPACKED);
    }
}

/* The lanes of the form that make one piece. They are the form's own, not copies. */
static struct datum lanes_of_piece(struct machine *m, const struct passing *passing, const struct datum *form,
                                   uint32_t index)
{
    uint32_t each = (uint32_t)(form->count / passing_pieces(m->target, passing));
    struct datum lanes = datum_form(m->target, each == 1 ? form->scalar : type_vector(m->context, form->scalar, each));
    lanes.lanes = form->lanes + (size_t)index * each;
    return lanes;
}

static void recast(struct machine *m, const struct datum *to, const struct datum *from)
{
    if (to->count == from->count)
        datum_copy(to, from);
    else
        reinterpret(m, to, from);
}

/* The parts in memory order. Their lanes are shared with those given. */
static const struct datum *in_memory_order(struct machine *m, const struct passing *passing, const struct datum *parts)
{
    if (!passing->is_reversed)
        return parts;
    struct datum *reversed = SCRATCH(m->context, struct datum, passing->count);
    for (uint32_t i = 0; i < passing->count; i++)
        reversed[i] = parts[passing->count - 1 - i];
    return reversed;
}

static const struct lane *address_of_copy(struct machine *m, const struct passing *passing, const struct datum *pointer)
{
    struct datum address = temporary(m, pointer->type);
    datum_copy(&address, pointer);
    mpz_add_ui(address.lanes->bits, address.lanes->bits, passing->offset);
    return address.lanes;
}

/* `parts` is where the passing starts. A pointer there points at room for the value. */
static void lower_value(struct machine *m, struct passing passing, unsigned flags, const struct datum *whole,
                        const struct datum *parts)
{
    flags = extension_of(whole, sending_flags(&passing, flags));
    struct datum form = passing.form ? into_form(m, &passing, flags, whole) : *whole;
    parts = in_memory_order(m, &passing, parts);
    if (passing.kind == PASS_POINTER)
        store_datum(m, &form, address_of_copy(m, &passing, parts), (struct touch){0});
    else if (!passing.form)
        take_apart(m, whole, flags, &parts);
    for (uint32_t i = 0; passing.piece && i < passing_pieces(m->target, &passing); i++) {
        struct datum lanes = lanes_of_piece(m, &passing, &form, i);
        struct datum piece = temporary(m, passing.piece);
        /* A lane that shares a wider one is frozen. */
        for (uint32_t k = 0; piece.count < lanes.count && k < lanes.count; k++)
            lanes.lanes[k].state = LANE_EXACT;
        recast(m, &piece, &lanes);
        take_apart(m, &piece, 0, &parts);
    }
}

static void raise_value(struct machine *m, struct passing passing, unsigned flags, const struct datum *whole,
                        const struct datum *parts)
{
    struct datum form = passing.form ? temporary(m, passing.form) : *whole;
    parts = in_memory_order(m, &passing, parts);
    if (passing.kind == PASS_POINTER)
        load_datum(m, &form, address_of_copy(m, &passing, parts), (struct touch){0});
    else if (!passing.form)
        put_together(m, whole, extension_of(whole, flags), &parts);
    for (uint32_t i = 0; passing.piece && i < passing_pieces(m->target, &passing); i++) {
        struct datum lanes = lanes_of_piece(m, &passing, &form, i);
        struct datum piece = temporary(m, passing.piece);
        put_together(m, &piece, 0, &parts);
        recast(m, &lanes, &piece);
    }
    if (passing.form)
        out_of_form(m, &passing, whole, &form);
}

/* Values that share a pointer come one after another, and the first is at its start. */
static void make_room(struct machine *m, const struct passing *passings, uint32_t i, struct data lowered)
{
    struct passing passing = passings[i];
    bool is_shared = i && passings[i - 1].kind == PASS_POINTER && passings[i - 1].first == passing.first;
    if (passing.kind == PASS_POINTER && !is_shared)
        point_at_new_stack(m, lowered.items[passing.first].lanes, passing.size, passing.slot_align);
}

struct data lower_arguments(struct machine *m, const struct crossing *crossing, struct data arguments)
{
    if (!crossing->params)
        return arguments;
    const struct signature *source = crossing->source;
    struct data lowered = temporaries(m, crossing->actual->params, crossing->actual->param_count);
    for (uint32_t i = 0; i < lowered.count; i++)
        leave_unknown(m, lowered.items[i].lanes, lowered.items[i].bits); /* for padding */
    for (uint32_t i = 0; i < source->result_count; i++)
        make_room(m, crossing->results, i, lowered);
    for (uint32_t i = 0; i < source->param_count; i++) {
        struct passing passing = crossing->params[i];
        make_room(m, crossing->params, i, lowered);
        lower_value(m, passing, source->params[i].flags, &arguments.items[i], &lowered.items[passing.first]);
    }
    return lowered;
}

struct data raise_arguments(struct machine *m, const struct crossing *crossing, struct data lowered_arguments)
{
    if (!crossing->params)
        return lowered_arguments;
    const struct signature *source = crossing->source;
    struct data arguments = temporaries(m, source->params, source->param_count);
    for (uint32_t i = 0; i < arguments.count; i++)
        raise_value(m, crossing->params[i], source->params[i].flags, &arguments.items[i],
                    &lowered_arguments.items[crossing->params[i].first]);
    return arguments;
}

static const struct datum *result_parts(struct passing passing, struct data arguments, struct data results)
{
    return &(passing.kind == PASS_POINTER ? arguments : results).items[passing.first];
}

void lower_results(struct machine *m, const struct crossing *crossing, struct data results,
                   struct data lowered_arguments, struct data lowered_results)
{
    for (uint32_t i = 0; i < results.count; i++) {
        if (!crossing->results) {
            datum_copy(&lowered_results.items[i], &results.items[i]);
            continue;
        }
        struct passing passing = crossing->results[i];
        unsigned flags = crossing->source->results[i].flags;
        if (passing.kind == PASS_PARTS && !(flags & EXTENSIONS)) /* a routine's caller says how it extends */
            flags = crossing->actual->results[passing.first].flags;
        lower_value(m, passing, flags, &results.items[i], result_parts(passing, lowered_arguments, lowered_results));
    }
}

struct data raise_results(struct machine *m, const struct crossing *crossing, struct data lowered_arguments,
                          struct data lowered_results)
{
    if (!crossing->results)
        return lowered_results;
    const struct signature *source = crossing->source;
    struct data results = temporaries(m, source->results, source->result_count);
    for (uint32_t i = 0; i < results.count; i++)
        raise_value(m, crossing->results[i], source->results[i].flags, &results.items[i],
                    result_parts(crossing->results[i], lowered_arguments, lowered_results));
    return results;
}
