/* Suggestions for mistyped words. */
#include "tools/command/command.h"

#include <ctype.h>

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* The fewest insertions, deletions, changes and swaps of neighbours that turn `a` into `b`. */
static size_t edit_distance(lgl_context *context, const char *a, const char *b)
{
    size_t rows = strlen(a) + 1, columns = strlen(b) + 1, cells = rows * columns;
    size_t *cell = SCRATCH(context, size_t, cells);
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++, cell++) {
            *cell = i + j;
            if (i && j)
                *cell =
                    least(least(*(cell - 1), *(cell - columns)) + 1, *(cell - columns - 1) + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                *cell = least(*cell, *(cell - 2 * columns - 2) + 1);
        }
    return cell[-1];
}

static const char *in_lower_case(lgl_context *context, const char *word)
{
    char *lower = SCRATCH_ZEROED(context, char, strlen(word) + 1);
    for (size_t i = 0; word[i]; i++)
        lower[i] = (char)tolower((unsigned char)word[i]);
    return lower;
}

const char *suggestion(lgl_context *context, const char *word, const char *const *candidates, size_t count)
{
    const char *best = NULL, *slip = in_lower_case(context, word);
    size_t length = strlen(slip), best_distance = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        size_t distance = edit_distance(context, slip, candidates[i]);
        bool is_part = length > 2 && strstr(candidates[i], slip);
        bool has_extra = !strncmp(slip, candidates[i], strlen(candidates[i]));
        if (distance < best_distance && (is_part || has_extra || distance <= (length + 1) / 3)) {
            best = candidates[i];
            best_distance = distance;
        }
    }
    return best ? scratch_format(context, "; did you mean '%s'?", best) : "";
}

unsigned expect_choice(const struct command *command, const char *what, const char *word, const char *const *choices,
                       size_t count)
{
    for (unsigned i = 0; i < count; i++)
        if (!strcmp(word, choices[i]))
            return i;
    struct text all = {.context = command->context};
    for (size_t i = 0; i < count; i++)
        text_format(&all, "%s%s", i ? ", " : "", choices[i]);
    usage_error(command, "unknown %s '%s'%s\nThe choices are: %s.", what, word,
                suggestion(command->context, word, choices, count), text_string(&all));
}
