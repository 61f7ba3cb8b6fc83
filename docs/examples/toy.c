/* A toy machine with 16-bit registers and a carry flag finds a 128-bit Fibonacci number.
 *
 *     cc toy.c $(pkg-config --cflags --libs legalize) && ./a.out
 *
 * It describes the machine, builds a function on i128, legalizes it, and interprets what comes out. */
#include <legalize/legalize.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LIMBS = 8, MOST_VALUES = 1024 };

static lgl_context *context;

static void check(bool succeeded)
{
    if (succeeded)
        return;
    fprintf(stderr, "toy: %s\n", lgl_context_message(context));
    exit(EXIT_FAILURE);
}

/* The machine has the base set and carries. Whatever else a function needs is spelled with those. */
static lgl_options *describe_machine(void)
{
    lgl_target *target = lgl_target_new(context, "toy");
    check(lgl_target_add_legal(target, lgl_type_int(context, 16)) == LGL_OK);
    check(lgl_target_set(target, LGL_TARGET_POINTER_BITS, 16) == LGL_OK);
    check(lgl_target_set(target, LGL_TARGET_CARRY, LGL_CARRY_GLUE) == LGL_OK);
    for (lgl_op op = 0; op < LGL_OP_COUNT; op++)
        if (!lgl_op_is_base(op) && op != LGL_OP_ADDC && op != LGL_OP_ADDE && op != LGL_OP_SUBC && op != LGL_OP_SUBE)
            check(lgl_target_add_lack(target, op, 0) == LGL_OK);
    lgl_options *options = lgl_options_new(target);
    check(options);
    return options;
}

static void end_block(lgl_function *f, lgl_op op, const lgl_value *operands, size_t count, const lgl_block *successors,
                      size_t successor_count)
{
    lgl_operation terminator = {.op = op, .operands = operands, .operand_count = count};
    terminator.successors = successors;
    terminator.successor_count = successor_count;
    lgl_build(f, &terminator, NULL);
}

/* i128 fibonacci(i16 n), for n from 1. A mistake here sticks, and lgl_legalize reports it. */
static lgl_function *build_fibonacci(lgl_module *module)
{
    lgl_type i16 = lgl_type_int(context, 16);
    lgl_type i128 = lgl_type_int(context, 128);
    lgl_signature signature = lgl_signature_new(context, &(lgl_param){.type = i16}, 1, &(lgl_param){.type = i128}, 1);
    lgl_function *f = lgl_function_new(module, "fibonacci", signature);
    lgl_block loop = lgl_block_new(f, (lgl_type[]){i16, i128, i128}, 3);
    lgl_block done = lgl_block_new(f, NULL, 0);
    lgl_value start[] = {lgl_block_param(f, 0, 0), lgl_constant(f, i128, 0), lgl_constant(f, i128, 1)};
    end_block(f, LGL_OP_BR, start, 3, &loop, 1);

    lgl_block_enter(f, loop);
    lgl_value left = lgl_apply(f, LGL_OP_SUB, i16, lgl_block_param(f, loop, 0), lgl_constant(f, i16, 1));
    lgl_value current = lgl_block_param(f, loop, 2);
    lgl_value next = lgl_apply(f, LGL_OP_ADD, i128, lgl_block_param(f, loop, 1), current);
    end_block(f, LGL_OP_BR_IF, (lgl_value[]){left, left, current, next}, 4, (lgl_block[]){loop, done}, 2);

    lgl_block_enter(f, done);
    end_block(f, LGL_OP_RET, &current, 1, NULL, 0);
    return f;
}

struct machine {
    lgl_function *f;
    uint16_t registers[MOST_VALUES]; /* one for each value */
    unsigned carry;
    uint16_t passed[MOST_VALUES]; /* what the latest terminator handed on */
    lgl_block block;              /* LGL_NO_BLOCK after a return */
};

/* Constants are in no block, so they are met only as operands. */
static uint16_t fetch(const struct machine *machine, lgl_value value)
{
    const lgl_operation *definition = &lgl_read(machine->f, value)->operation;
    if (definition->op == LGL_OP_CONST)
        return (uint16_t)*(const uint64_t *)definition->data;
    return machine->registers[lgl_value_index(machine->f, value)];
}

static void hand_on(struct machine *machine, const lgl_operation *terminator, size_t first, lgl_block to)
{
    for (size_t i = first; i < terminator->operand_count; i++)
        machine->passed[i - first] = fetch(machine, terminator->operands[i]);
    machine->block = to;
}

static void execute(struct machine *machine, const lgl_node_info *node)
{
    const lgl_operation *operation = &node->operation;
    unsigned x = operation->operand_count > 0 ? fetch(machine, operation->operands[0]) : 0;
    unsigned y = operation->operand_count > 1 ? fetch(machine, operation->operands[1]) : 0;
    unsigned result;
    switch (operation->op) {
    case LGL_OP_ADD:
    case LGL_OP_ADDC: result = x + y; break;
    case LGL_OP_ADDE: result = x + y + machine->carry; break;
    case LGL_OP_SUB: result = x - y; break;
    case LGL_OP_ENTRY: return;
    case LGL_OP_PARAMS:
        for (size_t i = 0; i < operation->result_count; i++)
            machine->registers[lgl_value_index(machine->f, node->results[i])] = machine->passed[i];
        return;
    case LGL_OP_BR: hand_on(machine, operation, 0, operation->successors[0]); return;
    case LGL_OP_BR_IF: hand_on(machine, operation, 1, operation->successors[!x]); return;
    case LGL_OP_RET: hand_on(machine, operation, 0, LGL_NO_BLOCK); return;
    default: fprintf(stderr, "toy: cannot run %s\n", lgl_op_name(operation->op)); exit(EXIT_FAILURE);
    }
    /* Every instruction overwrites the carry. That is safe because a glued run is adjacent in the schedule. */
    machine->carry = result >> 16 & 1;
    machine->registers[lgl_value_index(machine->f, node->results[0])] = (uint16_t)result;
}

static void run(struct machine *machine)
{
    lgl_schedule *schedule = lgl_schedule_new(machine->f);
    check(schedule && lgl_function_index_bound(machine->f) <= MOST_VALUES);
    while (machine->block != LGL_NO_BLOCK) {
        size_t count;
        const lgl_node *nodes = lgl_schedule_nodes(schedule, machine->block, &count);
        for (size_t i = 0; i < count; i++)
            execute(machine, lgl_read(machine->f, nodes[i]));
    }
    lgl_schedule_free(schedule);
}

int main(void)
{
    context = lgl_context_new(NULL);
    lgl_options *options = describe_machine();
    struct machine machine = {.f = build_fibonacci(lgl_module_new(context)), .passed = {186}};
    check(lgl_legalize(machine.f, options) == LGL_OK);
    run(&machine);

    /* The result came back as its parts, the lowest first on this little-endian machine. */
    char digits[4 * LIMBS + 1];
    for (size_t i = 0; i < LIMBS; i++)
        snprintf(digits + 4 * i, 5, "%04x", machine.passed[LIMBS - 1 - i]);
    printf("fibonacci(186) = 0x%s\n", digits);
    lgl_context_free(context);
    return strcmp(digits, "fa63c8d9fa216a8fc8a7213b333270f8") ? EXIT_FAILURE : EXIT_SUCCESS;
}
