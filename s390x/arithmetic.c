/* Integer and float arithmetic, and conversions. Most of it is tables, with a column for each kind of value. */
#include "s390x/backend.h"

/* One instruction's forms, by its second operand. The immediate has 32 bits, and is signed unless it is a mask. */
struct forms {
    const char *registers, *memory, *immediate;
};

/* Glue is the condition code: algr leaves a carry there, and alcgr adds it in. */
static const struct binary {
    bool commutes;
    struct forms by_kind[GLUE];
} binaries[LGL_OP_COUNT] = {
    [LGL_OP_ADD] = {true, {{"ar", "ay", "afi"}, {"agr", "ag", "agfi"}}},
    [LGL_OP_PTRADD] = {true, {[I64] = {"agr", "ag", "agfi"}}},
    [LGL_OP_SUB] = {false, {{"sr", "sy", NULL}, {"sgr", "sg", NULL}}},
    [LGL_OP_MUL] = {true, {{"msr", "msy", "msfi"}, {"msgr", "msg", "msgfi"}}},
    [LGL_OP_AND] = {true, {{"nr", "ny", "nilf"}, {"ngr", "ng", NULL}}},
    [LGL_OP_OR] = {true, {{"or", "oy", "oilf"}, {"ogr", "og", NULL}}},
    [LGL_OP_XOR] = {true, {{"xr", "xy", "xilf"}, {"xgr", "xg", NULL}}},
    [LGL_OP_ADDC] = {true, {{"alr", "aly", NULL}, {"algr", "alg", NULL}}},
    [LGL_OP_ADDE] = {true, {{"alcr", "alc", NULL}, {"alcgr", "alcg", NULL}}},
    [LGL_OP_SUBC] = {false, {{"slr", "sly", NULL}, {"slgr", "slg", NULL}}},
    [LGL_OP_SUBE] = {false, {{"slbr", "slb", NULL}, {"slbgr", "slbg", NULL}}},
    [LGL_OP_FADD] = {true, {[F32] = {"aebr", "aeb", NULL}, {"adbr", "adb", NULL}, {"axbr", NULL, NULL}}},
    [LGL_OP_FSUB] = {false, {[F32] = {"sebr", "seb", NULL}, {"sdbr", "sdb", NULL}, {"sxbr", NULL, NULL}}},
    [LGL_OP_FMUL] = {true, {[F32] = {"meebr", "meeb", NULL}, {"mdbr", "mdb", NULL}, {"mxbr", NULL, NULL}}},
    [LGL_OP_FDIV] = {false, {[F32] = {"debr", "deb", NULL}, {"ddbr", "ddb", NULL}, {"dxbr", NULL, NULL}}},
};

/* By the result's kind. */
static const char *const unaries[LGL_OP_COUNT][GLUE] = {
    [LGL_OP_ZEXT] = {[I64] = "llgfr"},
    [LGL_OP_SEXT] = {[I64] = "lgfr"},
    [LGL_OP_ABS] = {"lpr", "lpgr"},
    [LGL_OP_BSWAP] = {"lrvr", "lrvgr"},
    [LGL_OP_SQRT] = {[F32] = "sqebr", "sqdbr", "sqxbr"},
};

/* By the result's kind, and then the operand's. */
static const char *const conversions[GLUE][GLUE] = {
    [I32] = {[F32] = "cfebr", "cfdbr", "cfxbr"},         [I64] = {[F32] = "cgebr", "cgdbr", "cgxbr"},
    [F32] = {"cefbr", "cegbr", NULL, "ledbr", "lexbr"},  [F64] = {"cdfbr", "cdgbr", "ldebr", NULL, "ldxbr"},
    [F128] = {"cxfbr", "cxgbr", "lxebr", "lxdbr", NULL},
};

enum { ROUND_TOWARDS_ZERO = 5 };

bool commutes(lgl_op op)
{
    return binaries[op].commutes;
}

bool takes_memory_operand(const struct node *node)
{
    const struct forms *by_kind = binaries[node->operation->op].by_kind;
    return node->operation->result_count && node->out->kind != GLUE && by_kind[node->out->kind].memory;
}

void emit_binary(backend *b, const struct node *node)
{
    enum kind kind = node->out->kind;
    lgl_op op = node->operation->op;
    const struct forms *forms = &binaries[op].by_kind[kind];
    const struct value *y = node->in[1];
    unsigned r = result_register(node->out);
    load_into(b, r, node->in[0]);
    if (y->node->is_folded) {
        struct place memory = memory_at(b, y->node->in[0]);
        put_rx(b, forms->memory, r, is_float(kind) ? within_short_reach(b, memory) : memory);
    } else if (forms->immediate && y->place.is == CONSTANT && fits_signed(y->place.number, 32)) {
        bool is_mask = op == LGL_OP_AND || op == LGL_OP_OR || op == LGL_OP_XOR;
        put_ri(b, forms->immediate, r, is_mask ? (uint32_t)y->place.number : y->place.number);
    } else {
        put_rr(b, forms->registers, r, operand_register(b, y, second_scratch(kind)));
    }
    set_result(b, node->out, r);
}

void emit_unary(backend *b, const struct node *node)
{
    enum kind kind = node->out->kind;
    unsigned r = result_register(node->out);
    put_rr(b, unaries[node->operation->op][kind], r, operand_register(b, node->in[0], first_scratch(kind)));
    set_result(b, node->out, r);
}

void emit_copy(backend *b, const struct node *node)
{
    copy_value(b, node->out->place, node->in[0]);
}

/* The amount is written as an address: a number, or a register to add to it. */
void emit_shift(backend *b, const struct node *node)
{
    lgl_op op = node->operation->op;
    const char *mnemonic = op == LGL_OP_SHL ? "sll" : op == LGL_OP_LSHR ? "srl" : "sra";
    const struct value *by = node->in[1];
    const char *amount = by->place.is == CONSTANT
                             ? format_string(b, "%d", (int)(by->place.number & 63))
                             : format_string(b, "0(%s)", register_name(operand_register(b, by, R1)));
    unsigned r = result_register(node->out);
    if (node->out->kind == I64) {
        put(b, "%sg\t%s,%s,%s", mnemonic, register_name(r), register_name(operand_register(b, node->in[0], R0)),
            amount);
    } else {
        load_into(b, r, node->in[0]);
        put(b, "%s\t%s,%s", mnemonic, register_name(r), amount);
    }
    set_result(b, node->out, r);
}

void emit_sext_low(backend *b, const struct node *node)
{
    unsigned bits = (unsigned)node->operation->detail;
    unsigned x = operand_register(b, node->in[0], R0);
    unsigned r = result_register(node->out);
    if (bits == 8 || bits == 16 || bits == 32) {
        put_rr(b, bits == 8 ? "lgbr" : bits == 16 ? "lghr" : "lgfr", r, x);
    } else {
        put(b, "sllg\t%s,%s,%u", register_name(r), register_name(x), 64 - bits);
        put(b, "srag\t%s,%s,%u", register_name(r), register_name(r), 64 - bits);
    }
    set_result(b, node->out, r);
}

/* This and the next two write a pair of registers, which r0 and r1 are. */
void emit_ctlz(backend *b, const struct node *node)
{
    unsigned x = operand_register(b, node->in[0], R1);
    if (node->out->kind == I64) {
        put_rr(b, "flogr", R0, x);
    } else {
        put_rr(b, "llgfr", R1, x);
        put_rr(b, "flogr", R0, R1);
        put_ri(b, "ahi", R0, -32);
    }
    set_result(b, node->out, R0);
}

void emit_umulh(backend *b, const struct node *node)
{
    load_into(b, R1, node->in[0]);
    put_rr(b, node->out->kind == I64 ? "mlgr" : "mlr", R0, operand_register(b, node->in[1], R14));
    set_result(b, node->out, R0);
}

/* An unsigned dividend fills the pair, and a signed one all of r1. The remainder comes in r0, the quotient in r1. */
void emit_divide(backend *b, const struct node *node)
{
    lgl_op op = node->operation->op;
    bool is_wide = node->out->kind == I64;
    bool is_signed = op == LGL_OP_SDIV || op == LGL_OP_SREM;
    load_into(b, R1, node->in[0]);
    if (!is_signed)
        put_ri(b, "lghi", R0, 0);
    else if (!is_wide)
        put_rr(b, "lgfr", R1, R1);
    const char *mnemonic = is_signed ? (is_wide ? "dsgr" : "dsgfr") : (is_wide ? "dlgr" : "dlr");
    put_rr(b, mnemonic, R0, operand_register(b, node->in[1], R14));
    set_result(b, node->out, op == LGL_OP_UREM || op == LGL_OP_SREM ? R0 : R1);
}

/* Every float has its sign in the first bit of its first register. */
void emit_sign(backend *b, const struct node *node)
{
    unsigned r = result_register(node->out);
    load_into(b, r, node->in[0]);
    put_rr(b, node->operation->op == LGL_OP_FNEG ? "lcdfr" : "lpdfr", r, r);
    set_result(b, node->out, r);
}

void emit_fma(backend *b, const struct node *node)
{
    unsigned r = result_register(node->out);
    unsigned x = operand_register(b, node->in[0], F1);
    unsigned y = operand_register(b, node->in[1], F1 + 1);
    load_into(b, r, node->in[2]);
    put(b, "%s\t%s,%s,%s", node->out->kind == F32 ? "maebr" : "madbr", register_name(r), register_name(x),
        register_name(y));
    set_result(b, node->out, r);
}

void emit_conversion(backend *b, const struct node *node)
{
    enum kind from = node->in[0]->kind;
    enum kind to = node->out->kind;
    unsigned x = operand_register(b, node->in[0], first_scratch(from));
    /* Rounding an F128 takes a pair for its result too. */
    unsigned r = from == F128 ? first_scratch(to) : result_register(node->out);
    if (is_float(to))
        put_rr(b, conversions[to][from], r, x);
    else
        put(b, "%s\t%s,%d,%s", conversions[to][from], register_name(r), ROUND_TOWARDS_ZERO, register_name(x));
    set_result(b, node->out, r);
}

/* An I32 and an F32 are in opposite halves of their words. */
void emit_bitcast(backend *b, const struct node *node)
{
    if (size_of(node->out->kind) >= WORD || node->in[0]->kind == node->out->kind) {
        emit_copy(b, node);
        return;
    }
    load_into(b, R0, node->in[0]);
    put(b, "rllg\t%%r0,%%r0,32");
    set_result(b, node->out, R0);
}
