/* Copies a module through the public API alone: all that it reads, it builds again. */
#ifndef TESTS_API_COPY_H
#define TESTS_API_COPY_H

#include "tests/unit/embedder.h"

#include <stdio.h>

enum { MOST = 64 };

struct copier {
    lgl_module *from, *to;
    lgl_debug_entry old_entries[MOST], new_entries[MOST];
    size_t entry_count;
    lgl_function *old, *f;
    lgl_value values[8 * MOST]; /* by index in the old function */
    lgl_node effects[8 * MOST];
};

static inline size_t number_of_entry(struct copier *c, lgl_debug_entry entry)
{
    size_t i = 0;
    while (i < c->entry_count && c->old_entries[i] != entry)
        i++;
    ck_assert_uint_lt(i, MOST);
    c->old_entries[i] = entry;
    c->entry_count += i == c->entry_count;
    return i;
}

static inline void print_entry_text(struct copier *c, FILE *out, size_t number)
{
    lgl_debug_field fields[MOST];
    lgl_debug_entry entry = c->old_entries[number];
    const char *kind = lgl_debug_kind(context, entry);
    fprintf(out, "!%zu = %s!%s%s", number, lgl_debug_is_distinct(context, entry) ? "distinct " : "", kind,
            *kind ? "(" : "{");
    for (size_t i = 0, count = lgl_debug_fields(context, entry, fields, MOST); i < count; i++) {
        fprintf(out, "%s%s%s", i ? ", " : "", fields[i].name, *kind ? ": " : "");
        if (fields[i].text)
            fputs(fields[i].text, out);
        else
            fprintf(out, "!%zu", number_of_entry(c, fields[i].reference));
    }
    fputs(*kind ? ")\n" : "}\n", out);
}

/* `old_entries` holds those that the symbols and nodes mention. */
static inline void copy_entries(struct copier *c)
{
    struct page page = {0};
    FILE *out = open_memstream(&page.bytes, &page.size);
    for (size_t i = 0; i < c->entry_count; i++)
        print_entry_text(c, out, i);
    fclose(out);
    ASSERT_OK(lgl_debug_parse(c->to, page.bytes, page.size, c->new_entries, MOST));
    free(page.bytes);
}

static inline lgl_debug_entry copied_entry(struct copier *c, lgl_debug_entry entry)
{
    return entry ? c->new_entries[number_of_entry(c, entry)] : 0;
}

/* From its pieces, although the handle would serve. */
static inline lgl_signature copied_signature(lgl_signature old)
{
    if (!old)
        return 0;
    lgl_param params[MOST], results[MOST];
    size_t param_count = lgl_signature_params(context, old, params, MOST);
    size_t result_count = lgl_signature_results(context, old, results, MOST);
    lgl_signature made = lgl_signature_new(context, params, param_count, results, result_count);
    if (lgl_signature_is_variadic(context, old))
        made = lgl_signature_variadic(context, made, lgl_signature_fixed_count(context, old));
    return lgl_signature_with_convention(context, made, lgl_signature_convention(context, old));
}

static inline size_t index_in_old(struct copier *c, lgl_value old)
{
    size_t index = lgl_value_index(c->old, old);
    ck_assert_uint_lt(index, COUNT_OF(c->values));
    return index;
}

static inline lgl_value copied_value(struct copier *c, lgl_value old)
{
    lgl_value *known = &c->values[index_in_old(c, old)];
    if (!*known)
        ASSERT_OK(lgl_build(c->f, &lgl_read(c->old, old)->operation, known));
    return *known;
}

static inline void copy_place(struct copier *c, const lgl_node_info *info)
{
    lgl_node after[MOST];
    for (size_t i = 0; i < info->after_count; i++)
        after[i] = c->effects[index_in_old(c, info->after[i])];
    if (info->after_count)
        ASSERT_OK(lgl_set_after(c->f, after, info->after_count));
    if (info->scope)
        ASSERT_OK(lgl_set_scope(c->f, copied_entry(c, info->scope), info->location.line, info->location.column));
    else
        ASSERT_OK(lgl_set_location(c->f, info->location));
}

static inline void copy_operation(struct copier *c, const lgl_node_info *info, lgl_value *results)
{
    lgl_value in[MOST];
    lgl_operation o = info->operation;
    for (size_t i = 0; i < o.operand_count; i++)
        in[i] = copied_value(c, o.operands[i]);
    o.operands = in;
    if (o.op == LGL_OP_CALL || o.op == LGL_OP_INVOKE || o.op == LGL_OP_TAIL_CALL)
        o.detail = copied_signature(o.detail);
    if (o.op == LGL_OP_PIN)
        ck_assert(lgl_pin_values(c->f, in, o.operand_count));
    else if (o.op == LGL_OP_DEBUG_VALUE)
        ASSERT_OK(lgl_debug_variable(c->f, copied_entry(c, info->variable), info->fragment, o.data,
                                     o.data_size / sizeof(uint64_t), in[0]));
    else if (o.op == LGL_OP_PARAMS)
        for (size_t i = 0; i < o.result_count; i++)
            results[i] = lgl_block_param(c->f, info->block, i);
    else if (o.op != LGL_OP_ENTRY && o.op != LGL_OP_JOIN)
        ASSERT_OK(lgl_build(c->f, &o, results));
}

static inline void copy_node(struct copier *c, const lgl_node_info *info)
{
    lgl_value results[MOST] = {0};
    if (info->operation.op == LGL_OP_ENTRY)
        ASSERT_OK(lgl_block_enter(c->f, info->block));
    copy_place(c, info);
    copy_operation(c, info, results);
    for (size_t i = 0; i < info->operation.result_count; i++)
        c->values[index_in_old(c, info->results[i])] = results[i];
    c->effects[index_in_old(c, info->node)] = info->operation.successor_count ? 0 : lgl_last_effect(c->f);
}

static inline void note_entries(struct copier *c, const lgl_node_info *info)
{
    if (info->scope)
        number_of_entry(c, info->scope);
    if (info->variable)
        number_of_entry(c, info->variable);
}

static inline void visit_nodes(struct copier *c, void (*visit)(struct copier *, const lgl_node_info *))
{
    lgl_schedule *schedule = lgl_schedule_new(c->old);
    size_t block_count, count;
    const lgl_block *blocks = lgl_schedule_blocks(schedule, &block_count);
    for (size_t b = 0; b < block_count; b++) {
        const lgl_node *nodes = lgl_schedule_nodes(schedule, blocks[b], &count);
        for (size_t i = 0; i < count; i++)
            visit(c, lgl_read(c->old, nodes[i]));
    }
    lgl_schedule_free(schedule);
}

static inline void copy_blocks(struct copier *c)
{
    for (lgl_block block = 0; block < lgl_function_block_count(c->old); block++) {
        lgl_type types[MOST];
        size_t count = lgl_block_param_count(c->old, block);
        for (size_t i = 0; i < count; i++)
            types[i] = lgl_value_type(c->old, lgl_block_param(c->old, block, i));
        if (block)
            ck_assert_uint_eq(lgl_block_new(c->f, types, count), block);
        ASSERT_OK(lgl_block_set_name(c->f, block, lgl_block_name(c->old, block)));
    }
}

static inline void copy_symbol(struct copier *c, const lgl_symbol *symbol)
{
    lgl_symbol_details details;
    lgl_relocation relocations[MOST];
    ck_assert(lgl_module_details(c->from, symbol->name, &details));
    details.signature = copied_signature(details.signature);
    details.source_signature = copied_signature(details.source_signature);
    details.debug = copied_entry(c, details.debug);
    for (size_t i = 0; i < symbol->relocation_count; i++)
        ck_assert(lgl_module_relocation(c->from, symbol->name, i, &relocations[i]));
    if (symbol->function) {
        c->old = symbol->function;
        c->f = lgl_function_new(c->to, symbol->name, details.signature);
        memset(c->values, 0, sizeof c->values);
        copy_blocks(c);
        visit_nodes(c, copy_node);
    }
    ASSERT_OK(lgl_module_define(c->to, symbol, &details, relocations));
}

/* The symbols keep their order if each is mentioned only below its own line. */
static inline lgl_module *copy_module(lgl_module *from)
{
    struct copier c = {.from = from, .to = lgl_module_new(context)};
    lgl_symbol symbol;
    lgl_symbol_details details;
    for (lgl_module_property property = LGL_MODULE_TRIPLE; property <= LGL_MODULE_ABI; property++)
        ASSERT_OK(lgl_module_set(c.to, property, lgl_module_get(from, property)));
    for (size_t i = 0; lgl_module_symbol(from, i, &symbol); i++) {
        if (lgl_module_details(from, symbol.name, &details) && details.debug)
            number_of_entry(&c, details.debug);
        c.old = symbol.function;
        if (c.old)
            visit_nodes(&c, note_entries);
    }
    copy_entries(&c);
    for (size_t i = 0; lgl_module_symbol(from, i, &symbol); i++)
        copy_symbol(&c, &symbol);
    return c.to;
}

#endif
