/* What the name of a column or row says about it, whatever its case and punctuation. */
#pragma once

typedef enum {
    MEANS_GENE = 1 << 0,       /* heads the genes' ids or symbols */
    MEANS_SYMBOL = 1 << 1,     /* see symbol_preference */
    MEANS_ANNOTATION = 1 << 2, /* something else about a gene, such as its length or a p-value */
    MEANS_SAMPLE = 1 << 3,     /* heads the samples' names */
    MEANS_LABEL = 1 << 4,      /* something about a sample, such as its stage */
    MEANS_MEASURE = 1 << 5,    /* a kind of value, such as TPM */
    MEANS_ROW_NUMBER = 1 << 6, /* what R or pandas call the column of row names; or nothing */
    MEANS_NO_GENE = 1 << 7,    /* a counter's summary row, such as __no_feature */
} Meaning;

/* Whether the name has any of the given meanings. */
bool name_means(const char *name, unsigned meanings);

/* Whether a row with this id is a summary: MEANS_NO_GENE, but quick enough for every row. */
bool names_no_gene(const char *id);

/* A name that can stand above the rows' names, in the header's first cell. */
bool is_corner_name(const char *name);

/* 0 for a column that holds no symbols; the higher, the likelier that it does. */
int symbol_preference(const char *name);
