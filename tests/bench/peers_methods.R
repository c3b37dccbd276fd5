# R's usual counterparts to our methods, for peers.py. The matrix is read before the clock starts.
# Usage: peers_methods.R TASK MATRIX SAMPLES [FILE]...
suppressMessages(library(matrixStats))
arguments <- commandArgs(TRUE)
read <- function(path) {
  if (endsWith(path, ".gz")) read.delim(path) else data.table::fread(path, data.table = FALSE)
}
sheet <- read(arguments[3])
x <- read(arguments[2])
x <- `rownames<-`(as.matrix(x[sheet$sample]), x[[1]])
y <- as.integer(factor(sheet$stage))
stages <- seq_len(max(y))

# A long loop runs in part, and `spared` collects the seconds that the rest would take.
spared <- 0
seconds_of <- function(work) system.time(work, gcFirst = FALSE)[["elapsed"]]
as_if_times <- function(times, work) {
  spared <<- spared + (times - 1) * seconds_of(work)
  work
}

by_gene <- function(work) rep_len(as_if_times(nrow(x) / 1000, apply(x[1:1000, ], 1, work)), nrow(x))
shuffles <- min(20, max(2, 2e5 %/% nrow(x)))

each_gene <- function(test) p.adjust(by_gene(test), "BH")
against_the_rest <- function(test) {
  each_gene(function(v) min(1, max(y) * sapply(stages, function(k) test(v[y == k], v[y != k]))))
}
pooled <- function(statistic) {
  null <- as_if_times(1000 / shuffles, sort(replicate(shuffles, statistic(sample(y)))))
  p.adjust((1 + length(null) - findInterval(statistic(y), null)) / length(null), "BH")
}
robust <- function() (x - rowMedians(x)) / rowMads(x)
members <- function(labels) outer(labels, stages, "==") * 1
stage_means <- function(values, labels) {
  sweep(values %*% members(labels), 2, tabulate(labels), "/")
}
silence_ends <- function(v) {
  curve <- density(v)
  modes <- curve$x[which(diff(sign(diff(curve$y))) < 0) + 1]
  if (length(modes) < 2) Inf else modes[1] + 6 * sqrt(mean((v[v <= modes[1]] - modes[1])^2))
}

read_sets <- function(path) lapply(strsplit(readLines(path), "\t"), function(line) line[-(1:2)])

tasks <- list(
  t = function() against_the_rest(function(a, b) t.test(a, b)$p.value),
  wilcoxon = function() against_the_rest(function(a, b) wilcox.test(a, b, exact = FALSE)$p.value),
  f = function() each_gene(function(v) oneway.test(v ~ y, var.equal = TRUE)$p.value),
  sam = function() {
    # The line through the times of two numbers of permutations, at 1,000.
    counts <- c(2, 8) * shuffles
    seconds <- sapply(counts, function(count) {
      seconds_of(samr::samr.compute.delta.table(
        samr::samr(list(x = x, y = y, logged2 = TRUE), "Multiclass", nperms = count)
      ))
    })
    spared <<- seconds[2] + diff(seconds) * (1000 - counts[2]) / diff(counts) - sum(seconds)
  },
  copa = function() {
    z <- robust()
    pooled(function(labels) {
      rowMaxs(sapply(stages, function(k) rowQuantiles(z, cols = which(labels == k), probs = 0.95)))
    })
  },
  outlier_sum = function() {
    z <- robust()
    z <- z * (z > rowQuantiles(z, probs = 0.75) + rowIQRs(z))
    pooled(function(labels) rowMaxs(z %*% members(labels)))
  },
  barcode = function() {
    expressed <- 1 * (x > by_gene(silence_ends))
    pooled(function(labels) rowDiffs(rowRanges(stage_means(expressed, labels))))
  },
  classify = function() {
    quantiles <- (colRanks(x, preserveShape = TRUE) - 0.5) / nrow(x)
    folds <- sample(rep_len(1:10, ncol(x)))
    sapply(1:10, function(fold) {
      own <- folds != fold
      centred <- x[, own] - rowMeans(x[, own])
      between <- stage_means(centred, y[own])^2 %*% tabulate(y[own])
      best <- order(-between / rowSums(centred^2))[1:215]
      centroids <- stage_means(quantiles[best, own], y[own])
      apply(quantiles[best, !own], 2, function(v) which.min(colSums((centroids - v)^2)))
    })
  },
  search = function() {
    # Our search judges 704,000 signatures. This judges as many, by the same precomputed distances.
    terms <- matrix(runif(215 * ncol(x) * max(y)), ncol = 215)
    as_if_times(100, replicate(7040, {
      mean(max.col(-matrix(rowSums(terms[, sample.int(215, 13)]), ncol(x)), "first") == y)
    }))
  },
  overlap = function() {
    tables <- lapply(arguments[4:5], read)
    lists <- lapply(tables, function(table) table$gene[table$q <= 0.1])
    universe <- length(intersect(tables[[1]]$gene, tables[[2]]$gene))
    sizes <- lengths(lists)
    shared <- length(intersect(lists[[1]], lists[[2]]))
    phyper(shared - 1, sizes[1], universe - sizes[1], sizes[2], FALSE)
  },
  enrichment = function() {
    sets <- read_sets(arguments[4])
    known <- intersect(rownames(x), unlist(sets))
    places <- split(match(unlist(sets), known), rep(seq_along(sets), lengths(sets)))
    sizes <- sapply(places, function(set) sum(!is.na(set)))
    hits <- lapply(places, function(set) known[set[which(set <= 215)]])
    sapply(hits, paste, collapse = ",")
    p.adjust(phyper(lengths(hits) - 1, sizes, length(known) - sizes, 215, FALSE), "BH")
  },
  pathways = function() {
    pairs <- head(read(arguments[5]), 200)
    inside <- sapply(read_sets(arguments[4]), function(set) rownames(x) %in% set)
    ends <- lapply(pairs[c("gene_a", "gene_b")], match, rownames(x))
    pes <- function(genes) {
      hits <- inside[genes[ends[[1]]], ] & inside[genes[ends[[2]]], ]
      up <- rep(sqrt(nrow(hits) / colSums(hits) - 1), each = nrow(hits))
      colMaxs(abs(colCumsums(ifelse(hits, up, -1 / up))))
    }
    null <- as_if_times(100, replicate(100, pes(sample(nrow(x)))))
    p.adjust(rowMeans(null >= pes(seq_len(nrow(x)))), "BH")
  },
  survival = function() {
    genes <- t(x[readLines(arguments[4]), ])
    outcome <- survival::Surv(sheet$os_months, sheet$os_event)
    folds <- sample(rep_len(1:10, ncol(x)))
    scores <- numeric(ncol(x))
    for (fold in 1:10) {
      own <- folds != fold
      fit <- glmnet::cv.glmnet(genes[own, ], outcome[own], family = "cox", alpha = 0, nfolds = 5)
      scores[!own] <- predict(fit, genes[!own, ], s = "lambda.min")
    }
    survival::survdiff(outcome ~ I(scores > median(scores)))
  }
)

packages <- list(sam = "samr", survival = c("glmnet", "survival"))
invisible(suppressMessages(lapply(packages[[arguments[1]]], loadNamespace)))
invisible(gc())
seconds <- seconds_of(capture.output(invisible(tasks[[arguments[1]]]())))
cat(seconds, spared, "\n")
