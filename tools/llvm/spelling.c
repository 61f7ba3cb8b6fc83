/* How LLVM spells the graph's operations, flags and tests. */
#include "tools/llvm/spelling.h"

#include <string.h>

/* clang-format off */
#define SAME(name, op) {"llvm." name, OP_##op, FORM_PLAIN, "r"}
#define FIXED(name, op) {"llvm." name, OP_##op, FORM_NUMBER, "r"}
#define CONVERT(name, op) {"llvm." name, OP_##op, FORM_PLAIN, "r0"}
#define REDUCE(name, op) {"llvm.vector.reduce." name, OP_##op, FORM_REDUCE, "0"}

/* Where two rows have one operation, the writer takes the first. */
static const struct intrinsic intrinsics[] = {
    SAME("uadd.with.overflow", UADDO), SAME("sadd.with.overflow", SADDO), SAME("usub.with.overflow", USUBO),
    SAME("ssub.with.overflow", SSUBO), SAME("umul.with.overflow", UMULO), SAME("smul.with.overflow", SMULO),
    SAME("ctpop", CTPOP), SAME("bswap", BSWAP), SAME("bitreverse", BITREVERSE), SAME("fshl", FSHL), SAME("fshr", FSHR),
    SAME("umin", UMIN), SAME("umax", UMAX), SAME("smin", SMIN), SAME("smax", SMAX), SAME("clmul", CLMUL),
    {"llvm.ctlz", OP_CTLZ, FORM_EDGE, "r"}, {"llvm.cttz", OP_CTTZ, FORM_EDGE, "r"}, {"llvm.abs", OP_ABS, FORM_EDGE, "r"},
    CONVERT("ucmp", UCMP), CONVERT("scmp", SCMP),
    SAME("uadd.sat", UADD_SAT), SAME("sadd.sat", SADD_SAT), SAME("usub.sat", USUB_SAT), SAME("ssub.sat", SSUB_SAT),
    SAME("ushl.sat", USHL_SAT), SAME("sshl.sat", SSHL_SAT),
    FIXED("umul.fix", UMUL_FIX), FIXED("smul.fix", SMUL_FIX), FIXED("udiv.fix", UDIV_FIX), FIXED("sdiv.fix", SDIV_FIX),
    FIXED("umul.fix.sat", UMUL_FIX_SAT), FIXED("smul.fix.sat", SMUL_FIX_SAT),
    FIXED("udiv.fix.sat", UDIV_FIX_SAT), FIXED("sdiv.fix.sat", SDIV_FIX_SAT),

    CONVERT("fptoui.sat", FPTOUI_SAT), CONVERT("fptosi.sat", FPTOSI_SAT),
    CONVERT("lrint", LRINT), CONVERT("llrint", LRINT), CONVERT("lround", LROUND), CONVERT("llround", LROUND),
    {"llvm.fptrunc.round", OP_FPTRUNC_ROUND, FORM_MODE, "r0"},
    SAME("fabs", FABS), SAME("copysign", COPYSIGN), SAME("canonicalize", CANONICALIZE),
    {"llvm.is.fpclass", OP_IS_FPCLASS, FORM_NUMBER, "0"},
    SAME("sqrt", SQRT), SAME("fma", FMA), SAME("fmuladd", FMULADD),
    SAME("floor", FLOOR), SAME("ceil", CEIL), SAME("trunc", FTRUNC), SAME("round", ROUND), SAME("roundeven", ROUNDEVEN),
    SAME("rint", RINT), SAME("nearbyint", NEARBYINT),
    SAME("minnum", MINNUM), SAME("maxnum", MAXNUM), SAME("minimum", MINIMUM), SAME("maximum", MAXIMUM),
    SAME("minimumnum", MINIMUMNUM), SAME("maximumnum", MAXIMUMNUM),
    {"llvm.frexp", OP_FREXP, FORM_PLAIN, "rs"}, {"llvm.ldexp", OP_LDEXP, FORM_PLAIN, "r1"},
    {"llvm.powi", OP_POWI, FORM_PLAIN, "r1"}, SAME("modf", MODF), SAME("sincos", SINCOS),
    SAME("sin", SIN), SAME("cos", COS), SAME("tan", TAN), SAME("asin", ASIN), SAME("acos", ACOS), SAME("atan", ATAN),
    SAME("atan2", ATAN2), SAME("sinh", SINH), SAME("cosh", COSH), SAME("tanh", TANH), SAME("pow", POW),
    SAME("exp", EXP), SAME("exp2", EXP2), SAME("exp10", EXP10), SAME("log", LOG), SAME("log2", LOG2), SAME("log10", LOG10),

    REDUCE("add", ADD), REDUCE("mul", MUL), REDUCE("and", AND), REDUCE("or", OR), REDUCE("xor", XOR),
    REDUCE("umin", UMIN), REDUCE("umax", UMAX), REDUCE("smin", SMIN), REDUCE("smax", SMAX),
    REDUCE("fmin", MINNUM), REDUCE("fmax", MAXNUM), REDUCE("fminimum", MINIMUM), REDUCE("fmaximum", MAXIMUM),
    {"llvm.vector.reduce.fadd", OP_FADD, FORM_REDUCE, "1"}, {"llvm.vector.reduce.fmul", OP_FMUL, FORM_REDUCE, "1"},
    SAME("experimental.vector.compress", COMPRESS),
    {"llvm.experimental.vector.extract.last.active", OP_LAST_ACTIVE, FORM_PLAIN, "0"},

    {"llvm.masked.load", OP_MASKED_LOAD, FORM_LOAD, "r0"}, {"llvm.masked.store", OP_MASKED_STORE, FORM_STORE, "01"},
    {"llvm.masked.gather", OP_GATHER, FORM_LOAD, "r0"}, {"llvm.masked.scatter", OP_SCATTER, FORM_STORE, "01"},
    {"llvm.masked.expandload", OP_EXPAND_LOAD, FORM_LOAD, "r"},
    {"llvm.masked.compressstore", OP_COMPRESS_STORE, FORM_STORE, "0"},
    SAME("stacksave", STACK_SAVE), {"llvm.stackrestore", OP_STACK_RESTORE, FORM_PLAIN, "0"},
    {"llvm.va_start", OP_VA_START, FORM_PLAIN, "0"}, {"llvm.va_end", OP_VA_END, FORM_PLAIN, "0"},
    {"llvm.va_copy", OP_VA_COPY, FORM_PLAIN, "0"}, {"llvm.trap", OP_TRAP, FORM_PLAIN, ""},
};

#define INSTRUCTIONS(X) \
    X(ADD, Add) X(SUB, Sub) X(MUL, Mul) X(UDIV, UDiv) X(SDIV, SDiv) X(UREM, URem) X(SREM, SRem) \
    X(AND, And) X(OR, Or) X(XOR, Xor) X(SHL, Shl) X(LSHR, LShr) X(ASHR, AShr) \
    X(FADD, FAdd) X(FSUB, FSub) X(FMUL, FMul) X(FDIV, FDiv) X(FREM, FRem) \
    X(TRUNC, Trunc) X(ZEXT, ZExt) X(SEXT, SExt) X(FPEXT, FPExt) X(FPTRUNC, FPTrunc) \
    X(FPTOUI, FPToUI) X(FPTOSI, FPToSI) X(UITOFP, UIToFP) X(SITOFP, SIToFP) \
    X(PTRTOINT, PtrToInt) X(INTTOPTR, IntToPtr) X(BITCAST, BitCast) X(ADDRSPACECAST, AddrSpaceCast)
/* clang-format on */

static const struct {
    unsigned ours, theirs;
} fast_math[] = {{FLAG_NNAN, LLVMFastMathNoNaNs},
                 {FLAG_NINF, LLVMFastMathNoInfs},
                 {FLAG_NSZ, LLVMFastMathNoSignedZeros},
                 {FLAG_ARCP, LLVMFastMathAllowReciprocal},
                 {FLAG_CONTRACT, LLVMFastMathAllowContract},
                 {FLAG_AFN, LLVMFastMathApproxFunc},
                 {FLAG_REASSOC, LLVMFastMathAllowReassoc}};

/* From LLVMIntEQ on. */
static const uint8_t tests[] = {TEST_EQ,  TEST_NE,  TEST_UGT, TEST_UGE, TEST_ULT,
                                TEST_ULE, TEST_SGT, TEST_SGE, TEST_SLT, TEST_SLE};

unsigned intrinsic_id(const char *name)
{
    return LLVMLookupIntrinsicID(name, strlen(name));
}

const struct intrinsic *intrinsic_with_id(unsigned id)
{
    for (size_t i = 0; i < COUNT_OF(intrinsics); i++)
        if (intrinsic_id(intrinsics[i].name) == id)
            return &intrinsics[i];
    return NULL;
}

const struct intrinsic *intrinsic_for(enum op op, bool is_reduction)
{
    for (size_t i = 0; i < COUNT_OF(intrinsics); i++)
        if (intrinsics[i].op == op && (intrinsics[i].form == FORM_REDUCE) == is_reduction)
            return &intrinsics[i];
    return NULL;
}

struct intrinsic intrinsic_with_stem(const char *stem)
{
    for (size_t i = 0; i < COUNT_OF(intrinsics); i++)
        if (!strcmp(intrinsics[i].name + strlen("llvm."), stem) && intrinsics[i].op != OP_FTRUNC)
            return intrinsics[i];
    enum op op = op_named(stem, strlen(stem));
    return (struct intrinsic){.op = op, .form = op == OP_ICMP || op == OP_FCMP ? FORM_TEST : FORM_PLAIN};
}

const char *stem_of(enum op op)
{
    const struct intrinsic *intrinsic = intrinsic_for(op, false);
    return intrinsic ? intrinsic->name + strlen("llvm.") : op_table[op].name;
}

const char *base_name(lgl_context *context, LLVMValueRef intrinsic)
{
    const char *name = name_of(intrinsic);
    unsigned id = LLVMGetIntrinsicID(intrinsic);
    size_t length = strlen(name);
    for (size_t i = length; id && i-- > strlen("llvm.");)
        if (name[i] == '.' && LLVMLookupIntrinsicID(name, i) == id)
            length = i;
    return arena_string(context, &context->scratch, name, length);
}

bool has_prefix(const char *name, const char *prefix)
{
    return !strncmp(name, prefix, strlen(prefix));
}

bool is_constrained_call(LLVMValueRef v)
{
    return LLVMIsACallInst(v) && has_prefix(name_of(LLVMGetCalledValue(v)), CONSTRAINED_PREFIX);
}

bool is_signalling_compare(LLVMValueRef v)
{
    return LLVMIsACallInst(v) && has_prefix(name_of(LLVMGetCalledValue(v)), CONSTRAINED_PREFIX "fcmps");
}

const char *metadata_argument(lgl_context *context, LLVMValueRef call, unsigned index)
{
    unsigned length;
    const char *string = LLVMGetMDString(LLVMGetOperand(call, index), &length);
    return length ? arena_string(context, &context->scratch, string, length) : "";
}

enum op op_for_opcode(LLVMOpcode opcode)
{
    switch (opcode) {
#define CASE(ours, theirs)                                                                                             \
    case LLVM##theirs: return OP_##ours;
        INSTRUCTIONS(CASE)
#undef CASE
    default: return OP_COUNT;
    }
}

LLVMOpcode opcode_for_op(enum op op)
{
#define ENTRY(ours, theirs) [OP_##ours] = LLVM##theirs,
    static const uint8_t opcodes[OP_COUNT] = {INSTRUCTIONS(ENTRY)};
#undef ENTRY
    return (LLVMOpcode)opcodes[op];
}

/* The flags that an instruction can hold. */
static unsigned possible_flags(LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
    case LLVMTrunc: return FLAG_NUW | FLAG_NSW;
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMLShr:
    case LLVMAShr: return FLAG_EXACT;
    case LLVMOr: return FLAG_DISJOINT;
    case LLVMZExt:
    case LLVMUIToFP: return FLAG_NNEG;
    case LLVMGetElementPtr: return FLAG_INBOUNDS;
    default: return LLVMCanValueUseFastMathFlags(instruction) ? FLAGS_FAST_MATH : 0;
    }
}

static const struct {
    unsigned flag;
    LLVMBool (*get)(LLVMValueRef);
    void (*set)(LLVMValueRef, LLVMBool);
} promises[] = {{FLAG_NUW, LLVMGetNUW, LLVMSetNUW},       {FLAG_NSW, LLVMGetNSW, LLVMSetNSW},
                {FLAG_EXACT, LLVMGetExact, LLVMSetExact}, {FLAG_DISJOINT, LLVMGetIsDisjoint, LLVMSetIsDisjoint},
                {FLAG_NNEG, LLVMGetNNeg, LLVMSetNNeg},    {FLAG_INBOUNDS, LLVMIsInBounds, LLVMSetIsInBounds}};

unsigned flags_of(LLVMValueRef instruction)
{
    unsigned possible = LLVMIsAInstruction(instruction) ? possible_flags(instruction) : 0;
    unsigned theirs = possible & FLAGS_FAST_MATH ? LLVMGetFastMathFlags(instruction) : 0;
    unsigned flags = 0;
    for (size_t i = 0; possible && i < COUNT_OF(promises); i++)
        if (possible & promises[i].flag && promises[i].get(instruction))
            flags |= promises[i].flag;
    for (size_t i = 0; theirs && i < COUNT_OF(fast_math); i++)
        if (theirs & fast_math[i].theirs)
            flags |= fast_math[i].ours;
    return flags;
}

void set_flags(LLVMValueRef v, unsigned flags)
{
    if (!flags || !LLVMIsAInstruction(v))
        return;
    flags &= possible_flags(v);
    for (size_t i = 0; i < COUNT_OF(promises); i++)
        if (flags & promises[i].flag)
            promises[i].set(v, true);
    unsigned theirs = 0;
    for (size_t i = 0; i < COUNT_OF(fast_math); i++)
        if (flags & fast_math[i].ours)
            theirs |= fast_math[i].theirs;
    if (theirs)
        LLVMSetFastMathFlags(v, theirs);
}

/* In the order of LLVM's predicates. */
static const char *const int_test_names[] = {"eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"};
static const char *const float_test_names[] = {"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                                               "uno",   "ueq", "ugt", "uge", "ult", "ule", "une", "true"};

static const char *const rounding_names[] = {"round.towardzero", "round.tonearest", "round.upward", "round.downward",
                                             "round.tonearestaway"};

/* LLVM's verifier has made sure that it is there. */
static unsigned place_among(const char *const *names, const char *name)
{
    unsigned i = 0;
    while (strcmp(names[i], name) != 0)
        i++;
    return i;
}

unsigned rounding_named(const char *name)
{
    return place_among(rounding_names, name);
}

const char *rounding_name(unsigned mode)
{
    return rounding_names[mode];
}

unsigned test_named(const char *name, bool is_float)
{
    return is_float ? place_among(float_test_names, name) : tests[place_among(int_test_names, name)];
}

const char *float_test_name(unsigned test)
{
    return float_test_names[test];
}

unsigned test_for_predicate(LLVMIntPredicate predicate)
{
    return tests[predicate - LLVMIntEQ];
}

LLVMIntPredicate predicate_for_test(unsigned test)
{
    const uint8_t *found = memchr(tests, (int)test, sizeof tests);
    return (LLVMIntPredicate)(LLVMIntEQ + (found - tests));
}

/* LLVM's numbers skip one after monotonic. */
enum ordering ordering_from_llvm(LLVMAtomicOrdering ordering)
{
    return (enum ordering)(ordering - (ordering > LLVMAtomicOrderingMonotonic));
}

LLVMAtomicOrdering ordering_to_llvm(enum ordering ordering)
{
    return (LLVMAtomicOrdering)(ordering + (ordering > ORDERING_MONOTONIC));
}

bool is_reserved_name(const char *name)
{
    return has_prefix(name, "llvm.");
}

bool is_intrinsic(LLVMValueRef v)
{
    return LLVMIsAFunction(v) && is_reserved_name(name_of(v));
}

bool can_pass_through_memory(const char *name)
{
    static const char *const names[] = {"llvm.readcyclecounter", "llvm.readsteadycounter", "llvm.get.rounding",
                                        "llvm.set.rounding"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!strcmp(name, names[i]))
            return true;
    return false;
}

bool is_call_site(LLVMValueRef v)
{
    return LLVMIsACallInst(v) || LLVMIsAInvokeInst(v) || LLVMIsACallBrInst(v);
}

bool is_ordinary_call(LLVMValueRef call)
{
    LLVMValueRef callee = LLVMGetCalledValue(call);
    return !is_intrinsic(callee) && !LLVMIsAInlineAsm(callee);
}

bool is_carried(LLVMValueRef operand)
{
    switch (LLVMGetValueKind(operand)) {
    case LLVMArgumentValueKind:
    case LLVMInstructionValueKind: return LLVMGetTypeKind(LLVMTypeOf(operand)) != LLVMTokenTypeKind;
    case LLVMFunctionValueKind: return !is_intrinsic(operand);
    case LLVMGlobalAliasValueKind:
    case LLVMGlobalIFuncValueKind:
    case LLVMGlobalVariableValueKind:
    case LLVMBlockAddressValueKind:
    case LLVMConstantExprValueKind:
    case LLVMConstantArrayValueKind:
    case LLVMConstantStructValueKind: return true;
    case LLVMConstantVectorValueKind:
        for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(operand); i++)
            if (is_carried(LLVMGetOperand(operand, i)))
                return true;
        return false;
    default: return false;
    }
}

unsigned bundle_operands_end(LLVMValueRef call)
{
    unsigned successors = LLVMIsATerminatorInst(call) ? LLVMGetNumSuccessors(call) : 0;
    return (unsigned)LLVMGetNumOperands(call) - successors - 1;
}
