/* Which vscale each function is read at, and where a guess would be wrong.
 *
 * Code that is right for every vscale is right for the least, so that is taken unless something fixes it. Only the
 * machine's own scalable unit can tell the difference, by an intrinsic or by the registers of a call. */
#include "tools/llvm/read/reader.h"

#include <string.h>

struct range {
    uint32_t least, most;
};

static struct range range_of(LLVMValueRef function)
{
    LLVMAttributeRef attribute = named_attribute(function, "vscale_range");
    uint64_t both = attribute ? LLVMGetEnumAttributeValue(attribute) : (uint64_t)1 << 32;
    return (struct range){(uint32_t)(both >> 32), (uint32_t)both ? (uint32_t)both : UINT32_MAX};
}

bool has_fixed_vscale(const struct bridge *bridge, LLVMValueRef function)
{
    return bridge->given_vscale || range_of(function).least == range_of(function).most;
}

bool names_scalable_unit(LLVMValueRef function)
{
    for (const char *p = strchr(string_attribute_text(function, "target-features"), '+'); p; p = strchr(p + 1, '+'))
        if (has_prefix(p, "+sve") || has_prefix(p, "+sme") || has_prefix(p, "+zve") ||
            (p[1] == 'v' && (!p[2] || p[2] == ',')))
            return true;
    return false;
}

bool can_be_called_from_outside(LLVMValueRef function)
{
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!is_call_site(user) || use != LLVMGetOperandUse(user, (unsigned)LLVMGetNumOperands(user) - 1))
            return true;
    }
    return LLVMGetLinkage(function) != LLVMInternalLinkage && LLVMGetLinkage(function) != LLVMPrivateLinkage;
}

/* Whether an instruction or constant means something else at another vscale. */
static bool depends_on_vscale(struct bridge *bridge, LLVMValueRef v, unsigned depth)
{
    bool is_expression = LLVMIsAConstantExpr(v) && depth < LIMIT_NESTING;
    if (is_scalable(bridge, LLVMTypeOf(v)) || (LLVMIsAFunction(v) && has_prefix(name_of(v), "llvm.vscale.")))
        return true;
    if (depth && !is_expression)
        return false;
    if ((is_expression ? LLVMGetConstOpcode(v) : LLVMGetInstructionOpcode(v)) == LLVMGetElementPtr &&
        is_scalable(bridge, LLVMGetGEPSourceElementType(v)))
        return true;
    if (LLVMIsAAllocaInst(v) && is_scalable(bridge, LLVMGetAllocatedType(v)))
        return true;
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(v); i++)
        if (depends_on_vscale(bridge, LLVMGetOperand(v, i), depth + 1))
            return true;
    return false;
}

static bool uses_vscale(struct reader *r, LLVMValueRef function)
{
    bool *known = map_find(&r->vscale_users, function);
    if (known)
        return *known;
    known = map_add_new(&r->vscale_users, function, sizeof *known);
    *known = is_scalable(r->bridge, function_type_of(function));
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef i = LLVMGetFirstInstruction(block); i && !*known; i = LLVMGetNextInstruction(i))
            *known = depends_on_vscale(r->bridge, i, 0);
    return *known;
}

static uint32_t *vscale_of(struct reader *r, LLVMValueRef function)
{
    const struct symbol *symbol = map_find(&r->bridge->symbols, function);
    return &r->bridge->sources.items[symbol->id - 1].vscale;
}

static bool raise_vscale(struct reader *r, LLVMValueRef function, uint32_t vscale)
{
    bool can = *vscale_of(r, function) < vscale && vscale <= range_of(function).most && !r->bridge->given_vscale;
    if (can)
        *vscale_of(r, function) = vscale;
    return can;
}

/* A program has one vscale. So a function takes its callers', and a caller that cares takes its callee's. */
static bool agree_with_callers(struct reader *r, LLVMValueRef callee)
{
    bool has_changed = false;
    for (LLVMUseRef use = LLVMGetFirstUse(callee); use; use = LLVMGetNextUse(use)) {
        if (!LLVMIsAInstruction(LLVMGetUser(use)))
            continue;
        LLVMValueRef caller = LLVMGetBasicBlockParent(LLVMGetInstructionParent(LLVMGetUser(use)));
        has_changed |= raise_vscale(r, callee, *vscale_of(r, caller));
        if (*vscale_of(r, caller) < *vscale_of(r, callee) && !LLVMIsDeclaration(callee) && uses_vscale(r, caller))
            has_changed |= raise_vscale(r, caller, *vscale_of(r, callee));
    }
    return has_changed;
}

void choose_vscales(struct reader *r)
{
    struct bridge *bridge = r->bridge;
    bool may_differ = false;
    for (LLVMValueRef f = LLVMGetFirstFunction(bridge->module); f; f = LLVMGetNextFunction(f)) {
        struct range range = range_of(f);
        if (!is_intrinsic(f))
            *vscale_of(r, f) = bridge->given_vscale && range.least < range.most ? bridge->given_vscale : range.least;
        may_differ |= range.least > 1;
    }
    while (may_differ) {
        may_differ = false;
        for (LLVMValueRef f = LLVMGetFirstFunction(bridge->module); f; f = LLVMGetNextFunction(f))
            may_differ |= !is_intrinsic(f) && agree_with_callers(r, f);
    }
}

static void require_fixed_vscale(struct reader *r, LLVMValueRef function, const char *what)
{
    if (!has_fixed_vscale(r->bridge, function))
        fail(r->context, LGL_ERROR_UNSUPPORTED,
             "cannot legalize scalable vectors that meet %s: vscale is not fixed; pass --vscale=N", what);
}

void check_scalable_function(struct reader *r, LLVMValueRef function)
{
    struct range range = range_of(function);
    uint32_t vscale = r->bridge->vscale;
    if (LLVMIsDeclaration(function))
        return;
    if ((vscale < range.least || vscale > range.most) && uses_vscale(r, function))
        fail(r->context, LGL_ERROR_UNSUPPORTED, "--vscale=%u is outside the function's vscale_range", vscale);
    if (is_scalable(r->bridge, function_type_of(function)) && names_scalable_unit(function) &&
        can_be_called_from_outside(function))
        require_fixed_vscale(r, function, "code outside the module");
}

static bool passes_scalables(struct reader *r, LLVMValueRef call)
{
    for (unsigned i = 0; i < argument_count(call); i++)
        if (is_scalable(r->bridge, LLVMTypeOf(argument_at(call, i))))
            return true;
    return is_scalable(r->bridge, LLVMTypeOf(call));
}

static bool stays_in_graph(struct reader *r, LLVMValueRef callee)
{
    return LLVMIsAFunction(callee) && !LLVMIsDeclaration(callee) && !keeps_scalable_signature(r, callee);
}

bool leaves_with_scalables(struct reader *r, LLVMValueRef call)
{
    return r->has_scalable_unit && passes_scalables(r, call) && names_scalable_unit(r->function) &&
           !stays_in_graph(r, LLVMGetCalledValue(call));
}

/* Some of a unit's intrinsics tell its true length, and have no vector. */
static bool is_of_scalable_unit(const char *name)
{
    return has_prefix(name, "llvm.aarch64.sve.") || has_prefix(name, "llvm.aarch64.sme.") ||
           has_prefix(name, "llvm.riscv.vset");
}

void check_scalable_call(struct reader *r, LLVMValueRef call)
{
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (!is_ordinary_call(call)) {
        if (passes_scalables(r, call) || (is_of_scalable_unit(name_of(callee)) && uses_vscale(r, r->function)))
            require_fixed_vscale(r, r->function, "the machine's own");
    } else if (leaves_with_scalables(r, call)) {
        require_fixed_vscale(r, r->function, "code outside the module");
    } else if (stays_in_graph(r, callee) && *vscale_of(r, callee) != r->bridge->vscale && passes_scalables(r, call)) {
        fail(r->context, LGL_ERROR_UNSUPPORTED,
             "it passes scalable vectors to a function whose vscale_range disagrees with its own");
    }
}
