/* A matrix is stored as blocks of packed rows, so that one gene can be read without the rest. While
 * one thread stores a batch of blocks, the others pack the next. */
#include "core/data/packing.h"
#include "server/store/parts.h"

enum { BLOCK_CELLS = 1 << 18, BLOCK_GENES = 8192, BLOCKS_IN_A_BATCH = 4 };

typedef struct {
    const Matrix *matrix;
    SqlValue dataset;
    size_t first, count; /* genes */
    uint8_t *packed;
    size_t size;
} Block;

typedef struct {
    Store *store;
    Block *ready, *coming;
    GError **error;
    bool stored;
} Writing;

static void pack_block(Block *block) {
    const Matrix *matrix = block->matrix;
    g_autofree int32_t *scratch = g_new(int32_t, matrix->sample_count);
    if (!block->packed)
        block->packed = g_malloc_n(block->count, packed_size_limit(matrix->sample_count));
    size_t size = 0;
    for (size_t g = block->first; g < block->first + block->count; g++)
        size +=
            pack_row(matrix_row(matrix, g), matrix->sample_count, scratch, block->packed + size);
    block->size = size;
}

static void fill_gene(const void *context, size_t row, SqlValue *values) {
    const Block *block = context;
    const Gene *gene = &block->matrix->genes[block->first + row];
    *values++ = block->dataset;
    *values++ = sql_integer(block->first + row);
    *values++ = sql_text(gene->name);
    *values++ = sql_text(gene->id);
    *values = sql_text(gene->symbol);
}

static void fill_sample(const void *context, size_t row, SqlValue *values) {
    const Block *block = context;
    *values++ = block->dataset;
    *values++ = sql_integer(row);
    *values = sql_text(block->matrix->samples[row]);
}

static bool store_batch(Store *store, const Block *blocks, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, WRITE_BATCH);
    if (blocks->first == 0)
        sql_insert_rows(transaction, "samples", 3, blocks->matrix->sample_count, fill_sample,
                        blocks);
    for (const Block *block = blocks; block < blocks + BLOCKS_IN_A_BATCH && block->count; block++) {
        sql_insert_rows(transaction, "genes", 5, block->count, fill_gene, block);
        sql_run(transaction, "INSERT INTO matrix_blocks VALUES (?, ?, ?)", block->dataset,
                sql_integer(block->first), sql_blob(block->packed, block->size));
    }
    return transaction_end(transaction, error);
}

static void run_step(void *context, size_t step, [[maybe_unused]] int worker) {
    Writing *writing = context;
    if (step > 0)
        pack_block(&writing->coming[step - 1]);
    else if (writing->ready->count)
        writing->stored = store_batch(writing->store, writing->ready, writing->error);
}

bool write_matrix(Store *store, const char *dataset, const Matrix *matrix, Task task,
                  GError **error) {
    size_t block_genes = CLAMP(BLOCK_CELLS / matrix->sample_count, 1, BLOCK_GENES), next = 0;
    Block blocks[2][BLOCKS_IN_A_BATCH] = {};
    Writing writing = {store, blocks[0], blocks[1], error, .stored = true};
    do {
        Block *spare = writing.ready;
        writing.ready = writing.coming;
        writing.coming = spare;
        for (Block *block = writing.coming; block < writing.coming + BLOCKS_IN_A_BATCH; block++) {
            *block = (Block){matrix, sql_id(dataset), next,
                             MIN(block_genes, matrix->gene_count - next), block->packed};
            next += block->count;
        }
        parallel_for(task, 1 + BLOCKS_IN_A_BATCH, run_step, &writing, nullptr);
        writing.stored = writing.stored && task_continues(task, error);
    } while (writing.stored && writing.coming->count);
    for (size_t b = 0; b < BLOCKS_IN_A_BATCH; b++) {
        g_free(blocks[0][b].packed);
        g_free(blocks[1][b].packed);
    }
    return writing.stored;
}
