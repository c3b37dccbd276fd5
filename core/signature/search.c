#include "core/signature/search.h"

#include <math.h>
#include <string.h>

#include "core/base/random.h"

/* Several short evolutions find better signatures than one long one, and run side by side. */
enum { EVOLUTIONS = 16, POPULATION = 40, GENERATIONS = 100 };

typedef struct {
    const Distances *distances;
    size_t size;
    uint64_t seed;
    Task task;
    size_t *winners; /* by evolution */
    double fitness[EVOLUTIONS];
} Search;

/* The samples classified rightly. The mean margin, worth less than one, breaks the many ties. */
static double fitness_of(const Distances *distances, const size_t *genes, size_t size,
                         float *sums) {
    size_t samples = distances->sample_count, right = 0;
    float margins = 0;
    distances_sum(distances, genes, size, sums);
    for (size_t i = 0; i < samples; i++) {
        float own = sums[distances->stages[i] * samples + i], rival = INFINITY;
        sums[distances->stages[i] * samples + i] = INFINITY;
        for (size_t k = 0; k < distances->stage_count; k++)
            rival = MIN(rival, sums[k * samples + i]);
        right += own < rival;
        margins += (rival - own) / (rival + own + 1e-9F);
    }
    return (double)right + 0.5 * margins / (double)samples;
}

static size_t tournament(const double *fitness, Random *random) {
    size_t a = random_below(random, POPULATION), b = random_below(random, POPULATION);
    return fitness[a] >= fitness[b] ? a : b;
}

/* Replaces the genes that repeat an earlier one. `taken` is all false before and after. */
static void make_distinct(const Search *search, size_t *genes, bool *taken, Random *random) {
    for (size_t i = 0; i < search->size; i++) {
        while (taken[genes[i]])
            genes[i] = random_below(random, search->distances->gene_count);
        taken[genes[i]] = true;
    }
    for (size_t i = 0; i < search->size; i++)
        taken[genes[i]] = false;
}

static void breed(const Search *search, const size_t *population, const double *fitness,
                  size_t *child, Random *random) {
    size_t size = search->size, cut = random_below(random, size);
    const size_t *mother = population + tournament(fitness, random) * size;
    const size_t *father = population + tournament(fitness, random) * size;
    for (size_t i = 0; i < size; i++)
        child[i] = i < cut ? mother[i] : father[i];
    size_t mutated = random_below(random, size);
    child[mutated] = random_below(random, search->distances->gene_count);
}

/* Each child takes the place of the weakest, if it is fitter and new. */
static void evolve(void *context, size_t evolution, [[maybe_unused]] int worker) {
    Search *search = context;
    const Distances *distances = search->distances;
    size_t size = search->size;
    Random random = random_stream(search->seed, evolution);
    g_autofree size_t *population = g_new0(size_t, POPULATION *size), *child = g_new(size_t, size);
    g_autofree float *sums = g_new(float, distances->sample_count * distances->stage_count);
    g_autofree bool *taken = g_new0(bool, distances->gene_count);
    double fitness[POPULATION];
    for (size_t i = 0; i < POPULATION; i++)
        fitness[i] = -INFINITY;
    search->fitness[evolution] = -INFINITY;

    for (size_t birth = 0; birth < (size_t)POPULATION * GENERATIONS; birth++) {
        if (birth % POPULATION == 0 && !task_continues(search->task, nullptr))
            return;
        if (birth < POPULATION)
            for (size_t i = 0; i < size; i++)
                child[i] = random_below(&random, distances->gene_count);
        else
            breed(search, population, fitness, child, &random);
        make_distinct(search, child, taken, &random);
        double value = fitness_of(distances, child, size, sums);
        size_t weakest = 0;
        bool twin = false;
        for (size_t i = 0; i < POPULATION; i++) {
            weakest = fitness[i] < fitness[weakest] ? i : weakest;
            twin |= fitness[i] == value;
        }
        if (value <= fitness[weakest] || twin)
            continue;
        fitness[weakest] = value;
        memcpy(population + weakest * size, child, size * sizeof *child);
        if (value > search->fitness[evolution]) {
            search->fitness[evolution] = value;
            memcpy(search->winners + evolution * size, child, size * sizeof *child);
        }
    }
}

bool search_signature(const Distances *distances, size_t size, uint64_t seed, Task task,
                      size_t *best, GError **error) {
    g_autofree size_t *winners = g_new(size_t, EVOLUTIONS *size);
    Search search = {distances, size, seed, task, winners};
    if (!parallel_for(task, EVOLUTIONS, evolve, &search, error))
        return false;
    size_t fittest = 0;
    for (size_t i = 1; i < EVOLUTIONS; i++)
        if (search.fitness[i] > search.fitness[fittest])
            fittest = i;
    g_autofree bool *chosen = g_new0(bool, distances->gene_count);
    for (size_t i = 0; i < size; i++)
        chosen[winners[fittest * size + i]] = true;
    for (size_t gene = 0; gene < distances->gene_count; gene++)
        if (chosen[gene])
            *best++ = gene;
    return true;
}
