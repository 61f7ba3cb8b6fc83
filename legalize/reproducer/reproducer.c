/* The statements that a reproducer adds to a module's text:
 *
 *     option target "s390x"       a built-in target; any other is spelled out, a `description "..."` for each line
 *     option reuse fifo           and likewise check, order, seed, inject and max-nodes
 *     expect fails "new-node"     or legal, or verifies
 *     slots @f ...                see slot_state.c */
#include "legalize/reproducer/reproducer.h"

#include "dag/text/format.h"
#include "legalize/reproducer/slot_state.h"
#include "targets/records/load.h"

#include <string.h>

const char *const check_names[] = {"off", "on", "full"};
const char *const reuse_names[] = {"lifo", "fifo", "never", "random"};
const char *const order_names[] = {"lifo", "random"};

static const char *const expectation_names[] = {"legal", "verifies", "fails"};

struct reproducer reproducer_of(lgl_module *module, const lgl_options *options)
{
    return (struct reproducer){
        .module = module, .options = *options, .max_nodes = module->context->max_nodes, .with_slot_state = true};
}

static const char *description_of(const lgl_target *target)
{
    struct text description = {.context = target->context};
    target_write(&description, target);
    return text_string(&description);
}

static bool is_built_in(const lgl_target *target)
{
    for (size_t i = 0; target_builtin_name(i); i++)
        if (!strcmp(target->name, target_builtin_name(i))) {
            lgl_target *namesake = target_builtin(target->context, target->name);
            bool is_same = !strcmp(description_of(target), description_of(namesake));
            target_free(namesake);
            return is_same;
        }
    return false;
}

static void print_description(struct text *text, const lgl_target *target)
{
    text_add(text, "\n");
    for (const char *line = description_of(target); *line; line += *line == '\n') {
        size_t length = strcspn(line, "\n");
        text_add(text, "description ");
        print_bytes(text, line, length);
        text_add(text, "\n");
        line += length;
    }
}

static void print_options(struct text *text, const struct reproducer *reproducer)
{
    const lgl_options *options = &reproducer->options;
    text_format(text, "option check %s\noption reuse %s\noption order %s\noption seed %ju\n",
                check_names[options->check], reuse_names[options->reuse], order_names[options->order],
                (uintmax_t)options->seed);
    if (options->fault)
        text_format(text, "option inject %s\n", fault_name(options->fault));
    if (reproducer->max_nodes != DEFAULT_MAX_NODES)
        text_format(text, "option max-nodes %u\n", reproducer->max_nodes);
}

static void print_expectation(struct text *text, struct expectation expectation)
{
    text_format(text, "expect %s", expectation_names[expectation.kind]);
    if (expectation.kind == EXPECT_FAILS) {
        text_add(text, " ");
        print_string(text, expectation.words);
    }
    text_add(text, "\n");
}

void reproducer_print(struct text *text, const struct reproducer *reproducer)
{
    lgl_module *module = reproducer->module;
    const lgl_target *target = reproducer->options.target;
    bool by_name = is_built_in(target);
    print_version(text);
    if (by_name)
        text_format(text, "option target \"%s\"\n", target->name);
    print_options(text, reproducer);
    print_expectation(text, reproducer->expectation);
    print_module_contents(text, module);
    for (uint32_t i = 0; reproducer->with_slot_state && i < module->symbols.count; i++)
        if (module->symbols.items[i]->function)
            print_slot_state(text, module->symbols.items[i]->function);
    if (!by_name)
        print_description(text, target);
}

struct reader {
    struct reproducer *reproducer;
    bool has_target;
};

static unsigned expect_one_of(struct lexer *lexer, const char *const *words, size_t count)
{
    int chosen = accept_choice(lexer, words, count);
    if (chosen >= 0)
        return (unsigned)chosen;
    struct text all = {.context = lexer->context};
    for (size_t i = 0; i < count; i++)
        text_format(&all, "%s'%s'", !i ? "" : i + 1 < count ? ", " : " or ", words[i]);
    fail_expecting(lexer, text_string(&all));
}

/* Loads by name, or else from the description. A failure is shown at `place`. */
static void load_target(struct reader *reader, const struct lexer *lexer, const char *place, const char *name,
                        const char *description)
{
    lgl_context *context = lexer->context;
    if (reader->has_target)
        fail_at(lexer, place, "the file already has a target");
    struct guard guard;
    if (GUARD_FAILED(context, &guard))
        fail_again_at(lexer, place);
    reader->reproducer->options.target =
        name ? target_builtin(context, name)
             : target_from_text(context, "description", description, strlen(description));
    reader->has_target = true;
    guard_leave(context, &guard);
}

/* All the `description` lines from this one on. It stops at the end of the last. */
static void read_description(struct reader *reader, struct lexer *lexer, const char *place)
{
    struct text description = {.context = lexer->context};
    struct lexer ahead = *lexer;
    do {
        text_format(&description, "%s\n", expect_string(&ahead));
        *lexer = ahead;
    } while (at_line_end(&ahead) && next_statement(&ahead) && accept_word(&ahead, "description"));
    load_target(reader, lexer, place, NULL, text_string(&description));
}

static enum fault expect_fault(struct lexer *lexer)
{
    const char *names[FAULT_COUNT];
    for (enum fault fault = 0; fault < FAULT_COUNT; fault++)
        names[fault] = fault_name(fault);
    return expect_one_of(lexer, names, FAULT_COUNT);
}

static void read_option(struct reader *reader, struct lexer *lexer)
{
    enum { TARGET, CHECK, REUSE, ORDER, SEED, INJECT, MAX_NODES };
    static const char *const names[] = {"target", "check", "reuse", "order", "seed", "inject", "max-nodes"};
    lgl_options *options = &reader->reproducer->options;
    unsigned option = expect_one_of(lexer, names, COUNT_OF(names));
    const char *place = lexer->cursor;
    switch (option) {
    case TARGET: load_target(reader, lexer, place, expect_string(lexer), NULL); break;
    case CHECK: options->check = expect_one_of(lexer, check_names, COUNT_OF(check_names)); break;
    case REUSE: options->reuse = expect_one_of(lexer, reuse_names, COUNT_OF(reuse_names)); break;
    case ORDER: options->order = expect_one_of(lexer, order_names, COUNT_OF(order_names)); break;
    case SEED: options->seed = expect_number(lexer, UINT64_MAX); break;
    case INJECT: options->fault = expect_fault(lexer); break;
    default: reader->reproducer->max_nodes = expect_u32(lexer); break;
    }
}

static struct expectation read_expectation(struct lexer *lexer, lgl_module *module)
{
    struct expectation expectation = {expect_one_of(lexer, expectation_names, COUNT_OF(expectation_names)), ""};
    if (expectation.kind == EXPECT_FAILS)
        expectation.words = module_string(module, expect_string(lexer));
    return expectation;
}

static bool read_statement(void *user, struct lexer *lexer, lgl_module *module)
{
    struct reader *reader = user;
    const char *place = lexer->cursor;
    if (accept_word(lexer, "option"))
        read_option(reader, lexer);
    else if (accept_word(lexer, "expect"))
        reader->reproducer->expectation = read_expectation(lexer, module);
    else if (accept_word(lexer, "description"))
        read_description(reader, lexer, place);
    else if (accept_word(lexer, "slots"))
        read_slot_state(lexer, module);
    else
        return false;
    return true;
}

void reproducer_parse(lgl_context *context, const char *file_name, const char *bytes, size_t length,
                      struct reproducer *reproducer)
{
    struct reader reader = {reproducer, false};
    reproducer->module =
        parse_module(context, file_name, bytes, length, &(struct format_extension){read_statement, &reader, NULL});
}
