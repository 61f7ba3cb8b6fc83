/* What the API keeps about a function that an embedder has touched, and the handles of its values.
 *
 * A handle is a slot, under the sum of its serial and the function's tag. A later tenant of the slot has another
 * serial, and another function has another tag, so a stale or foreign handle does not match. */
#ifndef LEGALIZE_API_CLIENT_H
#define LEGALIZE_API_CLIENT_H

#include "legalize/api/call.h"
#include "legalize/engine/options.h"

enum { KEPT_MESSAGE_SIZE = 512 };

/* One call of the embedder's hook. */
struct hook_call {
    builder *b;
    node_id node;
    struct index granted; /* the values that the hook may use: the node's operands, and what it has built */
};

struct client {
    struct owned owned;
    lgl_function *f;
    uint32_t tag;

    builder b;
    id_list chains;         /* by block: where it was left, or 0 */
    struct hook_call *hook; /* or NULL */
    lgl_type first_type;    /* the handle of type 0; the others' follow */
    bool is_checking;       /* an operation, so a failure is to name its block */
    bool is_unverified;     /* it was changed through the API since its last verification */
    bool needs_full_check;  /* and by more than building, which checks each operation as it goes */
    struct param_cursor {   /* the latest block parameter that was asked for, so that the next is one step away */
        block_id block;
        size_t index;
        value value;
    } last_param;
    lgl_status failure;
    char message[KEPT_MESSAGE_SIZE];

    /* What lgl_read has returned. */
    struct descriptions {
        struct arena arena;
        const lgl_node_info **by_slot; /* NULL where there is none yet */
        uint32_t slots;
        uint32_t scope;   /* the latest that was asked about, */
        const char *file; /* and its file */
    } described;
    lgl_schedule *schedules; /* those that still hold */

    struct listener listener; /* among the function's, once it has `listeners` */
    VECTOR(struct public_listener {
        lgl_updated *updated;
        lgl_deleted *deleted;
        void *user;
    }) listeners;
};

/* client.c */

/* Fails if the function is broken, with the message of the failure that broke it. */
struct client *client_with_care(lgl_function *f);

/* The same, without a call where all is well. */
static inline struct client *client_of(lgl_function *f)
{
    struct client *client = (struct client *)f->client;
    return UNLIKELY(!client || f->broken || client->failure || client->hook) ? client_with_care(f) : client;
}

/* Breaks the function, and keeps the context's message. */
void client_fail(lgl_function *f);
void client_verify(lgl_function *f);
/* If this thing is a client: its function must look at the node budget again. */
void forget_client_room(struct owned *owned);
/* Before nodes change or go. */
void client_forget(struct client *client);

static inline lgl_value tagged(uint32_t tag, uint32_t serial, value v)
{
    return (lgl_value)(serial + tag) << 32 | v;
}

/* 0 stays 0. */
static inline lgl_value handle_of(const struct client *client, value v)
{
    return v ? tagged(client->tag, node_at(client->f, v)->serial, v) : 0;
}

/* The slot that a handle names, or 0 if there is anything to refuse. It cannot fail, so it needs no guard. */
ALWAYS_INLINE value find_slot(const lgl_function *f, lgl_node handle)
{
    const struct client *client = (const struct client *)f->client;
    if (UNLIKELY(!client || f->broken || client->failure || (value)handle >= f->nodes.count))
        return 0;
    uint32_t serial = (uint32_t)(handle >> 32) - client->tag;
    return serial && node_at(f, (value)handle)->serial == serial ? (value)handle : 0;
}

/* Fails, with the reason why find_slot found nothing. */
_Noreturn void refuse_handle(lgl_function *f, lgl_node handle);

/* Of any result, a chain too. */
static inline value slot_from_handle(const struct client *client, lgl_node handle)
{
    value slot = find_slot(client->f, handle);
    if (UNLIKELY(!slot))
        refuse_handle(client->f, handle);
    return slot;
}

static inline value value_from_handle(const struct client *client, lgl_value handle)
{
    const lgl_function *f = client->f;
    value v = slot_from_handle(client, handle);
    REQUIRE(f->context, value_type(f, v) != TYPE_NONE && value_type(f, v) != TYPE_CHAIN,
            "in @%s: a node that has no result is not a value", f->symbol->name);
    return v;
}

block_id checked_block(const lgl_function *f, uint64_t block);

/* build.c */

/* Starts a call that adds to the function beyond a single node's place, which a hook may not. */
struct client *start_shaping(lgl_function *f);
void require_open_block(const builder *b, const char *what);
/* A value that may be used where the client is building. */
value usable_value(const struct client *client, lgl_value handle);
const value *usable_values(const struct client *client, const lgl_value *handles, size_t count);
/* The handle of a value that may be used from now on. */
lgl_value grant(const struct client *client, value v);
/* Checks and builds, with `in` for the operation's operands. Returns the results, in the scratch arena. */
const value *build_public(struct client *client, const lgl_operation *operation, const value *in);
value build_constant(builder *b, type_id type, const void *words, size_t size);
bool is_made_by_library(enum op op);

/* pins.c */

/* Returns its index. */
uint32_t build_pin(lgl_function *f, value v);

/* read.c */

const lgl_node_info *describe(struct client *client, node_id node);

/* legalize.c */

void options_changed(lgl_options *options);
void check_options(lgl_context *context, const lgl_options *options);
void legalize_verified(lgl_function *f, const lgl_options *options);

/* hook.c */

/* The type of the parts of a type, which must have that many. */
type_id checked_part_type(lgl_target *target, type_id type, size_t count);

/* schedule.c */

void outdate_schedules(struct client *client);

/* symbols.c */

/* The symbol of that name, or else a new declaration that lasts for as long as a function mentions it. */
struct symbol *symbol_named(lgl_module *module, const char *name);
/* The same, but the library's own names can be mentioned once it has made them. */
const struct symbol *mentioned_symbol(lgl_module *module, const char *name);
/* Keeps what nothing mentions yet, until that many more names have come. */
void put_off_collection(lgl_module *module, uint32_t names);
/* With its entry block. A failure leaves no body behind. */
lgl_function *define_function(lgl_module *module, const char *name, signature_id signature);
/* Fails for a name that is null, empty or the library's own. */
void check_name(lgl_context *context, const char *name);

#endif
