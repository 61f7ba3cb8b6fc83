/* Making composite types, and merging them.
 *
 * An index holds every live composite under a hash of its label and its elements, so no two have the same of both.
 * Merging two types changes the elements of their users; each of those leaves the index, and on its way back may meet
 * a twin and merge in turn. The hash is a sum with a term for each edge, so one edge is updated in constant time, and
 * only the shorter of the two use lists is ever walked. */
#include "dag/types/composite.h"

#include <string.h>

static bool is_composite(const lgl_context *context, type_id type)
{
    return type_at(context, type)->kind == KIND_COMPOSITE;
}

static type_id forward_of(const lgl_context *context, type_id type)
{
    return is_composite(context, type) ? composite_at(context, type)->forward : type;
}

type_id type_find(lgl_context *context, type_id type)
{
    type_id root = type;
    while (forward_of(context, root) != root)
        root = forward_of(context, root);
    while (type != root) {
        struct composite *passed = composite_at(context, type);
        type = passed->forward;
        passed->forward = root;
    }
    return root;
}

static uint32_t key_of(const lgl_context *context, type_id type)
{
    return is_composite(context, type) ? composite_at(context, type)->key : type;
}

static uint32_t hash_term(size_t position, uint32_t key)
{
    return (uint32_t)hash_mix(hash_mix(1, (uint64_t)position << 32 | key), 0);
}

static bool has_label(const struct composite *composite, enum type_form form, const void *label, size_t size,
                      size_t count)
{
    return composite->form == form && composite->edge_count == count && composite->label_size == size &&
           (!size || !memcmp(composite->label, label, size));
}

bool composites_look_alike(const lgl_context *context, type_id a, type_id b)
{
    const struct composite *x = composite_at(context, a);
    return x->form != FORM_OPAQUE &&
           has_label(composite_at(context, b), x->form, x->label, x->label_size, x->edge_count);
}

static unsigned role_of(enum type_form form, size_t position)
{
    if (form_is_function(form))
        return position ? ROLE_PARAMETER : ROLE_RESULT;
    return form_is_aggregate(form) ? ROLE_MEMBER : 0;
}

const char *type_unfit_role(const lgl_context *context, type_id type, unsigned roles)
{
    enum type_form form = type_form(context, type);
    if (type != TYPE_NONE && type != TYPE_CHAIN && type != TYPE_GLUE && !form_is_function(form) && form != FORM_DEBUG)
        return NULL;
    if (roles & ROLE_PARAMETER)
        return "a parameter";
    if (roles & ROLE_MEMBER)
        return "part of a struct or an array";
    return roles & ROLE_RESULT && type != TYPE_NONE ? "a function's result" : NULL;
}

struct request_key {
    lgl_context *context;
    const struct composite_request *request;
};

static bool fulfils_request(const void *key, uint32_t id)
{
    lgl_context *context = ((const struct request_key *)key)->context;
    const struct composite_request *request = ((const struct request_key *)key)->request;
    if (!has_label(composite_at(context, id), request->form, request->label, request->label_size, request->count))
        return false;
    for (uint32_t i = 0; i < request->count; i++)
        if (type_element(context, id, i) != type_find(context, request->elements[i]))
            return false;
    return true;
}

static void link_use(lgl_context *context, struct composite *used, uint32_t edge)
{
    edge_at(context, edge)->next_use = used->first_use;
    used->first_use = edge;
    used->use_count++;
}

/* Whatever can fail comes before the first change. */
static type_id add_composite(lgl_context *context, const struct composite_request *request, uint32_t hash)
{
    struct type_table *table = &context->types;
    VECTOR_RESERVE(context, table->all, 1);
    VECTOR_RESERVE(context, table->composites, 1);
    VECTOR_RESERVE(context, table->edges, request->count);
    index_reserve(context, &table->composite_index, 1);
    type_id id = table->all.count;
    struct composite made = {.form = request->form,
                             .label_size = (uint32_t)request->label_size,
                             .first_edge = table->edges.count + 1,
                             .edge_count = (uint32_t)request->count,
                             .forward = id,
                             .key = id,
                             .hash = hash};
    if (request->label_size)
        made.label = arena_copy(context, &context->permanent, request->label, request->label_size);

    VECTOR_PUSH(context, table->all,
                (struct type){.kind = KIND_COMPOSITE, .scalar = id, .composite = table->composites.count});
    VECTOR_PUSH(context, table->composites, made);
    for (size_t i = 0; i < request->count; i++) {
        type_id element = type_find(context, request->elements[i]);
        VECTOR_PUSH(context, table->edges, (struct edge){.owner = id, .element = element});
        if (is_composite(context, element)) {
            link_use(context, composite_at(context, element), table->edges.count);
            composite_at(context, element)->roles |= role_of(request->form, i);
        }
    }
    return id;
}

type_id type_opaque(lgl_context *context)
{
    return add_composite(context, &(struct composite_request){.form = FORM_OPAQUE}, 0);
}

type_id type_composite(lgl_context *context, const struct composite_request *request)
{
    uint32_t hash = hash_bytes(request->label, request->label_size) + request->form;
    for (size_t i = 0; i < request->count; i++) {
        type_id element = type_find(context, request->elements[i]);
        const char *role = type_unfit_role(context, element, role_of(request->form, i));
        if (role)
            fail(context, LGL_ERROR_INVALID, "%s is not a value, so it cannot be %s", type_name(context, element),
                 role);
        hash += hash_term(i, key_of(context, element));
    }
    struct index *index = &context->types.composite_index;
    type_id id = index_find(index, hash, fulfils_request, &(struct request_key){context, request});
    if (!id) {
        id = add_composite(context, request, hash);
        index_insert(context, index, hash, id);
    }
    return id;
}

static void take_out_of_index(lgl_context *context, type_id type)
{
    struct composite *composite = composite_at(context, type);
    if (composite->changed)
        return;
    index_remove(&context->types.composite_index, composite->hash, type);
    composite->changed = true;
    composite->next_changed = context->types.first_changed;
    context->types.first_changed = type;
}

/* The users in a list now use `to`. */
static void move_uses(lgl_context *context, uint32_t first_use, uint32_t old_key, type_id to)
{
    for (uint32_t use = first_use, next; use; use = next) {
        type_id user = edge_at(context, use)->owner;
        struct composite *owner = composite_at(context, user);
        next = edge_at(context, use)->next_use;
        if (owner->forward != user)
            continue;
        take_out_of_index(context, user);
        uint32_t position = use - owner->first_edge;
        owner->hash += hash_term(position, key_of(context, to)) - hash_term(position, old_key);
        if (is_composite(context, to))
            link_use(context, composite_at(context, to), use);
    }
}

static void forward(lgl_context *context, type_id from, type_id to)
{
    struct composite *merged = composite_at(context, from);
    index_remove(&context->types.composite_index, merged->hash, from);
    merged->forward = to;
    struct composite shorter = *merged;
    if (is_composite(context, to)) {
        struct composite *kept = composite_at(context, to);
        kept->roles |= merged->roles;
        if (kept->use_count < merged->use_count) {
            shorter = *kept;
            kept->first_use = merged->first_use;
            kept->use_count = merged->use_count;
            kept->key = merged->key;
        }
    }
    move_uses(context, shorter.first_use, shorter.key, to);
}

struct twin_key {
    lgl_context *context;
    type_id type;
};

static bool has_same_elements(const void *key, uint32_t id)
{
    const struct twin_key *twin = key;
    if (!composites_look_alike(twin->context, twin->type, id))
        return false;
    for (uint32_t i = 0; i < composite_at(twin->context, id)->edge_count; i++)
        if (type_element(twin->context, twin->type, i) != type_element(twin->context, id, i))
            return false;
    return true;
}

void type_merge(lgl_context *context, type_id from, type_id to)
{
    struct type_table *table = &context->types;
    from = type_find(context, from);
    to = type_find(context, to);
    if (from != to)
        forward(context, from, to);
    while (table->first_changed) {
        type_id user = table->first_changed;
        struct composite *changed = composite_at(context, user);
        table->first_changed = changed->next_changed;
        changed->changed = false;
        type_id twin =
            index_find(&table->composite_index, changed->hash, has_same_elements, &(struct twin_key){context, user});
        if (twin)
            forward(context, user, twin);
        else /* it had a place before, so the index does not grow */
            index_insert(context, &table->composite_index, changed->hash, user);
    }
}
