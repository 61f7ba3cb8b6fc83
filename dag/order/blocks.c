/* The order of blocks, and their dominators by Lengauer and Tarjan's algorithm with plain path compression. */
#include "dag/order/order.h"

/* A depth-first walk. Its pre-order numbers start at 1, so that 0 can mean none. */
struct walk {
    lgl_function *f;
    uint32_t *number; /* by block */
    block_id *block;  /* by number */
    uint32_t *parent; /* by number */
    uint32_t *taken;  /* by block: how many successors the walk has tried */
    block_id *blocks;
    uint32_t numbered, finished;
};

static void discover(struct walk *walk, block_id block, uint32_t parent)
{
    walk->number[block] = ++walk->numbered;
    walk->block[walk->numbered] = block;
    walk->parent[walk->numbered] = parent;
}

static void reverse(block_id *blocks, uint32_t count)
{
    for (uint32_t i = 0; i < count / 2; i++) {
        block_id first = blocks[i];
        blocks[i] = blocks[count - 1 - i];
        blocks[count - 1 - i] = first;
    }
}

/* Appends what `root` newly reaches. Trying the last successor first puts the first one next to its branch. */
static void walk_from(struct walk *walk, block_id root)
{
    uint32_t start = walk->finished;
    discover(walk, root, 0);
    for (uint32_t at = walk->number[root]; at;) {
        block_id id = walk->block[at];
        const struct block *block = block_at(walk->f, id);
        if (walk->taken[id] == block->successor_count) {
            walk->blocks[walk->finished++] = id;
            at = walk->parent[at];
            continue;
        }
        block_id next = block->successors[block->successor_count - ++walk->taken[id]];
        if (!walk->number[next]) {
            discover(walk, next, at);
            at = walk->numbered;
        }
    }
    reverse(walk->blocks + start, walk->finished - start);
}

static uint32_t *zeros(lgl_function *f, size_t count)
{
    return SCRATCH_ZEROED(f->context, uint32_t, count);
}

static struct block_order walk_all(struct walk *walk, lgl_function *f)
{
    uint32_t count = f->blocks.count;
    *walk = (struct walk){.f = f,
                          .number = zeros(f, count),
                          .block = zeros(f, count + 1),
                          .parent = zeros(f, count + 1),
                          .taken = zeros(f, count),
                          .blocks = zeros(f, count)};
    if (count)
        walk_from(walk, 0);
    uint32_t reachable_count = walk->finished;
    for (block_id block = 1; block < count; block++)
        if (!walk->number[block])
            walk_from(walk, block);
    uint32_t *rank = zeros(f, count);
    for (uint32_t i = 0; i < count; i++)
        rank[walk->blocks[i]] = i;
    return (struct block_order){walk->blocks, rank, count, reachable_count};
}

struct block_order order_blocks(lgl_function *f)
{
    static const uint32_t only_the_entry[] = {0};
    if (f->blocks.count == 1)
        return (struct block_order){only_the_entry, only_the_entry, 1, 1};
    struct walk walk;
    return walk_all(&walk, f);
}

struct edge {
    uint32_t from, next;
};

/* The edges among the reachable blocks, listed by their targets. All is by pre-order number. */
struct incoming {
    uint32_t *first;
    VECTOR(struct edge) edges;
};

static struct incoming incoming_edges(const struct walk *walk, uint32_t count)
{
    struct incoming in = {.first = zeros(walk->f, count + 1)};
    SCRATCH_PUSH(walk->f->context, in.edges, (struct edge){0});
    for (uint32_t from = 1; from <= count; from++) {
        const struct block *block = block_at(walk->f, walk->block[from]);
        for (uint32_t i = 0; i < block->successor_count; i++) {
            uint32_t to = walk->number[block->successors[i]];
            SCRATCH_PUSH(walk->f->context, in.edges, (struct edge){from, in.first[to]});
            in.first[to] = in.edges.count - 1;
        }
    }
    return in;
}

/* The part of the walk's tree whose semidominators are known. */
struct forest {
    uint32_t *semi, *ancestor, *least, *path;
};

/* The vertex with the least semidominator between `v` and its root, the root left out. */
static uint32_t least_above(const struct forest *forest, uint32_t v)
{
    uint32_t depth = 0;
    for (uint32_t at = v; forest->ancestor[forest->ancestor[at]]; at = forest->ancestor[at])
        forest->path[depth++] = at;
    while (depth) {
        uint32_t at = forest->path[--depth], above = forest->ancestor[at];
        if (forest->semi[forest->least[above]] < forest->semi[forest->least[at]])
            forest->least[at] = forest->least[above];
        forest->ancestor[at] = forest->ancestor[above];
    }
    return forest->least[v];
}

static const uint32_t *immediate_dominators(const struct walk *walk, uint32_t count)
{
    lgl_function *f = walk->f;
    struct incoming in = incoming_edges(walk, count);
    struct forest forest = {zeros(f, count + 1), zeros(f, count + 1), zeros(f, count + 1), zeros(f, count + 1)};
    uint32_t *dominator = zeros(f, count + 1), *bucket = zeros(f, count + 1), *next_in_bucket = zeros(f, count + 1);
    for (uint32_t v = 1; v <= count; v++)
        forest.semi[v] = forest.least[v] = v;
    for (uint32_t w = count; w > 1; w--) {
        for (uint32_t edge = in.first[w]; edge; edge = in.edges.items[edge].next) {
            uint32_t semi = forest.semi[least_above(&forest, in.edges.items[edge].from)];
            forest.semi[w] = semi < forest.semi[w] ? semi : forest.semi[w];
        }
        next_in_bucket[w] = bucket[forest.semi[w]];
        bucket[forest.semi[w]] = w;
        uint32_t parent = forest.ancestor[w] = walk->parent[w];
        for (uint32_t v = bucket[parent]; v; v = next_in_bucket[v]) {
            uint32_t least = least_above(&forest, v);
            dominator[v] = forest.semi[least] < forest.semi[v] ? least : parent;
        }
        bucket[parent] = 0;
    }
    for (uint32_t w = 2; w <= count; w++)
        if (dominator[w] != forest.semi[w])
            dominator[w] = dominator[dominator[w]];
    return dominator;
}

struct dominators dominators_of(lgl_function *f)
{
    struct walk walk;
    struct block_order order = walk_all(&walk, f);
    const uint32_t *dominator = immediate_dominators(&walk, order.reachable_count);
    block_id *parent = zeros(f, order.count);
    uint32_t *first = zeros(f, order.count), *size = zeros(f, order.count), *given = zeros(f, order.count);
    for (uint32_t i = order.count; i--;) {
        block_id block = order.blocks[i];
        parent[block] = i && i < order.reachable_count ? walk.block[dominator[walk.number[block]]] : NO_BLOCK;
        size[block]++;
        if (parent[block] != NO_BLOCK)
            size[parent[block]] += size[block];
    }
    for (uint32_t i = 1; i < order.reachable_count; i++) {
        block_id block = order.blocks[i];
        first[block] = first[parent[block]] + 1 + given[parent[block]];
        given[parent[block]] += size[block];
    }
    return (struct dominators){order, parent, first, size};
}

bool dominates(const struct dominators *dominators, block_id above, block_id below)
{
    const struct block_order *order = &dominators->order;
    if (order->rank[above] > order->rank[below])
        return false;
    return order->rank[below] >= order->reachable_count ||
           dominators->first[below] - dominators->first[above] < dominators->size[above];
}
