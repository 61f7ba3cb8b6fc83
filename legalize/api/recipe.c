/* lgl_lower: finding the recipe for an operation, and playing it to the caller. */
#include "legalize/api/recipe.h"

#include "dag/graph/fold.h"
#include "dag/verify/verify.h"

#include <string.h>

/* When the recipes that are kept reach MOST_KEPT_STEPS, they are all forgotten, so that memory stays flat. */
enum { RECIPE_BUCKETS_LOG2 = 8, MOST_KEPT_STEPS = 1 << 13, STEPS_FOR_A_KEY = 4 };

struct recipe_book {
    struct owned owned;
    size_t steps;
    struct recipe *buckets[1 << RECIPE_BUCKETS_LOG2];
};

static void destroy_book(lgl_context *context, struct owned *owned)
{
    memory_release(context, owned, sizeof(struct recipe_book));
}

static void destroy_recipe(lgl_context *context, struct owned *owned)
{
    arena_free(context, &((struct recipe *)owned)->arena);
    memory_release(context, owned, sizeof(struct recipe));
}

/* Of a fixed scalar type. It allocates nothing. */
ALWAYS_INLINE bool has_on_register(const lgl_target *target, lgl_op op, lgl_type handle)
{
    lgl_type type = handle - type_handle(target->context, 0);
    return type - 1 < TYPE_PTR &&
           target->has[op] & (type == TYPE_PTR ? MASK_PTR : target_legal_mask(target, (type_id)type));
}

/* Whether the second input is a constant whose value decides nothing: the operation is legal, and does not fold. Then
 * `*bits` is that value. */
static bool takes_plain_constant(const struct request *request, uint64_t *bits)
{
    const lgl_operation *operation = request->operation;
    const lgl_input *inputs = request->inputs;
    lgl_target *target = request->options->target;
    if (operation->operand_count != 2 || operation->result_count != 1 || (unsigned)operation->op >= OP_COUNT ||
        op_table[operation->op].op_class != CLASS_LANEWISE || inputs[0].words || !inputs[1].words ||
        inputs[1].count != 1 || target->asks_for_shape)
        return false;
    lgl_type width = inputs[1].type - type_handle(target->context, 0);
    if (width - 1 >= TYPE_I64 || !has_on_register(target, operation->op, inputs[0].type) ||
        !has_on_register(target, operation->op, inputs[1].type) ||
        !has_on_register(target, operation->op, operation->types[0]))
        return false;
    *bits = inputs[1].words[0] & low_bits_mask((uint32_t)width);
    return !look_at_bits(*bits, (uint32_t)width);
}

static NEVER_INLINE uint64_t hash_constant(const struct request *request, const lgl_input *input)
{
    uint64_t bits;
    return !input->count || takes_plain_constant(request, &bits) ? 0 : input->words[0];
}

/* The lists must be there. */
ALWAYS_INLINE struct recipe **bucket_for(struct recipe_book *book, const struct request *request)
{
    const lgl_operation *operation = request->operation;
    uint64_t sum = operation->op + (operation->detail << 24);
    for (size_t i = 0; i < operation->operand_count; i++) {
        sum += request->inputs[i].type << 12;
        if (UNLIKELY(request->inputs[i].words))
            sum = hash_mix(sum, hash_constant(request, &request->inputs[i]));
    }
    return &book->buckets[sum * 0x9e3779b97f4a7c15U >> (64 - RECIPE_BUCKETS_LOG2)];
}

static NEVER_INLINE bool accept_constant(struct recipe *recipe, const struct request *request, size_t index)
{
    const lgl_input *given = &request->inputs[index];
    if (given->parts || !given->words || !recipe->inputs[index].words)
        return false;
    return recipe->any_constant ? takes_plain_constant(request, recipe->any_constant)
                                : !memcmp(given->words, recipe->inputs[index].words, given->count * sizeof(uint64_t));
}

static bool is_same_access(const lgl_access *x, const lgl_access *y)
{
    return x->align == y->align && x->source_align == y->source_align && x->narrow_bytes == y->narrow_bytes &&
           x->flags == y->flags && x->ordering == y->ordering && x->failure_ordering == y->failure_ordering;
}

/* For the few recipes that depend on more than an operation's types and detail. */
static NEVER_INLINE bool accept_particulars(struct recipe *recipe, const struct request *request)
{
    const lgl_operation *given = request->operation, *own = &recipe->operation;
    if (request->module != recipe->module || !is_same_access(&given->access, &own->access) ||
        (own->data_size && (!given->data || memcmp(given->data, own->data, own->data_size) != 0)))
        return false;
    for (uint32_t i = 0; i < recipe->mentions.count; i++) {
        const struct mention *mention = &recipe->mentions.items[i];
        const struct symbol *symbol =
            mention->id <= request->module->symbols.count ? symbol_at(request->module, mention->id) : NULL;
        if (!symbol || symbol->flags != mention->flags || symbol->signature != mention->signature ||
            strcmp(symbol->name, mention->name) != 0)
            return false;
        mention->step->operation.name = symbol->name;
    }
    return true;
}

ALWAYS_INLINE void take_handles(const lgl_input *own, const lgl_input *given)
{
    lgl_value *handles = (lgl_value *)own->parts;
    size_t i = 0;
    do
        handles[i] = given->parts[i];
    while (++i < given->count);
}

/* Whether the recipe answers the request. If so, it now holds the inputs. */
ALWAYS_INLINE bool accept(struct recipe *recipe, const struct request *request)
{
    const lgl_operation *given = request->operation, *own = &recipe->operation;
    if (given->op != own->op || given->flags != own->flags || given->detail != own->detail ||
        given->operand_count != own->operand_count || given->result_count != own->result_count ||
        given->data_size != own->data_size || given->successor_count ||
        request->options->version != recipe->options_version || recipe->is_playing)
        return false;
    for (size_t i = 0; i < given->result_count; i++)
        if (given->types[i] != own->types[i])
            return false;
    for (size_t i = 0; i < given->operand_count; i++) {
        const lgl_input *input = &request->inputs[i], *expected = &recipe->inputs[i];
        if (input->type != expected->type || input->count != expected->count)
            return false;
        if (input->parts && !input->words && expected->parts)
            take_handles(expected, input);
        else if (!accept_constant(recipe, request, i))
            return false;
    }
    return !(recipe->module || has_layout(request->module)) || accept_particulars(recipe, request);
}

ALWAYS_INLINE void transfer(lgl_value *to, const struct transfer *transfer)
{
    const lgl_value *const *from = transfer->from;
    for (size_t i = 0, count = transfer->count; i < count; i++)
        to[i] = *from[i];
}

static NEVER_INLINE lgl_status report_emitter(lgl_context *context, lgl_status status, lgl_op op)
{
    CALL(context, FAILURE_STATUS);
    fail(context, status, "the emitter failed at '%s'", lgl_op_name(op));
}

/* It sets no guard, since only the emitter can fail. */
ALWAYS_INLINE lgl_status play(lgl_context *context, struct recipe *recipe, lgl_emitter *emit, void *user,
                              lgl_value *parts)
{
    recipe->is_playing = true;
    for (const struct recipe_step *step = recipe->steps, *end = step + recipe->step_count; step < end; step++) {
        transfer(step->operands.to, &step->operands);
        *step->results = 0;
        lgl_status status = emit(user, &step->operation, step->results);
        if (UNLIKELY(status != LGL_OK)) {
            recipe->is_playing = false;
            return report_emitter(context, status, step->operation.op);
        }
    }
    recipe->is_playing = false;
    transfer(parts, &recipe->outputs);
    return LGL_OK;
}

static void forget_recipes(lgl_context *context, struct recipe_book *book)
{
    book->steps = 0;
    for (size_t i = 0; i < COUNT_OF(book->buckets); i++)
        for (struct recipe **link = &book->buckets[i], *recipe; (recipe = *link);) {
            if (recipe->is_playing) {
                link = &recipe->next;
            } else {
                *link = recipe->next;
                owned_free(context, &recipe->owned);
            }
        }
}

/* A hook is owed its offers each time, and a name may stand for another symbol by then. */
static bool keep_recipe(lgl_context *context, struct recipe *recipe, const struct request *request)
{
    struct recipe_book *book = (struct recipe_book *)context->recipes;
    enum detail_kind detail = op_table[recipe->operation.op].detail;
    size_t size = STEPS_FOR_A_KEY + recipe->step_count + recipe->outputs.count;
    if (!request->options->version || request->options->hook || detail == DETAIL_SYMBOL || detail == DETAIL_FOREIGN ||
        size > MOST_KEPT_STEPS / 4)
        return false;
    if (book->steps + size > MOST_KEPT_STEPS)
        forget_recipes(context, book);
    book->steps += size;
    struct recipe **bucket = bucket_for(book, request);
    recipe->next = *bucket;
    *bucket = recipe;
    return true;
}

static lgl_status fill_recipe(struct recipe *recipe, const struct request *request, const lgl_value *parts, size_t room)
{
    CALL_ON(request->module, FAILURE_STATUS);
    write_recipe(recipe, request);
    size_t count = recipe->outputs.count;
    REQUIRE(call.context, checked_room(call.context, parts, room, count) == count,
            "the results have %zu parts, and there is room for %zu", count, room);
    uint64_t bits;
    if (takes_plain_constant(request, &bits) && recipe->step_count == 2)
        recipe->any_constant = (uint64_t *)recipe->steps[0].operation.data;
    return LGL_OK;
}

static NEVER_INLINE lgl_status lower_anew(const struct request *request, lgl_emitter *emit, void *user,
                                          lgl_value *parts, size_t room)
{
    CALL_ON(request->module, FAILURE_STATUS);
    lgl_context *context = call.context;
    check_options(context, request->options);
    require_given(context, request->operation, "the operation");
    REQUIRE(context, emit, "the emitter is null");
    if (!context->recipes)
        context->recipes = owned_new(context, sizeof(struct recipe_book), destroy_book);
    struct recipe *recipe = owned_new(context, sizeof *recipe, destroy_recipe);
    lgl_status status = fill_recipe(recipe, request, parts, room);
    bool is_kept = status == LGL_OK && keep_recipe(context, recipe, request);
    if (status == LGL_OK)
        status = play(context, recipe, emit, user, parts);
    if (!is_kept)
        owned_free(context, &recipe->owned);
    return status;
}

/* Whatever no recipe accepts goes the long way, which also finds what is wrong with it. */
static NEVER_INLINE lgl_status lower_by_recipe(const struct request *request, lgl_emitter *emit, void *user,
                                               lgl_value *parts, size_t room)
{
    lgl_context *context = request->module->context;
    if (context->recipes && request->operation->operand_count <= context->max_nodes)
        for (struct recipe *recipe = *bucket_for((struct recipe_book *)context->recipes, request); recipe;
             recipe = recipe->next)
            if (accept(recipe, request) && recipe->outputs.count <= (parts ? room : 0))
                return play(context, recipe, emit, user, parts);
    return lower_anew(request, emit, user, parts, room);
}

ALWAYS_INLINE bool is_one_register(const lgl_input *input, lgl_type type)
{
    return input->type == type && input->count == 1 && input->parts && !input->words;
}

/* Plain arithmetic that the target has, on two registers, is its own answer. */
ALWAYS_INLINE bool is_own_answer(const struct request *request)
{
    const lgl_operation *o = request->operation;
    const lgl_target *target = request->options->target;
    return o->operand_count == 2 && o->result_count == 1 && is_one_register(&request->inputs[0], o->types[0]) &&
           is_one_register(&request->inputs[1], o->types[0]) &&
           !(o->flags | o->detail | o->data_size | o->successor_count) && (unsigned)o->op < OP_COUNT &&
           has_on_register(target, o->op, o->types[0]) &&
           is_plain_arithmetic(target->context, (enum op)o->op, (type_id)o->types[0]) && !has_layout(request->module) &&
           !target->asks_for_shape;
}

lgl_status lgl_lower(lgl_module *module, const lgl_options *options, const lgl_operation *operation,
                     const lgl_input *inputs, lgl_emitter *emit, void *user, lgl_value *parts, size_t room)
{
    const struct request request = {module, options, operation, inputs};
    if (!module || !options || !operation || !inputs || !emit || options->target->context != module->context ||
        module->context->callback_depth || (!operation->types && operation->result_count))
        return lower_anew(&request, emit, user, parts, room);
    if (!is_own_answer(&request) || !parts || !room)
        return lower_by_recipe(&request, emit, user, parts, room);
    lgl_operation own = {.op = operation->op,
                         .operands = (lgl_value[]){*inputs[0].parts, *inputs[1].parts},
                         .operand_count = 2,
                         .types = operation->types,
                         .result_count = 1};
    lgl_value result = 0;
    lgl_status status = emit(user, &own, &result);
    if (status != LGL_OK)
        return report_emitter(module->context, status, own.op);
    *parts = result;
    return LGL_OK;
}
