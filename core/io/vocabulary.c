#include "core/io/vocabulary.h"

#include <glib.h>
#include <string.h>

enum { LONGEST_NAME = 48 };

/* From the least to the most telling. */
#define SYMBOL_WORDS                                                                               \
    " name gene genes identifier ilmngene hgnc hugo associatedgenename externalgeneid genenames "  \
    "genename externalgenename featurename prgenesymbol mgisymbol symbols genesymbols "            \
    "officialsymbol officialgenesymbol approvedsymbol symbol genesymbol hgncsymbol hugosymbol "

/* Each list has a space on both sides of each word. */
static const struct {
    Meaning meaning;
    const char *whole, *parts[12], *endings[16];
} vocabulary[] = {
    {MEANS_GENE,
     SYMBOL_WORDS "id ids idref geneid geneids probe probes probeid probeset probesetid probename "
                  "feature features featureid accession trackingid targetid transcript tx txid "
                  "transcriptid transcriptids transcriptclusterid mirna mirnaid protein proteinid "
                  "uid yorf locus locusid hybridizationref compositeelementref ensg ensid geneacc "
                  "attribname reporter reporterid ilmnid cpg genestableid genestableidversion ",
     {"entrez", "ensembl", "refseq", "unigene", "genbank", "uniprot", "ncbigene", "hgnc"}},
    {MEANS_SYMBOL, SYMBOL_WORDS},
    {MEANS_ANNOTATION,
     " description descriptions desc genedescription genetitle genetype biotype genebiotype chr "
     "chrom seqnames start end stop strand width position cytoband location gc gccontent "
     "percentgc gweight gorder taxid gi synonyms alias spotid platformspotid arrayaddressid "
     "controltype mean average median sd stdev variance sum total grandtotal basemean aveexpr "
     "logcpm lfcse stat fdr genechr genestrand geneversion txstart txend cdsstart cdsend mapinfo "
     "copies score phase min rank ",
     {"length", "chromosome", "genestart", "geneend", "gccontent", "genomiccoordinate"},
     {"position", "pval", "pvalue", "qvalue", "padj", "foldchange", "logfc", "log2fc", "detection",
      "abscall", "beadstderr", "nbeads", "narrays"}},
    {MEANS_SAMPLE,
     " sample samples sampleid sampleids samplename samplenames sampleidentifier samplebarcode "
     "tumorsamplebarcode barcode geoaccession gsm run array arrayid specimen specimenid "},
    {MEANS_LABEL,
     " class classes label labels group condition grade batch patient patientid subject age sex "
     "gender tissue subtype state diagnosis disease type phenotype sampletype treatment outcome "
     "time event purity os ostime osevent osmonths ",
     {"stage", "status"}},
    {MEANS_MEASURE,
     " unstranded strandedfirst strandedsecond tpmunstranded fpkmunstranded fpkmuqunstranded tpm "
     "fpkm rpkm cpm numreads estcounts expectedcount count counts rawcount rawcounts readcount "
     "normalizedcount scaledestimate readspermillionmirnamapped value expression signal "
     "betavalue coverage fpkmconflo fpkmconfhi "},
    {MEANS_ROW_NUMBER, "  x v1 x1 1 unnamed unnamed0 index row rowname rownames rn no nr "},
    {MEANS_NO_GENE,
     " nofeature ambiguous toolowaqual notaligned alignmentnotunique xnofeature xambiguous "
     "xtoolowaqual xnotaligned xalignmentnotunique nunmapped nmultimapping nnofeature nambiguous "
     "total totals sum grandtotal mean average eweight stage class label group "},
};

/* Lower-case letters and digits between two spaces; false for a name that no word could match. */
static bool spell_as_word(const char *name, char word[LONGEST_NAME + 3]) {
    size_t length = 0;
    word[length++] = ' ';
    for (; *name; name++) {
        if (length > LONGEST_NAME)
            return false;
        if (g_ascii_isalnum(*name) || (unsigned char)*name >= 0x80)
            word[length++] = g_ascii_tolower(*name);
    }
    word[length++] = ' ';
    word[length] = '\0';
    return true;
}

/* R and pandas number the repeats of a name: Detection Pval.1 */
static bool ends_with(const char *word, const char *ending) {
    const char *found = strstr(word, ending);
    return found && found[strlen(ending) + strspn(found + strlen(ending), "0123456789")] == ' ';
}

bool name_means(const char *name, unsigned meanings) {
    char word[LONGEST_NAME + 3];
    if (!spell_as_word(name, word))
        return false;
    /* entrez:7157 and "Stage 2" are entries, not headings. */
    bool is_numbered = g_ascii_isdigit(word[strlen(word) - 2]);
    for (size_t v = 0; v < G_N_ELEMENTS(vocabulary); v++) {
        if (!(vocabulary[v].meaning & meanings))
            continue;
        if (strstr(vocabulary[v].whole, word))
            return true;
        for (const char *const *part = vocabulary[v].parts; *part && !is_numbered; part++)
            if (strstr(word, *part))
                return true;
        for (const char *const *ending = vocabulary[v].endings; *ending; ending++)
            if (ends_with(word, *ending))
                return true;
    }
    return false;
}

bool names_no_gene(const char *id) {
    /* Most ids have a digit, and none of these words has. */
    return !strpbrk(id, "0123456789") && name_means(id, MEANS_NO_GENE);
}

bool is_corner_name(const char *name) {
    /* A bare 1 is more often a gene or a sample than readr's "...1". */
    return !g_ascii_isdigit(*name) &&
           name_means(name, MEANS_GENE | MEANS_SAMPLE | MEANS_ROW_NUMBER);
}

int symbol_preference(const char *name) {
    static const char words[] = SYMBOL_WORDS;
    char word[LONGEST_NAME + 3];
    const char *found = spell_as_word(name, word) ? strstr(words, word) : nullptr;
    return found ? (int)(found - words) + 1 : 0;
}
