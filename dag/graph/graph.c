/* Making nodes of any shape, and deleting them. */
#include "dag/graph/hollow.h"

enum { LEAST_ROOM = 8, LEAST_MADE_ROOM = 256 };

void slots_unpoison(lgl_function *f)
{
    ASAN_UNPOISON_MEMORY_REGION(f->nodes.items, f->nodes.count * sizeof(struct node));
}

void slots_poison(lgl_function *f)
{
    for (node_id slot = 1; CHECKING && slot < f->nodes.count; slot++)
        if (node_at(f, slot)->op == OP_FREE)
            ASAN_POISON_MEMORY_REGION(&node_at(f, slot)->first_use, POISONED_BYTES);
}

void slots_set_reuse(lgl_function *f, enum reuse reuse, uint64_t seed)
{
    f->reuse = reuse;
    f->reuse_seed = seed;
    for (node_id slot = f->first_free; slot && reuse != REUSE_LIFO; slot = node_at(f, slot)->block)
        f->last_free = slot;
}

void make_room(lgl_function *f, uint32_t slots, uint32_t operands)
{
    lgl_context *context = f->context;
    if (f->node_count >= context->max_nodes || f->last_serial > UINT32_MAX / 2)
        fail_beyond_budget(context, "the graph exceeds");
    if (f->nodes.count + slots + LEAST_ROOM > f->nodes.capacity) {
        slots_unpoison(f);
        VECTOR_RESERVE(context, f->nodes, slots + LEAST_ROOM);
        slots_poison(f);
    }
    VECTOR_RESERVE(context, f->uses, operands + LEAST_ROOM * MOST_MERGEABLE_OPERANDS);
    cse_restore(f);
    index_reserve(context, &f->cse, LEAST_ROOM);
    uint32_t limits[] = {f->nodes.capacity - f->nodes.count - slots,
                         (f->uses.capacity - f->uses.count - operands) / MOST_MERGEABLE_OPERANDS, index_room(&f->cse),
                         context->max_nodes - f->node_count, UINT32_MAX};
    if (f->made) {
        VECTOR_RESERVE(context, *f->made, LEAST_MADE_ROOM);
        limits[COUNT_OF(limits) - 1] = f->made->capacity - f->made->count;
    }
    uint32_t room = limits[0];
    for (size_t i = 1; i < COUNT_OF(limits); i++)
        room = limits[i] < room ? limits[i] : room;
    f->room_end = f->last_serial + room;
    f->shortcut.room_end = f->shortcut.allowed ? f->room_end : 0;
}

node_id node_make_simple(lgl_function *f, const struct node *fields, const value *operands)
{
    uint32_t count = fields->operand_count;
    if (UNLIKELY(is_full(f) || count > MOST_MERGEABLE_OPERANDS))
        make_room(f, 0, count);
    if (!node_is_mergeable(fields))
        return occupy_node(f, fields, operands, count,
                           fields->op == OP_SLOT && f->shortcut.allowed && takes_shortcut(f, fields, operands, 1));
    return find_or_make(f, fields, operands, count);
}

static node_id make_several(lgl_function *f, const struct node *fields, const value *operands, const type_id *types,
                            uint32_t count)
{
    if (UNLIKELY(f->last_serial + (uint64_t)count > f->room_end || fields->operand_count > MOST_MERGEABLE_OPERANDS))
        make_room(f, count, fields->operand_count);
    struct index_entry *entry = NULL;
    if (node_is_mergeable(fields)) {
        entry = cse_probe(f, fields, operands, fields->operand_count, types[1]);
        if (entry->id)
            return cse_merge(f, entry->id, fields);
        f->cse.count++;
    }
    node_id id = occupy_node(f, fields, operands, fields->operand_count, false);
    if (entry)
        entry->id = id;
    for (uint32_t i = 1, last = id; i < count; i++, last = node_at(f, last)->next_result)
        add_result(f, id, last, i, types[i]);
    return id;
}

static void take_place(lgl_function *f, node_id id)
{
    const struct node *node = node_at(f, id);
    if (op_is(node->op, TRAIT_TERMINATOR))
        block_at(f, node->block)->terminator = id;
    else if (node->op == OP_PARAMS)
        block_at(f, node->block)->params = id;
    else if (node->op == OP_PIN)
        f->pins.items[node->detail] = id;
    else if (node->op == OP_DEBUG_VALUE)
        f->has_debug_values = true;
}

node_id node_make(lgl_function *f, const struct node_request *request)
{
    struct node fields = {.op = (uint16_t)request->op,
                          .flags = (uint16_t)request->flags,
                          .type = request->result_count ? request->types[0] : TYPE_NONE,
                          .block = request->block,
                          .operand_count = request->operand_count & LIMIT_OPERANDS,
                          .location = request->location};
    if (request->op == OP_CONST)
        fields.bits = request->detail;
    else
        fields.detail = (uint32_t)request->detail;
    if (UNLIKELY(request->operand_count > LIMIT_OPERANDS))
        fail(f->context, LGL_ERROR_LIMIT, "%s has more than %d operands", op_table[request->op].name, LIMIT_OPERANDS);
    while (request->op == OP_PIN && f->pins.count <= fields.detail)
        VECTOR_PUSH(f->context, f->pins, 0);
    node_id id = request->result_count > 1
                     ? make_several(f, &fields, request->operands, request->types, request->result_count)
                     : node_make_simple(f, &fields, request->operands);
    if (op_table[request->op].op_class == CLASS_BOUNDARY)
        take_place(f, id);
    return id;
}

static void leave_place(lgl_function *f, node_id id)
{
    const struct node *node = node_at(f, id);
    if (node->op == OP_PIN && f->pins.items[node->detail] == id)
        f->pins.items[node->detail] = 0;
    else if (node->op == OP_PARAMS && block_at(f, node->block)->params == id)
        block_at(f, node->block)->params = 0;
    else if (op_is(node->op, TRAIT_TERMINATOR) && block_at(f, node->block)->terminator == id)
        block_at(f, node->block)->terminator = 0;
}

void node_destroy(lgl_function *f, node_id node, node_id twin)
{
    ASSERT(f->context, !node_is_used(f, node));
    for (struct listener *listener = f->listeners; listener; listener = listener->next)
        listener->deleted(listener, node, twin);
    leave_place(f, node);
    drop_operands(f, node_at(f, node), node_at(f, node)->operand_count);
    f->node_count--;
    f->is_reordered = true;
    for (value v = node, next; v; v = next) {
        next = node_at(f, v)->next_result;
        free_slot_by(f, v, f->reuse);
    }
}

void node_delete(lgl_function *f, node_id node)
{
    if (node_is_mergeable(node_at(f, node)))
        cse_remove(f, node);
    node_destroy(f, node, 0);
}

uint32_t result_count(const lgl_function *f, node_id node)
{
    uint32_t count = 0;
    FOR_EACH_RESULT (f, v, node)
        count++;
    return count;
}

value result_at(const lgl_function *f, node_id node, uint32_t index)
{
    value v = first_result(f, node);
    for (; v && index; index--)
        v = node_at(f, v)->next_result;
    return v;
}
