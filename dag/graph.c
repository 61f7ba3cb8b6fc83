/* Making and deleting nodes: slot reuse, operand storage and CSE. */
#include "dag/slots.h"

#if defined(LGL_CHECKING) && __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#endif

/* A free slot keeps its op and serial readable, and its `block` links the free list. */
enum { POISONED_BYTES = sizeof(struct node) - offsetof(struct node, first_use) };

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

/* The slot's `cell` is left as its last tenant left it: clearing that is the engine's expunging. */
static inline node_id take_slot(lgl_function *f)
{
    node_id slot = f->first_free;
    if (!slot) {
        node_at(f, f->nodes.count)->cell = 0;
        return f->nodes.count++;
    }
    f->first_free = node_at(f, slot)->block;
    f->slots_reused = true;
    ASAN_UNPOISON_MEMORY_REGION(&node_at(f, slot)->first_use, POISONED_BYTES);
    return slot;
}

static inline void free_slot(lgl_function *f, node_id slot)
{
    struct node *node = node_at(f, slot);
    node->op = OP_FREE;
    node->serial = 0;
    ASAN_POISON_MEMORY_REGION(&node->first_use, POISONED_BYTES);
    if (f->reuse == REUSE_NEVER)
        return;
    if (!f->first_free)
        f->last_free = slot;
    if (f->reuse == REUSE_LIFO || !f->first_free || (f->reuse == REUSE_RANDOM && random_next(&f->reuse_seed) & 1)) {
        node->block = f->first_free;
        f->first_free = slot;
    } else {
        node->block = 0;
        node_at(f, f->last_free)->block = slot;
        f->last_free = slot;
    }
}

static inline uint32_t take_operands(lgl_function *f, uint32_t count)
{
    uint32_t first = count <= POOLED_OPERANDS ? f->free_operands[count] : 0;
    if (first) {
        f->free_operands[count] = use_at(f, first)->next;
        return first;
    }
    f->uses.count += count;
    return f->uses.count - count;
}

static inline void drop_operands(lgl_function *f, struct node *node)
{
    uint32_t first = node->operands;
    uint32_t count = node->operand_count;
    for (uint32_t i = 0; i < count; i++)
        use_unlink(f, first + i);
    while (count) {
        uint32_t run = count <= POOLED_OPERANDS ? count : 2;
        use_at(f, first)->next = f->free_operands[run];
        f->free_operands[run] = first;
        first += run;
        count -= run;
    }
    node->operand_count = 0;
}

bool node_is_mergeable(const struct node *node)
{
    return !op_is(node->op, TRAIT_UNIQUE);
}

/* A leaf is told apart by all of its `bits`; any other node by its detail. */
static inline uint64_t identity(const struct node *node)
{
    return node->operand_count ? node->detail : node->bits;
}

static inline uint64_t hash_fields(const struct node *node)
{
    return hash_mix(identity(node),
                    (uint64_t)node->block << 40 ^ (uint64_t)node->type << 24 ^ (uint64_t)node->op << 56);
}

static inline uint32_t hash_request(const struct node *fields, const value *operands)
{
    uint64_t hash = hash_fields(fields);
    for (uint32_t i = 0; i < fields->operand_count; i++)
        hash = hash_mix(hash, operands[i]);
    return (uint32_t)hash;
}

static inline uint32_t hash_node(const lgl_function *f, const struct node *node)
{
    uint64_t hash = hash_fields(node);
    for (uint32_t i = 0; i < node->operand_count; i++)
        hash = hash_mix(hash, use_at(f, node->operands + i)->value);
    return (uint32_t)hash;
}

/* A mergeable node has at most two results; `second` is the type of the second. */
static inline bool is_twin(const lgl_function *f, const struct node *node, const struct node *fields,
                           const value *operands, type_id second)
{
    if (node->op != fields->op || node->type != fields->type || node->block != fields->block ||
        node->operand_count != fields->operand_count || identity(node) != identity(fields) ||
        value_type(f, node->next_result) != second)
        return false;
    for (uint32_t i = 0; i < node->operand_count; i++)
        if (use_at(f, node->operands + i)->value != operands[i])
            return false;
    return true;
}

/* The twin's entry, or the empty one where the node belongs. */
static inline struct index_entry *cse_probe(const lgl_function *f, uint32_t hash, const struct node *fields,
                                            const value *operands, type_id second)
{
    uint32_t mask = f->cse.capacity - 1;
    for (uint32_t i = hash & mask;; i = (i + 1) & mask) {
        struct index_entry *entry = &f->cse.entries[i];
        if (!entry->id || (entry->hash == hash && is_twin(f, node_at(f, entry->id), fields, operands, second)))
            return entry;
    }
}

static void cse_restore(lgl_function *f)
{
    if (!f->cse_dropped)
        return;
    index_reserve(f->context, &f->cse, f->node_count);
    FOR_EACH_NODE (f, n)
        if (node_is_mergeable(node_at(f, n)))
            index_insert(f->context, &f->cse, hash_node(f, node_at(f, n)), n);
    f->cse_dropped = false;
}

static bool is_same_id(const void *key, uint32_t id)
{
    return *(const node_id *)key == id;
}

bool node_is_in_cse(lgl_function *f, node_id node)
{
    cse_restore(f);
    return index_find(&f->cse, hash_node(f, node_at(f, node)), is_same_id, &node);
}

void cse_remove(lgl_function *f, node_id node)
{
    if (UNLIKELY(f->cse_dropped))
        cse_restore(f);
    index_remove(&f->cse, hash_node(f, node_at(f, node)), node);
}

node_id cse_reinsert(lgl_function *f, node_id node)
{
    const struct node *fields = node_at(f, node);
    value operands[MOST_MERGEABLE_OPERANDS];
    for (uint32_t i = 0; i < fields->operand_count; i++)
        operands[i] = operand(f, node, i);
    uint32_t hash = hash_node(f, fields);
    struct index_entry *entry = cse_probe(f, hash, fields, operands, value_type(f, fields->next_result));
    if (entry->id) {
        node_at(f, entry->id)->flags &= fields->flags;
        return entry->id;
    }
    *entry = (struct index_entry){hash, node};
    f->cse.count++;
    return 0;
}

/* Everything that can fail in making a node, so that a failure leaves the graph as it was. */
static void make_room(lgl_function *f, uint32_t slots, uint32_t operands)
{
    if (f->node_count >= f->context->max_nodes || f->last_serial > UINT32_MAX - slots)
        fail(f->context, LGL_ERROR_LIMIT, "the graph exceeds the node budget of %u (--max-nodes)",
             f->context->max_nodes);
    if (f->nodes.count + slots > f->nodes.capacity) {
        slots_unpoison(f);
        VECTOR_RESERVE(f->context, f->nodes, slots);
        slots_poison(f);
    }
    VECTOR_RESERVE(f->context, f->uses, operands);
    cse_restore(f);
    index_reserve(f->context, &f->cse, 1);
    if (f->made)
        VECTOR_RESERVE(f->context, *f->made, 1);
}

static inline bool has_room(const lgl_function *f, uint32_t slots, uint32_t operands)
{
    return f->nodes.count + slots <= f->nodes.capacity && f->uses.count + operands <= f->uses.capacity &&
           ((size_t)f->cse.count + 1) * 3 / 2 < f->cse.capacity && f->node_count < f->context->max_nodes &&
           f->last_serial <= UINT32_MAX - slots && (!f->made || f->made->count < f->made->capacity);
}

static inline node_id occupy(lgl_function *f, const struct node *fields)
{
    node_id id = take_slot(f);
    struct node *node = node_at(f, id);
    uint32_t cell = node->cell;
    *node = *fields;
    node->cell = cell;
    node->serial = ++f->last_serial;
    return id;
}

static inline node_id make(lgl_function *f, const struct node *fields, const value *operands,
                           const type_id *later_types, uint32_t later_count)
{
    uint32_t count = fields->operand_count;
    if (UNLIKELY(!has_room(f, 1 + later_count, count)))
        make_room(f, 1 + later_count, count);
    struct index_entry *entry = NULL;
    if (node_is_mergeable(fields)) {
        uint32_t hash = hash_request(fields, operands);
        entry = cse_probe(f, hash, fields, operands, later_count ? later_types[0] : TYPE_NONE);
        if (entry->id) {
            node_at(f, entry->id)->flags &= fields->flags;
            return entry->id;
        }
        entry->hash = hash;
        f->cse.count++;
    }
    node_id id = occupy(f, fields);
    if (entry)
        entry->id = id;
    if (count) {
        uint32_t first = node_at(f, id)->operands = take_operands(f, count);
        for (uint32_t i = 0; i < count; i++) {
            use_at(f, first + i)->user = id;
            use_link(f, first + i, operands[i]);
        }
    }
    for (uint32_t i = 0, last = id; i < later_count; i++) {
        struct node result = {.op = OP_RESULT, .type = later_types[i], .block = fields->block};
        result.owner = id;
        result.result_index = i + 1;
        value next = occupy(f, &result);
        last = node_at(f, last)->next_result = next;
    }
    f->node_count++;
    if (f->made)
        f->made->items[f->made->count++] = id;
    return id;
}

node_id node_make_simple(lgl_function *f, const struct node *fields, const value *operands)
{
    return make(f, fields, operands, NULL, 0);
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
    struct node fields = {.op = (uint8_t)request->op,
                          .flags = (uint16_t)request->flags,
                          .type = request->result_count ? request->types[0] : TYPE_NONE,
                          .block = request->block,
                          .operand_count = request->operand_count,
                          .location = request->location};
    if (request->op == OP_CONST)
        fields.bits = request->detail;
    else
        fields.detail = (uint32_t)request->detail;
    if (UNLIKELY(request->operand_count > MOST_MERGEABLE_OPERANDS && node_is_mergeable(&fields)))
        fail(f->context, LGL_ERROR_INVALID, "%s has too many operands", op_table[request->op].name);
    while (request->op == OP_PIN && f->pins.count <= fields.detail)
        VECTOR_PUSH(f->context, f->pins, 0);
    node_id id = request->result_count > 1
                     ? make(f, &fields, request->operands, request->types + 1, request->result_count - 1)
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
    if (op_table[node_at(f, node)->op].op_class == CLASS_BOUNDARY)
        leave_place(f, node);
    drop_operands(f, node_at(f, node));
    f->node_count--;
    for (value v = node, next; v; v = next) {
        next = node_at(f, v)->next_result;
        free_slot(f, v);
    }
}

void node_delete(lgl_function *f, node_id node)
{
    if (node_is_mergeable(node_at(f, node)))
        cse_remove(f, node);
    node_destroy(f, node, 0);
}

void node_hollow(lgl_function *f, node_id node)
{
    if (node_is_mergeable(node_at(f, node)))
        cse_remove(f, node);
    drop_operands(f, node_at(f, node));
    node_at(f, node)->op = OP_PARTS;
    node_at(f, node)->flags = 0;
    node_at(f, node)->bits = 0;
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
