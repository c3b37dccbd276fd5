/* The inner loop, which each judge*.c compiles for one family of processors. That file defines the
 * function's name JUDGE, its attribute TARGET, and Lanes: a vector with an int64_t for each gene,
 * with count_bits, times and larger.
 *
 * A stage's samples on are the population count of the gene's set and the stage's. All of it is
 * integer arithmetic, so the families agree exactly. */
#include <string.h>

TARGET static inline Lanes load(const void *from) {
    Lanes lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

TARGET void JUDGE(const Tile *tile, const uint64_t *masks, size_t words, const Rules *rules,
                  Outcomes *restrict outcomes) {
    for (size_t first = 0; first < TILE; first += sizeof(Lanes) / sizeof(int64_t)) {
        Lanes on_left = load(&tile->totals[ON][first]), off_left = load(&tile->totals[OFF][first]);
        Lanes profile = {}, on_key = profile + INT64_MIN, off_key = on_key;
        for (size_t k = 0; k < rules->stage_count; k++) {
            /* The last stage has what the others leave. */
            Lanes on = on_left, off = off_left;
            if (k + 1 < rules->stage_count) {
                on = off = (Lanes){};
                for (size_t w = 0; w < words; w++) {
                    int64_t mask = (int64_t)masks[k * words + w];
                    on += count_bits(load(&tile->words[w].bits[ON][first]) & mask);
                    off += count_bits(load(&tile->words[w].bits[OFF][first]) & mask);
                }
            }
            on_left -= on;
            off_left -= off;
            on_key = larger(on_key, times(on, rules->stages[k].slope) + rules->stages[k].intercept);
            off_key =
                larger(off_key, times(off, rules->stages[k].slope) + rules->stages[k].intercept);
            /* A comparison of vectors gives -1 where it holds. */
            int64_t needed = rules->stages[k].needed;
            profile = 3 * profile + 1 + (on < needed) - (off < needed);
        }
        Lanes term = (on_key ^ off_key ^ larger(on_key, off_key)) & rules->term_mask;
        memcpy(&outcomes->profiles[first], &profile, sizeof(Lanes));
        memcpy(&outcomes->terms[first], &term, sizeof(Lanes));
    }
}
