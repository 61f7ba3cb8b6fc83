/* Building planned operations, and the constants, loads and stores around them. */
#include "tests/fuzz/recipe.h"

value make_operation(struct maker *maker, const struct operation *operation, value *results)
{
    builder *b = &maker->b;
    if (maker->folds || op_is(operation->op, TRAIT_CHAINED) || operation->result_count != 1)
        return build_operation(b, operation, results);
    struct node_request request = {
        operation->op,    operation->flags, operation->detail,      b->block, 0, operation->in,
        operation->types, operation->count, operation->result_count};
    value result = node_make(b->f, &request);
    if (results)
        *results = result;
    return result;
}

value make(struct maker *maker, enum op op, type_id type, uint32_t detail, value x, value y)
{
    value in[] = {x, y};
    uint32_t count = (uint32_t)(x != 0) + (y != 0);
    return make_operation(maker, &(struct operation){op, 0, detail, count, type != TYPE_NONE, in, &type}, NULL);
}

void make_recipe(struct maker *maker, const struct recipe *recipe, const value *in, value *out)
{
    struct operation operation = {recipe->op, recipe->flags, recipe->detail, recipe->in_count, recipe->out_count,
                                  in,         recipe->out};
    if (recipe->op == OP_SHUFFLE)
        operation.detail =
            blob_intern(maker->b.f, recipe->mask, sizeof(uint32_t) * type_at(maker->b.context, recipe->out[0])->lanes);
    make_operation(maker, &operation, out);
}

static value make_integer(struct maker *maker, type_id type, uint32_t bits, uint64_t forced)
{
    struct dice *dice = maker->dice;
    uint32_t count = word_count(bits);
    uint64_t *words = SCRATCH_ZEROED(maker->b.context, uint64_t, count);
    uint32_t kind = roll(dice, 6);
    uint32_t bit = one_in(dice, 2) ? bits - 1 : roll(dice, bits);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t edges[] = {0, UINT64_MAX, UINT32_MAX, (uint64_t)1 << 63, random_next(&dice->seed)};
        uint64_t below_bit = bit > i * 64 ? low_bits_mask(bit - i * 64) : 0;
        uint64_t kinds[] = {
            i ? 0 : roll(dice, 4),   UINT64_MAX, bit / 64 == i ? below_bit + 1 : 0, below_bit, PICK(dice, edges),
            random_next(&dice->seed)};
        words[i] = kinds[kind];
    }
    words[0] |= forced;
    return constant_from_words(&maker->b, type, words, count);
}

/* Zero, infinity, or a number near one; never bits that no operation makes. */
static value make_float(struct maker *maker, type_id type, type_id scalar)
{
    struct float_format format = type_float_format(scalar == TYPE_PPC_FP128 ? TYPE_DOUBLE : scalar);
    uint64_t top = low_bits_mask(format.exponent_bits);
    uint64_t exponents[] = {0, top, top / 2, top / 2 + 1, top / 2 + roll(maker->dice, 12)};
    uint64_t exponent = PICK(maker->dice, exponents);
    uint64_t head = (exponent | (uint64_t)one_in(maker->dice, 3) << format.exponent_bits) << format.stores_leading_bit;
    head = (head | (format.stores_leading_bit && exponent)) << 2 | (one_in(maker->dice, 2) ? roll(maker->dice, 4) : 0);
    uint32_t shift = format.fraction_bits - 2;
    uint64_t words[2] = {shift < 64 ? head << shift : 0, shift < 64 ? head >> (64 - shift) : head << (shift - 64)};
    return constant_from_words(&maker->b, type, words, 2);
}

static value make_splat(struct maker *maker, struct ingredient ingredient, struct type t)
{
    if (t.kind == KIND_FLOAT)
        return make_float(maker, ingredient.type, t.scalar);
    if (t.kind == KIND_PTR)
        return constant(&maker->b, ingredient.type, 0);
    if (ingredient.role == ROLE_BELOW || ingredient.role == ROLE_FLAG) {
        uint32_t number = roll(maker->dice, ingredient.role == ROLE_FLAG ? 2 : ingredient.limit);
        return constant(&maker->b, ingredient.type, one_in(maker->dice, 4) ? number & ~7U : number);
    }
    bool is_forced = ingredient.role == ROLE_DIVISOR && one_in(maker->dice, 2);
    value x = make_integer(maker, ingredient.type, t.bits, is_forced);
    return ingredient.role == ROLE_DIVISOR && is_zero(&maker->b, x) ? constant(&maker->b, ingredient.type, 1) : x;
}

value make_constant(struct maker *maker, struct ingredient ingredient)
{
    struct type t = *type_at(maker->b.context, ingredient.type);
    if (!t.lanes || one_in(maker->dice, 2))
        return make_splat(maker, ingredient, t);
    value lanes[MOST_LANES];
    for (uint32_t i = 0; i < t.lanes; i++)
        lanes[i] = make_splat(maker, (struct ingredient){t.scalar, ingredient.role, ingredient.limit}, t);
    return make_operation(maker, &(struct operation){OP_BUILD, 0, 0, t.lanes, 1, lanes, &ingredient.type}, NULL);
}

value make_fit(struct maker *maker, struct ingredient ingredient, value x)
{
    uint32_t mask = 0;
    while (ingredient.role == ROLE_BELOW && mask * 2 + 1 < ingredient.limit)
        mask = mask * 2 + 1;
    if (ingredient.role == ROLE_ANY || ingredient.role == ROLE_ADDRESS)
        return x;
    value operand = constant(&maker->b, ingredient.type, ingredient.role == ROLE_BELOW ? mask : 1);
    return make(maker, ingredient.role == ROLE_DIVISOR ? OP_OR : OP_AND, ingredient.type, 0, x, operand);
}

value make_offset(struct maker *maker, value pointer, uint64_t offset)
{
    return make(maker, OP_PTRADD, TYPE_PTR, 0, pointer, constant(&maker->b, maker->target->pointer_bits, offset));
}

static value next_place(struct maker *maker, type_id type, value base, uint64_t *offset, union access *access)
{
    access->align_log2 = roll(maker->dice, 5) & 63;
    uint64_t align = (uint64_t)1 << access->align_log2;
    uint64_t start = (*offset + align - 1) / align * align;
    *offset = start + (target_bits(maker->target, type) + 7) / 8;
    return make_offset(maker, base, start);
}

value make_load(struct maker *maker, type_id type, value base, uint64_t *offset)
{
    union access access = {.detail = 0};
    value address = next_place(maker, type, base, offset, &access);
    return make(maker, OP_LOAD, type, access.detail, address, 0);
}

void make_store(struct maker *maker, value x, value base, uint64_t *offset)
{
    union access access = {.detail = 0};
    value address = next_place(maker, type_of(&maker->b, x), base, offset, &access);
    make(maker, OP_STORE, TYPE_NONE, access.detail, address, x);
}

static const struct param *make_params(struct maker *maker, const type_id *types, uint32_t count)
{
    static const uint32_t extensions[] = {0, 0, PARAM_SIGNEXT, PARAM_ZEROEXT};
    struct param *params = SCRATCH(maker->target->context, struct param, count);
    for (uint32_t i = 0; i < count; i++)
        params[i] = (struct param){.type = types[i], .flags = types[i] <= TYPE_I64 ? PICK(maker->dice, extensions) : 0};
    return params;
}

struct symbol *make_function(struct maker *maker, lgl_module *module, const char *name, const type_id *params,
                             uint32_t param_count, const type_id *results, uint32_t result_count, bool body)
{
    struct signature signature = {.param_count = param_count, .result_count = result_count, .fixed_count = param_count};
    signature.params = make_params(maker, params, param_count);
    signature.results = make_params(maker, results, result_count);
    struct symbol *symbol = module_add(module, name, SYMBOL_FUNCTION);
    symbol->signature = signature_intern(module->context, &signature);
    if (body) {
        lgl_function *f = function_new(module, symbol);
        maker->b = builder_at(f, block_new(f, NULL, params, param_count));
    }
    return symbol;
}
