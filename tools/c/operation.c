/* Values, and the statement for each operation. */
#include "tools/c/printer.h"

#include <inttypes.h>
#include <string.h>

/* What follows the `=` of the result, or the whole statement if there is none.
 *
 *     $0 $1 $2  the operands           $T $t $R  the result's type, its tag, and its signed type
 *     $?        the test               $S $s     the first operand's signed type, and the last one's tag
 *     $M        the result's top bit   $H        two to the power of that
 *
 * Where the graph gives poison, C must still be defined: a shift's count is cut, and a conversion tests its range. */
static const char *const spellings[LGL_OP_COUNT] = {
    [LGL_OP_ADD] = "$0 + $1",
    [LGL_OP_SUB] = "$0 - $1",
    [LGL_OP_MUL] = "1u * $0 * $1",
    [LGL_OP_UDIV] = "$0 / $1",
    [LGL_OP_UREM] = "$0 % $1",
    [LGL_OP_SDIV] = "($S)$0 / ($S)$1",
    [LGL_OP_SREM] = "($S)$0 % ($S)$1",
    [LGL_OP_AND] = "$0 & $1",
    [LGL_OP_OR] = "$0 | $1",
    [LGL_OP_XOR] = "$0 ^ $1",
    [LGL_OP_SHL] = "1u * $0 << ($1 & $M)",
    [LGL_OP_LSHR] = "$0 >> ($1 & $M)",
    [LGL_OP_ASHR] = "($S)$0 >> ($1 & $M)",
    [LGL_OP_ICMP] = "$0 $? $1",
    [LGL_OP_FCMP] = "$0 $? $1",
    [LGL_OP_SELECT] = "$0 ? $1 : $2",
    [LGL_OP_FREEZE] = "$0",
    [LGL_OP_BARRIER] = "$0",
    [LGL_OP_TRUNC] = "($T)$0",
    [LGL_OP_ZEXT] = "$0",
    [LGL_OP_SEXT] = "($S)$0",
    [LGL_OP_BITCAST] = "lgl_$t_of_$s($0)",
    [LGL_OP_PTRADD] = "$0 + $1",
    [LGL_OP_PTRTOINT] = "$0",
    [LGL_OP_INTTOPTR] = "$0",
    [LGL_OP_FADD] = "$0 + $1",
    [LGL_OP_FSUB] = "$0 - $1",
    [LGL_OP_FMUL] = "$0 * $1",
    [LGL_OP_FDIV] = "$0 / $1",
    [LGL_OP_FPEXT] = "$0",
    [LGL_OP_FPTRUNC] = "($T)$0",
    [LGL_OP_UITOFP] = "($T)$0",
    [LGL_OP_SITOFP] = "($T)($S)$0",
    [LGL_OP_FPTOUI] = "$0 > -1 && $0 < 2 * $H ? ($T)$0 : 0",
    [LGL_OP_FPTOSI] = "$0 > -$H && $0 < $H ? ($T)($R)$0 : ($T)1 << $M",
    [LGL_OP_LOAD] = "lgl_load_$t($0)",
    [LGL_OP_STORE] = "lgl_store_$s($0, $1)",
    [LGL_OP_ALLOCA] = "lgl_alloca(&lgl_stack, $0)",
    [LGL_OP_STACK_SAVE] = "lgl_stack",
    [LGL_OP_STACK_RESTORE] = "lgl_release(&lgl_stack, $0)",
    [LGL_OP_VA_START] = "LGL_VA_START(*(va_list *)$0)",
    [LGL_OP_VA_COPY] = "va_copy(*(va_list *)$0, *(va_list *)$1)",
    [LGL_OP_VA_END] = "va_end(*(va_list *)$0)",
    [LGL_OP_VA_ARG] = "($T)va_arg(*(va_list *)$0, lgl_variadic_$t)",
    [LGL_OP_TRAP] = "abort()",
};

static void print_constant(struct c_printer *p, const lgl_operation *constant)
{
    const struct c_type *type = c_type_of(p, *constant->types);
    uint64_t words[2] = {0};
    if (constant->data_size)
        memcpy(words, constant->data, constant->data_size < sizeof words ? constant->data_size : sizeof words);
    if (type->bytes > 8)
        c_print(p, "lgl_x87_of(0x%" PRIx64 "ull, 0x%" PRIx64 "u)", words[0], words[1]);
    else if (!strcmp(type->name, type->signed_name))
        c_print(p, "lgl_%s_of_u%u(0x%" PRIx64 "%s)", type->tag, 8 * type->bytes, words[0], type->suffix);
    else
        c_print(p, words[0] < 1024 ? "%" PRIu64 "%s" : "0x%" PRIx64 "%s", words[0], type->suffix);
}

/* A label has no address, so a block's is its number. */
void c_print_value(struct c_printer *p, lgl_value value)
{
    const lgl_operation *definition = &c_read(p, value)->operation;
    if (definition->op == LGL_OP_CONST || definition->op == LGL_OP_UNDEF)
        print_constant(p, definition);
    else if (definition->op == LGL_OP_ADDRESS)
        c_print_address(p, definition->name, 0);
    else if (definition->op == LGL_OP_BLOCK_ADDRESS)
        c_print(p, "%" PRIu64 "ul", definition->detail);
    else
        c_print(p, "_%zu", c_number(p, value));
}

static const struct c_type *type_of_value(struct c_printer *p, lgl_value value)
{
    return c_type_of(p, lgl_value_type(p->f, value));
}

void c_print_variable(struct c_printer *p, lgl_value value)
{
    c_print(p, "%s _%zu", type_of_value(p, value)->name, c_number(p, value));
}

static void print_test(struct c_printer *p, const lgl_operation *o)
{
    static const char *const marks[] = {NULL, "==", ">", ">=", "<", "<=", "!=", NULL};
    unsigned outcomes = o->detail & (LGL_TEST_LESS | LGL_TEST_EQUAL | LGL_TEST_GREATER);
    bool is_inequality = outcomes == (LGL_TEST_LESS | LGL_TEST_GREATER);
    if (!marks[outcomes] || (o->op == LGL_OP_FCMP && is_inequality != !!(o->detail & LGL_TEST_UNORDERED)))
        c_refuse(p, "this test of floats: legalize it for c32 or c64", NULL);
    else
        c_print(p, "%s", marks[outcomes]);
}

static void print_field(struct c_printer *p, const lgl_operation *o, char field)
{
    switch (field) {
    case '?': print_test(p, o); break;
    case 'T': c_print(p, "%s", c_type_of(p, *o->types)->name); break;
    case 't': c_print(p, "%s", c_type_of(p, *o->types)->tag); break;
    case 'R': c_print(p, "%s", c_type_of(p, *o->types)->signed_name); break;
    case 'M': c_print(p, "%u", 8 * c_type_of(p, *o->types)->bytes - 1); break;
    case 'H': c_print(p, "0x1p%u", 8 * c_type_of(p, *o->types)->bytes - 1); break;
    case 'S': c_print(p, "%s", type_of_value(p, o->operands[0])->signed_name); break;
    case 's': c_print(p, "%s", type_of_value(p, o->operands[o->operand_count - 1])->tag); break;
    default: c_print_value(p, o->operands[field - '0']);
    }
}

static const char *spelling_of(struct c_printer *p, const lgl_operation *o)
{
    bool is_access = o->op == LGL_OP_LOAD || o->op == LGL_OP_STORE;
    if (o->op == LGL_OP_ICMP && o->detail & LGL_TEST_SIGNED)
        return "($S)$0 $? ($S)$1";
    if (o->op == LGL_OP_VA_ARG && lgl_type_kind_of(p->context, *o->types) == LGL_TYPE_FLOAT)
        return "LGL_NEXT_FLOAT(*(va_list *)$0)";
    if (is_access && (o->access.ordering || o->access.narrow_bytes))
        return NULL;
    if (!is_access || !(o->access.flags & LGL_ACCESS_VOLATILE))
        return spellings[o->op];
    if (o->op == LGL_OP_LOAD)
        return o->access.align < c_type_of(p, *o->types)->bytes ? "lgl_load_volatile_$t($0)" : "*($T volatile *)$0";
    return o->access.align < type_of_value(p, o->operands[1])->bytes ? "lgl_store_volatile_$s($0, $1)"
                                                                     : "*(lgl_$s volatile *)$0 = $1";
}

static void refuse_operation(struct c_printer *p, const lgl_operation *o)
{
    if (o->op == LGL_OP_INVOKE || o->op == LGL_OP_LANDING_PAD || o->op == LGL_OP_RESUME || o->op == LGL_OP_BR_UNWIND)
        c_refuse(p, "unwinding", lgl_op_name(o->op));
    else if (o->op == LGL_OP_TAIL_CALL)
        c_refuse(p, "a call that must be a jump", "musttail");
    else if (o->name && !strcmp(o->name, "asm"))
        c_refuse(p, "inline assembly", NULL);
    else if (o->access.ordering)
        c_refuse(p, "atomics", lgl_op_name(o->op));
    else
        c_refuse(p, o->name ? "a foreign operation" : "this operation", o->name ? o->name : lgl_op_name(o->op));
}

static void print_slot(struct c_printer *p, const lgl_node_info *node)
{
    size_t index = c_number(p, node->node);
    c_print(p, "    union { lgl_u8 bytes[");
    c_print_value(p, node->operation.operands[0]);
    const uint64_t *size = c_read(p, node->operation.operands[0])->operation.data;
    c_print(p, "%s]; %s align; } _%zu_slot;\n    lgl_ptr _%zu = (lgl_ptr)&_%zu_slot;\n", size && *size ? "" : " + 1",
            c_aligned_type(p, node->operation.access.align), index, index, index);
}

void c_print_operation(struct c_printer *p, const lgl_node_info *node)
{
    const lgl_operation *o = &node->operation;
    if (o->op == LGL_OP_SLOT) {
        print_slot(p, node);
        return;
    }
    const char *spelling = spelling_of(p, o);
    if (!spelling) {
        refuse_operation(p, o);
        return;
    }
    p->computes_floats |= o->op == LGL_OP_FADD || o->op == LGL_OP_FSUB || o->op == LGL_OP_FMUL || o->op == LGL_OP_FDIV;
    c_print(p, o->op == LGL_OP_BARRIER ? "    volatile " : "    ");
    if (o->result_count) {
        c_print_variable(p, *node->results);
        c_print(p, " = ");
    }
    for (const char *c = spelling; *c; c++)
        if (*c == '$')
            print_field(p, o, *++c);
        else
            fputc(*c, p->out);
    c_print(p, ";\n");
}
