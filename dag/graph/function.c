/* A function's life, and its blocks, locations and blobs. */
#include "dag/graph/cse.h"

#include <limits.h>
#include <string.h>

enum { ROOMY_SLOTS = 1 << 15, SLACK_SHARE = 16, MOST_BYTES_COPIED = 1 << 18, SLACK_ITEMS = 32, SPARSEST_SERIALS = 8 };
/* The CSE table is cleared, so unlike the arrays it costs even if it is not used. */
enum { HASHED_SHARE = 12, MOST_HASHED_AHEAD = 1 << 12 };

static void keep_larger(lgl_context *context, struct spare_block *spare, struct spare_block block)
{
    bool is_kept = block.size > spare->size && block.size <= ROOMY_SLOTS * sizeof(struct node);
    struct spare_block other = is_kept ? *spare : block;
    if (is_kept)
        *spare = block;
    memory_release(context, other.bytes, other.size);
}

/* A function is built, and rewritten, in the context's roomy arrays, which are warm. */
static void *take_spare(struct spare_block *spare, uint32_t *capacity, size_t item_size)
{
    struct spare_block block = *spare;
    *spare = (struct spare_block){0};
    *capacity = (uint32_t)(block.size / item_size);
    return block.bytes;
}

lgl_function *function_new(lgl_module *module, struct symbol *symbol)
{
    lgl_context *context = module->context;
    lgl_function *f = memory_allocate(context, sizeof *f);
    *f = (lgl_function){
        .context = context, .module = module, .symbol = symbol, .heredity.block = NO_BLOCK, .broken = true};
    symbol->function = f;
    symbol->flags |= SYMBOL_DEFINED;
    f->nodes.items = take_spare(&context->spare_nodes, &f->nodes.capacity, sizeof(struct node));
    f->uses.items = take_spare(&context->spare_uses, &f->uses.capacity, sizeof(struct use));
    VECTOR_PUSH(context, f->nodes, (struct node){.op = OP_FREE});
    VECTOR_PUSH(context, f->uses, (struct use){0});
    f->broken = false;
    return f;
}

void function_free(lgl_function *f)
{
    lgl_context *context = f->context;
    if (f->client)
        owned_free(context, f->client);
    f->symbol->function = NULL;
    f->symbol->flags &= ~(uint32_t)SYMBOL_DEFINED;
    slots_unpoison(f);
    keep_larger(context, &context->spare_nodes,
                (struct spare_block){f->nodes.items, f->nodes.capacity * sizeof(struct node)});
    keep_larger(context, &context->spare_uses,
                (struct spare_block){f->uses.items, f->uses.capacity * sizeof(struct use)});
    VECTOR_FREE(context, f->blocks);
    VECTOR_FREE(context, f->places);
    VECTOR_FREE(context, f->origins);
    VECTOR_FREE(context, f->blobs);
    VECTOR_FREE(context, f->pins);
    index_free(context, &f->cse);
    index_free(context, &f->blob_index);
    arena_free(context, &f->arena);
    memory_release(context, f, sizeof *f);
}

/* A small array moves out, and leaves its roomy block, which is warm, as the spare for the next function. A large one
 * is cut short where it is. */
static void *shrink(lgl_context *context, void *items, uint32_t count, uint32_t *capacity, size_t item_size,
                    struct spare_block *spare)
{
    size_t size = *capacity * item_size;
    bool is_small = count * item_size <= MOST_BYTES_COPIED;
    if (*capacity - count <= (is_small ? count / SLACK_SHARE + SLACK_ITEMS : 0))
        return items;
    void *kept;
    if (is_small) {
        kept = memcpy(memory_allocate(context, count * item_size), items, count * item_size);
        keep_larger(context, spare, (struct spare_block){items, size});
    } else {
        kept = memory_resize(context, items, size, count * item_size);
    }
    *capacity = count;
    return kept;
}

void function_trim(lgl_function *f)
{
    lgl_context *context = f->context;
    forget_room(f);
    slots_unpoison(f);
    f->nodes.items =
        shrink(context, f->nodes.items, f->nodes.count, &f->nodes.capacity, sizeof(struct node), &context->spare_nodes);
    slots_poison(f);
    f->uses.items =
        shrink(context, f->uses.items, f->uses.count, &f->uses.capacity, sizeof(struct use), &context->spare_uses);
}

/* Room that is never touched costs nothing, and function_trim gives it back. */
static void *widen(lgl_context *context, void *items, uint32_t count, uint32_t *capacity, size_t item_size,
                   struct spare_block *spare, uint64_t extra)
{
    uint64_t wanted = count + extra + SLACK_ITEMS;
    if (wanted <= *capacity || wanted > INT32_MAX)
        return items;
    if (wanted * item_size <= spare->size) {
        size_t size = *capacity * item_size;
        void *roomy = memcpy(take_spare(spare, capacity, item_size), items, count * item_size);
        memory_release(context, items, size);
        return roomy;
    }
    items = memory_resize(context, items, *capacity * item_size, (size_t)wanted * item_size);
    *capacity = (uint32_t)wanted;
    return items;
}

void function_reserve(lgl_function *f, uint32_t nodes)
{
    lgl_context *context = f->context;
    slots_unpoison(f);
    f->nodes.items = widen(context, f->nodes.items, f->nodes.count, &f->nodes.capacity, sizeof(struct node),
                           &context->spare_nodes, nodes);
    slots_poison(f);
    f->uses.items = widen(context, f->uses.items, f->uses.count, &f->uses.capacity, sizeof(struct use),
                          &context->spare_uses, nodes + (uint64_t)nodes);
    cse_reserve(f, nodes / HASHED_SHARE < MOST_HASHED_AHEAD ? nodes / HASHED_SHARE : MOST_HASHED_AHEAD);
}

block_id block_new(lgl_function *f, const char *name, const type_id *param_types, uint32_t param_count)
{
    block_id id = f->blocks.count;
    struct block block = {.name = name ? arena_string(f->context, &f->arena, name, strlen(name)) : NULL};
    VECTOR_RESERVE(f->context, f->blocks, 1);
    block.entry = node_make_simple(f, &(struct node){.op = OP_ENTRY, .type = TYPE_CHAIN, .block = id}, NULL);
    VECTOR_PUSH(f->context, f->blocks, block);
    if (param_count)
        node_make(
            f, &(struct node_request){.op = OP_PARAMS, .block = id, .types = param_types, .result_count = param_count});
    return id;
}

void block_set_successors(lgl_function *f, block_id block, const block_id *successors, uint32_t count)
{
    block_at(f, block)->successors = arena_copy(f->context, &f->arena, successors, count * sizeof *successors);
    block_at(f, block)->successor_count = count;
}

uint32_t terminator_own_operands(const lgl_function *f, node_id terminator)
{
    const struct node *node = node_at(f, terminator);
    switch (node->op) {
    case OP_BR:
    case OP_BR_UNWIND: return 1;
    case OP_BR_IF:
    case OP_BR_INDIRECT: return 2;
    case OP_SWITCH: return 1 + block_at(f, node->block)->successor_count;
    default: return node->operand_count;
    }
}

uint32_t location_new(lgl_function *f, struct location location)
{
    uint32_t index = f->location_count;
    if (location.line || location.column || location.scope) {
        while (f->places.count <= index)
            VECTOR_PUSH(f->context, f->places, (struct source_place){0});
        f->places.items[index] = (struct source_place){location.line, location.column, location.scope};
    }
    if (location.origin) {
        while (f->origins.count <= index)
            VECTOR_PUSH(f->context, f->origins, NULL);
        f->origins.items[index] = location.origin;
    }
    return ++f->location_count;
}

struct blob_key {
    const lgl_function *f;
    struct blob blob;
};

static bool is_same_blob(const void *key, uint32_t id)
{
    const struct blob_key *wanted = key;
    struct blob blob = blob_at(wanted->f, id);
    return blob.size == wanted->blob.size && (!blob.size || !memcmp(blob.bytes, wanted->blob.bytes, blob.size));
}

blob_id blob_intern(lgl_function *f, const void *bytes, size_t size)
{
    uint32_t hash = hash_bytes(bytes, size);
    blob_id id = index_find(&f->blob_index, hash, is_same_blob, &(struct blob_key){f, {bytes, size}});
    if (id)
        return id;
    VECTOR_PUSH(f->context, f->blobs, (struct blob){arena_copy(f->context, &f->arena, bytes, size), size});
    index_insert(f->context, &f->blob_index, hash, f->blobs.count);
    return f->blobs.count;
}

/* For serials that are dense enough to be places in an array. */
static node_id *placed_by_serial(lgl_function *f, node_id *nodes)
{
    struct arena_mark mark = arena_mark(&f->context->scratch);
    node_id *by_serial = SCRATCH_ZEROED(f->context, node_id, f->last_serial + 1);
    for (uint32_t i = 0; i < f->node_count; i++)
        by_serial[node_at(f, nodes[i])->serial] = nodes[i];
    for (uint32_t serial = 1, count = 0; count < f->node_count; serial++) {
        nodes[count] = by_serial[serial];
        count += by_serial[serial] != 0;
    }
    arena_release(f->context, &f->context->scratch, mark);
    return nodes;
}

node_id *nodes_by_slot(lgl_function *f)
{
    node_id *nodes = SCRATCH(f->context, node_id, f->node_count);
    uint32_t count = 0;
    FOR_EACH_NODE (f, n)
        nodes[count++] = n;
    return nodes;
}

node_id *nodes_by_serial(lgl_function *f)
{
    node_id *nodes = nodes_by_slot(f);
    uint32_t count = f->node_count;
    if (!f->is_reordered)
        return nodes;
    if (f->last_serial / SPARSEST_SERIALS <= count)
        return placed_by_serial(f, nodes);
    uint32_t *digits = SCRATCH(f->context, uint32_t, count);
    for (unsigned shift = 0; shift < 32 && f->last_serial >> shift; shift += CHAR_BIT) {
        for (uint32_t i = 0; i < count; i++)
            digits[i] = (uint8_t)(node_at(f, nodes[i])->serial >> shift);
        nodes = sorted_by(f->context, nodes, count, digits, UINT8_MAX + 1);
    }
    return nodes;
}
