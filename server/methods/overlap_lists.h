/* The lists that an overlap job compares, over the rows of its data set. */
#pragma once

#include "server/methods/findings.h"

/* From the finest to the coarsest. Two lists are compared in the coarser of their units. */
typedef enum { UNIT_PAIRS, UNIT_GENES, UNIT_SYMBOLS } Unit;
extern const char *const unit_names[];

typedef struct {
    char *name;  /* a job's id, or the name of a pasted list */
    char *label; /* for people */
    Unit unit;
    GArray *items; /* of Item */
    bool *pool;    /* by row */
} NamedList;

typedef struct {
    Matrix *genes;
    /* With a pasted list, by row: the first row with its symbol, which stands for that symbol. */
    size_t *symbol_rows;
    size_t count;
    NamedList lists[MAX_LISTS];
} Lists;

/* Reads the pasted lists, and `with_jobs` the jobs too. */
bool lists_read(Run *run, bool with_jobs, Lists *lists, GError **error);
void lists_clear(Lists *lists);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lists, lists_clear)

/* The list's items and pool in a unit at least as coarse as its own. The caller clears them. */
ItemList list_in_unit(const Lists *lists, const NamedList *list, Unit unit);
void item_list_clear(ItemList *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ItemList, item_list_clear)
