/* Cutting a value into the parts that cross a call. A value that no clause cuts goes as it is held. */
#include "targets/model/convention/clause.h"

enum { WIDEST_REGISTER_BITS = 2048, WIDEST_LANE_BITS = 128 };

static bool is_one_bit_set(uint64_t x)
{
    return x && !(x & (x - 1));
}

static uint64_t power_of_two_from(uint64_t x)
{
    uint64_t power = 1;
    while (power < x)
        power *= 2;
    return power;
}

static type_id lane_type(const lgl_target *target, type_id type)
{
    return type_at(target->context, type)->scalar;
}

static uint32_t lane_count(const lgl_target *target, type_id type)
{
    return type_at(target->context, type)->lanes;
}

/* In a vector register, a pointer is an integer. */
static type_id register_lane(const lgl_target *target, type_id type)
{
    type_id lane = lane_type(target, type);
    return type_at(target->context, lane)->kind == KIND_PTR ? type_int(target->context, target_bits(target, lane))
                                                            : lane;
}

/* A scalar lies in the carrier's bits, and a vector in its first lanes. */
static struct passing cut_as(lgl_target *target, type_id type, type_id carrier)
{
    uint64_t bits = target_bits(target, carrier);
    uint64_t lane_bits = target_bits(target, lane_type(target, type));
    if (!target_holds(target, carrier) || bits < target_bits(target, type) ||
        (lane_count(target, type) && bits % lane_bits))
        return (struct passing){0};
    type_id form = lane_count(target, type)
                       ? type_vector(target->context, register_lane(target, type), bits / lane_bits)
                       : type_int(target->context, bits);
    return (struct passing){.form = form, .piece = carrier};
}

/* One short float, as the same number in a wider one. */
static struct passing cut_converted(const lgl_target *target, type_id type, type_id carrier)
{
    type_id lane = lane_type(target, type);
    if (lane_count(target, type) > 1 || (lane != TYPE_HALF && lane != TYPE_BFLOAT) ||
        (carrier != TYPE_FLOAT && carrier != TYPE_DOUBLE))
        return (struct passing){0};
    return (struct passing){
        .form = type_like(target->context, type, carrier), .piece = carrier, .fill = FILL_CONVERTED};
}

/* The legal type that carries such a vector in one full register; or none. */
static type_id register_for_vector(lgl_target *target, const struct item *whole, type_id lane, uint64_t lanes)
{
    if (lanes * target_bits(target, lane) > WIDEST_REGISTER_BITS)
        return TYPE_NONE;
    struct item item = {.facts = whole->facts, .type = type_vector(target->context, lane, lanes), .cc = whole->cc};
    if (target_holds(target, item.type))
        return item.type;
    uint32_t facts = item_facts(target, &item);
    const struct convention *convention = clauses_of(target);
    for (const struct clause *clause = convention->clauses; clause < convention->end; clause++)
        if (has_deed(&clause->deeds, DEED_AS) && clause_matches(target, clause, &item, facts) &&
            target_bits(target, clause->deeds.type) == target_bits(target, item.type) &&
            target_holds(target, clause->deeds.type))
            return clause->deeds.type;
    return TYPE_NONE;
}

static struct passing cut_in_one(lgl_target *target, const struct item *item, type_id lane, uint64_t lanes)
{
    type_id piece = register_for_vector(target, item, lane, lanes);
    return (struct passing){.form = piece ? type_vector(target->context, lane, lanes) : TYPE_NONE, .piece = piece};
}

/* An odd number of lanes is only rounded up to a power of two. */
static struct passing cut_widened(lgl_target *target, const struct item *item)
{
    uint32_t lanes = lane_count(target, item->type);
    type_id lane = register_lane(target, item->type);
    struct passing passing = cut_in_one(target, item, lane, power_of_two_from(lanes));
    for (uint64_t more = 2 * (uint64_t)lanes; !passing.form && is_one_bit_set(lanes) && more <= WIDEST_REGISTER_BITS;
         more *= 2)
        passing = cut_in_one(target, item, lane, more);
    return passing;
}

static struct passing cut_promoted(lgl_target *target, const struct item *item)
{
    uint32_t lanes = lane_count(target, item->type);
    type_id lane = register_lane(target, item->type);
    struct passing passing = {0};
    if (lanes < 2 || !is_one_bit_set(lanes) || type_at(target->context, lane)->kind != KIND_INT)
        return passing;
    for (type_id wider = TYPE_I8; !passing.form && wider <= WIDEST_LANE_BITS; wider *= 2)
        if (wider >= target_bits(target, lane))
            passing = cut_in_one(target, item, wider, lanes);
    return passing;
}

/* `count` full registers of `each` lanes; or nothing. */
static struct passing cut_in_registers(lgl_target *target, const struct item *item, uint64_t each, uint64_t count)
{
    type_id lane = register_lane(target, item->type);
    type_id piece = register_for_vector(target, item, lane, each);
    if (!piece)
        return (struct passing){0};
    /* The pieces are taken as the registers of one long vector, so those must be of that type. */
    uint64_t all_lanes = lane_count(target, piece) * count;
    type_id held = TYPE_NONE;
    if (all_lanes - 1 >= LIMIT_LANES || each * count > LIMIT_LANES ||
        target_registers(target, type_vector(target->context, lane_type(target, piece), all_lanes), &held) != count ||
        held != piece)
        return (struct passing){0};
    return (struct passing){.form = type_vector(target->context, lane, each * count), .piece = piece};
}

static struct passing cut_in_halves(lgl_target *target, const struct item *item)
{
    uint32_t lanes = lane_count(target, item->type);
    struct passing passing = {0};
    for (uint32_t each = lanes; !passing.form && is_one_bit_set(lanes) && each > 1; each /= 2)
        passing = cut_in_registers(target, item, each, lanes / each);
    return passing;
}

static struct passing cut_rounded_up(lgl_target *target, const struct item *item, uint64_t unit)
{
    uint64_t count = (target_bits(target, item->type) + unit - 1) / unit;
    if (!lane_count(target, item->type)) {
        type_id whole = type_int(target->context, count * unit);
        return (struct passing){.form = whole, .piece = whole};
    }
    uint64_t lane_bits = target_bits(target, lane_type(target, item->type));
    return unit % lane_bits ? (struct passing){0} : cut_in_registers(target, item, unit / lane_bits, count);
}

static struct passing cut_by_clauses(lgl_target *target, const struct item *item);

/* A lane of several registers takes a power of two of them. */
static struct passing cut_in_lanes(lgl_target *target, const struct item *item)
{
    lgl_context *context = target->context;
    struct item lane = {.facts = item->facts | FACT_LANE, .type = lane_type(target, item->type), .cc = item->cc};
    struct passing passing = cut_by_clauses(target, &lane);
    type_id alone = type_vector(context, register_lane(target, item->type), 1);
    if (target_holds(target, alone))
        passing = (struct passing){.form = lane_type(target, alone), .piece = alone};
    else if (!passing.form && target_breakdown(target, lane.type)->action == ACTION_EXPAND)
        passing.form = passing.piece = type_int(context, power_of_two_from(target_bits(target, lane.type)));
    else if (!passing.form)
        passing.form = passing.piece = lane.type;
    passing.kind = PASS_PARTS;
    passing.form = type_like(context, item->type, passing.form);
    return passing;
}

static struct passing cut_by_deeds(lgl_target *target, const struct item *item, const struct deeds *deeds)
{
    bool is_vector = lane_count(target, item->type);
    struct passing passing = {0};
    if (has_deed(deeds, DEED_AS))
        passing = cut_as(target, item->type, deeds->type);
    if (passing.form && !is_vector)
        passing.fill = has_deed(deeds, DEED_NAN_BOXED) ? FILL_NAN_BOX
                       : has_deed(deeds, DEED_HIGH)    ? FILL_HIGH
                                                       : FILL_LOW;
    if (passing.form && has_deed(deeds, DEED_CONVERTED))
        passing = cut_converted(target, item->type, deeds->type);
    if (!passing.form && has_deed(deeds, DEED_ROUND_UP))
        passing = cut_rounded_up(target, item, deeds->numbers[DEED_ROUND_UP].low);
    if (!passing.form && is_vector && has_deed(deeds, DEED_PROMOTE_LANES))
        passing = cut_promoted(target, item);
    if (!passing.form && is_vector && has_deed(deeds, DEED_WIDEN))
        passing = cut_widened(target, item);
    if (!passing.form && is_vector && has_deed(deeds, DEED_HALVE))
        passing = cut_in_halves(target, item);
    if (!passing.form && is_vector && has_deed(deeds, DEED_EACH_LANE))
        passing = cut_in_lanes(target, item);
    passing.is_zero_extended = has_deed(deeds, DEED_ZERO_EXTENDED);
    if (!passing.form && has_deed(deeds, DEED_BY_POINTER))
        passing.kind = PASS_POINTER;
    return passing;
}

static struct passing cut_by_clauses(lgl_target *target, const struct item *item)
{
    struct passing passing = {0};
    uint32_t facts = item_facts(target, item);
    const struct convention *convention = clauses_of(target);
    for (const struct clause *clause = convention->clauses; facts & FACT_ILLEGAL && clause < convention->end;
         clause++) {
        if (clause->deeds.set & ((2U << DEED_EACH_LANE) - 1) && clause_matches(target, clause, item, facts))
            passing = cut_by_deeds(target, item, &clause->deeds);
        if (passing.form || passing.kind == PASS_POINTER || passing.is_zero_extended)
            break;
    }
    return passing;
}

/* Whether the pieces' parts are just those that hold the value anyway, which spares the rules a detour. */
static bool is_cut_as_held(lgl_target *target, type_id type, struct passing passing)
{
    if (!lane_count(target, type))
        return passing.piece == type;
    struct breakdown step = *target_breakdown(target, type);
    if (step.action == ACTION_SCALARIZE)
        return passing.piece == step.part;
    return step.action != ACTION_PROMOTE_LANES && passing.piece == step.part &&
           lane_type(target, passing.form) == lane_type(target, type);
}

static void count_parts(lgl_target *target, struct item *item, struct passing *passing)
{
    uint64_t count = 1;
    item->part = TYPE_PTR;
    if (passing->kind != PASS_POINTER && passing->form)
        count = passing_pieces(target, passing) * target_registers(target, passing->piece, &item->part);
    else if (passing->kind != PASS_POINTER)
        count = target_registers(target, item->type, &item->part);
    if (count > target->context->max_nodes)
        fail(target->context, LGL_ERROR_LIMIT, "the parts of %s exceed the node budget of %u (--max-nodes)",
             type_name(target->context, item->type), target->context->max_nodes);
    item->count = passing->count = (uint32_t)count;
    item->bytes = count * ((target_bits(target, item->part) + 7) / 8);
}

struct passing cut_item(lgl_target *target, struct item *item)
{
    struct passing passing = cut_by_clauses(target, item);
    if (passing.form && is_cut_as_held(target, item->type, passing))
        passing = (struct passing){0};
    if (passing.form)
        passing.kind = lane_count(target, item->type) ? PASS_LANES : PASS_CARRIER;
    count_parts(target, item, &passing);
    return passing;
}

void pass_parts_by_pointer(lgl_target *target, struct item *item, struct passing *passing)
{
    uint32_t lanes = lane_count(target, item->type);
    uint64_t cell_bits = 8 * item->bytes / (lanes ? lanes : 1);
    if (lane_count(target, item->part) || cell_bits == target_bits(target, lane_type(target, item->type)))
        passing->form = TYPE_NONE;
    else
        passing->form = type_like(target->context, item->type, type_int(target->context, cell_bits));
    passing->kind = PASS_POINTER;
    passing->piece = TYPE_NONE;
    passing->fill = FILL_LOW;
    item->type = TYPE_PTR;
    count_parts(target, item, passing);
}

void change_carrier(lgl_target *target, struct item *item, struct passing *passing, type_id carrier)
{
    type_id lane = passing->form ? lane_type(target, passing->form) : lane_type(target, item->type);
    struct passing changed = cut_as(target, type_like(target->context, item->type, lane), carrier);
    if (!changed.form || target_holds(target, item->type))
        return;
    changed.kind = lane_count(target, item->type) ? PASS_LANES : PASS_CARRIER;
    *passing = changed;
    count_parts(target, item, passing);
}
