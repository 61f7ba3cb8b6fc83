/* A client of the first release, valid as C and as C++. Every later release must build and run it as it is. */
#include <legalize/legalize.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect(condition, #condition)

static lgl_context *context;

static void expect(bool holds, const char *condition)
{
    if (holds)
        return;
    fprintf(stderr, "not so: %s\nthe latest failure: %s\n", condition, lgl_context_message(context));
    exit(EXIT_FAILURE);
}

/* Programs that are already compiled hold these numbers and layouts. */
static void check_binary_interface(void)
{
    EXPECT(!strcmp(lgl_op_name((lgl_op)0), "const"));
    if (sizeof(void *) != 8)
        return;
    EXPECT(sizeof(lgl_allocator) == 32 && sizeof(lgl_param) == 24 && sizeof(lgl_passing) == 12);
    EXPECT(sizeof(lgl_access) == 32 && sizeof(lgl_operation) == 120 && sizeof(lgl_input) == 32);
    EXPECT(sizeof(lgl_symbol) == 64 && sizeof(lgl_relocation) == 40 && sizeof(lgl_location) == 16);
    EXPECT(offsetof(lgl_operation, access) == 48 && offsetof(lgl_node_info, fragment) == 176);
}

static lgl_operation operation_of(lgl_op op, const lgl_value *operands, size_t count, const lgl_type *type)
{
    lgl_operation operation;
    memset(&operation, 0, sizeof operation);
    operation.op = op;
    operation.operands = operands;
    operation.operand_count = count;
    operation.types = type;
    operation.result_count = type != NULL;
    return operation;
}

static void check_recursive_types(void)
{
    lgl_type twins[2];
    for (size_t i = 0; i < 2; i++) {
        lgl_type opaque = lgl_type_opaque(context);
        lgl_type pointer = lgl_type_pointer_to(context, opaque);
        twins[i] = lgl_type_function(context, lgl_type_int(context, 32), &pointer, 1);
        EXPECT(lgl_type_refine(context, opaque, twins[i]) == LGL_OK);
    }
    EXPECT(lgl_type_equal(context, twins[0], twins[1]));
}

static lgl_verdict lower_twice(void *user, lgl_function *f, const lgl_node_info *node, lgl_value *results)
{
    const lgl_operation *operation = &node->operation;
    if (operation->op != LGL_OP_FOREIGN_PURE || strcmp(operation->name, (const char *)user) != 0)
        return LGL_DECLINED;
    *results = lgl_apply(f, LGL_OP_ADD, operation->types[0], operation->operands[0], operation->operands[0]);
    return LGL_LOWERED;
}

static size_t count_nodes(lgl_function *f, lgl_op op)
{
    lgl_schedule *schedule = lgl_schedule_new(f);
    size_t count;
    size_t found = 0;
    const lgl_node *nodes = lgl_schedule_nodes(schedule, 0, &count);
    for (size_t i = 0; i < count; i++)
        found += lgl_read(f, nodes[i])->operation.op == op;
    lgl_schedule_free(schedule);
    return found;
}

static void check_function(lgl_module *module, lgl_options *options, lgl_type i64)
{
    static char name[] = "twice";
    lgl_param param = {i64, 0, 0, 0};
    lgl_function *f = lgl_function_new(module, "f", lgl_signature_new(context, &param, 1, &param, 1));
    lgl_value x = lgl_block_param(f, 0, 0);
    lgl_value doubled = 0;
    lgl_operation twice = operation_of(LGL_OP_FOREIGN_PURE, &x, 1, &i64);
    lgl_operation ret = operation_of(LGL_OP_RET, &doubled, 1, NULL);
    twice.name = name;
    EXPECT(lgl_build(f, &twice, &doubled) == LGL_OK && lgl_build(f, &ret, NULL) == LGL_OK);
    lgl_pin pin = lgl_pin_new(f, doubled);
    EXPECT(lgl_options_set_hook(options, lower_twice, name) == LGL_OK && lgl_legalize(f, options) == LGL_OK);
    lgl_value parts[4];
    EXPECT(lgl_pin_parts(f, pin, parts, 4) == 4 && lgl_value_type(f, parts[3]) == lgl_type_int(context, 16));
    EXPECT(count_nodes(f, LGL_OP_ADDE) == 3 && !lgl_module_next_routine(module));
    EXPECT(!lgl_read(f, doubled) && lgl_context_status(context) == LGL_ERROR_INVALID);
    lgl_function_free(f);
}

static lgl_status run_xor(void *user, const lgl_operation *operation, lgl_value *results)
{
    (void)user;
    if (operation->op != LGL_OP_XOR)
        return LGL_ERROR_UNSUPPORTED;
    *results = operation->operands[0] ^ operation->operands[1];
    return LGL_OK;
}

static void check_one_operation(lgl_module *module, const lgl_options *options, lgl_type i64)
{
    lgl_value x[] = {1, 2, 3, 4};
    lgl_value y[] = {16, 32, 48, 64};
    lgl_input inputs[] = {{i64, x, NULL, 4}, {i64, y, NULL, 4}};
    lgl_operation operation = operation_of(LGL_OP_XOR, NULL, 2, &i64);
    lgl_value parts[4];
    EXPECT(lgl_lower(module, options, &operation, inputs, run_xor, NULL, parts, 4) == LGL_OK);
    EXPECT(parts[0] == 17 && parts[3] == 68);
}

int main(void)
{
    context = lgl_context_new(NULL);
    check_binary_interface();
    check_recursive_types();
    lgl_target *target = lgl_target_named(context, "avr");
    lgl_type i64 = lgl_type_int(context, 64);
    EXPECT(lgl_target_parts(target, i64, NULL, 0) == 4);
    lgl_options *options = lgl_options_new(target);
    lgl_module *module = lgl_module_new(context);
    check_function(module, options, i64);
    check_one_operation(module, options, i64);
    lgl_context_free(context);
    return EXIT_SUCCESS;
}
