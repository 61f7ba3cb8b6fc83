/* Composite types as messages spell them. A type may be cyclic or huge, so only its top is shown. */
#include "dag/support/text.h"
#include "dag/types/composite.h"

#include <inttypes.h>

enum { SHOWN_DEPTH = 3, SHOWN_ELEMENTS = 4 };

static const char *name_to_depth(lgl_context *context, type_id type, unsigned depth);

static const char *list_elements(lgl_context *context, type_id type, uint32_t first, unsigned depth)
{
    struct text list = {.context = context};
    uint32_t count = composite_at(context, type)->edge_count - first;
    for (uint32_t i = 0; i < count && i < SHOWN_ELEMENTS; i++)
        text_format(&list, "%s%s", i ? ", " : "",
                    name_to_depth(context, type_element(context, type, first + i), depth));
    if (count > SHOWN_ELEMENTS)
        text_format(&list, " and %u more", count - SHOWN_ELEMENTS);
    if (type_form(context, type) == FORM_VARIADIC_FUNCTION)
        text_add(&list, count ? ", ..." : "...");
    return text_string(&list);
}

static const char *name_to_depth(lgl_context *context, type_id type, unsigned depth)
{
    enum type_form form = type_form(context, type);
    if (form == FORM_VALUE)
        return type_name(context, type);
    if (form == FORM_OPAQUE)
        return "opaque";
    if (form == FORM_DEBUG)
        return "debug information";
    if (!depth)
        return "_";
    const char *list = list_elements(context, type, form_is_function(form), depth - 1);
    switch (form) {
    case FORM_POINTER: return scratch_format(context, "%s*", list);
    case FORM_STRUCT: return scratch_format(context, "{%s}", list);
    case FORM_PACKED_STRUCT: return scratch_format(context, "<{%s}>", list);
    case FORM_ARRAY: return scratch_format(context, "[%" PRIu64 " x %s]", array_length(context, type), list);
    default:
        return scratch_format(context, "%s (%s)", name_to_depth(context, type_element(context, type, 0), depth - 1),
                              list);
    }
}

const char *composite_name(lgl_context *context, type_id type)
{
    return name_to_depth(context, type_find(context, type), SHOWN_DEPTH);
}
