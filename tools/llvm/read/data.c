/* Initializers as bytes and relocations. */
#include "tools/llvm/read/reader.h"

#include <string.h>

enum { DEFAULT_PRIORITY = 65535 };

struct image {
    struct reader *r;
    struct symbol *symbol;
    uint8_t *bytes; /* NULL while all are zero */
    VECTOR(struct relocation) relocations;
};

static _Noreturn void refuse_constant(struct reader *r, LLVMValueRef constant)
{
    fail(r->context, LGL_ERROR_UNSUPPORTED, "cannot turn %.500s into bytes and relocations",
         take_string(r->context, LLVMPrintValueToString(constant)));
}

/* LLVM lets a size wrap around, which leaves members beyond the end. */
static void check_extent(const struct image *image, uint64_t offset, uint64_t size)
{
    if (offset > image->symbol->size || size > image->symbol->size - offset)
        fail(image->r->context, LGL_ERROR_LIMIT, "its size exceeds the limit of 2^64 bytes");
}

static uint8_t *bytes_at(struct image *image, uint64_t offset, uint64_t size)
{
    check_extent(image, offset, size);
    if (!image->bytes)
        image->bytes = arena_zeroed(image->r->context, &image->r->module->arena, image->symbol->size);
    return image->bytes + offset;
}

/* Sets `count` bits, from bit `low` on, of the integer that fills `size` bytes at `offset`. */
static void put_bits(struct image *image, uint64_t offset, uint64_t size, uint64_t low, const uint64_t *words,
                     uint32_t count)
{
    bool big_endian = LLVMByteOrder(image->r->bridge->layout) == LLVMBigEndian;
    for (uint64_t i = 0; i < count;) {
        uint64_t byte = (low + i) / 8;
        unsigned shift = (low + i) % 8;
        unsigned step = !shift && i % 8 == 0 ? 8 : 1;
        uint64_t bits = words[i / 64] >> i % 64 & low_bits_mask(step);
        if (bits)
            *bytes_at(image, offset + (big_endian ? size - 1 - byte : byte), 1) |= (uint8_t)(bits << shift);
        i += step;
    }
}

static struct relocation evaluate(struct reader *r, LLVMValueRef constant);

static struct relocation evaluate_address(struct reader *r, LLVMValueRef gep)
{
    struct relocation sum = evaluate(r, LLVMGetOperand(gep, 0));
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    for (unsigned i = 1; i < (unsigned)LLVMGetNumOperands(gep); i++) {
        struct relocation index = evaluate(r, LLVMGetOperand(gep, i));
        if (index.symbol || index.minus)
            refuse_constant(r, gep);
        uint64_t number = (uint64_t)index.addend;
        uint64_t offset = i > 1 ? member_offset(r->bridge, type, number) : number * size_of(r->bridge, type);
        sum.addend = (int64_t)((uint64_t)sum.addend + offset);
        type = i > 1 ? member_type(type, number) : type;
    }
    return sum;
}

static struct relocation evaluate_sum(struct reader *r, LLVMValueRef sum, bool is_difference)
{
    struct relocation x = evaluate(r, LLVMGetOperand(sum, 0));
    struct relocation y = evaluate(r, LLVMGetOperand(sum, 1));
    if (is_difference && y.block)
        refuse_constant(r, sum);
    if (is_difference)
        y = (struct relocation){.addend = (int64_t)(0 - (uint64_t)y.addend), .symbol = y.minus, .minus = y.symbol};
    if ((x.symbol && y.symbol) || (x.minus && y.minus))
        refuse_constant(r, sum);
    return (struct relocation){.addend = (int64_t)((uint64_t)x.addend + (uint64_t)y.addend),
                               .symbol = x.symbol | y.symbol,
                               .minus = x.minus | y.minus,
                               .block = x.block | y.block};
}

static uint64_t bits_of(struct reader *r, LLVMValueRef v)
{
    return LLVMSizeOfTypeInBits(r->bridge->layout, LLVMTypeOf(v));
}

/* A relocation can be cut, but not cut and then extended. A number is zero-extended here, where `evaluate` extends the
 * sign; how an address space extends is the machine's business. */
static struct relocation evaluate_cast(struct reader *r, LLVMValueRef cast)
{
    LLVMValueRef from = LLVMGetOperand(cast, 0);
    struct relocation sum = evaluate(r, from);
    bool is_number = !sum.symbol && !sum.minus;
    if (bits_of(r, cast) <= bits_of(r, from))
        return sum;
    if (is_number ? LLVMGetConstOpcode(cast) == LLVMAddrSpaceCast
                  : !LLVMIsAGlobalValue(from) && LLVMGetConstOpcode(cast) != LLVMPtrToInt)
        refuse_constant(r, cast);
    if (is_number)
        sum.addend &= (int64_t)low_bits_mask((uint32_t)bits_of(r, from));
    return sum;
}

static struct relocation evaluate_expression(struct reader *r, LLVMValueRef expression)
{
    switch (LLVMGetConstOpcode(expression)) {
    case LLVMTrunc:
    case LLVMPtrToInt:
    case LLVMPtrToAddr:
    case LLVMAddrSpaceCast:
    case LLVMIntToPtr: return evaluate_cast(r, expression);
    case LLVMGetElementPtr: return evaluate_address(r, expression);
    case LLVMAdd: return evaluate_sum(r, expression, false);
    case LLVMSub: return evaluate_sum(r, expression, true);
    default: refuse_constant(r, expression);
    }
}

static struct relocation evaluate_block_address(struct reader *r, LLVMValueRef address)
{
    block_id block = block_for(r, LLVMGetBlockAddressBasicBlock(address));
    const struct symbol *function = map_find(&r->bridge->symbols, LLVMGetBlockAddressFunction(address));
    if (block == NO_BLOCK)
        return (struct relocation){.addend = 1};
    return (struct relocation){.symbol = function->id, .block = block};
}

/* A scalar constant as one address, less another, plus a number. */
static struct relocation evaluate(struct reader *r, LLVMValueRef constant)
{
    const struct symbol *symbol = map_find(&r->bridge->symbols, constant);
    if (symbol)
        return (struct relocation){.symbol = symbol->id};
    if (is_uniform(constant))
        return (struct relocation){0};
    if (LLVMGetValueKind(constant) == LLVMBlockAddressValueKind)
        return evaluate_block_address(r, constant);
    struct type type = *type_at(r->context, read_type(r, constant));
    if (type.lanes || type.bits > 64)
        refuse_constant(r, constant);
    if (LLVMIsAConstantInt(constant))
        return (struct relocation){.addend = LLVMConstIntGetSExtValue(constant)};
    if (!LLVMIsAConstantExpr(constant))
        refuse_constant(r, constant);
    enter_constant(r);
    struct relocation sum = evaluate_expression(r, constant);
    r->depth--;
    return sum;
}

static void put_expression(struct image *image, LLVMValueRef constant, uint64_t offset)
{
    struct reader *r = image->r;
    struct relocation relocation = evaluate(r, constant);
    relocation.offset = offset;
    relocation.size = (uint32_t)LLVMStoreSizeOfType(r->bridge->layout, LLVMTypeOf(constant));
    if (relocation.size > sizeof(uint64_t) || relocation.size & (relocation.size - 1) ||
        (relocation.minus && !relocation.symbol))
        refuse_constant(r, constant);
    if (image->symbol->kind != SYMBOL_ALIAS)
        check_extent(image, offset, relocation.size);
    if (relocation.symbol)
        ARENA_PUSH(r->context, &r->module->arena, image->relocations, relocation);
    else
        put_bits(image, offset, relocation.size, 0, (uint64_t[]){(uint64_t)relocation.addend}, relocation.size * 8);
}

static void put_number(struct image *image, LLVMValueRef constant, uint64_t offset)
{
    struct reader *r = image->r;
    struct arena_mark mark = arena_mark(&r->context->scratch);
    type_id type = read_type(r, constant);
    uint32_t bits = type_at(r->context, type)->bits;
    const uint64_t *words = constant_bits(r, constant);
    if (type == TYPE_PPC_FP128) {
        put_bits(image, offset, 8, 0, words, 64);
        put_bits(image, offset + 8, 8, 0, words + 1, 64);
    } else {
        put_bits(image, offset, (bits + 7) / 8, 0, words, bits);
    }
    arena_release(r->context, &r->context->scratch, mark);
}

static void put_constant(struct image *image, LLVMValueRef constant, uint64_t offset);

/* Lanes are packed. Together they are one integer, whose high end has the first lane on a big-endian target. */
static void put_vector(struct image *image, LLVMValueRef vector, uint64_t offset)
{
    struct reader *r = image->r;
    LLVMTargetDataRef layout = r->bridge->layout;
    uint32_t lanes = LLVMGetVectorSize(LLVMTypeOf(vector));
    uint64_t bits = LLVMSizeOfTypeInBits(layout, LLVMGetElementType(LLVMTypeOf(vector)));
    for (uint32_t i = 0; i < lanes; i++) {
        LLVMValueRef lane = LLVMGetAggregateElement(vector, i);
        uint64_t place = LLVMByteOrder(layout) == LLVMBigEndian ? lanes - 1 - i : i;
        if (bits % 8 == 0)
            put_constant(image, lane, offset + i * bits / 8);
        else if (LLVMIsAConstantInt(lane))
            put_bits(image, offset, (lanes * bits + 7) / 8, place * bits, constant_bits(r, lane), (uint32_t)bits);
        else if (!LLVMIsUndef(lane))
            refuse_constant(r, vector);
    }
}

static void put_constant(struct image *image, LLVMValueRef constant, uint64_t offset)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (is_uniform(constant))
        return;
    if (LLVMIsAConstantDataArray(constant) && LLVMIsConstantString(constant)) {
        size_t size;
        const char *string = LLVMGetAsString(constant, &size);
        memcpy(bytes_at(image, offset, size), string, size);
    } else if (is_aggregate(type)) {
        for (unsigned i = 0; i < member_count(type); i++)
            put_constant(image, LLVMGetAggregateElement(constant, i),
                         offset + member_offset(image->r->bridge, type, i));
    } else if (LLVMIsAConstantExpr(constant) || LLVMGetTypeKind(type) == LLVMPointerTypeKind) {
        put_expression(image, constant, offset);
    } else if (LLVMGetTypeKind(type) == LLVMVectorTypeKind) {
        put_vector(image, constant, offset);
    } else {
        put_number(image, constant, offset);
    }
}

static void fill_symbol(struct reader *r, struct symbol *symbol, LLVMValueRef constant)
{
    struct image image = {.r = r, .symbol = symbol};
    put_constant(&image, constant, 0);
    symbol->bytes = image.bytes;
    symbol->relocations = image.relocations.items;
    symbol->relocation_count = image.relocations.count;
}

void read_contents(struct reader *r, LLVMValueRef global, struct symbol *symbol)
{
    if (symbol->kind == SYMBOL_ALIAS) {
        LLVMValueRef aliasee = LLVMAliasGetAliasee(global);
        if (!evaluate(r, aliasee).symbol)
            refuse_constant(r, aliasee);
        fill_symbol(r, symbol, aliasee);
        return;
    }
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    symbol->size = size_of(r->bridge, type);
    if (!symbol->align && LLVMTypeIsSized(type))
        symbol->align = LLVMPreferredAlignmentOfGlobal(r->bridge->layout, global);
    if (symbol->flags & SYMBOL_DEFINED)
        fill_symbol(r, symbol, LLVMGetInitializer(global));
}

/* Each entry becomes a pointer in the section that an ELF loader runs. */
void read_constructors(struct reader *r, LLVMValueRef list, const char *section)
{
    LLVMValueRef entries = LLVMGetInitializer(list);
    if (!entries || is_uniform(entries))
        return;
    for (unsigned i = 0; i < member_count(LLVMTypeOf(entries)); i++) {
        LLVMValueRef entry = LLVMGetAggregateElement(entries, i);
        LLVMValueRef function = LLVMGetAggregateElement(entry, 1);
        int priority = (int)evaluate(r, LLVMGetAggregateElement(entry, 0)).addend;
        if (LLVMIsNull(function))
            continue;
        struct symbol *symbol = invent_symbol(r, section + 1, SYMBOL_DATA);
        symbol->linkage = LINKAGE_INTERNAL;
        symbol->flags = SYMBOL_DEFINED | SYMBOL_LOCAL;
        symbol->size = size_of(r->bridge, LLVMTypeOf(function));
        symbol->align = LLVMABIAlignmentOfType(r->bridge->layout, LLVMTypeOf(function));
        symbol->section = module_string(r->module, priority == DEFAULT_PRIORITY
                                                       ? section
                                                       : scratch_format(r->context, "%s.%05d", section, priority));
        fill_symbol(r, symbol, function);
    }
}
