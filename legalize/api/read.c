/* Reading through the API. A node is described once, in the form in which it would be built. */
#include "dag/debug/debug.h"
#include "legalize/api/client.h"
#include "legalize/api/debug.h"

#include <string.h>

#define KEPT(client, type, count)                                                                                      \
    ((type *)arena_zeroed((client)->f->context, &(client)->described.arena, sizeof(type) * (count)))

static const char *kept_string(struct client *client, const char *string)
{
    return string ? arena_string(client->f->context, &client->described.arena, string, strlen(string)) : NULL;
}

static void describe_operands(struct client *client, node_id node, lgl_node_info *info)
{
    const lgl_function *f = client->f;
    uint32_t count = node_at(f, node)->operand_count;
    uint32_t chains = 0;
    while (chains < count && value_type(f, operand(f, node, chains)) == TYPE_CHAIN)
        chains++;
    lgl_value *handles = KEPT(client, lgl_value, count);
    for (uint32_t i = 0; i < count; i++)
        handles[i] = handle_of(client, i < chains ? node_of(f, operand(f, node, i)) : operand(f, node, i));
    info->after = handles;
    info->after_count = chains;
    info->operation.operands = handles + chains;
    info->operation.operand_count = count - chains;
}

static void describe_results(struct client *client, node_id node, lgl_node_info *info)
{
    const lgl_function *f = client->f;
    lgl_value *results = KEPT(client, lgl_value, result_count(f, node));
    lgl_type *types = KEPT(client, lgl_type, result_count(f, node));
    FOR_EACH_RESULT (f, v, node)
        if (value_type(f, v) != TYPE_CHAIN) {
            results[info->operation.result_count] = handle_of(client, v);
            types[info->operation.result_count++] = type_handle(f->context, value_type(f, v));
        }
    info->results = results;
    info->operation.types = types;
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

static const lgl_node_info *describe_anew(struct client *client, node_id id)
{
    const lgl_function *f = client->f;
    const struct node *node = node_at(f, id);
    lgl_node_info *info = KEPT(client, lgl_node_info, 1);
    info->operation.op = (lgl_op)node->op;
    info->operation.flags = node->flags;
    info->node = handle_of(client, id);
    info->block = node->block;
    info->location = describe_location(client, location_at(f, node->location));
    info->scope = entry_handle(f->context, location_at(f, node->location).scope);
    describe_operands(client, id, info);
    describe_results(client, id, info);
    describe_detail(client, id, info);
    if (op_is(node->op, TRAIT_TERMINATOR)) {
        info->operation.successors = block_at(f, node->block)->successors;
        info->operation.successor_count = block_at(f, node->block)->successor_count;
    }
    return info;
}

struct description_key {
    const struct descriptions *described;
    lgl_node node;
};

static bool is_about(const void *key, uint32_t id)
{
    const struct description_key *wanted = key;
    return wanted->described->all.items[id - 1]->node == wanted->node;
}

const lgl_node_info *describe(struct client *client, node_id node)
{
    lgl_context *context = client->f->context;
    struct descriptions *described = &client->described;
    uint32_t hash = (uint32_t)hash_mix(0, node);
    uint32_t id =
        index_find(&described->by_node, hash, is_about, &(struct description_key){described, handle_of(client, node)});
    if (!id) {
        const lgl_node_info *info = describe_anew(client, node);
        ARENA_PUSH(context, &described->arena, described->all, info);
        id = described->all.count;
        index_insert(context, &described->by_node, hash, id);
    }
    return described->all.items[id - 1];
}

const lgl_node_info *lgl_read(lgl_function *function, lgl_node node)
{
    CALL_ON(function, NULL);
    struct client *client = client_of(function);
    return describe(client, node_of(function, slot_from_handle(client, node)));
}

lgl_type lgl_value_type(lgl_function *function, lgl_value handle)
{
    CALL_ON(function, 0);
    return type_handle(function->context, value_type(function, value_from_handle(client_of(function), handle)));
}

size_t lgl_value_index(lgl_function *function, lgl_value handle)
{
    CALL_ON(function, 0);
    return slot_from_handle(client_of(function), handle);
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
