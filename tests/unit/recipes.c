/* What a JIT leans on for speed: lgl_lower's recipes, which must emit what the engine would, and the cheap walk. */
#include "tests/unit/harness.h"

#include <legalize/legalize.h>
#include <legalize/walk.h>

/* Each handle is a hash of all that went into it, so equal results mean equal code. */
struct digest {
    lgl_module *module;
    const lgl_options *options;
    bool reenters;
};

static uint64_t lowered(struct digest *digest, lgl_op op, uint32_t bits, uint64_t seed, const uint64_t *constant);

static lgl_status digest_operation(void *user, const lgl_operation *operation, lgl_value *results)
{
    struct digest *digest = user;
    if (digest->reenters)
        lowered(&(struct digest){digest->module, digest->options, 0}, LGL_OP_ADD, 128, 99, NULL);
    uint64_t hash =
        hash_mix(hash_mix(operation->op, operation->detail), hash_bytes(operation->data, operation->data_size));
    if (operation->name) {
        ck_assert(lgl_module_find(digest->module, operation->name, NULL));
        hash = hash_mix(hash, hash_bytes(operation->name, strlen(operation->name)));
    }
    for (size_t i = 0; i < operation->operand_count; i++)
        hash = hash_mix(hash, operation->operands[i]);
    for (size_t i = 0; i < operation->result_count; i++)
        results[i] = hash_mix(hash, i);
    return LGL_OK;
}

static uint64_t lowered(struct digest *digest, lgl_op op, uint32_t bits, uint64_t seed, const uint64_t *constant)
{
    lgl_type type = lgl_type_int(context, bits);
    size_t count = (bits + 63) / 64;
    lgl_value handles[8], parts[4];
    for (size_t i = 0; i < COUNT_OF(handles); i++)
        handles[i] = seed + i;
    lgl_input inputs[] = {{type, handles, NULL, count},
                          {type, constant ? NULL : handles + 4, constant, constant ? 1 : count}};
    lgl_operation operation = {.op = op, .operand_count = 2, .types = &type, .result_count = 1};
    if (lgl_lower(digest->module, digest->options, &operation, inputs, digest_operation, digest, parts, 4) != LGL_OK)
        ck_abort_msg("%s", lgl_context_message(context));
    return hash_bytes(parts, count * sizeof *parts);
}

static struct digest new_digest(void)
{
    return (struct digest){lgl_module_new(context), lgl_options_new(lgl_target_named(context, "x86-64")), 0};
}

TEST(recipe_emits_what_the_engine_would)
{
    static const lgl_op ops[] = {LGL_OP_ADD, LGL_OP_AND, LGL_OP_MUL, LGL_OP_LSHR, LGL_OP_UDIV};
    static const uint32_t widths[] = {13, 32, 64, 128, 256};
    static const uint64_t constants[] = {5, 0, 1, 7, UINT64_MAX, UINT32_MAX, 5};
    struct digest warm = new_digest(), cold = new_digest();
    for (size_t w = 0; w < COUNT_OF(widths); w++)
        for (size_t c = 0; c < COUNT_OF(constants) + 2; c++) {
            const uint64_t *constant = c < COUNT_OF(constants) ? &constants[c] : NULL;
            lgl_options_set((lgl_options *)cold.options, LGL_OPTION_CHECK, 0); /* its recipes no longer hold */
            ck_assert_uint_eq(lowered(&warm, ops[iteration], widths[w], c, constant),
                              lowered(&cold, ops[iteration], widths[w], c, constant));
        }
}

TEST(repeated_operation_does_not_go_to_the_engine)
{
    struct digest digest = new_digest();
    lowered(&digest, LGL_OP_MUL, 256, 0, NULL);
    lowered(&digest, LGL_OP_ADD, 64, 0, &(uint64_t){5});
    context->max_nodes = 4;
    lowered(&digest, LGL_OP_MUL, 256, 1, NULL);
    lowered(&digest, LGL_OP_ADD, 64, 0, &(uint64_t){6});
}

TEST(each_module_gets_its_own_routines)
{
    struct digest digest = new_digest();
    uint64_t first = lowered(&digest, LGL_OP_UDIV, 256, 0, NULL);
    lgl_module_free(digest.module);
    digest.module = lgl_module_new(context);
    ck_assert_uint_eq(lowered(&digest, LGL_OP_UDIV, 256, 0, NULL), first);
    ck_assert_ptr_nonnull(lgl_module_next_routine(digest.module));
}

TEST(emitter_may_lower_the_operation_that_is_being_played)
{
    struct digest digest = new_digest();
    uint64_t plain = lowered(&digest, LGL_OP_ADD, 128, 0, NULL);
    digest.reenters = true;
    ck_assert_uint_eq(lowered(&digest, LGL_OP_ADD, 128, 0, NULL), plain);
}

TEST(recipes_take_bounded_memory)
{
    struct digest digest = new_digest();
    for (uint64_t constant = 2; constant < 4000; constant++)
        lowered(&digest, LGL_OP_ADD, 128, 0, &constant);
    ck_assert_uint_lt(context->peak_bytes, 6 << 20);
}

static void expect_as_read(lgl_function *f, const lgl_instruction *instruction, const lgl_value_info *values)
{
    const lgl_node_info *info = lgl_read(f, instruction->node);
    ck_assert(instruction->op == info->operation.op && instruction->operand_count == info->operation.operand_count &&
              instruction->result_count == info->operation.result_count);
    for (size_t k = 0, count = instruction->operand_count; k < count + instruction->result_count; k++) {
        lgl_value v = k < count ? info->operation.operands[k] : info->results[k - count];
        const lgl_value_info *known = &values[instruction->values[k]];
        const lgl_operation *source = &lgl_read(f, v)->operation;
        ck_assert(known->value == v && known->type == lgl_value_type(f, v) && known->op == source->op);
        if (source->op == LGL_OP_CONST || source->op == LGL_OP_ICMP)
            ck_assert_uint_eq(known->bits, source->data ? *(const uint64_t *)source->data : source->detail);
    }
}

TEST(walk_says_what_reading_says)
{
    static const char text[] = "dag 1\nfunction @f(%p: ptr, %x: i128) -> i128 {\n %y = load %p : i128\n"
                               " %c = icmp slt %y, 77 : i1\n br_if %c, ^a, ^b(%x)\n^a:\n %s = add %x, %y : i128\n"
                               " store %p, %s\n br ^b(%s)\n^b(%r: i128):\n ret %r\n}\n";
    lgl_symbol symbol;
    ck_assert(lgl_module_find(lgl_module_parse(context, "walk.dag", text, sizeof text - 1), "f", &symbol));
    ck_assert_int_eq(lgl_legalize(symbol.function, lgl_options_new(lgl_target_named(context, "riscv64"))), LGL_OK);
    lgl_schedule *schedule = lgl_schedule_new(symbol.function);
    for (lgl_block block = 0; block < lgl_function_block_count(symbol.function); block++) {
        size_t count, nodes;
        const lgl_instruction *code = lgl_schedule_instructions(schedule, block, &count);
        const lgl_node *order = lgl_schedule_nodes(schedule, block, &nodes);
        ck_assert(count && count == nodes);
        for (size_t i = 0; i < count; i++) {
            ck_assert_uint_eq(code[i].node, order[i]);
            expect_as_read(symbol.function, &code[i], lgl_schedule_values(schedule));
        }
    }
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, recipe_emits_what_the_engine_would, 0, 5);
    tcase_add_test(tests, repeated_operation_does_not_go_to_the_engine);
    tcase_add_test(tests, each_module_gets_its_own_routines);
    tcase_add_test(tests, emitter_may_lower_the_operation_that_is_being_played);
    tcase_add_test(tests, recipes_take_bounded_memory);
    tcase_add_test(tests, walk_says_what_reading_says);
}
