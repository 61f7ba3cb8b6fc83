/* The folding builder. It folds constants and identities, finds equal nodes, and threads the chain, so that its users
 * can be naive. It checks no types: the verifier does. */
#ifndef DAG_BUILD_H
#define DAG_BUILD_H

#include "dag/graph/graph.h"

typedef struct builder {
    lgl_context *context;
    lgl_function *f;
    block_id block;
    uint32_t location;
    value chain; /* a chained operation takes this, and leaves its own here */
    /* Only for rules. */
    lgl_target *target;
    struct engine *engine;
} builder;

/* An operation with its chain left out. */
struct operation {
    enum op op;
    unsigned flags;
    uint32_t detail;
    uint32_t count, result_count;
    const value *in;
    const type_id *types; /* of the results */
};

/* A builder at the start of a block. */
builder builder_at(lgl_function *f, block_id block);
void builder_enter(builder *b, block_id block);

/* Builds any operation but a leaf, stores its results, and returns the first (0 if none). `results` may be NULL. */
value build_operation(builder *b, const struct operation *operation, value *results);

/* How a node starts: its operation, flags and type. It is one word, so that a builder's arguments fit in registers. */
typedef uint64_t node_head;

static inline node_head head_with(enum op op, unsigned flags, type_id type)
{
    return (uint16_t)op | flags << 16 | (uint64_t)type << 32;
}

value build_headed(builder *b, node_head head, uint32_t detail, value x, value y, value z);

/* The same for one result and up to three operands; those left over are 0. */
static inline value build(builder *b, enum op op, type_id type, unsigned flags, uint32_t detail, value x, value y,
                          value z)
{
    return build_headed(b, head_with(op, flags, type), detail, x, y, z);
}

/* The same for two operands and a result of the first one's type. */
value build_binary(builder *b, enum op op, value x, value y);
/* Returns 0 where that might fold, merge or allocate. So it cannot fail. */
value build_binary_if_plain(builder *b, enum op op, value x, value y);
/* For two results, which never fold. The second is the next result of the first. */
value build_paired(builder *b, node_head head, type_id second, value x, value y, value z);
/* The same for the two commonest chained operations. */
value build_load(builder *b, type_id type, value address, union access access);
void build_store(builder *b, value address, value x, union access access);
/* A member of a glued run, whose glue is its next result. The first of a run takes none. */
value build_glued(builder *b, enum op op, value x, value y, value glue);
/* A node that only gives these two as its results, so that one value can stand for both. */
value build_both(builder *b, value first, value second);
/* Ends the block. `in` holds the terminator's own operands and then the arguments of each successor. */
void build_terminator(builder *b, enum op op, const value *in, uint32_t count, const block_id *successors,
                      uint32_t successor_count);

/* Constants of any value type, cut to its width. A vector has the bits in every lane. */
value constant(builder *b, type_id type, uint64_t bits);
value constant_from_words(builder *b, type_id type, const uint64_t *words, uint32_t count);
/* Ones from bit `low` up to, but not including, bit `high`. */
value constant_ones(builder *b, type_id type, uint32_t low, uint32_t high);
value undefined(builder *b, type_id type);
value address_of(builder *b, const struct symbol *symbol);
value address_of_block(builder *b, block_id block);

value build_shuffle(builder *b, value x, value y, const uint32_t *mask, uint32_t lanes);
/* The detail for a foreign node. */
blob_id foreign_detail(lgl_function *f, const char *name, const void *payload, size_t size);

static inline type_id type_of(const builder *b, value v)
{
    return value_type(b->f, v);
}

/* The results of an operation, from the value that building it returned. The second is 0 if it has none. */
static inline value first_of(const builder *b, value v)
{
    return node_at(b->f, v)->op == OP_BOTH ? operand(b->f, v, 0) : v;
}

static inline value second_of(const builder *b, value v)
{
    value next = node_at(b->f, v)->op == OP_BOTH ? operand(b->f, v, 1) : node_at(b->f, v)->next_result;
    return type_of(b, next) == TYPE_CHAIN ? 0 : next;
}

static inline bool is_constant(const builder *b, value v)
{
    return node_at(b->f, v)->op == OP_CONST;
}

/* Whether it is a constant below 2^64, and which. */
bool is_small_constant(const builder *b, value v, uint64_t *bits);
bool is_all_ones(const builder *b, value v);

static inline bool is_zero(const builder *b, value v)
{
    uint64_t bits = node_at(b->f, v)->bits;
    if (!is_constant(b, v) || !bits)
        return is_constant(b, v);
    return type_at(b->context, type_of(b, v))->bits > 64 && is_small_constant(b, v, &bits) && !bits;
}

static inline uint64_t low_bits_mask(uint32_t bits)
{
    return bits < 64 ? ((uint64_t)1 << bits) - 1 : UINT64_MAX;
}

#endif
