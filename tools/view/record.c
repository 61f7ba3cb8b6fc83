/* Each entry of the log has the name of a method of `Run` in page.history.js as its kind. Values go by
 * serial. An event's entry follows those for what has changed since the last, which is found by looking at the engine.
 */
#include "tools/view/record.h"
#include "dag/text/format.h"
#include "dag/text/lexer.h"
#include "legalize/engine/records.h"

enum { MOST_LISTED = 16 }; /* of the worklist or the pending set */

/* What the log says of a slot. */
struct logged_slot {
    uint32_t serial, text_hash;
    const char *state;
};

struct recorder {
    struct recording recording;
    lgl_context *context;
    const struct value_names *names;
    const struct engine *e; /* NULL between runs */
    lgl_function *f;
    VECTOR(struct logged_slot) slots;
    uint32_t cell_count, worklist_count, queued_before_step, pending_count;
    uint32_t worklist_hash, pending_hash;
    const char *rule; /* that has fired. Its entry follows those of the nodes that it made. */
};

static const char pending_state[] = "pending";

/* Entries */

static void open_entry(struct recorder *r, const char *kind)
{
    log_open(&r->recording.writer, kind);
}

static void close_entry(struct recorder *r)
{
    log_close(&r->recording.writer, &r->recording.runs.items[r->recording.runs.count - 1].log);
}

static void add_number(struct recorder *r, uint32_t number)
{
    log_number(&r->recording.writer, number);
}

static void add_serial(struct recorder *r, value v)
{
    add_number(r, node_at(r->f, v)->serial);
}

static void add_string(struct recorder *r, const char *string)
{
    log_string(&r->recording.writer, string);
}

/* An entry with up to three values; 0 ends them. */
static void log_values(struct recorder *r, const char *kind, value a, value b, value c)
{
    open_entry(r, kind);
    for (const value *v = (const value[]){a, b, c, 0}; *v; v++)
        add_serial(r, *v);
    close_entry(r);
}

/* Nodes */

static struct logged_slot *logged(struct recorder *r, node_id node)
{
    while (r->slots.count <= node)
        VECTOR_PUSH(r->context, r->slots, (struct logged_slot){0});
    return &r->slots.items[node];
}

static bool is_logged(struct recorder *r, node_id node)
{
    return node && logged(r, node)->serial == node_at(r->f, node)->serial;
}

static const char *kind_of(const struct recorder *r, value v)
{
    type_id type = value_type(r->f, v);
    if (type == TYPE_CHAIN || type == TYPE_GLUE)
        return type == TYPE_CHAIN ? "chain" : "glue";
    return target_holds(r->e->b.target, type) ? "" : "illegal";
}

static void log_form(struct recorder *r, node_id node, const char *text)
{
    lgl_function *f = r->f;
    block_id block = node_at(f, node)->block;
    const char *name = value_name(r->names, f, node);
    open_entry(r, "node");
    add_serial(r, node);
    add_string(r, block == NO_BLOCK ? "" : describe_block(f, block));
    add_string(r, *name && node_at(f, node)->op != OP_PARAMS ? scratch_format(r->context, "%%%s", name) : "");
    add_number(r, value_type(f, node) ? result_count(f, node) : 0);
    FOR_EACH_RESULT (f, v, node) {
        add_serial(r, v);
        add_string(r, kind_of(r, v));
    }
    id_list operands = {0};
    for (uint32_t i = 0; i < node_at(f, node)->operand_count; i++)
        if (node_at(f, operand(f, node, i))->block != NO_BLOCK)
            SCRATCH_PUSH(r->context, operands, operand(f, node, i));
    add_number(r, operands.count);
    for (uint32_t i = 0; i < operands.count; i++)
        add_serial(r, operands.items[i]);
    log_text_and_serials(&r->recording.writer, text);
    close_entry(r);
}

static void log_state(struct recorder *r, node_id node, const char *state)
{
    struct logged_slot *slot = logged(r, node);
    if (slot->state == state)
        return;
    r->pending_count += (uint32_t)(state == pending_state) - (slot->state == pending_state);
    slot->state = state;
    open_entry(r, "state");
    add_serial(r, node);
    add_string(r, state);
    close_entry(r);
}

/* A node that has become only its parts goes on showing what it was. */
static void log_node(struct recorder *r, value v)
{
    static const char *const stages[] = {
        [STAGE_NEW] = "new", [STAGE_WAITING] = "waiting", [STAGE_READY] = "ready", [STAGE_PROCESSED] = "processed"};
    if (!v || node_at(r->f, v)->op == OP_FREE)
        return;
    node_id node = node_of(r->f, v);
    if (!is_logged(r, node))
        *logged(r, node) = (struct logged_slot){.serial = node_at(r->f, node)->serial};
    if (!logged(r, node)->state || node_at(r->f, node)->op != OP_PARTS) {
        const char *text = describe_node(r->f, node);
        uint32_t hash = hash_bytes(text, strlen(text));
        if (hash != logged(r, node)->text_hash || !logged(r, node)->state)
            log_form(r, node, text);
        logged(r, node)->text_hash = hash;
    }
    log_state(r, node, is_pending(r->f, node) ? pending_state : stages[stage_of(r->f, node)]);
}

/* The engine's tables */

/* Its size and its last few members, if they have changed. */
static void log_list(struct recorder *r, const char *kind, const id_list *list, uint32_t size, uint32_t *logged_hash)
{
    uint32_t numbers[1 + MOST_LISTED] = {size};
    uint32_t count = 1;
    for (uint32_t i = list->count; i-- && count <= MOST_LISTED && count <= size;)
        if (list == &r->e->worklist || logged(r, list->items[i])->state == pending_state)
            numbers[count++] = logged(r, list->items[i])->serial;
    uint32_t hash = size ? hash_bytes(numbers, sizeof *numbers * count) : 0;
    if (hash == *logged_hash)
        return;
    *logged_hash = hash;
    open_entry(r, kind);
    for (uint32_t i = 0; i < count; i++)
        add_number(r, numbers[i]);
    close_entry(r);
}

static void log_cell(struct recorder *r, uint32_t cell)
{
    open_entry(r, "cell");
    add_number(r, cell);
    add_number(r, r->e->cells.items[cell].parent);
    add_number(r, r->e->cells.items[cell].serial);
    close_entry(r);
}

/* What a step has queued is sorted at its end. */
static void log_tables(struct recorder *r, enum event_kind kind)
{
    const struct engine *e = r->e;
    r->queued_before_step = kind == EVENT_TAKE ? e->worklist.count : r->queued_before_step;
    for (uint32_t i = kind == EVENT_STEP_END ? r->queued_before_step : r->worklist_count; i < e->worklist.count; i++)
        log_node(r, e->worklist.items[i]);
    r->worklist_count = e->worklist.count;
    log_list(r, "work", &e->worklist, e->worklist.count, &r->worklist_hash);
    log_list(r, "pending", &e->pending, r->pending_count, &r->pending_hash);
    while (r->cell_count < e->cells.count)
        log_cell(r, r->cell_count++);
}

/* Events */

static void begin_run(struct recorder *r, const struct engine *e)
{
    struct text name = {.context = r->context};
    r->e = e;
    r->f = e->b.f;
    r->slots.count = r->worklist_count = r->pending_count = r->worklist_hash = r->pending_hash = 0;
    r->cell_count = 1;
    log_restart(&r->recording.writer);
    print_name(&name, '@', r->f->symbol->name);
    VECTOR_PUSH(r->context, r->recording.runs,
                (struct recorded_run){.name = module_string(r->f->module, text_string(&name))});
    FOR_EACH_NODE (r->f, node)
        if (node_at(r->f, node)->block != NO_BLOCK)
            log_node(r, node);
}

static void log_rule(struct recorder *r)
{
    if (!r->rule)
        return;
    open_entry(r, "rule");
    add_string(r, r->rule);
    close_entry(r);
    r->rule = NULL;
}

/* Without compressing its path. */
static value part_now(const struct engine *e, uint32_t entry)
{
    if (!(entry & ENTRY_IS_CELL))
        return entry;
    uint32_t cell = entry & ~ENTRY_IS_CELL;
    for (uint32_t hops = 0; hops < e->cells.count && e->cells.items[cell].parent != cell; hops++)
        cell = e->cells.items[cell].parent;
    return e->cells.items[cell].value;
}

static void log_parts(struct recorder *r, value v)
{
    const uint32_t *entries = record_of(&r->e->b, v) + 1;
    uint32_t count = recorded_count(&r->e->b, v);
    for (uint32_t i = 0; i < count; i++)
        log_node(r, part_now(r->e, entries[i]));
    open_entry(r, "parts");
    add_serial(r, v);
    for (uint32_t i = 0; i < count; i++)
        add_serial(r, part_now(r->e, entries[i]));
    close_entry(r);
}

/* Most `parts` nodes that a rule makes only hand their record over, and are not worth showing. */
static bool is_shown(const struct recorder *r, node_id id)
{
    const struct node *node = node_at(r->f, id);
    return node->block != NO_BLOCK && (node->op != OP_PARTS || node->first_use);
}

static void log_changes(struct recorder *r, const struct event *event)
{
    switch (event->kind) {
    case EVENT_ADMIT:
    case EVENT_MADE:
    case EVENT_REQUEUED: log_node(r, is_shown(r, event->node) ? event->node : 0); break;
    case EVENT_REPLACE:
    case EVENT_UPDATED:
    case EVENT_MERGE: log_node(r, event->to); /* falls through */
    case EVENT_TAKE:
    case EVENT_VIOLATION: log_node(r, event->node); break;
    case EVENT_STEP_END: log_node(r, is_logged(r, event->node) ? event->node : 0); break;
    case EVENT_DELETE:
        log_node(r, event->to);
        if (is_logged(r, event->node))
            log_state(r, event->node, "gone");
        break;
    default: break;
    }
    log_tables(r, event->kind);
}

static void log_cell_event(struct recorder *r, const char *kind, uint32_t cell)
{
    log_cell(r, cell);
    open_entry(r, kind);
    add_number(r, cell);
    close_entry(r);
}

static void log_if_shown(struct recorder *r, const char *kind, node_id node)
{
    if (is_logged(r, node))
        log_values(r, kind, node, 0, 0);
}

static void log_event(struct recorder *r, const struct event *event)
{
    switch (event->kind) {
    case EVENT_BEGIN: log_values(r, "begin", 0, 0, 0); break;
    case EVENT_TAKE:
        log_values(r, node_at(r->f, event->node)->pass_state & MARK_LEGAL ? "pass" : "take", event->node, 0, 0);
        break;
    case EVENT_PARTS: log_parts(r, event->node); break;
    case EVENT_LINK: log_cell_event(r, "link", event->node); break;
    case EVENT_COMPRESS: log_cell_event(r, "compress", event->node); break;
    case EVENT_REPLACE: log_values(r, "replace", event->from, event->to, 0); break;
    case EVENT_UPDATED: log_values(r, "updated", event->node, event->from, event->to); break;
    case EVENT_MERGE: log_values(r, "merge", event->node, event->to, 0); break;
    case EVENT_STEP_END: log_values(r, "done", 0, 0, 0); break;
    case EVENT_END: log_values(r, "end", 0, 0, 0); break;
    case EVENT_RULE:
        r->rule = event->name;
        r->recording.runs.items[r->recording.runs.count - 1].steps++;
        break;
    case EVENT_ADMIT: log_if_shown(r, "admit", event->node); break;
    case EVENT_REQUEUED: log_if_shown(r, "analysed", event->node); break;
    case EVENT_DELETE: log_if_shown(r, "deleted", event->node); break;
    case EVENT_MADE:
    case EVENT_SWEPT: break;
    case EVENT_EXPUNGE:
    case EVENT_VIOLATION:
        open_entry(r, event->name ? "violation" : "expunge");
        add_serial(r, event->node);
        if (event->name)
            add_string(r, event->name);
        else
            add_number(r, event->from);
        close_entry(r);
        break;
    }
}

/* The signature is lowered before the run begins, and those events are left out. */
static void record_event(void *user, const struct engine *e, const struct event *event)
{
    struct recorder *r = user;
    if (event->kind != EVENT_BEGIN && !r->e)
        return;
    struct arena_mark mark = arena_mark(&r->context->scratch);
    if (event->kind == EVENT_BEGIN)
        begin_run(r, e);
    if (event->kind != EVENT_MADE)
        log_rule(r);
    log_changes(r, event);
    log_event(r, event);
    r->e = event->kind == EVENT_END ? NULL : e;
    arena_release(r->context, &r->context->scratch, mark);
}

static void destroy_recorder(lgl_context *context, struct owned *owned)
{
    struct recorder *r = (struct recorder *)owned;
    for (uint32_t i = 0; i < r->recording.runs.count; i++)
        VECTOR_FREE(context, r->recording.runs.items[i].log);
    VECTOR_FREE(context, r->recording.runs);
    VECTOR_FREE(context, r->slots);
    arena_free(context, &r->recording.writer.arena);
    memory_release(context, r, sizeof *r);
}

struct recording *recording_start(lgl_options *options, const struct value_names *names)
{
    struct recorder *r = owned_new(options->target->context, sizeof *r, destroy_recorder);
    r->context = r->recording.writer.context = options->target->context;
    r->names = names;
    options->observe = record_event;
    options->observer_user = r;
    return &r->recording;
}

void recording_fail(struct recording *recording, const char *message)
{
    struct recorder *r = (struct recorder *)recording;
    if (!r->e && !(recording->runs.count && r->f->broken))
        return;
    log_rule(r);
    open_entry(r, "failure");
    add_string(r, message);
    close_entry(r);
    recording->has_failed = true;
}
