#include "core/io/separator.h"

/* A later rank is tried only when no earlier one is in a third of the lines. Within a rank the
 * steadier count wins, and a tie goes to the first: decimal commas can be as steady as semicolons.
 */
static const struct {
    char character;
    int rank;
} kinds[SEPARATOR_KINDS] = {{'\t', 0}, {';', 1}, {',', 1}, {' ', 2}, {'|', 2}};

void separator_vote(SeparatorVotes *votes, const char *line, size_t length) {
    size_t counts[256] = {}, quotes = 0;
    for (size_t i = 0; i < length; i++)
        quotes += line[i] == '"';
    bool quoted = false;
    for (size_t i = 0; i < length; i++) {
        quoted ^= line[i] == '"' && quotes % 2 == 0;
        bool idle_space = line[i] == ' ' && (i == 0 || i + 1 == length || line[i + 1] == ' ');
        counts[(unsigned char)line[i]] += !quoted && !idle_space;
    }
    for (size_t k = 0; k < SEPARATOR_KINDS; k++)
        votes->counts[k][votes->line_count] = counts[(unsigned char)kinds[k].character];
    votes->line_count++;
}

/* How many lines agree on one count; 0 if too few have any. */
static size_t steadiness(const size_t *counts, size_t line_count) {
    size_t present = 0, most = 0;
    for (size_t i = 0; i < line_count; i++) {
        size_t same = 0;
        for (size_t j = 0; j < line_count && counts[i] > 0; j++)
            same += counts[j] == counts[i];
        present += counts[i] > 0;
        most = same > most ? same : most;
    }
    return 3 * present > line_count ? most : 0;
}

char separator_chosen(const SeparatorVotes *votes) {
    size_t chosen = 0, best = 0;
    for (size_t k = 0; k < SEPARATOR_KINDS && (!best || kinds[k].rank == kinds[chosen].rank); k++) {
        size_t score = steadiness(votes->counts[k], votes->line_count);
        if (score > best) {
            best = score;
            chosen = k;
        }
    }
    return kinds[chosen].character;
}
