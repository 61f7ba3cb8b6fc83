/* The builder: chains, and the way through the folder to the graph. */
#include "dag/graph/fold.h"
#include "dag/graph/make.h"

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

/* Field by field: copying a whole node that was just written stalls the processor for half of the builder's time. */
ALWAYS_INLINE void set_fields(struct node *fields, const builder *b, enum op op, type_id type, unsigned flags,
                              uint32_t detail, uint32_t count)
{
    fields->op = (uint16_t)op;
    fields->state = 0;
    fields->flags = (uint16_t)flags;
    fields->type = type;
    fields->block = b->block;
    fields->operand_count = count & LIMIT_OPERANDS;
    fields->operands = fields->note = 0;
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
    else if (operation->result_count == 1 && !op_is(operation->op, TRAIT_UNIQUE) && count &&
             count <= MOST_MERGEABLE_OPERANDS)
        result = build(b, operation->op, operation->types[0], operation->flags, operation->detail, in[0],
                       count > 1 ? in[1] : 0, count > 2 ? in[2] : 0);
    if (!result)
        return build_unfolded(b, operation, results);
    if (results)
        results[0] = result;
    return result;
}

static NEVER_INLINE value build_unique(builder *b, enum op op, type_id type, unsigned flags, uint32_t detail, value x,
                                       value y, value z)
{
    value in[] = {b->chain, x, y, z};
    uint32_t count = (uint32_t)(x != 0) + (y != 0) + (z != 0);
    if (!op_is(op, TRAIT_CHAINED) || op_is(op, TRAIT_TERMINATOR))
        return build_operation(b, &(struct operation){op, flags, detail, count, type != TYPE_NONE, in + 1, &type},
                               NULL);
    struct node fields;
    set_fields(&fields, b, op, type ? type : TYPE_CHAIN, flags, detail, 1 + count);
    if (UNLIKELY(b->f->last_serial + 1 >= b->f->room_end || z))
        make_room(b->f, 1, 1 + count);
    node_id node = occupy_unique(b->f, &fields, in, 1 + count, type ? TYPE_CHAIN : TYPE_NONE, false);
    b->chain = type ? node_at(b->f, node)->next_result : node;
    return type ? node : 0;
}

/* For a node that CSE leaves alone, whose types are `type` and those that every target has. */
ALWAYS_INLINE bool is_quick_unique(lgl_function *f, enum op op, type_id type, const value *in, uint32_t count)
{
    return is_shortcut_open(f, 2) && are_done(f, in, count) && shortcut_allows(f, op, type);
}

/* An atomic's legality is not in its types alone. */
value build_load(builder *b, type_id type, value address, union access access)
{
    value in[] = {b->chain, address};
    if (UNLIKELY(access.ordering || !is_quick_unique(b->f, OP_LOAD, type, in, 2)))
        return build_unique(b, OP_LOAD, type, 0, access.detail, address, 0, 0);
    struct node fields;
    set_fields(&fields, b, OP_LOAD, type, 0, access.detail, 2);
    node_id node = occupy_unique(b->f, &fields, in, 2, TYPE_CHAIN, true);
    b->chain = node_at(b->f, node)->next_result;
    return node;
}

void build_store(builder *b, value address, value x, union access access)
{
    value in[] = {b->chain, address, x};
    if (UNLIKELY(access.ordering || !is_quick_unique(b->f, OP_STORE, type_of(b, x), in, 3))) {
        build_unique(b, OP_STORE, TYPE_NONE, 0, access.detail, address, x, 0);
        return;
    }
    struct node fields;
    set_fields(&fields, b, OP_STORE, TYPE_CHAIN, 0, access.detail, 3);
    b->chain = occupy_node(b->f, &fields, in, 3, true);
}

static NEVER_INLINE value build_any_glued(builder *b, enum op op, value x, value y, value glue)
{
    type_id types[] = {type_of(b, x), TYPE_GLUE};
    return build_unfolded(b, &(struct operation){op, 0, 0, glue ? 3 : 2, 2, (value[]){x, y, glue}, types}, NULL);
}

ALWAYS_INLINE value build_glued_inline(builder *b, enum op op, value x, value y, value glue, uint32_t count)
{
    value in[] = {x, y, glue};
    if (UNLIKELY(!is_quick_unique(b->f, op, type_of(b, x), in, count)))
        return build_any_glued(b, op, x, y, glue);
    struct node fields;
    set_fields(&fields, b, op, type_of(b, x), 0, 0, count);
    return occupy_unique(b->f, &fields, in, count, TYPE_GLUE, true);
}

value build_glued(builder *b, enum op op, value x, value y, value glue)
{
    return glue ? build_glued_inline(b, op, x, y, glue, 3) : build_glued_inline(b, op, x, y, 0, 2);
}

static NEVER_INLINE value build_any(builder *b, enum op op, type_id type, unsigned flags, uint32_t detail, value x,
                                    value y, value z)
{
    if (op_is(op, TRAIT_UNIQUE))
        return build_unique(b, op, type, flags, detail, x, y, z);
    value in[] = {x, y, z};
    uint32_t count = z ? 3 : y ? 2 : 1;
    struct node fields;
    set_fields(&fields, b, op, type, flags, detail, count);
    value folded = may_fold(b, &fields, in, count) ? fold(b, &fields, in) : 0;
    if (folded)
        return folded;
    return count == 2 ? find_or_make(b->f, &fields, in, 2) : node_make_simple(b->f, &fields, in);
}

/* Whether the node is legal as it stands, and nothing has to be folded or allocated. Most that rules build are. */
ALWAYS_INLINE bool is_quick(const builder *b, const struct node *fields, const value *in, uint32_t count)
{
    return is_shortcut_open(b->f, 1) && takes_shortcut(b->f, fields, in, count) && !op_is(fields->op, TRAIT_UNIQUE) &&
           !may_fold(b, fields, in, count);
}

ALWAYS_INLINE value build_inline(builder *b, enum op op, type_id type, unsigned flags, uint32_t detail, value x,
                                 value y, value z, uint32_t count)
{
    value in[] = {x, y, z};
    struct node fields;
    set_fields(&fields, b, op, type, flags, detail, count);
    if (UNLIKELY(!is_quick(b, &fields, in, count)))
        return build_any(b, op, type, flags, detail, x, y, z);
    struct node *unused = unused_operand(b->f, in, count);
    if (unused)
        return unused->note = occupy_node(b->f, &fields, in, count, true);
    return find_or_place(b->f, &fields, in, count, true);
}

value build(builder *b, enum op op, type_id type, unsigned flags, uint32_t detail, value x, value y, value z)
{
    if (z)
        return build_inline(b, op, type, flags, detail, x, y, z, 3);
    if (y)
        return build_inline(b, op, type, flags, detail, x, y, 0, 2);
    return build_inline(b, op, type, flags, detail, x, 0, 0, 1);
}

/* The rarer ways are functions of their own, so that the commonest has few registers to save. */
static NEVER_INLINE value build_any_binary(builder *b, enum op op, value x, value y)
{
    return build_any(b, op, type_of(b, x), 0, 0, x, y, 0);
}

static NEVER_INLINE value build_hashed_binary(builder *b, enum op op, value x, value y)
{
    struct node fields;
    set_fields(&fields, b, op, type_of(b, x), 0, 0, 2);
    return find_or_place(b->f, &fields, (value[]){x, y}, 2, true);
}

static NEVER_INLINE value build_first_binary(builder *b, enum op op, value x, value y, struct node *unused)
{
    struct node fields;
    set_fields(&fields, b, op, type_of(b, x), 0, 0, 2);
    return unused->note = occupy_node(b->f, &fields, (value[]){x, y}, 2, true);
}

value build_binary(builder *b, enum op op, value x, value y)
{
    value in[] = {x, y};
    struct node fields;
    set_fields(&fields, b, op, type_of(b, x), 0, 0, 2);
    if (UNLIKELY(!is_quick(b, &fields, in, 2)))
        return build_any_binary(b, op, x, y);
    struct node *unused = unused_operand(b->f, in, 2);
    return unused ? build_first_binary(b, op, x, y, unused) : build_hashed_binary(b, op, x, y);
}

value build_both(builder *b, value first, value second)
{
    if (!second)
        return first;
    value in[] = {first, second};
    type_id types[] = {type_of(b, first), type_of(b, second)};
    return node_make(b->f, &(struct node_request){OP_BOTH, 0, 0, b->block, b->location, in, types, 2, 2});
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
