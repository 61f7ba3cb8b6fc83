/* From what a module says of its machines to targets, and to refusals where none fits. */
#include "tools/driver/choice.h"

#include "dag/support/text.h"
#include "targets/model/abi.h"
#include "targets/model/triples.h"
#include "targets/records/load.h"
#include "tools/llvm/machine.h"

#include <string.h>

/* A built-in target as some departures leave it. */
struct variant {
    const char *name;
    uint64_t departures; /* a bit for each row that applies */
    lgl_target *target;
    lgl_target **judges; /* by row: the same, but with that row's refusals; NULL for a row that has none */
};

struct chooser {
    lgl_context *context;
    lgl_module *module;
    struct bridge *bridge;
    const char *family;
    VECTOR(struct variant) variants;
    bool *is_private; /* by symbol_id: only this module's direct calls reach it. NULL until needed. */
};

lgl_target *with_extras(lgl_target *target)
{
    target->known_ops = OP_COUNT;
    target->finished = false;
    target_finish(target);
    return target;
}

static uint64_t departures_of(const char *family, const struct machine_facts *facts)
{
    uint64_t rows = 0;
    for (size_t i = 0; i < departure_count; i++)
        if ((!departures[i].family || !strcmp(departures[i].family, family)) && departures[i].applies(facts))
            rows |= 1ULL << i;
    return rows;
}

static bool ends_with(const char *name, size_t length, const char *ending)
{
    return length >= strlen(ending) && !strncmp(name + length - strlen(ending), ending, strlen(ending));
}

/* Whether a libm routine is for this mode, and is one that can be generated. */
static bool is_exact_libm_for(const char *name, const char *mode)
{
    static const char *const stems[] = {"fmod",  "sqrt",      "fma",  "floor",     "ceil",  "trunc",
                                        "round", "roundeven", "rint", "nearbyint", "frexp", "ldexp"};
    const char *suffix = !strncmp(mode, "sf", 2)   ? "f"
                         : !strncmp(mode, "df", 2) ? ""
                         : !strncmp(mode, "tf", 2) ? "f128"
                                                   : NULL;
    for (size_t i = 0; suffix && i < COUNT_OF(stems); i++)
        if (!strncmp(name, stems[i], strlen(stems[i])) && !strcmp(name + strlen(stems[i]), suffix))
            return true;
    return false;
}

/* One of libgcc's ends in one or two modes, and perhaps a digit. */
static bool survives(const void *row, const char *name)
{
    const struct departure *departure = row;
    size_t length = strlen(name) - (strchr("234", name[strlen(name) - 1]) != NULL);
    bool is_libgcc = !strncmp(name, "__", 2);
    for (const char *modes = departure->lost_modes; modes && *modes; modes += 3) {
        char mode[] = {modes[0], modes[1], 0};
        if (is_libgcc ? ends_with(name, length, mode) || ends_with(name, length - 2, mode)
                      : is_exact_libm_for(name, mode))
            return false;
    }
    return is_libgcc || !departure->lost_libm || !ends_with(name, strlen(name), departure->lost_libm);
}

/* It has the clauses of all the rows, but only one row's refusals, which come first. */
static lgl_target *make_variant(lgl_context *context, const char *name, uint64_t rows, const struct departure *judged)
{
    lgl_target *target = target_builtin(context, name);
    uint32_t own_count = target->convention.count;
    const char *const *own =
        arena_copy(context, &context->scratch, (const void *)target->convention.items, own_count * sizeof *own);
    target->convention.count = 0;
    target->known_ops = OP_COUNT;
    for (const char *const *clause = judged ? judged->clauses : NULL; clause && *clause; clause++)
        target_add_clause(target, *clause);
    for (const struct departure *row = departures; rows; row++, rows >>= 1) {
        if (!(rows & 1))
            continue;
        for (const char *const *clause = row->clauses; *clause; clause++)
            if (!strstr(*clause, "refuse"))
                target_add_clause(target, *clause);
        if (row->lost_modes || row->lost_libm)
            target_keep_routines(target, survives, row);
        target->known_ops = row->loses_extras ? FIRST_RELEASE_OPS : target->known_ops;
        target->shorter_in_vectors[OP_CTPOP] &= !row->counts_in_scalars;
    }
    for (uint32_t i = 0; i < own_count; i++)
        target_add_clause(target, own[i]);
    target->finished = false;
    target_finish(target);
    return target;
}

static const char *checked_family(lgl_context *context, const struct machine_facts *facts)
{
    const char *family = machine_family(context, facts);
    bool has_triple = facts->triple && *facts->triple;
    if (!family)
        fail(context, LGL_ERROR_UNSUPPORTED,
             "no built-in target matches the %s '%s'; choose one with --target (see 'legalize targets')",
             has_triple ? "triple" : "data layout", has_triple ? facts->triple : facts->layout);
    return family;
}

lgl_target *target_for_machine(lgl_context *context, const struct machine_facts *facts)
{
    const char *family = checked_family(context, facts);
    lgl_target *target = make_variant(context, machine_target(family, facts), departures_of(family, facts), NULL);
    target_meet_module(target, facts->triple, facts->layout, false);
    return target;
}

static const struct variant *variant_for(struct chooser *c, const struct machine_facts *facts, lgl_target *ready)
{
    struct variant wanted = {machine_target(c->family, facts), departures_of(c->family, facts), ready, NULL};
    for (uint32_t i = 0; i < c->variants.count; i++)
        if (!strcmp(c->variants.items[i].name, wanted.name) && c->variants.items[i].departures == wanted.departures)
            return &c->variants.items[i];
    wanted.target = ready ? ready : make_variant(c->context, wanted.name, wanted.departures, NULL);
    target_adopt_layout(wanted.target, c->module->data_layout);
    for (size_t i = 0; i < departure_count; i++)
        if (wanted.departures >> i & 1 && departures[i].cause) {
            wanted.judges = wanted.judges ? wanted.judges : SCRATCH_ZEROED(c->context, lgl_target *, departure_count);
            wanted.judges[i] = make_variant(c->context, wanted.name, wanted.departures, &departures[i]);
        }
    SCRATCH_PUSH(c->context, c->variants, wanted);
    return &c->variants.items[c->variants.count - 1];
}

static bool is_call_node(const lgl_function *f, node_id node)
{
    return op_table[node_at(f, node)->op].detail == DETAIL_SIGNATURE;
}

/* 0 unless the value is a symbol's address. */
static symbol_id symbol_named_by(const lgl_function *f, value v)
{
    return node_at(f, v)->op == OP_ADDRESS ? node_at(f, v)->detail : 0;
}

static void note_taken_addresses(const lgl_function *f, bool *is_private)
{
    FOR_EACH_NODE (f, n)
        for (uint32_t i = 0; i < node_at(f, n)->operand_count; i++)
            if (i != 1 || !is_call_node(f, n))
                is_private[symbol_named_by(f, operand(f, n, i))] = false;
}

static void find_private_functions(struct chooser *c)
{
    c->is_private = SCRATCH_ZEROED(c->context, bool, c->module->symbols.count + 1);
    for (symbol_id id = 1; id <= c->module->symbols.count; id++) {
        c->is_private[id] = symbol_at(c->module, id)->linkage == LINKAGE_INTERNAL;
#ifdef HAVE_LLVM
        c->is_private[id] &= !c->bridge || !bridge_is_in_constant(c->bridge, id);
#endif
    }
    for (symbol_id id = 1; id <= c->module->symbols.count; id++) {
        const struct symbol *symbol = symbol_at(c->module, id);
        for (uint32_t i = 0; i < symbol->relocation_count; i++)
            c->is_private[symbol->relocations[i].symbol] = false;
        if (symbol->function)
            note_taken_addresses(symbol->function, c->is_private);
    }
}

static bool is_refused_by(lgl_target *judge, signature_id signature)
{
    struct guard guard;
    if (GUARD_FAILED(judge->context, &guard))
        return true;
    abi_plan(judge, signature);
    guard_leave(judge->context, &guard);
    return false;
}

/* Fails if a departure refuses the signature. `crossing` and `name` say whose it is. */
static void judge_signature(const struct variant *variant, signature_id signature, const char *crossing,
                            const char *name)
{
    lgl_context *context = variant->target->context;
    for (size_t i = abi_is_legal(variant->target, signature) ? departure_count : 0; i < departure_count; i++) {
        if (!variant->judges[i] || !is_refused_by(variant->judges[i], signature))
            continue;
        const char *end = strstr(context->message, " cannot cross a call");
        if (!end)
            fail_again(context);
        fail(context, context->status,
             "%s%s: %s would not cross as it does on %s, for the function is for %s; describe that machine and name "
             "it with --target, or insist with --target=%s if only legalized code calls and is called",
             crossing, name, scratch_format(context, "%.*s", (int)(end - context->message), context->message),
             variant->name, departures[i].cause, variant->name);
    }
}

/* The signature by which a node meets other code; or 0. A libm routine that stands for it is such code. */
static signature_id signature_met_by(const struct chooser *c, const struct variant *variant, const lgl_function *f,
                                     node_id id)
{
    const struct node *node = node_at(f, id);
    if (is_call_node(f, id))
        return c->is_private[symbol_named_by(f, operand(f, id, 1))] ? 0 : node->detail;
    if (node->op != OP_VA_ARG && !op_is(node->op, TRAIT_LIBM))
        return 0;
    type_id type = node->type;
    if (node->op == OP_VA_ARG)
        return signature_intern(
            c->context,
            &(struct signature){.params = &(struct param){.type = type}, .param_count = 1, .variadic = true});
    type = type_at(c->context, type)->scalar;
    type = type == TYPE_HALF || type == TYPE_BFLOAT ? TYPE_FLOAT : type;
    const char *suffix = type == TYPE_FLOAT ? "f" : type == TYPE_FP128 ? "f128" : type == TYPE_DOUBLE ? "" : "f64x";
    bool is_called =
        target_routine(variant->target, scratch_format(c->context, "%s%s", op_table[node->op].routine_stem, suffix));
    return is_called ? signature_of_types(c->context, &type, 1, &type, 1) : 0;
}

static void judge_nodes(const struct chooser *c, const struct variant *variant, lgl_function *f)
{
    f->failed_location = 0;
    if (!c->is_private[f->symbol->id])
        judge_signature(variant, f->symbol->signature, "its signature", "");
    FOR_EACH_NODE (f, n) {
        signature_id signature = signature_met_by(c, variant, f, n);
        if (!signature)
            continue;
        symbol_id callee = is_call_node(f, n) ? symbol_named_by(f, operand(f, n, 1)) : 0;
        f->failed_location = node_at(f, n)->location;
        if (callee)
            judge_signature(variant, signature, "the call of @", symbol_at(c->module, callee)->name);
        else
            judge_signature(variant, signature, "the ", op_table[node_at(f, n)->op].name);
    }
}

static void judge_function(struct chooser *c, const struct variant *variant, lgl_function *f,
                           struct refusal_listener *listener)
{
    if (!c->is_private)
        find_private_functions(c);
    struct guard guard;
    if (GUARD_FAILED(c->context, &guard)) {
        prefix_message(c->context, "in @%s: ", f->symbol->name);
        refuse_function(c->context, listener, f->symbol, location_at(f, f->failed_location));
        function_free(f);
        return;
    }
    judge_nodes(c, variant, f);
    guard_leave(c->context, &guard);
}

/* A declaration is lowered as its callers call it. */
static void give_own_target(lgl_function *f, lgl_target *target)
{
    f->symbol->own_target = target;
    FOR_EACH_NODE (f, n) {
        symbol_id callee = is_call_node(f, n) ? symbol_named_by(f, operand(f, n, 1)) : 0;
        if (callee && !symbol_at(f->module, callee)->function)
            symbol_at(f->module, callee)->own_target = target;
    }
}

/* The value of a line `key=value`, or NULL if that is empty; or `otherwise` if there is no such line. */
static const char *attribute_value(lgl_context *context, const struct symbol *symbol, const char *key,
                                   const char *otherwise)
{
    for (const char *line = symbol->attributes; line && *line; line += strcspn(line, "\n"), line += *line == '\n') {
        if (strncmp(line, key, strlen(key)) != 0 || line[strlen(key)] != '=')
            continue;
        const char *text = line + strlen(key) + 1;
        return strcspn(text, "\n") ? arena_string(context, &context->scratch, text, strcspn(text, "\n")) : NULL;
    }
    return otherwise;
}

static struct machine_facts function_facts(const lgl_module *module, const struct symbol *symbol)
{
    lgl_context *context = module->context;
    const char *soft_float = attribute_value(context, symbol, "use-soft-float", NULL);
    return (struct machine_facts){module->triple,
                                  module->data_layout,
                                  module->abi,
                                  attribute_value(context, symbol, "target-cpu", module->cpu),
                                  attribute_value(context, symbol, "target-features", module->features),
                                  soft_float && !strcmp(soft_float, "true")};
}

struct machine_facts module_facts(const lgl_module *module)
{
    for (symbol_id id = 1; id <= module->symbols.count; id++)
        if (symbol_at(module, id)->function)
            return function_facts(module, symbol_at(module, id));
    return function_facts(module, &(struct symbol){0});
}

static bool is_same_text(const char *a, const char *b)
{
    return a == b || (a && b && !strcmp(a, b));
}

void choose_for_functions(lgl_module *module, struct bridge *bridge, lgl_target *target,
                          const struct machine_facts *facts, bool keeps_one, struct refusal_listener *listener)
{
    struct chooser c = {module->context, module, bridge, checked_family(module->context, facts), {0}, NULL};
    const struct variant *variant = variant_for(&c, facts, target);
    struct machine_facts last = *facts;
    for (symbol_id id = 1; id <= module->symbols.count; id++) {
        lgl_function *f = symbol_at(module, id)->function;
        if (!f)
            continue;
        struct machine_facts own = function_facts(module, f->symbol);
        if (!is_same_text(own.cpu, last.cpu) || !is_same_text(own.features, last.features) ||
            own.uses_soft_float != last.uses_soft_float)
            variant = variant_for(&c, &own, NULL);
        last = own;
        if (variant->target != target && !keeps_one)
            give_own_target(f, variant->target);
        if (variant->judges)
            judge_function(&c, variant, f, listener);
    }
}
