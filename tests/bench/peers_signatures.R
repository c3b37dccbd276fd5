# Times one of R's usual counterparts to our methods, without reading its input, and prints the
# seconds. Usage: peers_signatures.R TASK MATRIX SAMPLES [FILE]
suppressMessages(library(matrixStats))
arguments <- commandArgs(TRUE)
x <- as.matrix(read.delim(arguments[2], row.names = 1))
sheet <- read.delim(arguments[3])
x <- x[, sheet$sample]
y <- as.integer(factor(sheet$stage))
stages <- seq_len(max(y))

against_the_rest <- function(test) {
  lowest <- apply(x, 1, function(v) min(sapply(stages, function(k) test(v[y == k], v[y != k]))))
  p.adjust(pmin(1, lowest * max(y)), "BH")
}
pooled <- function(statistic) {
  null <- sort(replicate(100, statistic(sample(y))))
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

tasks <- list(
  t = function() against_the_rest(function(a, b) t.test(a, b)$p.value),
  wilcoxon = function() against_the_rest(function(a, b) wilcox.test(a, b, exact = FALSE)$p.value),
  f = function() {
    p.adjust(apply(x, 1, function(v) oneway.test(v ~ y, var.equal = TRUE)$p.value), "BH")
  },
  sam = function() {
    fit <- samr::samr(list(x = x, y = y, logged2 = TRUE), "Multiclass", nperms = 1000)
    samr::samr.compute.delta.table(fit)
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
    expressed <- 1 * (x > apply(x, 1, silence_ends))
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
  enrichment = function() {
    sets <- lapply(strsplit(readLines(arguments[4]), "\t"), function(line) line[-(1:2)])
    known <- intersect(rownames(x), unlist(sets))
    places <- split(match(unlist(sets), known), rep(seq_along(sets), lengths(sets)))
    sizes <- sapply(places, function(set) sum(!is.na(set)))
    hits <- lapply(places, function(set) known[set[which(set <= 215)]])
    sapply(hits, paste, collapse = ",")
    p.adjust(phyper(lengths(hits) - 1, sizes, length(known) - sizes, 215, FALSE), "BH")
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
seconds <- system.time(capture.output(invisible(tasks[[arguments[1]]]())))[["elapsed"]]
cat(seconds, "\n")
