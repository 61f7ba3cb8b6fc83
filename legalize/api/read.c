/* Reading through the API. A node is described once, in the form in which it would be built. */
#include "dag/debug/debug.h"
#include "legalize/api/client.h"
#include "legalize/api/debug.h"

#include <string.h>

enum { FEW_RESULTS = 2 };

static const char *kept_string(struct client *client, const char *string)
{
    return string ? arena_string(client->f->context, &client->described.arena, string, strlen(string)) : NULL;
}

/* A description is one block: the record, then handles of its operands, its results and their types. */
ALWAYS_INLINE size_t description_size(const struct node *node, size_t most_results)
{
    return sizeof(lgl_node_info) + (node->operand_count + 2 * most_results) * sizeof(lgl_value);
}

/* Two short ranges are cleared by a few stores, where the whole record would take a loop. */
#define CLEAR_FROM(type, record, field)                                                                                \
    memset((char *)(record) + offsetof(type, field), 0, sizeof(type) - offsetof(type, field))

/* Fills in what every node has. */
ALWAYS_INLINE void describe_links(const struct client *client, node_id id, lgl_node_info *info, size_t most_results)
{
    const struct node *nodes = client->f->nodes.items, *node = &nodes[id];
    size_t count = node->operand_count, chains = 0, results = 0;
    lgl_value *operands = (lgl_value *)(info + 1), *own = operands + count;
    uint32_t tag = client->tag;
    CLEAR_FROM(lgl_operation, &info->operation, detail);
    CLEAR_FROM(lgl_node_info, info, location);
    info->operation.op = (lgl_op)node->op;
    info->operation.flags = node->flags;
    info->node = tagged(tag, node->serial, id);
    info->block = node->block;
    const struct use *uses = use_at(client->f, node->operands);
    for (size_t i = 0; i < count; i++) {
        value v = uses[i].value;
        if (UNLIKELY(nodes[v].type == TYPE_CHAIN) && chains == i) {
            v = node_of(client->f, v);
            chains++;
        }
        operands[i] = tagged(tag, nodes[v].serial, v);
    }
    info->after = operands;
    info->after_count = chains;
    info->operation.operands = operands + chains;
    info->operation.operand_count = count - chains;
    for (value v = node->type ? id : 0; v; v = nodes[v].next_result)
        if (nodes[v].type != TYPE_CHAIN) {
            own[results] = tagged(tag, nodes[v].serial, v);
            own[most_results + results++] = client->first_type + nodes[v].type;
        }
    info->results = own;
    info->operation.types = own + most_results;
    info->operation.result_count = results;
}

static void describe_access(const struct node *node, lgl_operation *operation)
{
    union access access = {.detail = node->detail};
    bool has_source = node->op == OP_MEMCPY || node->op == OP_MEMMOVE;
    operation->detail = access.rmw;
    operation->access = (lgl_access){.align = (uint64_t)1 << access.align_log2,
                                     .source_align = (uint64_t)has_source << access.source_align_log2,
                                     .narrow_bytes = narrow_bytes(access),
                                     .flags = (access.is_volatile ? LGL_ACCESS_VOLATILE : 0U) |
                                              (access.single_thread ? LGL_ACCESS_SINGLE_THREAD : 0U) |
                                              (access.weak ? LGL_ACCESS_WEAK : 0U),
                                     .ordering = (lgl_ordering)access.ordering,
                                     .failure_ordering = (lgl_ordering)access.failure_ordering};
}

/* A short constant's word moves with the nodes, and a payload follows its name unaligned. So data is copied. */
static void set_data(struct client *client, lgl_operation *operation, const void *data, size_t size)
{
    operation->data = arena_copy(client->f->context, &client->described.arena, data, size);
    operation->data_size = size;
}

static void describe_constant(struct client *client, node_id node, lgl_operation *operation)
{
    uint32_t bits = type_at(client->f->context, value_type(client->f, node))->bits;
    set_data(client, operation, constant_words(client->f, node), (bits ? word_count(bits) : 1) * sizeof(uint64_t));
}

static void describe_foreign(struct client *client, struct blob blob, lgl_operation *operation)
{
    operation->name = blob.bytes;
    size_t name_size = strlen(operation->name) + 1;
    set_data(client, operation, operation->name + name_size, blob.size - name_size);
}

static void describe_variable(struct client *client, struct debug_use use, lgl_node_info *info)
{
    info->operation.name = kept_string(client, debug_string(client->f->context, use.variable, "name"));
    set_data(client, &info->operation, use.words, use.word_count * sizeof *use.words);
    info->fragment = (lgl_fragment){use.offset, use.bits, use.is_address};
    info->variable = entry_handle(client->f->context, use.variable);
}

static void describe_detail(struct client *client, node_id id, lgl_node_info *info)
{
    const lgl_function *f = client->f;
    const struct node *node = node_at(f, id);
    lgl_operation *operation = &info->operation;
    switch (op_table[node->op].detail) {
    case DETAIL_NONE: break;
    case DETAIL_BITS: describe_constant(client, id, operation); break;
    case DETAIL_SYMBOL: operation->name = symbol_at(f->module, node->detail)->name; break;
    case DETAIL_SIGNATURE: operation->detail = signature_handle(f->context, node->detail); break;
    case DETAIL_ACCESS: describe_access(node, operation); break;
    case DETAIL_MASK: set_data(client, operation, shuffle_mask(f, id), blob_at(f, node->detail).size); break;
    case DETAIL_FOREIGN: describe_foreign(client, blob_at(f, node->detail), operation); break;
    case DETAIL_VARIABLE: describe_variable(client, debug_use_at(f, node->detail), info); break;
    default: operation->detail = node->detail;
    }
}

static lgl_location describe_location(struct client *client, struct location location)
{
    struct descriptions *described = &client->described;
    if (location.scope && location.scope != described->scope) {
        described->file = kept_string(client, debug_file_name(client->f->context, location.scope));
        described->scope = location.scope;
    }
    return (lgl_location){location.scope ? described->file : NULL, location.line, location.column};
}

static bool has_particulars(const struct node *node)
{
    return node->location || op_table[node->op].detail != DETAIL_NONE || op_is(node->op, TRAIT_TERMINATOR);
}

static NEVER_INLINE const lgl_node_info *describe_particulars(struct client *client, node_id id, lgl_node_info *info)
{
    const lgl_function *f = client->f;
    const struct node *node = node_at(f, id);
    if (node->location) {
        info->location = describe_location(client, location_at(f, node->location));
        info->scope = entry_handle(f->context, location_at(f, node->location).scope);
    }
    describe_detail(client, id, info);
    if (op_is(node->op, TRAIT_TERMINATOR)) {
        info->operation.successors = block_at(f, node->block)->successors;
        info->operation.successor_count = block_at(f, node->block)->successor_count;
    }
    return info;
}

static NEVER_INLINE const lgl_node_info *describe_in(struct client *client, node_id id, lgl_node_info *info,
                                                     size_t most_results)
{
    describe_links(client, id, info, most_results);
    return has_particulars(node_at(client->f, id)) ? describe_particulars(client, id, info) : info;
}

static const lgl_node_info *describe_anew(struct client *client, node_id id)
{
    size_t results = result_count(client->f, id), size = description_size(node_at(client->f, id), results);
    return describe_in(client, id, arena_allocate(client->f->context, &client->described.arena, size), results);
}

/* For the descriptions of a small function, in a size that the next is likely to ask for too. */
static size_t likely_room(const lgl_function *f)
{
    enum { LEAST = 1 << 10, MOST = 1 << 14, BYTES_A_NODE = sizeof(lgl_node_info) + 64 };
    size_t room = LEAST;
    while (room < MOST && room < (size_t)f->node_count * BYTES_A_NODE)
        room *= 2;
    return room;
}

/* A hook or a listener reads a few nodes of a graph that keeps changing, so it gets no table. */
const lgl_node_info *describe(struct client *client, node_id node)
{
    const lgl_function *f = client->f;
    struct descriptions *described = &client->described;
    if (f->new_roots || (f->listeners && f->context->callback_depth))
        return describe_anew(client, node);
    if (UNLIKELY(node >= described->slots)) {
        size_t slots = described->slots ? 2 * (size_t)f->nodes.count : f->nodes.count;
        arena_reserve(f->context, &described->arena, likely_room(f));
        const lgl_node_info **table = arena_zeroed(f->context, &described->arena, slots * sizeof(lgl_node_info *));
        for (uint32_t i = 0; i < described->slots; i++)
            table[i] = described->by_slot[i];
        described->by_slot = table;
        described->slots = (uint32_t)slots;
    }
    if (!described->by_slot[node])
        described->by_slot[node] = describe_anew(client, node);
    return described->by_slot[node];
}

static NEVER_INLINE const lgl_node_info *read_guarded(lgl_function *function, lgl_node node)
{
    CALL_ON(function, NULL);
    struct client *client = client_of(function);
    return describe(client, node_of(function, slot_from_handle(client, node)));
}

/* Whether describing it allocates only what the arena has room for. */
ALWAYS_INLINE bool is_quickly_described(const lgl_function *f, const struct descriptions *described, node_id id)
{
    const struct node *node = node_at(f, id);
    enum detail_kind detail = op_table[node->op].detail;
    return (detail == DETAIL_NONE || detail == DETAIL_INT_TEST || detail == DETAIL_ACCESS ||
            (detail == DETAIL_BITS && node->type <= TYPE_I64)) &&
           !node->location && !(node->next_result && node_at(f, node->next_result)->next_result) &&
           arena_has_room(&described->arena, description_size(node, FEW_RESULTS) + sizeof node->bits);
}

/* Mostly this cannot fail, and sets no guard. */
static NEVER_INLINE const lgl_node_info *read_slot(lgl_function *f, lgl_node handle)
{
    value slot = f ? find_slot(f, handle) : 0;
    if (!slot)
        return read_guarded(f, handle);
    struct client *client = (struct client *)f->client;
    struct descriptions *described = &client->described;
    node_id node = node_of(f, slot);
    if (node >= described->slots)
        return read_guarded(f, handle);
    if (described->by_slot[node])
        return described->by_slot[node];
    if (!is_quickly_described(f, described, node))
        return read_guarded(f, handle);
    lgl_node_info *info = arena_take(&described->arena, description_size(node_at(f, node), FEW_RESULTS));
    described->by_slot[node] = info;
    return describe_in(client, node, info, FEW_RESULTS);
}

/* A code generator reads each node, and then again for each use. A handle that a description holds is good. */
ALWAYS_INLINE const lgl_node_info *find_description(const lgl_function *f, lgl_node handle)
{
    const struct client *client = f ? (const struct client *)f->client : NULL;
    const lgl_node_info *info =
        client && (value)handle < client->described.slots ? client->described.by_slot[(value)handle] : NULL;
    return info && info->node == handle ? info : NULL;
}

const lgl_node_info *lgl_read(lgl_function *function, lgl_node node)
{
    const lgl_node_info *info = find_description(function, node);
    return info ? info : read_slot(function, node);
}

lgl_type lgl_value_type(lgl_function *function, lgl_value handle)
{
    CALL_ON(function, 0);
    return type_handle(function->context, value_type(function, value_from_handle(client_of(function), handle)));
}

static NEVER_INLINE size_t report_handle(lgl_function *function, lgl_value handle)
{
    CALL_ON(function, 0);
    refuse_handle(function, handle);
}

size_t lgl_value_index(lgl_function *function, lgl_value handle)
{
    if (find_description(function, handle))
        return (value)handle;
    value slot = function ? find_slot(function, handle) : 0;
    return slot ? slot : report_handle(function, handle);
}

size_t lgl_function_index_bound(const lgl_function *function)
{
    return function ? function->nodes.count : 0;
}

size_t lgl_function_block_count(const lgl_function *function)
{
    return function ? function->blocks.count : 0;
}

size_t lgl_block_param_count(lgl_function *function, lgl_block block)
{
    CALL_ON(function, 0);
    return result_count(function, block_at(client_of(function)->f, checked_block(function, block))->params);
}

const char *lgl_block_name(lgl_function *function, lgl_block block)
{
    CALL_ON(function, NULL);
    return block_at(client_of(function)->f, checked_block(function, block))->name;
}

size_t lgl_value_use_count(lgl_function *function, lgl_value handle)
{
    CALL_ON(function, 0);
    size_t count = 0;
    FOR_EACH_USE (function, use, value_from_handle(client_of(function), handle))
        count += node_at(function, use_at(function, use)->user)->op != OP_DEBUG_VALUE;
    return count;
}
