#pragma once

/* Whether a gene's name is one that a spreadsheet made a date of: 1-Mar, Sep-02, 2016-03-01. Such a
 * name may stand for several genes, as 1-Mar does for MARCH1 and MARC1. */
bool looks_like_date(const char *name);
