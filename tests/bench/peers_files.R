# R's quickest readers and writers, for peers.py. What is read is then written to a synced binary
# file, as an upload is. Usage: peers_files.R TASK FILE [FILE]
library(data.table)
setDTthreads(0)
arguments <- commandArgs(TRUE)
path <- arguments[2]
out <- paste0(path, ".peer")
spared <- 0

store <- function(table) {
  file <- file(out, "wb")
  for (column in table) writeBin(column, file)
  close(file)
  system2("sync", shQuote(out))
}
joined <- function(table) table[match(names(fread(arguments[3], nrows = 0))[-1], table[[1]])]
# fread warns of the line that ends a table of GEO's.
from_header <- function(header) store(suppressWarnings(fread(path, skip = header)))

tasks <- list(
  plain = function() store(fread(path)),
  gzip = function() store(fread(cmd = paste("gzip -dc", shQuote(path)))),
  csv2 = function() store(fread(path, dec = ",")),
  turned = function() store(transpose(fread(path, drop = 1))),
  gct = function() from_header("Description"),
  res = function() {
    columns <- length(fread(path, skip = 3, nrows = 1))
    store(fread(path, skip = 3, select = c(2, seq(3, columns, 2))))
  },
  geo = function() from_header("ID_REF"),
  xlsx = function() store(readxl::read_xlsx(path, progress = FALSE)),
  json = function() {
    study <- jsonlite::fromJSON(path)
    store(list(study$genes, c(study$values)))
  },
  sheet = function() store(joined(fread(path))),
  cls = function() store(list(scan(path, "", skip = 2, quiet = TRUE))),
  genes = function() {
    table <- fread(arguments[3])
    symbols <- fread(path)
    store(cbind(table, symbols$symbol[chmatch(table[[1]], symbols[[1]])]))
  },
  gmt = function() store(strsplit(readLines(path), "\t", fixed = TRUE)),
  write_tsv = function() fwrite(rows, out, sep = "\t"),
  write_csv = function() fwrite(rows[order(r_late)], out),
  write_xlsx = function() {
    part <- head(rows, 50000)
    spared <<- (nrow(rows) / nrow(part) - 1) * system.time(openxlsx::write.xlsx(part, out))[[3]]
  }
)

packages <- list(xlsx = "readxl", json = "jsonlite", write_xlsx = "openxlsx")
invisible(lapply(packages[[arguments[1]]], loadNamespace))
if (startsWith(arguments[1], "write")) rows <- fread(path)
start <- Sys.time()
invisible(tasks[[arguments[1]]]())
cat(difftime(Sys.time(), start, units = "secs"), spared, "\n")
unlink(out)
