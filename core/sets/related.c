/* The true positive rate: how many pairs share a gene set. */
#include "core/sets/pathways.h"

/* The symbols are taken 64 at a time, as the bits of a word, so that no table of all pairs is
 * needed. */
enum { WORD = 64 };

typedef struct {
    double all;  /* ordered pairs of rows that share a set, each row with itself included */
    size_t kept; /* the job's pairs that share a set */
} Tally;

typedef struct {
    const Annotation *annotation;
    const GArray *pairs;
    const size_t *row_counts; /* by symbol */
    Tally *tallies;           /* by word */
} Counting;

static void count_word(void *context, size_t word, [[maybe_unused]] int worker) {
    const Counting *counting = context;
    const Annotation *annotation = counting->annotation;
    g_autofree uint64_t *mates = g_new0(uint64_t, annotation->symbol_count);
    for (size_t s = 0; s < annotation->set_count; s++) {
        const MatchedSet *set = &annotation->sets[s];
        uint64_t bits = 0;
        for (size_t i = 0; i < set->size && set->members[i] / WORD <= word; i++)
            bits |= (uint64_t)(set->members[i] / WORD == word) << set->members[i] % WORD;
        for (size_t i = 0; bits && i < set->size; i++)
            mates[set->members[i]] |= bits;
    }
    Tally tally = {};
    for (size_t symbol = 0; symbol < annotation->symbol_count; symbol++) {
        size_t rows = 0;
        for (uint64_t bits = mates[symbol]; bits; bits &= bits - 1)
            rows += counting->row_counts[word * WORD + __builtin_ctzll(bits)];
        tally.all += (double)(rows * counting->row_counts[symbol]);
    }
    for (size_t i = 0; i < counting->pairs->len; i++) {
        Item pair = g_array_index(counting->pairs, Item, i);
        size_t a = annotation->symbol_of[pair.a];
        if (a / WORD == word)
            tally.kept += mates[annotation->symbol_of[pair.b]] >> a % WORD & 1;
    }
    counting->tallies[word] = tally;
}

bool count_related(const Annotation *annotation, size_t gene_count, const GArray *pairs, Task task,
                   Relatedness *result, GError **error) {
    size_t words = (annotation->symbol_count + WORD - 1) / WORD;
    g_autofree size_t *row_counts = g_new0(size_t, annotation->symbol_count);
    g_autofree Tally *tallies = g_new(Tally, words);
    double annotated = 0, related = 0;
    for (size_t row = 0; row < gene_count; row++) {
        row_counts[annotation->symbol_of[row]]++;
        annotated += annotation->annotated[annotation->symbol_of[row]];
    }
    if (!parallel_for(task, words, count_word, &(Counting){annotation, pairs, row_counts, tallies},
                      error))
        return false;

    *result = (Relatedness){};
    for (size_t word = 0; word < words; word++) {
        result->related += tallies[word].kept;
        related += tallies[word].all;
    }
    for (size_t i = 0; i < pairs->len; i++) {
        Item pair = g_array_index(pairs, Item, i);
        result->undetermined += !annotation->annotated[annotation->symbol_of[pair.a]] ||
                                !annotation->annotated[annotation->symbol_of[pair.b]];
    }
    result->unrelated = pairs->len - result->related - result->undetermined;
    result->rate = (double)result->related / (double)(result->related + result->unrelated);
    result->background = (related - annotated) / (annotated * (annotated - 1));
    return true;
}
