/* Graphs for the tests of dag/: written as text, or built by hand, and their nodes found again. */
#ifndef TESTS_GRAPHS_H
#define TESTS_GRAPHS_H

#include "dag/graph/build.h"
#include "dag/text/format.h"
#include "dag/verify/verify.h"
#include "tests/unit/harness.h"

#include <stdio.h>
#include <stdlib.h>

static inline const char *project_file(const char *path)
{
    const char *root = getenv("srcdir");
    FILE *file = fopen(scratch_format(context, "%s/%s", root ? root : ".", path), "rb");
    ck_assert_ptr_nonnull(file);
    struct text text = {.context = context};
    for (int c; (c = fgetc(file)) != EOF;)
        text_append(&text, &(char){(char)c}, 1);
    fclose(file);
    return text_string(&text);
}

static inline lgl_module *parsed(const char *text)
{
    return parse_module(context, "test.dag", text, strlen(text), NULL);
}

/* The first symbol's body, from text with no version line. */
static inline lgl_function *parsed_function(const char *text)
{
    return symbol_at(parsed(scratch_format(context, "dag 1\n%s", text)), 1)->function;
}

/* A function @f with only its entry block, which takes `count` values of one type and gives nothing. */
static inline builder new_function(type_id type, uint32_t count)
{
    type_id *types = SCRATCH(context, type_id, count);
    for (uint32_t i = 0; i < count; i++)
        types[i] = type;
    lgl_module *module = module_new(context);
    struct symbol *symbol = module_add(module, "f", SYMBOL_FUNCTION);
    symbol->signature = signature_of_types(context, types, count, NULL, 0);
    lgl_function *f = function_new(module, symbol);
    return builder_at(f, block_new(f, NULL, types, count));
}

static inline value param(const builder *b, uint32_t index)
{
    return result_at(b->f, block_at(b->f, 0)->params, index);
}

static inline value binary(builder *b, enum op op, value x, value y)
{
    return build(b, op, type_of(b, x), 0, 0, x, y, 0);
}

/* Gives the value a user that nothing merges or sweeps. */
static inline node_id keep(builder *b, value v)
{
    uint32_t number = b->f->pins.count;
    build(b, OP_PIN, TYPE_NONE, 0, number, v, 0, 0);
    return b->f->pins.items[number];
}

static inline void finish(builder *b)
{
    build_terminator(b, OP_RET, NULL, 0, NULL, 0);
}

/* Leaves free slots behind, so that later nodes get slots in the policy's order. */
static inline void scatter_slots(builder *b, enum reuse reuse, uint32_t count)
{
    slots_set_reuse(b->f, reuse, b->f->reuse_seed);
    node_id *junk = SCRATCH(context, node_id, count);
    for (uint32_t i = 0; i < count; i++)
        junk[i] = constant(b, type_int(context, 77), i);
    for (uint32_t i = 0; i < count; i++)
        node_delete(b->f, junk[i]);
}

/* The node of this operation that has `skipped` older ones. */
static inline node_id nth_node(lgl_function *f, enum op op, uint32_t skipped)
{
    const node_id *nodes = nodes_by_serial(f);
    for (uint32_t i = 0; i < f->node_count; i++)
        if (node_at(f, nodes[i])->op == op && !skipped--)
            return nodes[i];
    ck_abort_msg("too few %s nodes", op_table[op].name);
    return 0;
}

static inline node_id foreign_named(lgl_function *f, const char *name)
{
    FOR_EACH_NODE (f, n)
        if (op_table[node_at(f, n)->op].detail == DETAIL_FOREIGN &&
            !strcmp(blob_at(f, node_at(f, n)->detail).bytes, name))
            return n;
    ck_abort_msg("no node is named %s", name);
    return 0;
}

static inline uint32_t random_below(uint64_t *seed, uint32_t limit)
{
    return (uint32_t)(random_next(seed) % limit);
}

/* Check writes to a file for each assertion that passes, which is too slow for a property test's inner loop. */
#define REQUIRE(condition, ...)                                                                                        \
    do {                                                                                                               \
        if (!(condition))                                                                                              \
            ck_abort_msg(__VA_ARGS__);                                                                                 \
    } while (0)

#endif
