/* Splitting values into their legal parts, and joining them. */
#include "tools/prove/crossing.h"

#include "tools/eval/eval.h"
#include "tools/prove/memory.h"

#include <string.h>

static bool converts_any(const struct passing *passings, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (passings[i].fill == FILL_CONVERTED)
            return true;
    return false;
}

bool crossing_plan(struct crossing *crossing, struct side *side, signature_id source, signature_id actual)
{
    lgl_context *context = side->t->context;
    *crossing =
        (struct crossing){side, signature_at(context, source), signature_at(context, actual),
                          abi_plan(side->query->target, source), eval_signatures_match(context, source, actual)};
    if (!crossing->is_direct && (converts_any(crossing->plan.params, crossing->source->param_count) ||
                                 converts_any(crossing->plan.results, crossing->source->result_count)))
        return false;
    return crossing->is_direct || eval_signatures_match(context, crossing->plan.lowered, actual);
}

static struct lane extend(terms *t, struct lane x, uint32_t width, unsigned flags)
{
    uint32_t old = bv_width(t, x.bits);
    if (old == width)
        return x;
    x.bits = flags & (PARAM_SIGNEXT | PARAM_ZEROEXT) ? bv_resize(t, x.bits, width, flags & PARAM_SIGNEXT)
                                                     : bv_concat(t, bv_fresh(t, width - old), x.bits);
    return x;
}

static struct lane cut(terms *t, struct lane x, uint32_t width, unsigned flags)
{
    struct lane low = lane_resize(t, x, width);
    if (!(flags & (PARAM_SIGNEXT | PARAM_ZEROEXT)))
        return low;
    return lane_poisoned_if(t, term_differs(t, x.bits, extend(t, low, bv_width(t, x.bits), flags).bits), low);
}

/* The caller's own arithmetic may have made a spare lane poison. */
static struct lane spare_lane(struct side *side, uint32_t width)
{
    struct lane lane = {.bits = bv_fresh(side->t, width), .poison = bool_fresh(side->t)};
    side->query->preferred = bool_and(side->t, side->query->preferred, bool_not(side->t, lane.poison));
    return lane;
}

/* The lanes of all the parts of one step, in order. */
static lanes split_once(struct side *side, struct param param, struct breakdown step, lanes in)
{
    uint32_t count = side_lane_count(side, param.type);
    uint32_t width = side_lane_width(side, step.part);
    if (step.action == ACTION_PAIR)
        return lanes_regroup(side, lanes_in_memory_order(side, param.type, in), 1, width);
    if (step.action == ACTION_EXPAND) {
        struct lane whole = extend(side->t, *in, step.count * width, param.flags);
        return lanes_regroup(side, &whole, 1, width);
    }
    uint32_t total = step.count * side_lane_count(side, step.part);
    struct lane *out = side_new_lanes(side, total);
    for (uint32_t i = 0; i < total; i++)
        out[i] = i < count ? extend(side->t, in[i], width, param.flags) : spare_lane(side, width);
    return out;
}

static lanes join_once(struct side *side, struct param param, struct breakdown step, lanes in)
{
    uint32_t count = side_lane_count(side, param.type);
    if (step.action == ACTION_PAIR || step.action == ACTION_EXPAND)
        in = lanes_regroup(side, in, step.count, step.count * side_lane_width(side, step.part));
    if (step.action == ACTION_PAIR)
        return lanes_in_memory_order(side, param.type, in);
    struct lane *out = side_new_lanes(side, count);
    for (uint32_t i = 0; i < count; i++)
        out[i] = cut(side->t, in[i], side_lane_width(side, param.type), param.flags);
    return out;
}

/* These two move `*parts` past the value's. */
static void split(struct side *side, struct param param, lanes in, lanes **parts)
{
    struct breakdown step = *target_breakdown(side->query->target, param.type);
    if (step.action == ACTION_LEGAL) {
        *(*parts)++ = in;
        return;
    }
    lanes all = split_once(side, param, step, in);
    param.type = step.part;
    for (size_t i = 0; i < step.count; i++)
        split(side, param, all + i * side_lane_count(side, step.part), parts);
}

static lanes join(struct side *side, struct param param, const lanes **parts)
{
    struct breakdown step = *target_breakdown(side->query->target, param.type);
    if (step.action == ACTION_LEGAL)
        return *(*parts)++;
    uint32_t each = side_lane_count(side, step.part);
    struct lane *all = side_new_lanes(side, step.count * each);
    for (uint32_t i = 0; i < step.count; i++) {
        lanes part = join(side, (struct param){.type = step.part, .flags = param.flags}, parts);
        for (uint32_t k = 0; k < each; k++)
            all[i * each + k] = part[k];
    }
    return join_once(side, param, step, all);
}

static lanes into_form(struct side *side, struct param param, const struct passing *passing, lanes in)
{
    terms *t = side->t;
    uint32_t width = side_lane_width(side, passing->form);
    uint32_t spare = width - side_lane_width(side, param.type);
    struct lane *out = side_new_lanes(side, side_lane_count(side, passing->form));
    for (uint32_t i = 0; i < side_lane_count(side, passing->form); i++) {
        out[i] = i < side_lane_count(side, param.type) ? in[i] : spare_lane(side, width);
        if (spare && passing->fill == FILL_NAN_BOX)
            out[i].bits = bv_concat(t, bv_ones(t, spare, 0, spare), out[i].bits);
        else if (spare && fill_of_lane(side->query->target, passing, i) == FILL_HIGH)
            out[i].bits = bv_concat(t, out[i].bits, bv_fresh(t, spare));
        out[i] = extend(t, out[i], width, param.flags);
    }
    return out;
}

static lanes out_of_form(struct side *side, struct param param, const struct passing *passing, lanes in)
{
    terms *t = side->t;
    uint32_t width = side_lane_width(side, param.type);
    uint32_t spare = side_lane_width(side, passing->form) - width;
    struct lane *out = side_new_lanes(side, side_lane_count(side, param.type));
    for (uint32_t i = 0; i < side_lane_count(side, param.type); i++) {
        out[i] = lane_slice(t, in[i], fill_of_lane(side->query->target, passing, i) == FILL_HIGH ? spare : 0, width);
        if (spare && passing->fill == FILL_NAN_BOX)
            out[i] = lane_poisoned_if(t, bool_not(t, bv_is_zero(t, bv_not(t, bv_slice(t, in[i].bits, width, spare)))),
                                      out[i]);
    }
    return out;
}

/* A lane that shares a wider one is frozen. */
static lanes into_pieces(struct side *side, const struct passing *passing, lanes form)
{
    uint32_t count = side_lane_count(side, passing->form);
    uint32_t width = side_lane_width(side, passing->piece);
    struct lane *out = side_new_lanes(side, count);
    for (uint32_t i = 0; i < count; i++) {
        out[i] = form[i];
        if (width > side_lane_width(side, passing->form))
            out[i].poison = side->t->no;
    }
    return width == side_lane_width(side, passing->form) ? form : lanes_regroup(side, out, count, width);
}

static struct extent copy_at(const struct side *side, struct lane pointer, const struct passing *passing)
{
    pointer.bits = bv_offset(side->t, pointer.bits, passing->offset);
    return (struct extent){.pointer = pointer, .align = passing->align, .guard = side->t->yes};
}

/* Unless an earlier value shares its pointer. */
static void make_copy(struct side *side, const struct passing *passing, lanes *parts)
{
    if (passing->kind != PASS_POINTER || parts[passing->first])
        return;
    struct lane *pointer = side_new_lanes(side, 1);
    *pointer = memory_new_object(side, bv_number(side->t, 64, passing->size), passing->slot_align);
    parts[passing->first] = pointer;
}

static void reverse_lanes(lanes *parts, uint32_t count)
{
    for (uint32_t i = 0; i < count / 2; i++) {
        lanes first = parts[i];
        parts[i] = parts[count - 1 - i];
        parts[count - 1 - i] = first;
    }
}

static void send(struct side *side, struct param param, struct passing passing, lanes in, const lanes *pointers,
                 lanes *parts)
{
    in = passing.form ? into_form(side, param, &passing, in) : in;
    if (passing.kind == PASS_POINTER) {
        memory_store(side, copy_at(side, *pointers[passing.first], &passing), passing.form ? passing.form : param.type,
                     in);
        return;
    }
    lanes *next = parts + passing.first;
    lanes pieces = passing.form ? into_pieces(side, &passing, in) : NULL;
    for (size_t i = 0; pieces && i < passing_pieces(side->query->target, &passing); i++)
        split(side, (struct param){.type = passing.piece}, pieces + i * side_lane_count(side, passing.piece), &next);
    if (!pieces)
        split(side, param, in, &next);
    if (passing.is_reversed)
        reverse_lanes(parts + passing.first, passing.count);
}

static lanes join_pieces(struct side *side, const struct passing *passing, const lanes *parts)
{
    uint32_t each = side_lane_count(side, passing->piece);
    uint32_t count = (uint32_t)passing_pieces(side->query->target, passing) * each;
    struct lane *all = side_new_lanes(side, count);
    for (uint32_t i = 0; i < count; i += each)
        memcpy(all + i, join(side, (struct param){.type = passing->piece}, &parts), each * sizeof *all);
    uint32_t width = side_lane_width(side, passing->form);
    return width == side_lane_width(side, passing->piece) ? all : lanes_regroup(side, all, count, width);
}

static lanes take(struct side *side, struct param param, struct passing passing, const lanes *pointers,
                  const lanes *parts)
{
    if (passing.kind == PASS_POINTER) {
        lanes copy = memory_load(side, copy_at(side, *pointers[passing.first], &passing),
                                 passing.form ? passing.form : param.type);
        return passing.form ? out_of_form(side, param, &passing, copy) : copy;
    }
    lanes *own = SCRATCH(side->t->context, lanes, passing.count);
    memcpy((void *)own, (const void *)(parts + passing.first), passing.count * sizeof *own);
    if (passing.is_reversed)
        reverse_lanes(own, passing.count);
    parts = own;
    return passing.form ? out_of_form(side, param, &passing, join_pieces(side, &passing, parts))
                        : join(side, param, &parts);
}

const lanes *crossing_send_arguments(const struct crossing *crossing, const lanes *arguments)
{
    struct side *side = crossing->side;
    const struct signature *source = crossing->source;
    if (crossing->is_direct)
        return arguments;
    lanes *parts = SCRATCH_ZEROED(side->t->context, lanes, crossing->lowered->param_count);
    for (uint32_t i = 0; i < source->result_count; i++)
        make_copy(side, &crossing->plan.results[i], parts);
    for (uint32_t i = 0; i < source->param_count; i++) {
        struct passing passing = crossing->plan.params[i];
        make_copy(side, &passing, parts);
        send(side, source->params[i], passing, arguments[i], parts, parts);
    }
    for (uint32_t i = 0; i < crossing->lowered->param_count; i++)
        if (!parts[i]) {
            struct lane *padding = side_new_lanes(side, 1);
            *padding = spare_lane(side, side_lane_width(side, crossing->lowered->params[i].type));
            parts[i] = padding;
        }
    return parts;
}

const lanes *crossing_take_arguments(const struct crossing *crossing, const lanes *parts)
{
    if (crossing->is_direct)
        return parts;
    lanes *arguments = SCRATCH(crossing->side->t->context, lanes, crossing->source->param_count);
    for (uint32_t i = 0; i < crossing->source->param_count; i++)
        arguments[i] = take(crossing->side, crossing->source->params[i], crossing->plan.params[i], parts, parts);
    return arguments;
}

void crossing_send_results(const struct crossing *crossing, const lanes *parts, const lanes *results,
                           lanes *result_parts)
{
    for (uint32_t i = 0; i < crossing->source->result_count; i++)
        if (crossing->is_direct)
            result_parts[i] = results[i];
        else
            send(crossing->side, crossing->source->results[i], crossing->plan.results[i], results[i], parts,
                 result_parts);
}

const lanes *crossing_take_results(const struct crossing *crossing, const lanes *parts, const lanes *result_parts)
{
    if (crossing->is_direct)
        return result_parts;
    lanes *results = SCRATCH(crossing->side->t->context, lanes, crossing->source->result_count);
    for (uint32_t i = 0; i < crossing->source->result_count; i++)
        results[i] = take(crossing->side, crossing->source->results[i], crossing->plan.results[i], parts, result_parts);
    return results;
}
