/* TCGA's sample names, such as TCGA-CZ-4863-01A-11R, which tell the patient and the tissue. */
#pragma once

typedef struct {
    char patient[sizeof "TCGA-CZ-4863"]; /* in upper case, with hyphens */
    int type; /* 1 to 9 for tumours, 10 to 19 for normal tissue; 0 where the name ends earlier */
} Barcode;

/* False for any other name. Dots and underscores may stand for the hyphens. */
bool barcode_parse(const char *name, Barcode *barcode);
