/* A function: one acyclic graph of nodes in blocks.
 *
 * Nodes live in a flat array of slots, and a value is a slot's index. A node's own slot is its first result; each
 * later result has a small slot of its own that points back. So a value is one word with a type and a use list.
 * Slots are reused, and the arrays move when a node is made: keep indices, not pointers, and order by serial. */
#ifndef DAG_GRAPH_H
#define DAG_GRAPH_H

#include "dag/graph/module.h"
#include "dag/graph/ops.h"

typedef uint32_t value;    /* 0 is none */
typedef uint32_t node_id;  /* also the node's first result */
typedef uint32_t block_id; /* 0 is the function's entry, which nothing branches to */
typedef uint32_t blob_id;

#define NO_BLOCK UINT32_MAX
#define UNDEFINED_LANE UINT32_MAX

/* An operation of a fixed shape has at most MOST_FIXED_OPERANDS; a call or a `build` may have up to LIMIT_OPERANDS. */
enum { MOST_FIXED_OPERANDS = 6, LIMIT_OPERANDS = (1 << 21) - 1 };

struct node {
    uint16_t op;
    uint16_t flags;
    type_id type;
    block_id block;
    union {
        uint32_t location;
        uint32_t result_index; /* of a later result */
    };
    uint32_t serial; /* tells it from every other tenant of any slot, and is higher in a later one; 0 in a free slot */
    unsigned pass_state : 8; /* room for a pass's own use; see `struct heredity` */
    unsigned is_crowded : 1; /* this value has too many users to look through: see cse.h */
    unsigned is_merging : 1; /* its users are moving to its twin */
    unsigned is_hashed : 1;  /* it is in the CSE table, unless that has been dropped */
    unsigned operand_count : 21;
    uint32_t first_use;
    value next_result;
    union {
        struct {
            uint32_t operands; /* the first of its entries in `uses` */
            uint32_t detail;
        };
        uint64_t bits; /* a constant of up to 64 bits a lane, zero-extended; a wider one's blob */
        struct {
            node_id owner;      /* of a later result */
            uint32_t pass_word; /* more room for a pass, in a later result or a `parts` node */
        };
    };
};

/* One operand of one node, linked among the uses of its value. */
struct use {
    value value;
    node_id user;
    uint32_t previous, next;
};

struct block {
    const char *name; /* or NULL */
    node_id entry;
    node_id params; /* 0 if it has none; the entry block's are the function's */
    node_id terminator;
    uint32_t successor_count;
    const block_id *successors;
};

/* Where a node came from. Its parts inherit it. Location 0 is nowhere. */
struct location {
    uint32_t line, column;
    uint32_t scope; /* debug information; 0 for none */
    void *origin;   /* the front end's own instruction, or NULL; never printed */
};

struct source_place {
    uint32_t line, column, scope;
};

struct blob {
    const void *bytes; /* aligned to 8, and stays where it is */
    size_t size;
};

/* Hears what replacing and deleting do. It may not build, replace or delete. */
struct listener {
    /* One operand of `user` changed. */
    void (*updated)(struct listener *listener, node_id user, value from, value to);
    /* `node` is about to go. CSE merged it into `twin`, which has its users now; or else `twin` is 0. */
    void (*deleted)(struct listener *listener, node_id node, node_id twin);
    struct listener *next;
};

enum reuse { REUSE_LIFO, REUSE_FIFO, REUSE_NEVER, REUSE_RANDOM };

enum { POOLED_OPERANDS = 4 };

/* A leaf is born with this `pass_state`, and any other node with 0. But a pass may ask that a node of `block` inherit
 * it from operands that all have it, if its operation allows each of their types and its own. A root, a call, an
 * atomic, and a node with no operands or over two results never do. */
enum { HEREDITARY_STATE = 1 << 2 };

struct heredity {
    block_id block;          /* or NO_BLOCK */
    const uint32_t *allowed; /* by operation: masks of types */
    const id_list *masks;    /* by type */
};

struct lgl_function {
    lgl_context *context;
    lgl_module *module;
    struct symbol *symbol;
    VECTOR(struct node) nodes;
    VECTOR(struct use) uses;
    VECTOR(struct block) blocks;
    /* Location n is at n - 1 of each, if they reach that far: most functions have only one of the two, or neither. */
    VECTOR(struct source_place) places;
    VECTOR(void *) origins;
    uint32_t location_count;
    VECTOR(struct blob) blobs; /* blob n is at n - 1 */
    id_list pins;              /* the `pin` node with detail n is at n */
    struct index cse, blob_index;
    struct arena arena;
    struct listener *listeners;
    struct owned *client; /* what the public API keeps about it, or NULL; freed with it */
    id_list *new_roots;   /* if set, each new terminator, `params`, pin and debug value is added to it */

    struct heredity heredity;
    uint32_t node_count; /* live nodes */
    uint32_t last_serial;
    uint32_t room_end;             /* nodes up to this serial need no allocation and are within the budget */
    node_id first_free, last_free; /* slots_set_reuse finds the last, which REUSE_LIFO does not keep */
    uint32_t free_operands[POOLED_OPERANDS + 1]; /* free runs in `uses`, by length */
    enum reuse reuse;
    uint64_t reuse_seed;
    bool is_reordered;   /* slot order, serial order and the order of dependence may differ */
    bool cse_dropped;    /* by cse_drop; the next use of the table rebuilds it */
    bool has_pass_marks; /* a pass has used the nodes' room, and the next must clear it */
    bool has_debug_values, has_undef;
    bool locations_are_in_order; /* their numbers follow the source, whether or not they say anything */
    bool glue_blind;             /* a deliberate fault, for the searches of a public schedule */
    uint32_t failed_location;    /* of the node that broke it */
    bool broken;                 /* a failure left it half rewritten: it can only be freed */
};

/* An empty body for a function symbol, with no blocks yet. */
lgl_function *function_new(lgl_module *module, struct symbol *symbol);
/* Frees the body. The symbol stays. */
void function_free(lgl_function *f);
/* Gives back the room for more nodes. */
void function_trim(lgl_function *f);
/* Frees the CSE table until it is next needed. */
void cse_drop(lgl_function *f);
/* Closes up a graph that is mostly free slots. Nodes up to that serial keep theirs. */
void function_compact(lgl_function *f, uint32_t last_fixed_serial);
/* Points the blocks and pins at the slots that their nodes have moved to. */
void function_move_roots(lgl_function *f, const uint32_t *moved);
/* Makes room for about that many more nodes. */
void function_reserve(lgl_function *f, uint32_t nodes);

/* A block with its `entry` node and, if there are any types, its `params`. The name is copied, and may be NULL. */
block_id block_new(lgl_function *f, const char *name, const type_id *param_types, uint32_t param_count);
void block_set_successors(lgl_function *f, block_id block, const block_id *successors, uint32_t count);
/* How many of a terminator's operands, the chain included, come before its successors' arguments. */
uint32_t terminator_own_operands(const lgl_function *f, node_id terminator);

uint32_t location_new(lgl_function *f, struct location location);
/* Equal bytes get equal ids. */
blob_id blob_intern(lgl_function *f, const void *bytes, size_t size);

/* A node to be made, with every operand and result spelled out, chains too. */
struct node_request {
    enum op op;
    unsigned flags;
    uint64_t detail; /* or a constant's `bits` */
    block_id block;
    uint32_t location;
    const value *operands;
    const type_id *types;
    uint32_t operand_count, result_count;
};

/* The equal node if CSE finds one, or else a new one; nothing is folded or checked. A terminator, `params` or `pin`
 * takes its place in its block or in `pins`. */
node_id node_make(lgl_function *f, const struct node_request *request);
/* The same, faster, for one result. */
node_id node_make_simple(lgl_function *f, const struct node *fields, const value *operands);

/* Makes every user of `from` use `to`, which must not depend on it. Users that become equal to other nodes are merged
 * into them and deleted, and so on through their users. `from` stays, unused. */
void replace_all_uses(lgl_function *f, value from, value to);
/* Changes one operand, and merges as above. */
void replace_operand(lgl_function *f, node_id user, uint32_t index, value to);
/* Of a node with no users. */
void node_delete(lgl_function *f, node_id node);
/* Deletes what no terminator or pin needs. A debug value keeps nothing alive: it becomes undef. */
void function_sweep(lgl_function *f);
/* All live nodes by rising serial, in the scratch arena; there are `node_count`. */
node_id *nodes_by_serial(lgl_function *f);
/* The same in the order of their slots, on which nothing that is printed may depend. */
node_id *nodes_by_slot(lgl_function *f);

/* Under AddressSanitizer, a checking build poisons free slots. These lift and restore that. */
void slots_unpoison(lgl_function *f);
void slots_poison(lgl_function *f);
void slots_set_reuse(lgl_function *f, enum reuse reuse, uint64_t seed);

#define FOR_EACH_NODE(f, n)                                                                                            \
    for (node_id n = 1; n < (f)->nodes.count; n++)                                                                     \
        if (node_at(f, n)->op < OP_COUNT)
#define FOR_EACH_RESULT(f, v, n) for (value v = first_result(f, n); v; v = node_at(f, v)->next_result)
#define FOR_EACH_USE(f, u, v) for (uint32_t u = node_at(f, v)->first_use; u; u = use_at(f, u)->next)

static inline struct node *node_at(const lgl_function *f, value v)
{
    return &f->nodes.items[v];
}

/* Due after a change to the budget. */
static inline void forget_room(lgl_function *f)
{
    f->room_end = 0;
}

static inline struct use *use_at(const lgl_function *f, uint32_t use)
{
    return &f->uses.items[use];
}

static inline struct block *block_at(const lgl_function *f, block_id block)
{
    return &f->blocks.items[block];
}

static inline struct blob blob_at(const lgl_function *f, blob_id blob)
{
    return f->blobs.items[blob - 1];
}

static inline struct location location_at(const lgl_function *f, uint32_t location)
{
    struct source_place place =
        location - 1 < f->places.count ? f->places.items[location - 1] : (struct source_place){0};
    return (struct location){place.line, place.column, place.scope,
                             location - 1 < f->origins.count ? f->origins.items[location - 1] : NULL};
}

static inline node_id node_of(const lgl_function *f, value v)
{
    return node_at(f, v)->op == OP_RESULT ? node_at(f, v)->owner : v;
}

static inline uint32_t result_index(const lgl_function *f, value v)
{
    return node_at(f, v)->op == OP_RESULT ? node_at(f, v)->result_index : 0;
}

static inline type_id value_type(const lgl_function *f, value v)
{
    return node_at(f, v)->type;
}

static inline value operand(const lgl_function *f, node_id node, uint32_t index)
{
    return use_at(f, node_at(f, node)->operands + index)->value;
}

/* 0 for node 0, or a node with no results. */
static inline value first_result(const lgl_function *f, node_id node)
{
    return value_type(f, node) ? node : 0;
}

/* These two walk the results: to visit them all, use FOR_EACH_RESULT. */
uint32_t result_count(const lgl_function *f, node_id node);
value result_at(const lgl_function *f, node_id node, uint32_t index);

static inline bool node_is_used(const lgl_function *f, node_id node)
{
    for (value v = node; v; v = node_at(f, v)->next_result)
        if (node_at(f, v)->first_use)
            return true;
    return false;
}

/* Whether the code uses it: debug values do not count, but for a leaf. */
static inline bool value_is_needed(const lgl_function *f, value v)
{
    if (!f->has_debug_values || node_at(f, v)->block == NO_BLOCK)
        return node_at(f, v)->first_use;
    FOR_EACH_USE (f, u, v)
        if (node_at(f, use_at(f, u)->user)->op != OP_DEBUG_VALUE)
            return true;
    return false;
}

static inline uint32_t word_count(uint32_t bits)
{
    return (bits + 63) / 64;
}

/* A constant's bits (one lane's), low word first, with zeros above. A short one's words move with the nodes. */
static inline const uint64_t *constant_words(const lgl_function *f, value v)
{
    const struct node *node = node_at(f, v);
    return type_at(f->context, node->type)->bits <= 64 ? &node->bits : blob_at(f, (blob_id)node->bits).bytes;
}

/* For each lane of the result, its source, or UNDEFINED_LANE. */
static inline const uint32_t *shuffle_mask(const lgl_function *f, node_id shuffle)
{
    return blob_at(f, node_at(f, shuffle)->detail).bytes;
}

#endif
