/* Making nodes of any shape, and deleting them. */
#include "dag/graph/cse.h"

enum { LEAST_ROOM = 8 };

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
    VECTOR_RESERVE(context, f->uses, operands + LEAST_ROOM * POOLED_OPERANDS);
    if (f->cse_dropped)
        cse_reserve(f, 0);
    uint32_t room = f->nodes.capacity - f->nodes.count - slots;
    uint32_t operand_room = (f->uses.capacity - f->uses.count - operands) / POOLED_OPERANDS;
    room = operand_room < room ? operand_room : room;
    f->room_end =
        f->last_serial + (context->max_nodes - f->node_count < room ? context->max_nodes - f->node_count : room);
}

/* `types` are those of all its results, and may be NULL if it has at most one. */
ALWAYS_INLINE node_id find_or_make(lgl_function *f, const struct node *fields, const value *operands,
                                   const type_id *types, uint32_t result_count)
{
    uint32_t count = fields->operand_count;
    if (UNLIKELY(f->last_serial + (uint64_t)result_count >= f->room_end || count > POOLED_OPERANDS))
        make_room(f, result_count, count);
    struct index_entry *entry = NULL;
    if (node_is_mergeable(fields)) {
        node_id twin =
            cse_find(f, &(struct cse_key){fields, operands, count, result_count > 1 ? types[1] : 0, 0}, &entry);
        if (twin)
            return cse_merge(f, twin, fields);
    }
    node_id id = occupy_node(f, fields, operands, count);
    if (fields->block == NO_BLOCK)
        node_at(f, id)->pass_state = HEREDITARY_STATE;
    else if (count && result_count <= 2 && may_inherit(fields->op))
        inherit_state(f, id, operands, count);
    if (result_count == 2)
        limit_inheritance(f, id, types[1]);
    if (entry) {
        node_at(f, id)->is_crowded = !count;
        cse_fill(f, entry, id);
    }
    for (uint32_t i = 1, last = id; i < result_count; i++)
        last = add_result(f, id, last, i, types[i]);
    return id;
}

node_id node_make_simple(lgl_function *f, const struct node *fields, const value *operands)
{
    return find_or_make(f, fields, operands, NULL, 1);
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
    if (f->new_roots)
        VECTOR_PUSH(f->context, *f->new_roots, id);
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
    node_id id = find_or_make(f, &fields, request->operands, request->types, request->result_count);
    if (op_is(request->op, TRAIT_ROOT))
        take_place(f, id);
    return id;
}

void leave_place(lgl_function *f, node_id id)
{
    const struct node *node = node_at(f, id);
    if (node->op == OP_PIN && f->pins.items[node->detail] == id)
        f->pins.items[node->detail] = 0;
    else if (node->op == OP_PARAMS && block_at(f, node->block)->params == id)
        block_at(f, node->block)->params = 0;
    else if (op_is(node->op, TRAIT_TERMINATOR) && block_at(f, node->block)->terminator == id)
        block_at(f, node->block)->terminator = 0;
}

void reuse_slot_otherwise(lgl_function *f, node_id slot)
{
    enum reuse reuse = f->reuse;
    if (reuse == REUSE_RANDOM)
        reuse = f->first_free && random_next(&f->reuse_seed) & 1 ? REUSE_LIFO : REUSE_FIFO;
    if (reuse == REUSE_LIFO) {
        reuse_slot_next(f, node_at(f, slot), slot);
    } else if (reuse == REUSE_FIFO) {
        node_at(f, slot)->block = 0;
        *(f->first_free ? &node_at(f, f->last_free)->block : &f->first_free) = slot;
        f->last_free = slot;
    }
}

void node_delete(lgl_function *f, node_id node)
{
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
