/* Random constructions and refinements, against a model that shares nothing and compares by naive bisimulation. */
#include "tests/unit/harness.h"

#include "dag/types/composite.h"
#include "dag/types/type_handle.h"

enum { MOST_TYPES = 48, STEPS = 90, ROUNDS = 100 };

enum shape { INTEGER, OPAQUE, POINTER, STRUCT, FUNCTION };

struct model {
    uint64_t seed;
    size_t count;
    struct model_type {
        enum shape shape;
        unsigned size; /* an integer's bits, or how many elements */
        size_t elements[2], definition;
        lgl_type handle;
    } types[MOST_TYPES];
};

static size_t pick(struct model *model, size_t count)
{
    return (size_t)((random_next(&model->seed) >> 32) * count >> 32);
}

static size_t resolve(const struct model *model, size_t type)
{
    while (model->types[type].definition != type)
        type = model->types[type].definition;
    return type;
}

static const struct model_type *meaning(const struct model *model, size_t type)
{
    return &model->types[resolve(model, type)];
}

static unsigned element_count(const struct model_type *type)
{
    return type->shape == INTEGER ? 0 : type->size;
}

static bool has_no_function_as_value(const struct model *model)
{
    for (size_t t = 0; t < model->count; t++)
        for (unsigned i = 0; model->types[t].shape >= STRUCT && i < model->types[t].size; i++)
            if (meaning(model, model->types[t].elements[i])->shape == FUNCTION)
                return false;
    return true;
}

/* A struct that holds itself is one whose nesting never stops growing. */
static bool has_finite_nesting(const struct model *model)
{
    size_t nesting[MOST_TYPES] = {0};
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t t = 0; t < model->count; t++)
            for (unsigned i = 0; model->types[t].shape == STRUCT && i < model->types[t].size; i++) {
                size_t inner = nesting[resolve(model, model->types[t].elements[i])];
                if (inner > MOST_TYPES)
                    return false;
                grew |= nesting[t] <= inner;
                nesting[t] = nesting[t] <= inner ? inner + 1 : nesting[t];
            }
    }
    return true;
}

static lgl_type make_handle(const struct model *model, const struct model_type *type)
{
    lgl_type elements[] = {model->types[type->elements[0]].handle, model->types[type->elements[1]].handle};
    switch (type->shape) {
    case INTEGER: return lgl_type_int(context, type->size);
    case OPAQUE: return lgl_type_opaque(context);
    case POINTER: return lgl_type_pointer_to(context, elements[0]);
    case STRUCT: return lgl_type_struct(context, elements, type->size);
    default: return lgl_type_function(context, elements[0], elements + 1, type->size - 1);
    }
}

/* Few shapes and small sizes, so that many types turn out equal. */
static void add_type(struct model *model, size_t variety)
{
    static const enum shape shapes[] = {OPAQUE, POINTER, STRUCT, POINTER, OPAQUE, FUNCTION, INTEGER};
    struct model_type type = {.shape = model->count ? shapes[pick(model, variety)] : OPAQUE,
                              .definition = model->count};
    type.size = type.shape == OPAQUE ? 0 : type.shape == POINTER ? 1 : 1 + (unsigned)pick(model, 2);
    for (unsigned i = 0; i < element_count(&type); i++)
        type.elements[i] = pick(model, model->count);
    type.handle = make_handle(model, &type);
    model->types[model->count++] = type;
    if (has_no_function_as_value(model) != (type.handle != 0))
        ck_abort_msg("type %zu: wrongly made or refused", model->count);
    model->count -= !type.handle;
}

static void refine_some_type(struct model *model)
{
    size_t opaque = pick(model, model->count);
    for (int tries = 0; tries < 8 && meaning(model, opaque)->shape != OPAQUE; tries++)
        opaque = pick(model, model->count);
    size_t definition = pick(model, model->count);
    struct model after = *model;
    after.types[opaque].definition = definition;
    bool allowed = model->types[opaque].shape == OPAQUE && resolve(model, opaque) == opaque &&
                   resolve(model, definition) != opaque && has_no_function_as_value(&after) &&
                   has_finite_nesting(&after);
    if (allowed != (lgl_type_refine(context, model->types[opaque].handle, model->types[definition].handle) == LGL_OK))
        ck_abort_msg("refining %zu to %zu: wrongly done or refused", opaque, definition);
    if (allowed)
        *model = after;
}

static bool plainly_differ(const struct model *model, bool differ[][MOST_TYPES], size_t a, size_t b)
{
    const struct model_type *x = meaning(model, a);
    const struct model_type *y = meaning(model, b);
    bool found = x->shape != y->shape || x->size != y->size || (x->shape == OPAQUE && x != y);
    for (unsigned i = 0; !found && i < element_count(x); i++)
        found = differ[x->elements[i]][y->elements[i]];
    return found;
}

static void find_differences(const struct model *model, bool differ[][MOST_TYPES])
{
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t a = 0; a < model->count; a++)
            for (size_t b = 0; b < model->count; b++)
                if (!differ[a][b] && plainly_differ(model, differ, a, b))
                    grew = differ[a][b] = true;
    }
}

/* Returns how many pairs were equal though no cascade had merged them. */
static int compare_all(const struct model *model, bool by_partition)
{
    bool differ[MOST_TYPES][MOST_TYPES] = {0};
    find_differences(model, differ);
    type_id before[MOST_TYPES];
    for (size_t t = 0; t < model->count; t++)
        before[t] = type_from_handle(context, model->types[t].handle);
    if (by_partition)
        type_merge_twins(context);
    int twins = 0;
    for (size_t a = 0; a < model->count; a++)
        for (size_t b = 0; b < a; b++) {
            if (lgl_type_equal(context, model->types[a].handle, model->types[b].handle) == differ[a][b])
                ck_abort_msg("types %zu and %zu: wrong answer", a, b);
            twins += !differ[a][b] && before[a] != before[b];
        }
    return twins;
}

static int play(uint64_t seed, bool by_partition)
{
    struct model model = {.seed = seed};
    size_t variety = 2 + pick(&model, 6);
    int twins = 0;
    for (int step = 1; step <= STEPS; step++) {
        if (model.count < 8 || (model.count < MOST_TYPES && pick(&model, 2)))
            add_type(&model, variety);
        else
            refine_some_type(&model);
        if (step % 30 == 0)
            twins += compare_all(&model, by_partition);
    }
    return twins;
}

TEST(equality_and_refusals_match_the_model)
{
    int twins = 0;
    for (int round = 0; round < ROUNDS; round++)
        twins += play((uint64_t)iteration * ROUNDS + (uint64_t)round, iteration % 2);
    ck_assert_int_gt(twins, ROUNDS);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, equality_and_refusals_match_the_model, 0, 10);
}
