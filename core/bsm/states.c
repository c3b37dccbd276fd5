/* Turns values into sets of samples. A missing value is in neither set. */
#include "core/base/memory.h"
#include "core/bsm/steps.h"

typedef struct {
    const Matrix *matrix;
    const BsmFit *fit;
    const States *states;
} Cutting;

static void cut_tile(void *context, size_t index, [[maybe_unused]] int worker) {
    const Cutting *cutting = context;
    const Matrix *matrix = cutting->matrix;
    double above = cutting->fit->on_cutoff, below = cutting->fit->off_cutoff;
    Tile *tile = &cutting->states->tiles[index];
    tile->words = cutting->states->storage + index * cutting->states->words;
    for (size_t lane = 0; lane < MIN(TILE, matrix->gene_count - index * TILE); lane++)
        for (size_t w = 0; w < cutting->states->words; w++) {
            const double *values = matrix_row(matrix, index * TILE + lane) + w * WORD_BITS;
            uint64_t on = 0, off = 0;
            for (size_t bit = MIN(WORD_BITS, matrix->sample_count - w * WORD_BITS); bit-- > 0;) {
                on = 2 * on + (values[bit] > above);
                off = 2 * off + (values[bit] < below);
            }
            tile->words[w].bits[ON][lane] = on;
            tile->words[w].bits[OFF][lane] = off;
            tile->totals[ON][lane] += __builtin_popcountll(on);
            tile->totals[OFF][lane] += __builtin_popcountll(off);
        }
}

bool find_states(const Matrix *matrix, const BsmFit *fit, Task task, States *states,
                 GError **error) {
    states->gene_count = matrix->gene_count;
    states->tile_count = (matrix->gene_count + TILE - 1) / TILE;
    states->words = (matrix->sample_count + WORD_BITS - 1) / WORD_BITS;
    states->tiles = g_new0(Tile, states->tile_count);
    states->storage = try_new(TileWord, states->tile_count * states->words, error);
    return states->storage &&
           parallel_for(task, states->tile_count, cut_tile, &(Cutting){matrix, fit, states}, error);
}

void states_clear(States *states) {
    g_free(states->tiles);
    g_free(states->storage);
}
