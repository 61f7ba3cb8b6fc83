/* What the verifier's files share: the thing being checked, how to refuse it, and tests of types. */
#ifndef DAG_VERIFY_CHECKER_H
#define DAG_VERIFY_CHECKER_H

#include "dag/order/order.h"
#include "dag/support/text.h"
#include "dag/verify/verify.h"

struct checker {
    lgl_context *context;
    lgl_function *f;
    enum verify_mode mode;
    struct blame *blame;        /* or NULL */
    block_id block;             /* or NO_BLOCK */
    node_id node;               /* 0 for an operation that is not built yet, or for a whole block */
    struct operation operation; /* the node's, with its chain left out */
};

static inline struct checker checker_new(lgl_function *f, enum verify_mode mode)
{
    return (struct checker){.context = f->context, .f = f, .mode = mode, .block = NO_BLOCK};
}

_Noreturn void reject(const struct checker *c, const char *format, ...) PRINTF_LIKE(2);
/* Unless it holds: "OP `rule`, but here it is (TYPES) -> (TYPES)". */
_Noreturn void reject_types(const struct checker *c, const char *rule);

static inline void require(const struct checker *c, bool holds, const char *rule)
{
    if (UNLIKELY(!holds))
        reject_types(c, rule);
}

/* The detail, which a message calls `what`, must be in this range. */
void check_number(const struct checker *c, const char *what, uint32_t least, uint32_t most);

void check_operation(const struct checker *c);
void check_vector_operation(const struct checker *c);
void check_regrouping(const struct checker *c);
void check_memory_operation(const struct checker *c);
void check_boundary(const struct checker *c);
void check_successors(const struct checker *c, const block_id *successors, uint32_t count);
/* The terminator against its successors and the function's signature. */
void check_edges(const struct checker *c, const block_id *successors, uint32_t count);
/* These two make the node the checker's. The first leaves its operation in the scratch arena. */
void check_node(struct checker *c, node_id node);
void check_links(struct checker *c, node_id node);

/* The nodes of which a block has at most one, or 0. The last call is an invoke or a tail call. */
struct specials {
    node_id landing_pad, last_call;
};

void check_unwinding(struct checker *c, const struct specials *specials, const struct dominators *dominators);

/* What is wrong with it, or NULL. */
const char *signature_fault(const lgl_context *context, const struct signature *signature);
/* What a message calls the value. */
const char *checked_name(const struct checker *c, value v);

static inline void turn_to_block(struct checker *c, block_id block, node_id node)
{
    c->block = block;
    c->node = node;
}

/* An operand's type and a result's: TYPE_NONE where there is none, so that a rule may test counts last. */
static inline type_id in(const struct checker *c, uint32_t index)
{
    return index < c->operation.count ? value_type(c->f, c->operation.in[index]) : TYPE_NONE;
}

static inline type_id out(const struct checker *c, uint32_t index)
{
    return index < c->operation.result_count ? c->operation.types[index] : TYPE_NONE;
}

static inline bool has_counts(const struct checker *c, uint32_t operands, uint32_t results)
{
    return c->operation.count == operands && c->operation.result_count == results;
}

static inline bool is_kind(const struct checker *c, type_id type, enum type_kind kind)
{
    return type_at(c->context, type)->kind == kind;
}

static inline uint32_t lanes_of(const struct checker *c, type_id type)
{
    return type_at(c->context, type)->lanes;
}

static inline uint32_t bits_of(const struct checker *c, type_id type)
{
    return type_at(c->context, type)->bits;
}

static inline uint64_t total_bits_of(const struct checker *c, type_id type)
{
    return (uint64_t)bits_of(c, type) * (lanes_of(c, type) ? lanes_of(c, type) : 1);
}

static inline bool is_scalar(const struct checker *c, type_id type, enum type_kind kind)
{
    return is_kind(c, type, kind) && !lanes_of(c, type);
}

/* Of this kind, with as many lanes as `shape` has. */
static inline bool is_like(const struct checker *c, type_id type, enum type_kind kind, type_id shape)
{
    return is_kind(c, type, kind) && lanes_of(c, type) == lanes_of(c, shape);
}

static inline bool is_value_type(const lgl_context *context, type_id type)
{
    enum type_kind kind = type_at(context, type)->kind;
    return kind == KIND_INT || kind == KIND_FLOAT || kind == KIND_PTR;
}

static inline bool is_power_of_two(uint64_t number)
{
    return number && !(number & (number - 1));
}

#endif
