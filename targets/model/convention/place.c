/* Running the clauses that give a value its place. */
#include "targets/model/convention/place.h"

#include "targets/model/data_layout.h"

enum { HOLES_KEPT = 64 };

/* A value on its way through the clauses. */
struct placer {
    lgl_target *target;
    struct taken *taken;
    struct item *item;
    uint32_t placed; /* of its parts */
    struct placement placement;
};

static uint64_t multiple_from(uint64_t x, uint64_t unit)
{
    return (x + unit - 1) / unit * unit;
}

static uint64_t within(uint64_t x, struct bounds bounds)
{
    return x < bounds.low ? bounds.low : x > bounds.high ? bounds.high : x;
}

static uint64_t part_bytes(const struct placer *p)
{
    return (target_bits(p->target, p->item->part) + 7) / 8;
}

static void note_parts(struct placer *p, uint32_t count, struct spot first, uint64_t last)
{
    if (!p->placed)
        p->placement.first = first;
    p->placement.last = (struct spot){first.bank, last};
    p->placed += count;
}

static bool is_run_free(const struct bank_use *use, uint64_t first, uint64_t length)
{
    for (uint64_t i = first; i < first + length && i < use->next; i++)
        if (i >= HOLES_KEPT || !(use->holes >> i & 1))
            return false;
    return true;
}

/* Takes the first free run that starts at a multiple of `step`, and returns its start; or `limit` if there is none. */
static uint64_t take_run(struct bank_use *use, uint64_t length, uint64_t step, uint32_t limit, bool fills_back)
{
    uint64_t first = use->holes ? 0 : multiple_from(use->next, step);
    while (!is_run_free(use, first, length))
        first += step;
    if (first + length > limit)
        return limit;
    for (uint64_t i = use->next; fills_back && i < first && i < HOLES_KEPT; i++)
        use->holes |= 1ULL << i;
    for (uint64_t i = first; i < first + length && i < HOLES_KEPT; i++)
        use->holes &= ~(1ULL << i);
    use->next = first + length > use->next ? (uint32_t)(first + length) : use->next;
    return first;
}

/* A value that finds no room closes the bank to later ones too. */
static void take_registers(struct placer *p, const struct deeds *own, enum bank bank)
{
    const struct deeds *all = &p->placement.deeds;
    struct bank_use *use = &p->taken->banks[bank];
    uint32_t limit = own->numbers[DEED_INTEGER_REGISTERS + (int)bank].low;
    uint32_t unit = own->numbers[DEED_REGISTER_BYTES].low;
    uint64_t each = unit ? multiple_from(part_bytes(p), unit) / unit : 1;
    bool fills_back = has_deed(own, DEED_BACK_FILL);
    uint32_t at_once = has_deed(all, DEED_UNSPLIT) && !p->placed ? p->item->count : 1;
    uint64_t length = at_once == 1 ? each : unit ? multiple_from(p->item->bytes, unit) / unit : at_once;
    while (p->placed < p->item->count) {
        uint64_t step = has_deed(all, DEED_EVEN) && !p->placed ? 2 : fills_back ? each : 1;
        uint64_t first = take_run(use, length, step, limit, fills_back);
        if (first == limit)
            break;
        note_parts(p, at_once, (struct spot){bank, first}, first + length - each);
    }
    if (p->placed < p->item->count && !has_deed(all, DEED_LEAVING_REGISTERS))
        *use = (struct bank_use){.next = use->next > limit ? use->next : limit};
}

/* The parts of what stays whole are packed. Any others take whole slots. */
static void take_stack(struct placer *p, struct bounds slot)
{
    const struct deeds *all = &p->placement.deeds;
    const struct item *item = p->item;
    uint64_t align = 1;
    while (align < part_bytes(p))
        align *= 2;
    uint64_t at = multiple_from(p->taken->stack, within(align, slot));
    if (!p->placed && has_deed(all, DEED_ALIGN))
        at = multiple_from(at, within(target_alignment(p->target, item->type), all->numbers[DEED_ALIGN]));
    if (!p->placed && item->align)
        at = multiple_from(at, item->align);
    bool is_packed = has_deed(all, DEED_WHOLE);
    uint64_t each = is_packed ? part_bytes(p) : multiple_from(part_bytes(p), slot.low);
    uint32_t left = item->count - p->placed;
    p->taken->stack = at + (is_packed ? item->bytes - p->placed * each : left * each);
    p->placement.stacked = left;
    note_parts(p, left, (struct spot){BANK_STACK, at}, p->taken->stack - each);
}

static void add_deeds(struct deeds *all, const struct deeds *own)
{
    all->set |= own->set;
    for (enum deed deed = DEED_ALIGN; deed <= DEED_LIST_STACK; deed++)
        if (has_deed(own, deed))
            all->numbers[deed] = own->numbers[deed];
}

static void change_item(struct placer *p, const struct deeds *own, struct passing *passing)
{
    struct item *item = p->item;
    if (passing && has_deed(own, DEED_PARTS_BY_POINTER) && !target_holds(p->target, item->type)) {
        pass_parts_by_pointer(p->target, item, passing);
        p->placement.deeds = (struct deeds){0};
    }
    if (passing && has_deed(own, DEED_ON_STACK_AS))
        change_carrier(p->target, item, passing, own->type);
    if (has_deed(own, DEED_COPIED) && item->facts & FACT_BYVAL) {
        item->part = p->target->widest;
        item->count = item->bytes ? (uint32_t)(multiple_from(item->bytes, part_bytes(p)) / part_bytes(p)) : 1;
    }
}

static void follow_clause(struct placer *p, const struct deeds *own, struct passing *passing)
{
    if (has_deed(own, DEED_REFUSE))
        fail(p->target->context, LGL_ERROR_UNSUPPORTED, "%s of type %s cannot cross a call on %s",
             p->item->facts & FACT_RESULT ? "a result" : "an argument", type_name(p->target->context, p->item->type),
             p->target->name);
    if (!p->placed)
        change_item(p, own, passing);
    add_deeds(&p->placement.deeds, own);
    for (enum bank bank = 0; bank < BANK_STACK; bank++)
        if (has_deed(own, (enum deed)(DEED_INTEGER_REGISTERS + (int)bank)))
            take_registers(p, own, bank);
    if (p->placed < p->item->count && has_deed(own, DEED_STACK))
        take_stack(p, own->numbers[DEED_STACK]);
    if (p->placed < p->item->count && (has_deed(own, DEED_ANYWHERE) || has_deed(own, DEED_SPILL)))
        note_parts(p, p->item->count - p->placed,
                   (struct spot){has_deed(own, DEED_SPILL) ? BANK_NONE : BANK_ANYWHERE, 0}, 0);
}

struct placement place_item(lgl_target *target, struct taken *taken, struct item *item, struct passing *passing)
{
    struct placer p = {.target = target, .taken = taken, .item = item};
    const struct convention *convention = clauses_of(target);
    uint32_t stacked = taken->stack ? FACT_STACKED : 0;
    uint32_t facts = item_facts(target, item) | stacked;
    for (const struct clause *clause = convention->clauses; p.placed < item->count && clause < convention->end;
         clause++)
        if (clause->deeds.set >> DEED_PARTS_BY_POINTER && clause_matches(target, clause, item, facts)) {
            follow_clause(&p, &clause->deeds, passing);
            facts = item_facts(target, item) | stacked;
        }
    if (p.placed < item->count)
        note_parts(&p, 0, (struct spot){BANK_ANYWHERE, 0}, 0);
    return p.placement;
}
