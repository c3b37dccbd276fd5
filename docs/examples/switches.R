# Uploads a study, runs BSM, prints the genes that switch, and saves the whole table.
#
#     Rscript switches.R matrix.tsv samples.tsv normal,primary,metastatic genes.tsv

library(httr)

url <- Sys.getenv("ONCOSTAGE_URL", "http://127.0.0.1:8080")
token <- add_headers(Authorization = paste("Bearer", Sys.getenv("ONCOSTAGE_TOKEN", "none")))

api <- function(method, path, ...) {
  reply <- VERB(method, paste0(url, path), token, ...)
  if (http_error(reply)) stop(content(reply, type = "application/json")$detail, call. = FALSE)
  reply
}

arguments <- commandArgs(trailingOnly = TRUE)
dataset <- content(api("POST", "/v1/datasets", body = list(
  matrix = upload_file(arguments[1]), samples = upload_file(arguments[2]), stages = arguments[3]
)))

request <- list(dataset = dataset$id, method = "bsm")
job <- content(api("POST", "/v1/jobs", body = request, encode = "json"))
path <- paste0("/v1/jobs/", job$id)
while (is.null(job$finished_at)) job <- content(api("GET", path, query = list(wait = 60)))
if (job$status != "succeeded") stop(paste(job$status, job$error), call. = FALSE)

writeLines(as.character(c(dataset$notes, job$notes)))
invisible(api("GET", paste0(path, "/genes"), query = list(max_q = 1, format = "tsv"),
              write_disk(arguments[4], overwrite = TRUE)))
# A profile such as -1.0 is a text, and not a number.
genes <- read.delim(arguments[4], colClasses = c(profile = "character"))
print(head(subset(genes, q <= job$parameters$fdr, c(gene, profile, class, q)), 10))
