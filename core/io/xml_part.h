/* One XML document inside a workbook's zip archive, parsed piece by piece. */
#pragma once

#include "core/io/study.h"

/* Names come without their namespace prefix. Any handler may be nullptr, and one that sets *error
 * ends the parse. */
typedef struct {
    void (*start)(void *context, const char *element, const char **attributes, GError **error);
    void (*end)(void *context, const char *element, GError **error);
    void (*text)(void *context, const char *text, size_t length, GError **error);
} XmlHandlers;

typedef struct XmlPart XmlPart;

/* nullptr without an error where the archive has no such member. */
XmlPart *xml_part_open(InputFile file, const char *member, size_t most_bytes, XmlHandlers handlers,
                       void *context, GError **error);
void xml_part_free(XmlPart *part);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(XmlPart, xml_part_free)

/* Parses some more. False at the end, or with *error set. */
bool xml_part_advance(XmlPart *part, GError **error);
double xml_part_fraction(const XmlPart *part);

/* The value of an attribute, or "". */
const char *xml_attribute(const char **attributes, const char *name);

bool fail_damaged_workbook(const char *name, const char *cause, GError **error);
