/* A whole backend for a toy machine: 16-bit registers, no carry flag, and one compare. It compiles a function on
 * 128-bit integers, prints the instructions, and runs them. docs/embedding.md goes through it. */
#include <legalize/legalize.h>

#include <stdio.h>
#include <string.h>

enum { REGISTERS = 1024, MOST_INSTRUCTIONS = 1024, MOST_BLOCKS = 16, LIMBS = 8 };

/* The machine's opcodes are a few of the library's. `to` is a register, or the block that a branch goes to. */
static struct instruction {
    lgl_op op;
    size_t to, x, y;
} program[MOST_INSTRUCTIONS];
static size_t length, block_starts[MOST_BLOCKS];

/* 1. Describe the machine, and the shape of code that is easiest to emit. It has only the base set of operations. */
static lgl_options *describe_machine(lgl_context *context)
{
    lgl_target *target = lgl_target_new(context, "toy");
    lgl_target_add_legal(target, lgl_type_int(context, 16));
    lgl_target_set(target, LGL_TARGET_POINTER_BITS, 16);
    lgl_target_set(target, LGL_TARGET_BLOCK_PARAMS, LGL_PARAMS_AS_COPIES);
    lgl_target_set(target, LGL_TARGET_INT_TESTS, 1 << LGL_TEST_LESS);
    lgl_target_set(target, LGL_TARGET_NO_SWITCH, true);
    for (lgl_op op = 0; op < LGL_OP_COUNT; op++)
        if (!lgl_op_is_base(op))
            lgl_target_add_lack(target, op, 0);
    return lgl_options_new(target);
}

/* 2. Build i128 fibonacci(i16 n), for n from 1. A mistake here sticks, and lgl_legalize reports it. */
static lgl_function *build_fibonacci(lgl_context *context)
{
    lgl_type i16 = lgl_type_int(context, 16), i128 = lgl_type_int(context, 128);
    lgl_signature signature = lgl_signature_new(context, &(lgl_param){.type = i16}, 1, &(lgl_param){.type = i128}, 1);
    lgl_function *f = lgl_function_new(lgl_module_new(context), "fibonacci", signature);
    lgl_block next[] = {lgl_block_new(f, (lgl_type[]){i16, i128, i128}, 3), lgl_block_new(f, NULL, 0)};
    lgl_block loop = next[0], done = next[1];
    lgl_value start[] = {lgl_block_param(f, 0, 0), lgl_constant(f, i128, 0), lgl_constant(f, i128, 1)};
    lgl_operation jump = {
        .op = LGL_OP_BR, .operands = start, .operand_count = 3, .successors = next, .successor_count = 1};
    lgl_build(f, &jump, NULL);

    lgl_block_enter(f, loop);
    lgl_value left = lgl_apply(f, LGL_OP_SUB, i16, lgl_block_param(f, loop, 0), lgl_constant(f, i16, 1));
    lgl_value current = lgl_block_param(f, loop, 2);
    lgl_value again[] = {left, left, current, lgl_apply(f, LGL_OP_ADD, i128, lgl_block_param(f, loop, 1), current)};
    lgl_operation fork = {
        .op = LGL_OP_BR_IF, .operands = again, .operand_count = 4, .successors = next, .successor_count = 2};
    lgl_build(f, &fork, NULL);

    lgl_block_enter(f, done);
    lgl_build(f, &(lgl_operation){.op = LGL_OP_RET, .operands = &current, .operand_count = 1}, NULL);
    return f;
}

/* 3. Emit. Each value has a register of its own, above those for the results. */
static void emit(lgl_op op, size_t to, size_t x, size_t y)
{
    printf("%3zu: %-6s %zu, %zu, %zu\n", length, lgl_op_name(op), to, x, y);
    program[length++] = (struct instruction){op, to, x, y};
}

/* A constant is in no block, so it is loaded where it is used. */
static size_t register_of(lgl_function *f, lgl_value value)
{
    const lgl_operation *definition = &lgl_read(f, value)->operation;
    if (definition->op == LGL_OP_CONST)
        emit(LGL_OP_CONST, LIMBS + lgl_value_index(f, value), (size_t)*(const uint64_t *)definition->data, 0);
    return LIMBS + lgl_value_index(f, value);
}

static void emit_node(lgl_function *f, const lgl_node_info *node)
{
    const lgl_operation *o = &node->operation;
    if (o->op == LGL_OP_BR || o->op == LGL_OP_RET) {
        for (size_t i = 0; i < o->operand_count; i++) { /* freeze is a copy */
            size_t to = o->op == LGL_OP_BR ? register_of(f, lgl_block_param(f, *o->successors, i)) : i;
            emit(LGL_OP_FREEZE, to, register_of(f, o->operands[i]), 0);
        }
        emit(o->op, o->successor_count ? *o->successors : 0, 0, 0);
    } else if (o->op == LGL_OP_BR_IF) {
        emit(LGL_OP_BR_IF, o->successors[0], register_of(f, o->operands[0]), 0);
        emit(LGL_OP_BR, o->successors[1], 0, 0);
    } else if (o->operand_count) {
        size_t x = register_of(f, o->operands[0]);
        emit(o->op, register_of(f, node->results[0]), x, register_of(f, o->operands[o->operand_count - 1]));
    }
}

static void emit_function(lgl_function *f)
{
    lgl_schedule *schedule = lgl_schedule_new(f);
    size_t block_count, count;
    const lgl_block *blocks = lgl_schedule_blocks(schedule, &block_count);
    for (size_t b = 0; b < block_count; b++) {
        block_starts[blocks[b]] = length;
        const lgl_node *nodes = lgl_schedule_nodes(schedule, blocks[b], &count);
        for (size_t i = 0; i < count; i++)
            emit_node(f, lgl_read(f, nodes[i]));
    }
    lgl_schedule_free(schedule);
}

/* 4. Run. False if it meets an instruction that the machine lacks. */
static bool run(uint16_t *r)
{
    for (const struct instruction *next = program;;) {
        struct instruction i = *next++;
        switch (i.op) {
        case LGL_OP_CONST: r[i.to] = (uint16_t)i.x; break;
        case LGL_OP_FREEZE: r[i.to] = r[i.x]; break;
        case LGL_OP_ADD: r[i.to] = (uint16_t)(r[i.x] + r[i.y]); break;
        case LGL_OP_SUB: r[i.to] = (uint16_t)(r[i.x] - r[i.y]); break;
        case LGL_OP_AND: r[i.to] = r[i.x] & r[i.y]; break;
        case LGL_OP_OR: r[i.to] = r[i.x] | r[i.y]; break;
        case LGL_OP_XOR: r[i.to] = r[i.x] ^ r[i.y]; break;
        case LGL_OP_ICMP: r[i.to] = r[i.x] < r[i.y]; break;
        case LGL_OP_BR: next = program + block_starts[i.to]; break;
        case LGL_OP_BR_IF: next = r[i.x] ? program + block_starts[i.to] : next; break;
        default: return i.op == LGL_OP_RET;
        }
    }
}

int main(void)
{
    lgl_context *context = lgl_context_new(NULL);
    lgl_options *options = describe_machine(context);
    lgl_function *f = build_fibonacci(context);
    if (lgl_legalize(f, options) != LGL_OK)
        return fprintf(stderr, "toy: %s\n", lgl_context_message(context)), 1;
    emit_function(f);
    uint16_t registers[REGISTERS] = {0};
    registers[register_of(f, lgl_block_param(f, 0, 0))] = 186;
    bool has_returned = run(registers);
    lgl_context_free(context);

    /* The result came back as its parts, the lowest first on this little-endian machine. */
    char digits[4 * LIMBS + 1];
    for (size_t i = 0; i < LIMBS; i++)
        snprintf(digits + 4 * i, 5, "%04x", registers[LIMBS - 1 - i]);
    printf("fibonacci(186) = 0x%s\n", digits);
    return !has_returned || strcmp(digits, "fa63c8d9fa216a8fc8a7213b333270f8") != 0;
}
