/* Printing and reading a node's flags and detail. */
#include "dag/text/detail.h"

#include "dag/graph/build.h"
#include "dag/text/debug.h"

#include <string.h>

enum { MOST_NARROW_BYTES = 1 << 14 };

static void print_word(struct text *text, const char *word)
{
    text_add(text, " ");
    text_add(text, word);
}

static bool has_blob(const lgl_function *f, const struct node *node)
{
    return node->detail - 1 < f->blobs.count;
}

static void print_foreign(struct text *text, struct blob blob)
{
    const char *end = memchr(blob.bytes, 0, blob.size); /* the verifier describes a node that lacks one */
    size_t length = end ? (size_t)(end - (const char *)blob.bytes) : blob.size;
    text_add(text, " ");
    print_bytes(text, blob.bytes, length);
    if (length + 1 < blob.size) {
        text_add(text, " ");
        print_bytes(text, (const char *)blob.bytes + length + 1, blob.size - length - 1);
    }
}

void print_leading_words(struct text *text, lgl_function *f, node_id id)
{
    const struct node *node = node_at(f, id);
    enum detail_kind kind = op_table[node->op].detail;
    print_flags(text, node_flag_words, node->flags);
    if (kind == DETAIL_INT_TEST || kind == DETAIL_FLOAT_TEST)
        print_word(text, word_for(kind == DETAIL_INT_TEST ? int_test_words : float_test_words, node->detail));
    else if (kind == DETAIL_OP && node->detail < OP_COUNT)
        print_word(text, op_table[node->detail].name);
    else if (kind == DETAIL_FOREIGN && has_blob(f, node))
        print_foreign(text, blob_at(f, node->detail));
    else if (node->op == OP_ATOMIC_RMW)
        print_word(text, word_for(rmw_words, (union access){.detail = node->detail}.rmw));
}

static void print_access(struct text *text, union access access)
{
    print_field(text, "align", access.align_log2 ? (uint64_t)1 << access.align_log2 : 0);
    print_field(text, "source_align", access.source_align_log2 ? (uint64_t)1 << access.source_align_log2 : 0);
    print_field(text, "narrow", narrow_bytes(access));
    if (access.is_volatile)
        print_word(text, "volatile");
    if (access.ordering)
        print_word(text, word_for(ordering_words, access.ordering));
    if (access.failure_ordering) {
        print_word(text, "else");
        print_word(text, word_for(ordering_words, access.failure_ordering));
    }
    if (access.single_thread)
        print_word(text, "single_thread");
    if (access.weak)
        print_word(text, "weak");
    if (access.has_lanes)
        print_word(text, "lanes");
}

static void print_mask(struct text *text, struct blob mask)
{
    const uint32_t *lanes = mask.bytes;
    text_add(text, " mask [");
    for (size_t i = 0; i < mask.size / sizeof *lanes; i++) {
        text_add(text, i ? ", " : "");
        if (lanes[i] == UNDEFINED_LANE)
            text_add(text, "undef");
        else
            print_number(text, lanes[i]);
    }
    text_add(text, "]");
}

void print_trailing_words(struct text *text, lgl_function *f, node_id id)
{
    const struct node *node = node_at(f, id);
    enum detail_kind kind = op_table[node->op].detail;
    if (node->op == OP_LANDING_PAD) {
        text_add(text, node->detail ? " cleanup" : "");
    } else if (kind == DETAIL_NUMBER) {
        print_word(text, number_word(node->op));
        text_add(text, " ");
        print_number(text, node->detail);
    } else if (kind == DETAIL_ACCESS) {
        print_access(text, (union access){.detail = node->detail});
    } else if (kind == DETAIL_MASK && has_blob(f, node)) {
        print_mask(text, blob_at(f, node->detail));
    } else if (kind == DETAIL_VARIABLE && has_blob(f, node)) {
        text_add(text, " variable ");
        print_variable(text, f, node->detail);
    }
}

static unsigned expect_log2(struct lexer *lexer, uint64_t max)
{
    const char *place = lexer->cursor;
    uint64_t number = expect_number(lexer, max);
    if (!number || number & (number - 1))
        fail_at(lexer, place, "this must be a power of two");
    return (unsigned)__builtin_ctzll(number);
}

static unsigned expect_ordering(struct lexer *lexer)
{
    int ordering = accept_one_of(lexer, ordering_words);
    if (ordering < 0)
        fail_expecting(lexer, "an ordering");
    return (unsigned)ordering;
}

static bool accept_access_word(struct lexer *lexer, struct node_words *words)
{
    union access access = {.detail = words->detail};
    int ordering = access.ordering ? -1 : accept_one_of(lexer, ordering_words);
    int rmw = ordering < 0 && words->op == OP_ATOMIC_RMW && !words->has_detail ? accept_one_of(lexer, rmw_words) : -1;
    if (ordering >= 0) {
        access.ordering = (unsigned)ordering & 7;
    } else if (rmw >= 0) {
        access.rmw = (unsigned)rmw & 31;
        words->has_detail = true;
    } else if (accept_word(lexer, "align")) {
        access.align_log2 = expect_log2(lexer, UINT64_MAX) & 63;
    } else if (accept_word(lexer, "source_align")) {
        access.source_align_log2 = expect_log2(lexer, UINT64_MAX) & 63;
    } else if (accept_word(lexer, "narrow")) {
        access.narrow = (expect_log2(lexer, MOST_NARROW_BYTES) + 1) & 15;
    } else if (accept_word(lexer, "volatile")) {
        access.is_volatile = 1;
    } else if (accept_word(lexer, "else")) {
        access.failure_ordering = expect_ordering(lexer) & 7;
    } else if (accept_word(lexer, "single_thread")) {
        access.single_thread = 1;
    } else if (accept_word(lexer, "weak")) {
        access.weak = 1;
    } else if (accept_word(lexer, "lanes")) {
        access.has_lanes = 1;
    } else {
        return false;
    }
    words->detail = access.detail;
    return true;
}

static blob_id expect_mask(struct lexer *lexer, lgl_function *f)
{
    id_list lanes = {0};
    expect_mark(lexer, "[");
    do {
        uint32_t lane = accept_word(lexer, "undef") ? UNDEFINED_LANE : (uint32_t)expect_number(lexer, INT32_MAX);
        SCRATCH_PUSH(lexer->context, lanes, lane);
    } while (accept_mark(lexer, ","));
    expect_mark(lexer, "]");
    return blob_intern(f, lanes.items, lanes.count * sizeof *lanes.items);
}

static blob_id expect_foreign(struct lexer *lexer, lgl_function *f)
{
    const char *name = expect_string(lexer);
    struct span payload = *lexer->cursor == '"' ? expect_bytes(lexer) : (struct span){0};
    return foreign_detail(f, name, payload.bytes, payload.length);
}

static int64_t accept_op(struct lexer *lexer)
{
    struct span word = peek_word(lexer);
    enum op op = op_named(word.bytes, word.length);
    return op < OP_COUNT && accept_word(lexer, op_table[op].name) ? (int64_t)op : -1;
}

/* A detail that is written in one piece, or -1. */
static int64_t accept_whole_detail(struct lexer *lexer, lgl_function *f, enum op op)
{
    switch (op_table[op].detail) {
    case DETAIL_INT_TEST: return accept_one_of(lexer, int_test_words);
    case DETAIL_FLOAT_TEST: return accept_one_of(lexer, float_test_words);
    case DETAIL_OP: return accept_op(lexer);
    case DETAIL_FOREIGN: return *lexer->cursor == '"' ? (int64_t)expect_foreign(lexer, f) : -1;
    case DETAIL_MASK: return accept_word(lexer, "mask") ? (int64_t)expect_mask(lexer, f) : -1;
    case DETAIL_VARIABLE: return accept_word(lexer, "variable") ? (int64_t)expect_variable(lexer, f) : -1;
    case DETAIL_NUMBER:
        if (!accept_word(lexer, number_word(op)))
            return -1;
        return op == OP_LANDING_PAD ? 1 : (int64_t)expect_u32(lexer);
    default: return -1;
    }
}

bool accept_node_word(struct lexer *lexer, lgl_function *f, struct node_words *words)
{
    if (*lexer->cursor != '"' && (*lexer->cursor < 'a' || *lexer->cursor > 'z'))
        return false;
    int flag = accept_one_of(lexer, node_flag_words);
    if (flag >= 0) {
        words->flags |= 1U << flag;
        return true;
    }
    if (op_table[words->op].detail == DETAIL_ACCESS)
        return accept_access_word(lexer, words);
    int64_t detail = words->has_detail ? -1 : accept_whole_detail(lexer, f, words->op);
    if (detail < 0)
        return false;
    words->detail = (uint32_t)detail;
    words->has_detail = true;
    return true;
}

const char *missing_detail(lgl_context *context, const struct node_words *words)
{
    if (words->has_detail || words->op == OP_LANDING_PAD)
        return NULL;
    switch (op_table[words->op].detail) {
    case DETAIL_INT_TEST: return "a test, such as 'ult'";
    case DETAIL_FLOAT_TEST: return "a test, such as 'olt'";
    case DETAIL_OP: return "an operation to fold with, such as 'fadd'";
    case DETAIL_FOREIGN: return "a name in quotes";
    case DETAIL_MASK: return "'mask' and a list of lanes";
    case DETAIL_VARIABLE: return "'variable'";
    case DETAIL_NUMBER: return scratch_format(context, "'%s' and a number", number_word(words->op));
    default: return words->op == OP_ATOMIC_RMW ? "an update, such as 'add'" : NULL;
    }
}
