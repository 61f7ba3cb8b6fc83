/* The builder: chains, and the way through the folder to the graph. */
#include "dag/graph/cse.h"
#include "dag/graph/fold.h"

#include <string.h>

builder builder_at(lgl_function *f, block_id block)
{
    builder b = {.context = f->context, .f = f};
    builder_enter(&b, block);
    return b;
}

void builder_enter(builder *b, block_id block)
{
    b->block = block;
    b->chain = block == NO_BLOCK ? 0 : block_at(b->f, block)->entry;
}

static inline enum op head_op(node_head head)
{
    return (uint16_t)head;
}

static inline type_id head_type(node_head head)
{
    return (type_id)(head >> 32);
}

static inline unsigned head_flags(node_head head)
{
    return (uint16_t)(head >> 16);
}

/* Field by field: copying a whole node that was just written stalls the processor for half of the builder's time. */
ALWAYS_INLINE void set_fields(struct node *fields, const builder *b, node_head head, uint32_t detail, uint32_t count)
{
    fields->op = (uint16_t)head_op(head);
    fields->flags = (uint16_t)head_flags(head);
    fields->type = head_type(head);
    fields->block = b->block;
    fields->is_merging = false;
    fields->operand_count = count & LIMIT_OPERANDS;
    fields->operands = 0;
    fields->detail = detail;
    fields->location = b->location;
}

static void add_chain(builder *b, struct node_request *request)
{
    value *operands = SCRATCH(b->context, value, request->operand_count + 1);
    operands[0] = b->chain;
    for (uint32_t i = 0; i < request->operand_count; i++)
        operands[i + 1] = request->operands[i];
    request->operands = operands;
    request->operand_count++;
    if (op_is(request->op, TRAIT_TERMINATOR))
        return;
    type_id *types = SCRATCH(b->context, type_id, request->result_count + 1);
    for (uint32_t i = 0; i < request->result_count; i++)
        types[i] = request->types[i];
    types[request->result_count++] = TYPE_CHAIN;
    request->types = types;
}

static value build_unfolded(builder *b, const struct operation *operation, value *results)
{
    struct node_request request = {operation->op,    operation->flags, operation->detail,
                                   b->block,         b->location,      operation->in,
                                   operation->types, operation->count, operation->result_count};
    bool is_chained = op_is(operation->op, TRAIT_CHAINED);
    if (is_chained)
        add_chain(b, &request);
    value first = first_result(b->f, node_make(b->f, &request));
    value v = first;
    for (uint32_t i = 0; i < operation->result_count; i++, v = node_at(b->f, v)->next_result)
        if (results)
            results[i] = v;
    if (is_chained)
        b->chain = v;
    return operation->result_count ? first : 0;
}

value build_operation(builder *b, const struct operation *operation, value *results)
{
    const value *in = operation->in;
    uint32_t count = operation->count;
    value result = 0;
    if (operation->op == OP_BUILD)
        result = fold_build(b, operation->types[0], in);
    else if (operation->result_count == 1 && !op_is(operation->op, TRAIT_UNIQUE) && count && count <= 3)
        result = build(b, operation->op, operation->types[0], operation->flags, operation->detail, in[0],
                       count > 1 ? in[1] : 0, count > 2 ? in[2] : 0);
    if (!result)
        return build_unfolded(b, operation, results);
    if (results)
        results[0] = result;
    return result;
}

/* For a node that CSE leaves alone, with pooled operands and one result or two. */
ALWAYS_INLINE node_id make_unique(builder *b, enum op op, type_id type, type_id second, unsigned flags, uint32_t detail,
                                  const value *in, uint32_t count, bool inherits)
{
    if (UNLIKELY(!has_room(b->f, 2)))
        make_room(b->f, 1, 0);
    struct node fields;
    set_fields(&fields, b, head_with(op, flags, type), detail, count);
    node_id node = occupy_node(b->f, &fields, in, count);
    if (inherits)
        inherit_state(b->f, node, in, count);
    if (second)
        add_result(b->f, node, node, 1, second);
    return node;
}

static NEVER_INLINE value build_unique(builder *b, enum op op, type_id type, unsigned flags, uint32_t detail, value x,
                                       value y, value z)
{
    value in[] = {b->chain, x, y, z};
    uint32_t count = (uint32_t)(x != 0) + (y != 0) + (z != 0);
    if (!op_is(op, TRAIT_CHAINED) || op_is(op, TRAIT_TERMINATOR))
        return build_operation(b, &(struct operation){op, flags, detail, count, type != TYPE_NONE, in + 1, &type},
                               NULL);
    node_id node = make_unique(b, op, type ? type : TYPE_CHAIN, type ? TYPE_CHAIN : TYPE_NONE, flags, detail, in,
                               1 + count, may_inherit(op));
    b->chain = type ? node_at(b->f, node)->next_result : node;
    return type ? node : 0;
}

value build_load(builder *b, type_id type, value address, union access access)
{
    node_id node =
        make_unique(b, OP_LOAD, type, TYPE_CHAIN, 0, access.detail, (value[]){b->chain, address}, 2, !access.ordering);
    b->chain = node_at(b->f, node)->next_result;
    return node;
}

void build_store(builder *b, value address, value x, union access access)
{
    b->chain = make_unique(b, OP_STORE, TYPE_CHAIN, TYPE_NONE, 0, access.detail, (value[]){b->chain, address, x}, 3,
                           !access.ordering);
}

value build_glued(builder *b, enum op op, value x, value y, value glue)
{
    value in[] = {x, y, glue};
    return glue ? make_unique(b, op, type_of(b, x), TYPE_GLUE, 0, 0, in, 3, true)
                : make_unique(b, op, type_of(b, x), TYPE_GLUE, 0, 0, in, 2, true);
}

ALWAYS_INLINE node_id make_plain(builder *b, node_head head, uint32_t detail, const value *in, uint32_t count)
{
    struct node fields;
    set_fields(&fields, b, head, detail, count);
    node_id node = occupy_node(b->f, &fields, in, count);
    inherit_state(b->f, node, in, count);
    return node;
}

/* Building has two stages: folding, and then finding a twin or making the node. Each has a quick look, which is enough
 * for most nodes and cannot fail, and a fallback that does the stage in full. */
typedef value fallback(builder *b, node_head head, uint32_t detail, value x, value y, value z);

ALWAYS_INLINE bool needs_folder(const builder *b, node_head head, const value *in, uint32_t count)
{
    return op_is(head_op(head), TRAIT_UNIQUE) || look_for_folds(b, head_op(head), head_type(head), in, count);
}

static NEVER_INLINE value make_fully(builder *b, node_head head, uint32_t detail, value x, value y, value z)
{
    struct node fields;
    set_fields(&fields, b, head, detail, z ? 3 : y ? 2 : 1);
    return node_make_simple(b->f, &fields, (value[]){x, y, z});
}

/* For two crowded operands, such as a much-used pointer and an offset. */
static NEVER_INLINE node_id make_hashed(builder *b, node_head head, uint32_t detail, value x, value y)
{
    struct node fields;
    set_fields(&fields, b, head, detail, 2);
    struct index_entry *entry = NULL;
    if (UNLIKELY(!has_room(b->f, 1) || !index_room(&b->f->cse)))
        return make_fully(b, head, detail, x, y, 0);
    node_id node = cse_probe(b->f, (struct cse_key){&fields, (value[]){x, y}, 2, TYPE_NONE, 0}, &entry);
    if (!entry)
        return cse_merge(b->f, node, &fields);
    node = make_plain(b, head, detail, (value[]){x, y}, 2);
    cse_fill(b->f, entry, node);
    return node;
}

ALWAYS_INLINE value make_quickly(builder *b, node_head head, uint32_t detail, value x, value y, value z, uint32_t count,
                                 fallback *otherwise)
{
    lgl_function *f = b->f;
    value in[] = {x, y, z};
    struct cse_key key = {NULL, in, count, TYPE_NONE, 0};
    if (UNLIKELY(!has_room(f, 1)))
        return otherwise(b, head, detail, x, y, z);
    const struct node *sparse = sparse_operand(f, key);
    if (UNLIKELY(may_have_twin(f, sparse, head_op(head), key)))
        return otherwise(b, head, detail, x, y, z);
    return make_plain(b, head, detail, in, count);
}

static NEVER_INLINE value make_unary(builder *b, node_head head, uint32_t detail, value x)
{
    return make_quickly(b, head, detail, x, 0, 0, 1, make_fully);
}

static NEVER_INLINE value make_unhashed(builder *b, node_head head, uint32_t detail, value x, value y)
{
    return make_quickly(b, head, detail, x, y, 0, 2, make_fully);
}

ALWAYS_INLINE value make_binary(builder *b, node_head head, uint32_t detail, value x, value y)
{
    if (node_at(b->f, x)->is_crowded && node_at(b->f, y)->is_crowded)
        return make_hashed(b, head, detail, x, y);
    return make_unhashed(b, head, detail, x, y);
}

static NEVER_INLINE value make_ternary(builder *b, node_head head, uint32_t detail, value x, value y, value z)
{
    return make_quickly(b, head, detail, x, y, z, 3, make_fully);
}

static NEVER_INLINE value fold_fully(builder *b, node_head head, uint32_t detail, value x, value y, value z)
{
    if (op_is(head_op(head), TRAIT_UNIQUE))
        return build_unique(b, head_op(head), head_type(head), head_flags(head), detail, x, y, z);
    value in[] = {x, y, z};
    struct node fields;
    set_fields(&fields, b, head, detail, z ? 3 : y ? 2 : 1);
    value folded = fold(b, &fields, in);
    if (folded)
        return folded;
    head = head_with(fields.op, fields.flags, fields.type);
    return z   ? make_ternary(b, head, fields.detail, in[0], in[1], in[2])
           : y ? make_binary(b, head, fields.detail, in[0], in[1])
               : make_unary(b, head, fields.detail, in[0]);
}

value build_headed(builder *b, node_head head, uint32_t detail, value x, value y, value z)
{
    value in[] = {x, y, z};
    if (y && !z && !UNLIKELY(needs_folder(b, head, in, 2)))
        return make_binary(b, head, detail, x, y);
    if (z && !needs_folder(b, head, in, 3))
        return make_ternary(b, head, detail, x, y, z);
    if (!y && !needs_folder(b, head, in, 1))
        return make_unary(b, head, detail, x);
    return fold_fully(b, head, detail, x, y, z);
}

value build_binary(builder *b, enum op op, value x, value y)
{
    node_head head = head_with(op, 0, type_of(b, x));
    return UNLIKELY(needs_folder(b, head, (value[]){x, y}, 2)) ? fold_fully(b, head, 0, x, y, 0)
                                                               : make_binary(b, head, 0, x, y);
}

static value give_up(builder *b, node_head head, uint32_t detail, value x, value y, value z)
{
    (void)b, (void)head, (void)detail, (void)x, (void)y, (void)z;
    return 0;
}

value build_binary_if_plain(builder *b, enum op op, value x, value y)
{
    node_head head = head_with(op, 0, type_of(b, x));
    return needs_folder(b, head, (value[]){x, y}, 2) ? 0 : make_quickly(b, head, 0, x, y, 0, 2, give_up);
}

value build_paired(builder *b, node_head head, type_id second, value x, value y, value z)
{
    lgl_function *f = b->f;
    value in[] = {x, y, z};
    struct cse_key key = {NULL, in, z ? 3 : 2, second, 0};
    if (!y || !has_room(f, 2) || op_is(head_op(head), TRAIT_UNIQUE) ||
        may_have_twin(f, sparse_operand(f, key), head_op(head), key))
        return build_unfolded(b,
                              &(struct operation){head_op(head), head_flags(head), 0, y ? key.count : 1, 2, in,
                                                  (type_id[]){head_type(head), second}},
                              NULL);
    node_id node = z ? make_plain(b, head, 0, in, 3) : make_plain(b, head, 0, in, 2);
    limit_inheritance(f, node, second);
    add_result(f, node, node, 1, second);
    return node;
}

value build_both(builder *b, value first, value second)
{
    return make_unique(b, OP_BOTH, type_of(b, first), type_of(b, second), 0, 0, (value[]){first, second}, 2, false);
}

void build_terminator(builder *b, enum op op, const value *in, uint32_t count, const block_id *successors,
                      uint32_t successor_count)
{
    block_set_successors(b->f, b->block, successors, successor_count);
    build_unfolded(b, &(struct operation){.op = op, .count = count, .in = in}, NULL);
}

/* Whether the mask leaves the operand whose lanes start at `first` as it is. */
static bool is_identity(const uint32_t *mask, uint32_t lanes, uint32_t first)
{
    for (uint32_t i = 0; i < lanes; i++)
        if (mask[i] != first + i && mask[i] != UNDEFINED_LANE)
            return false;
    return true;
}

value build_shuffle(builder *b, value x, value y, const uint32_t *mask, uint32_t lanes)
{
    struct type source = *type_at(b->context, type_of(b, x));
    if (source.lanes == lanes && is_identity(mask, lanes, 0))
        return x;
    if (source.lanes == lanes && is_identity(mask, lanes, lanes))
        return y;
    type_id type = source.lanes == lanes ? type_of(b, x) : type_vector(b->context, source.scalar, lanes);
    return build(b, OP_SHUFFLE, type, 0, blob_intern(b->f, mask, lanes * sizeof *mask), x, y, 0);
}

blob_id foreign_detail(lgl_function *f, const char *name, const void *payload, size_t size)
{
    size_t name_size = strlen(name) + 1;
    char *bytes = SCRATCH(f->context, char, name_size + size);
    memcpy(bytes, name, name_size);
    if (size)
        memcpy(bytes + name_size, payload, size);
    return blob_intern(f, bytes, name_size + size);
}
