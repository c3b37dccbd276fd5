/* What lists of genes, or of pairs of genes, have in common. */
#pragma once

#include <glib.h>
#include <stdint.h>

enum { MAX_LISTS = 16 };

/* Genes go by a number below gene_count. A single gene is an item whose `a` and `b` are equal. */
typedef struct {
    uint32_t a, b;
} Item;

typedef struct {
    GArray *items;    /* of Item, in any order, and perhaps repeated */
    const bool *pool; /* by gene: whether the list could have held it */
} ItemList;

typedef struct {
    size_t size_a, size_b, shared; /* within the universe */
    double universe, expected, p;
} Overlap;

/* Compares two lists over the genes, or the pairs of genes, that both could have held. */
Overlap overlap_of(ItemList a, ItemList b, size_t gene_count, bool of_pairs);

typedef struct {
    Item item;
    uint32_t lists; /* bit i is set when list i holds it */
} Membership;

/* One Membership for each distinct item of at most MAX_LISTS lists. */
GArray *memberships(const ItemList *lists, size_t count);
