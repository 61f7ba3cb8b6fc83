/* A recipe: what the engine made of one operation, kept so that the next one like it is only played back. */
#ifndef LEGALIZE_API_RECIPE_H
#define LEGALIZE_API_RECIPE_H

#include "legalize/api/client.h"

/* The arguments of lgl_lower that decide what is emitted. */
struct request {
    lgl_module *module;
    const lgl_options *options;
    const lgl_operation *operation;
    const lgl_input *inputs;
};

/* A list of handles, and the place that each comes from. */
struct transfer {
    lgl_value *to;
    const lgl_value **from;
    size_t count;
};

struct recipe_step {
    lgl_operation operation; /* as the emitter gets it */
    struct transfer operands;
    lgl_value *results;
};

/* A symbol that a recipe names, as it was then. */
struct mention {
    symbol_id id;
    uint32_t flags;
    signature_id signature;
    const char *name;
    struct recipe_step *step;
};

struct recipe {
    struct owned owned;
    struct arena arena;
    struct recipe *next; /* in its bucket */
    bool is_playing;     /* an emitter may call lgl_lower, which must then leave this one alone */

    /* What it answers. An input's `parts` says where its handles go; its `words` are a copy. */
    uint64_t options_version;
    const lgl_module *module; /* if that has a layout or symbols that matter, or the operation an access or data */
    lgl_operation operation;
    lgl_input *inputs;
    uint64_t *any_constant; /* not NULL: the second input may be any plain constant, and goes here */

    struct recipe_step *steps;
    uint32_t step_count;
    struct transfer outputs; /* with no `to`: that is the caller's */
    VECTOR(struct mention) mentions;
};

/* The target must agree with such a module, and may take the widths of pointers from it. */
static inline bool has_layout(const lgl_module *module)
{
    return module->triple || module->data_layout;
}

/* single.c: legalizes the operation in a function of its own. On failure, the caller frees the recipe. */
void write_recipe(struct recipe *recipe, const struct request *request);

#endif
