/* LLVM's names are on the nodes' origins. Those of .dag text are heard by parsing it again. */
#include "tools/view/value_names.h"
#include "dag/text/format.h"
#include "dag/text/lexer.h"
#include "tools/llvm/origin.h"

struct naming {
    struct value_names names;
    const lgl_module *module;
};

static void set_name(struct naming *naming, symbol_id function, uint32_t serial, const char *name, size_t length)
{
    lgl_context *context = naming->module->context;
    struct function_names *names = &naming->names.by_symbol.items[function];
    const char *copy = arena_string(context, &context->permanent, name, length);
    if (serial < names->count && strspn(copy, "0123456789") < length)
        names->by_serial[serial] = copy;
}

static void hear_name(void *user, const lgl_function *f, value v, const char *name, size_t length)
{
    struct naming *naming = user;
    const struct symbol *namesake = module_find(naming->module, f->symbol->name);
    if (namesake)
        set_name(naming, namesake->id, node_at(f, v)->serial, name, length);
}

/* A reproducer's own statements. The text has been read once, so they are right. */
static bool skip_statement(void *user, struct lexer *lexer, lgl_module *module)
{
    (void)user, (void)module;
    lexer->cursor += strcspn(lexer->cursor, "\r\n");
    return true;
}

static void name_from_origins(struct naming *naming, const lgl_function *f)
{
#ifdef HAVE_LLVM
    FOR_EACH_NODE (f, node) {
        void *origin = node_at(f, node)->block == NO_BLOCK ? NULL : location_at(f, node_at(f, node)->location).origin;
        const char *name = origin ? origin_name(origin) : "";
        if (*name)
            set_name(naming, f->symbol->id, node_at(f, node)->serial, name, strlen(name));
    }
#else
    (void)naming, (void)f;
#endif
}

struct value_names value_names_of(const struct source *source, const struct input *input)
{
    lgl_context *context = input->module->context;
    struct naming naming = {.module = input->module};
    SCRATCH_PUSH(context, naming.names.by_symbol, (struct function_names){0});
    for (symbol_id id = 1; id <= input->module->symbols.count; id++) {
        const lgl_function *f = symbol_at(input->module, id)->function;
        uint32_t count = f ? f->last_serial + 1 : 0;
        SCRATCH_PUSH(context, naming.names.by_symbol,
                     (struct function_names){SCRATCH_ZEROED(context, const char *, count), count});
        if (f && input->bridge)
            name_from_origins(&naming, f);
    }
    struct format_extension listener = {skip_statement, &naming, hear_name};
    if (!input->bridge)
        module_free(parse_module(context, source->name, source->bytes, source->size, &listener));
    return naming.names;
}

const char *value_name(const struct value_names *names, const lgl_function *f, value v)
{
    uint32_t serial = node_at(f, v)->serial;
    const struct function_names *of =
        f->symbol->id < names->by_symbol.count ? &names->by_symbol.items[f->symbol->id] : NULL;
    return of && serial < of->count && of->by_serial[serial] ? of->by_serial[serial] : "";
}
