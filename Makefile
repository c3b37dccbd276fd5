# make            build build/oncostage
# make run        install what is missing, build, and serve the example on 127.0.0.1:8080
# make test       install what is missing, build, and run every test
# make test-slurm run the cluster tests on a one-node Slurm of their own; needs root
# make test-arm   run the kernels' tests for 64-bit Arm under qemu-user
# make lint       formatters, linters and type checks
# make fuzz       run each libFuzzer target for FUZZ_SECONDS; FUZZ="matrix sheet" picks some
# make install    install under PREFIX (/usr/local); make deb builds a package in build/
# make bench      measure against the alternatives; BENCH="sig readers" picks some
# make reproduce  repeat both papers' analyses; REPRODUCE="pairs calibration" picks the others
#
# SANITIZE=address or SANITIZE=thread builds into a folder of its own.

BUILD := build$(if $(SANITIZE),/$(SANITIZE))
PROGRAM := $(BUILD)/oncostage
PARALLEL := $(MAKE) --no-print-directory -j$(shell nproc)

# Where scripts/toolchain has had to install GCC and Node.js.
export PATH := $(CURDIR)/build/toolchain/bin:$(PATH)
CC = gcc

LIBRARIES := glib-2.0 libmicrohttpd gnutls jansson sqlite3 openblas zlib libarchive expat xlsxwriter
CFLAGS ?= -O2 -g
SANITIZE_address := -O1 -fsanitize=address,undefined -fno-sanitize-recover=all
# A frame on the heap for each of their small functions would double their time.
build/address/core/pairs/kernel_%.o: SANITIZE_address += --param=asan-use-after-return=0
SANITIZE_fuzz := $(SANITIZE_address) -fsanitize=fuzzer-no-link
SANITIZE_thread := -O1 -fsanitize=thread
# Fused multiply-adds would make a result depend on the processor.
LANGUAGE = -std=c23 -D_GNU_SOURCE -ffp-contract=off -fno-math-errno -fno-trapping-math \
	-pthread -I. $(LIBRARY_INCLUDES) -Wall -Wextra -Wshadow -Wformat=2 -Wvla \
	-Wno-missing-field-initializers
# The Cox model's last digits do anyway, through LAPACK.
$(BUILD)/core/survival/%.o: LANGUAGE += -ffp-contract=fast
LIBRARY_INCLUDES := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES) 2>/dev/null))
COMPILE = $(CC) $(LANGUAGE) -ftree-vectorize $(CPPFLAGS) $(CFLAGS) $(SANITIZE_$(SANITIZE))
# OpenBLAS, not gslcblas, serves GSL.
LDLIBS = -Wl,--as-needed -lgsl $(shell pkg-config --libs $(LIBRARIES)) -lm
TEST_LIBRARIES := -lcmocka -lcurl

sources = $(sort $(shell find $(1) -name '$(2)' -not -path '*/node_modules/*' 2>/dev/null))
objects = $(patsubst %.c,$(BUILD)/%.o,$(1))
CORE := $(call sources,core,*.c)
SERVER := $(call sources,server,*.c)
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(call sources,tests/unit,*_test.c))
API_TESTS := $(patsubst %.c,$(BUILD)/%,$(call sources,tests/api,*_test.c))
TEST_SUPPORT := $(call sources,tests/support,*.c)
C_FILES := $(call sources,core server tests,*.[ch])

.PHONY: all program deps run test test-c test-unit test-api test-browser lint lint-c lint-web \
	format fuzz bench reproduce clean
.PHONY: install uninstall deb test-slurm test-arm always
.SECONDARY:
.DELETE_ON_ERROR:

all:
	@scripts/toolchain
	@$(PARALLEL) program
program: $(PROGRAM)

deps:
	@scripts/deps build
	@scripts/toolchain

run: deps
	@$(PARALLEL) program
	$(PROGRAM) serve --example

clean:
	rm -rf build

# The program

$(BUILD)/%.o: %.c Makefile
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(COMPILE) -MMD -MP -c $< -o $@

$(BUILD)/libcore.a: $(call objects,$(CORE))
	@rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/libserver.a: $(call objects,$(filter-out server/main.c,$(SERVER))) build/migrations.o \
		build/web.o
	@rm -f $@ && $(AR) qcs $@ $^

$(PROGRAM): $(BUILD)/server/main.o $(BUILD)/libserver.a $(BUILD)/libcore.a
	@echo "  LINK $@"
	@$(COMPILE) $(LDFLAGS) $^ $(LDLIBS) -o $@

build/migrations.o: $(call sources,sql,*.sql)
	@mkdir -p $(@D)
	@scripts/embed migration_files $^ | $(CC) -std=c23 -I. -x c -c - -o $@

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci --no-audit --no-fund

build/web.o: web/node_modules/.package-lock.json $(call sources,web/src,*)
	@rm -rf build/web
	cd web && npm run --silent build
	@scripts/embed web_files build/web/* | $(CC) -std=c23 -I. -x c -c - -o $@

# Shipping

PREFIX ?= /usr/local
INSTALLED := bin/oncostage lib/systemd/system/oncostage.service share/man/man1/oncostage.1 \
	share/doc/oncostage

install: deps
	@$(PARALLEL) program
	@packaging/install $(PROGRAM) "$(DESTDIR)" "$(PREFIX)"

uninstall:
	rm -rf $(addprefix "$(DESTDIR)$(PREFIX)"/,$(INSTALLED))

deb: deps
	@scripts/deps deb
	@$(PARALLEL) program
	@packaging/deb $(PROGRAM) build

# Tests

$(BUILD)/libsupport.a: $(call objects,$(TEST_SUPPORT))
	@rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/tests/unit/registry_test: $(BUILD)/libserver.a
$(BUILD)/%_test: $(BUILD)/%_test.o $(BUILD)/libsupport.a $(BUILD)/libcore.a
	@$(COMPILE) $(LDFLAGS) $^ $(BUILD)/libcore.a $(LDLIBS) $(TEST_LIBRARIES) -o $@

# A test's log is made anew by each run. GLib's own allocator would hide faults from the sanitizers,
# and OpenBLAS gets one thread, as it does in the program.
$(BUILD)/%_test.log: $(BUILD)/%_test $(PROGRAM) always
	@rm -f $<.replies
	@G_SLICE=always-malloc OPENBLAS_NUM_THREADS=1 ONCOSTAGE_PROGRAM=$(PROGRAM) \
		ONCOSTAGE_REPLIES=$<.replies $< >$@ 2>&1; status=$$?; echo "== $<"; cat $@; exit $$status

test-unit: $(UNIT_TESTS:=.log)

test-api: $(API_TESTS:=.log) tests/openapi/node_modules/.package-lock.json
	node tests/openapi/check.mjs $(API_TESTS:=.replies)

test-c:
	@$(PARALLEL) $(PROGRAM) $(UNIT_TESTS) $(API_TESTS)
	@$(PARALLEL) --keep-going --output-sync test-api test-unit

test-slurm: deps
	@scripts/deps test slurm
	@$(PARALLEL) $(PROGRAM) $(BUILD)/tests/slurm/slurm_test
	G_SLICE=always-malloc ONCOSTAGE_PROGRAM=$(PROGRAM) tests/slurm/with-slurm $(BUILD)/tests/slurm/slurm_test

test-arm: deps
	@scripts/deps arm
	tests/arm/run

test-browser: $(PROGRAM)
	cd web && ONCOSTAGE_PROGRAM=$(abspath $(PROGRAM)) npm test

test: deps
	@scripts/deps test
	@$(MAKE) --no-print-directory test-c
	@$(MAKE) --no-print-directory test-browser
	@$(MAKE) --no-print-directory test-c SANITIZE=address

# Fuzzing. What it has learnt stays in build/fuzz/corpus, and an input that fails in build/fuzz.

FUZZ ?= $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))
FUZZ_SECONDS ?= 600
# 0 picks one at random.
FUZZ_SEED ?= 0

$(BUILD)/%_fuzz: $(call objects,tests/fuzz/%_fuzz.c tests/fuzz/fuzz.c tests/support/zip.c) \
		$(BUILD)/libserver.a $(BUILD)/libcore.a
	@$(COMPILE) -fsanitize=fuzzer $(LDFLAGS) $^ $(LDLIBS) -o $@

fuzz-%: $(BUILD)/%_fuzz
	@mkdir -p $(BUILD)/corpus/$*
	@G_SLICE=always-malloc $< -max_total_time=$(FUZZ_SECONDS) -seed=$(FUZZ_SEED) -timeout=10 \
		-artifact_prefix=$<- $(BUILD)/corpus/$* tests/fuzz/seeds/$* 2>$<.log || \
		{ tail -n 60 $<.log; exit 1; }
	@echo "  FUZZ $*: $$(tail -n 1 $<.log)"

fuzz: deps
	@scripts/deps fuzz
	@$(PARALLEL) -k CC=clang-22 SANITIZE=fuzz $(addprefix fuzz-,$(FUZZ))

# Linters

TIDIED := $(patsubst %.c,build/tidy/%.ok,$(filter %.c,$(C_FILES)))

build/tidy/%.ok: %.c .clang-tidy $(filter %.h,$(C_FILES))
	@mkdir -p $(@D)
	@echo "  TIDY $<"
	@$(COMPILE) -Werror -g0 -c $< -o /dev/null
	@clang-tidy-22 --quiet $< -- $(LANGUAGE) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

lint-c: $(TIDIED)
	@clang-format-22 --dry-run -Werror $(C_FILES)

lint-web: web/node_modules/.package-lock.json
	cd web && npm run --silent lint

lint: deps
	@scripts/deps test lint
	@$(PARALLEL) -k lint-c lint-web
	flake8 tests

format:
	clang-format-22 -i $(C_FILES)

bench: deps
	@scripts/deps test bench
	@$(PARALLEL) program
	/usr/bin/python3 tests/bench/run.py $(BENCH)

reproduce: deps
	@scripts/deps reproduce
	@$(PARALLEL) program
	/usr/bin/python3 tests/reproduce/run.py $(REPRODUCE)

-include $(call sources,$(addprefix $(BUILD)/,core server tests),*.d)
