/* What the spare bits of each promoted block parameter hold.
 *
 * A block may be lowered before its predecessors, so this is settled ahead of the engine, by foreseeing the extension
 * that every argument will have anyway. Branches then make it true, so a wrong guess costs an instruction and is never
 * unsound. The table starts with where each block's entries begin, and is empty if no parameter is promoted. */
#include "legalize/rules/lower.h"
#include "legalize/rules/rules.h"

enum { MOST_DEPTH = 3, MOST_ROUNDS = 4 };

static uint32_t *entry_for(const builder *b, block_id block, uint32_t index)
{
    uint32_t *table = b->engine->param_extensions.items;
    return &table[table[block] + index];
}

static uint32_t entry_count(const builder *b, block_id block)
{
    return (uint32_t)(entry_for(b, block + 1, 0) - entry_for(b, block, 0));
}

static enum extension foresee(builder *b, value v, uint32_t depth);

static enum extension foresee_arithmetic(builder *b, node_id id, uint32_t depth)
{
    const struct node *node = node_at(b->f, id);
    enum extension used = op_table[node->op].extension;
    if (used == EXTEND_NONE || op_table[node->op].shape > SHAPE_INT_BINARY || op_table[node->op].shape == SHAPE_OWN)
        return EXTEND_ANY;
    if (used || node->operand_count != 2)
        return result_extension(node->op, node->flags, used, used, used);
    return result_extension(node->op, node->flags, used, foresee(b, operand(b->f, id, 0), depth),
                            foresee(b, operand(b->f, id, 1), depth));
}

static enum extension foresee(builder *b, value v, uint32_t depth)
{
    node_id id = node_of(b->f, v);
    const struct node *node = node_at(b->f, id);
    switch (node->op) {
    case OP_CONST:
    case OP_UNDEF:
    case OP_ZEXT: return EXTEND_BOTH;
    case OP_SEXT: return EXTEND_SIGN;
    case OP_LOAD: return bits_of(b, v) % 8 ? EXTEND_ANY : EXTEND_ZERO;
    case OP_ICMP:
    case OP_FCMP: return b->target->scalar_truth == TRUTH_ALL_ONES ? EXTEND_SIGN : EXTEND_ZERO;
    case OP_PARAMS: return *entry_for(b, node->block, result_index(b->f, v));
    case OP_CALL: return param_extension(signature_at(b->context, node->detail)->results[result_index(b->f, v)]);
    case OP_SELECT:
        return depth ? foresee(b, operand(b->f, id, 1), depth - 1) & foresee(b, operand(b->f, id, 2), depth - 1)
                     : EXTEND_ANY;
    default: return depth ? foresee_arithmetic(b, id, depth - 1) : EXTEND_ANY;
    }
}

/* Keeps in each successor's entries only what this block's arguments have, and says whether that changed any. */
static bool narrow_by_arguments(builder *b, const struct block *block)
{
    bool changed = false;
    uint32_t next = block->terminator ? terminator_own_operands(b->f, block->terminator) : 0;
    for (uint32_t s = 0; s < block->successor_count; s++) {
        for (uint32_t i = 0; i < entry_count(b, block->successors[s]); i++, next++) {
            uint32_t *entry = entry_for(b, block->successors[s], i);
            uint32_t kept = *entry ? *entry & foresee(b, operand(b->f, block->terminator, next), MOST_DEPTH) : 0;
            changed |= kept != *entry;
            *entry = kept;
        }
    }
    return changed;
}

/* Every promoted parameter starts with both extensions, so that a loop can keep one. Says whether there is any. */
static bool start_table(builder *b, id_list *table)
{
    const struct signature *signature = signature_at(b->context, b->f->symbol->signature);
    bool has_promoted = false;
    for (block_id block = 0; block <= b->f->blocks.count; block++)
        VECTOR_PUSH(b->context, *table, 0);
    for (block_id block = 0; block < b->f->blocks.count; block++) {
        table->items[block] = table->count;
        for (value v = block_at(b->f, block)->params; v; v = node_at(b->f, v)->next_result) {
            enum extension extension = action_for(b, type_of(b, v)) == ACTION_PROMOTE ? EXTEND_BOTH : EXTEND_ANY;
            has_promoted |= block && extension;
            if (!block)
                extension = param_extension(signature->params[result_index(b->f, v)]);
            VECTOR_PUSH(b->context, *table, extension);
        }
    }
    table->items[b->f->blocks.count] = table->count;
    return has_promoted;
}

void settle_block_params(builder *b)
{
    bool changed = b->f->blocks.count > 1 && start_table(b, &b->engine->param_extensions);
    if (!changed)
        b->engine->param_extensions.count = 0;
    for (uint32_t round = 0; changed && round < MOST_ROUNDS; round++) {
        changed = false;
        for (block_id block = 0; block < b->f->blocks.count; block++)
            changed |= narrow_by_arguments(b, block_at(b->f, block));
    }
}

enum extension block_param_extension(const builder *b, block_id block, uint32_t index)
{
    enum extension extension = b->engine->param_extensions.count ? *entry_for(b, block, index) : EXTEND_ANY;
    return extension == EXTEND_BOTH ? EXTEND_ZERO : extension;
}

void append_arguments(builder *b, id_list *list, const value *arguments, uint32_t count)
{
    const struct block *block = block_at(b->f, b->block);
    uint32_t next = 0;
    for (uint32_t s = 0; b->engine->param_extensions.count && s < block->successor_count; s++)
        for (uint32_t i = 0; i < entry_count(b, block->successors[s]) && next < count; i++)
            append_legal_parts(b, list, arguments[next++], block_param_extension(b, block->successors[s], i));
    while (next < count)
        append_legal_parts(b, list, arguments[next++], EXTEND_ANY);
}
