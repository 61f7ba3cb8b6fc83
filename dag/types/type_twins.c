/* Merges all equal types at once, by Hopcroft's partition refinement, in O(edges log types).
 *
 * Composites start in one class if they look alike. Each class in turn then splits the others: two types cannot be
 * equal if, at some position, only one of them has an element in that class. The smaller half of a split is the one
 * that gets a new turn. What is still together at the end is equal. */
#include "dag/types/composite.h"

/* A range of `members`. The first `marked` of them are about to be split off. */
struct class {
    uint32_t start, end, marked;
};

struct partition {
    lgl_context *context;
    type_id *members;
    uint32_t *place, *class_of; /* by type */
    struct class *classes;
    uint32_t class_count;
    id_list marked_classes;
    /* The edges into one class, as a list for each position. */
    uint32_t *first_at, *next_edge;
    id_list positions;
};

static bool is_live_composite(const lgl_context *context, type_id type)
{
    return type_form(context, type) != FORM_VALUE && composite_at(context, type)->forward == type;
}

/* All that the first classes know of an element: which value type it is, or only that it is a composite. */
static type_id outline_of(lgl_context *context, type_id type, uint32_t position)
{
    type_id element = type_element(context, type, position);
    return type_form(context, element) == FORM_VALUE ? element : UINT32_MAX;
}

static uint32_t hash_outline(lgl_context *context, type_id type)
{
    const struct composite *composite = composite_at(context, type);
    uint64_t hash = hash_mix(hash_bytes(composite->label, composite->label_size), composite->form);
    for (uint32_t i = 0; i < composite->edge_count; i++)
        hash = hash_mix(hash, outline_of(context, type, i));
    return (uint32_t)hash_mix(hash, composite->form == FORM_OPAQUE ? type : 0);
}

struct outline_key {
    lgl_context *context;
    type_id type;
};

static bool has_same_outline(const void *key, uint32_t id)
{
    const struct outline_key *wanted = key;
    if (!composites_look_alike(wanted->context, wanted->type, id))
        return false;
    for (uint32_t i = 0; i < composite_at(wanted->context, id)->edge_count; i++)
        if (outline_of(wanted->context, wanted->type, i) != outline_of(wanted->context, id, i))
            return false;
    return true;
}

/* Leaves each class's size in its `marked`. */
static void classify_by_outline(struct partition *p)
{
    lgl_context *context = p->context;
    struct index seen = {.arena = &context->scratch};
    for (type_id type = 0; type < context->types.all.count; type++) {
        if (!is_live_composite(context, type))
            continue;
        uint32_t hash = hash_outline(context, type);
        type_id alike = index_find(&seen, hash, has_same_outline, &(struct outline_key){context, type});
        if (!alike)
            index_insert(context, &seen, hash, type);
        p->class_of[type] = alike ? p->class_of[alike] : p->class_count++;
        p->classes[p->class_of[type]].marked++;
    }
}

static void put(struct partition *p, type_id type, uint32_t place)
{
    p->members[place] = type;
    p->place[type] = place;
}

static void lay_out_classes(struct partition *p)
{
    for (uint32_t c = 0, start = 0; c < p->class_count; c++) {
        uint32_t size = p->classes[c].marked;
        p->classes[c] = (struct class){start, start, 0};
        start += size;
    }
    for (type_id type = 0; type < p->context->types.all.count; type++)
        if (is_live_composite(p->context, type))
            put(p, type, p->classes[p->class_of[type]].end++);
}

static void mark(struct partition *p, type_id type)
{
    struct class *class = &p->classes[p->class_of[type]];
    if (!class->marked)
        SCRATCH_PUSH(p->context, p->marked_classes, p->class_of[type]);
    uint32_t front = class->start + class->marked++;
    put(p, p->members[front], p->place[type]);
    put(p, type, front);
}

static void split_off_marked(struct partition *p, struct class *class)
{
    struct class marked = {class->start, class->start + class->marked, 0};
    struct class rest = {marked.end, class->end, 0};
    bool fewer_marked = class->marked <= rest.end - rest.start;
    struct class smaller = fewer_marked ? marked : rest;
    *class = fewer_marked ? rest : marked;
    if (smaller.start == smaller.end)
        return;
    for (uint32_t i = smaller.start; i < smaller.end; i++)
        p->class_of[p->members[i]] = p->class_count;
    p->classes[p->class_count++] = smaller;
}

static void gather_uses(struct partition *p, type_id type)
{
    lgl_context *context = p->context;
    for (uint32_t use = composite_at(context, type)->first_use; use; use = edge_at(context, use)->next_use) {
        type_id owner = edge_at(context, use)->owner;
        if (!is_live_composite(context, owner))
            continue;
        uint32_t position = use - composite_at(context, owner)->first_edge;
        if (!p->first_at[position])
            SCRATCH_PUSH(context, p->positions, position);
        p->next_edge[use] = p->first_at[position];
        p->first_at[position] = use;
    }
}

static void split_users_of(struct partition *p, struct class class)
{
    for (uint32_t i = class.start; i < class.end; i++)
        gather_uses(p, p->members[i]);
    while (p->positions.count) {
        uint32_t position = VECTOR_POP(p->positions);
        for (uint32_t use = p->first_at[position]; use; use = p->next_edge[use])
            mark(p, edge_at(p->context, use)->owner);
        p->first_at[position] = 0;
        while (p->marked_classes.count)
            split_off_marked(p, &p->classes[VECTOR_POP(p->marked_classes)]);
    }
}

void type_merge_twins(lgl_context *context)
{
    struct type_table *table = &context->types;
    if (!table->may_hold_twins)
        return;
    struct arena_mark scratch = arena_mark(&context->scratch);
    struct partition p = {.context = context,
                          .members = SCRATCH(context, type_id, table->composites.count),
                          .place = SCRATCH(context, uint32_t, table->all.count),
                          .class_of = SCRATCH(context, uint32_t, table->all.count),
                          .classes = SCRATCH_ZEROED(context, struct class, table->composites.count),
                          .first_at = SCRATCH_ZEROED(context, uint32_t, table->edges.count),
                          .next_edge = SCRATCH(context, uint32_t, table->edges.count + 1)};
    classify_by_outline(&p);
    lay_out_classes(&p);
    for (uint32_t c = 0; c < p.class_count; c++)
        split_users_of(&p, p.classes[c]);

    for (uint32_t c = 0; c < p.class_count; c++)
        for (uint32_t i = p.classes[c].start + 1; i < p.classes[c].end; i++)
            type_merge(context, p.members[i], p.members[p.classes[c].start]);
    table->may_hold_twins = false;
    table->wasted_steps = 0;
    arena_release(context, &context->scratch, scratch);
}
