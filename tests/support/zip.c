#include "tests/support/zip.h"

#include <archive.h>
#include <archive_entry.h>
#include <glib.h>
#include <string.h>

static void add_part(struct archive *zip, const char *member, const char *root, const char *inner) {
    g_autofree char *xml = g_strdup_printf("<%s>%s</%s>", root, inner ? inner : "", root);
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, member);
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, (la_int64_t)strlen(xml));
    archive_write_header(zip, entry);
    archive_write_data(zip, xml, strlen(xml));
    archive_entry_free(entry);
}

bool write_workbook(const char *path, WorkbookParts parts) {
    struct archive *zip = archive_write_new();
    archive_write_set_format_zip(zip);
    archive_write_open_filename(zip, path);
    add_part(zip, "xl/worksheets/sheet1.xml", "worksheet", nullptr);
    add_part(zip, "xl/worksheets/sheet7.xml", "worksheet", parts.rows);
    add_part(zip, "xl/strings.xml", "sst", parts.strings);
    add_part(zip, "xl/styles.xml", "styleSheet", parts.styles);
    add_part(zip, "xl/workbook.xml", "workbook",
             parts.listing ? parts.listing
                           : "<sheet name='empty' state='hidden' r:id='e'/>"
                             "<sheet name='data' r:id='d'/>");
    add_part(zip, "xl/_rels/workbook.xml.rels", "Relationships",
             "<Relationship Id='d' Type='x/worksheet' Target='/xl/worksheets/sheet7.xml'/>"
             "<Relationship Id='e' Type='x/worksheet' Target='worksheets/sheet1.xml'/>"
             "<Relationship Id='s' Type='x/sharedStrings' Target='strings.xml'/>"
             "<Relationship Id='t' Type='x/styles' Target='styles.xml'/>");
    bool written = archive_write_close(zip) == ARCHIVE_OK;
    archive_write_free(zip);
    return written;
}
