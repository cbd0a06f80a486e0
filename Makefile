# make                build/vmstats
# make check          the tests, under ASan and UBSan; SUITE=name runs one suite
# make lint, format   the linters; the formatter
# make check-threads  the tests of threaded code, under ThreadSanitizer
# make check-portable the tests of the readers, without vector instructions
# make check-browser  the HTML report, in Chromium; BROWSER_TESTS='firefox --all' does more
# make check-record   vmstats record, on Debian's VMs; VMS=name picks checks
# make check-package  the Debian package, and the source archive's list of files
# make check-release  what is slow and seldom fails
# make coverage       the share of each file's lines that the tests run
# make bench, fuzz    see man/performance.md and man/architecture.md
# make install, uninstall, dist, distcheck, deb
#
# WERROR=-Werror, as .ci/run sets it, makes warnings errors in every variant.

PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g $(WERROR)
PKG_CONFIG ?= pkg-config
SANITIZE ?= -fsanitize=address,undefined -fno-sanitize-recover=all
# clang's UBSan checks more than gcc's, such as arithmetic on null pointers.
SANITIZING_CC ?= clang

VERSION := $(shell sed -n 's/.*define VMSTATS_VERSION "\(.*\)"/\1/p' src/cli/help.c)
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wvla
LIBRARIES := jansson libcmark libarchive libzstd zlib libutf8proc

# Homebrew keeps libarchive and zlib out of pkg-config's sight.
BREW := $(shell brew --prefix 2>/dev/null)
FIND := $(if $(BREW),PKG_CONFIG_PATH="$(BREW)/opt/libarchive/lib/pkgconfig:$(BREW)/opt/zlib/lib/pkgconfig:$$PKG_CONFIG_PATH") $(PKG_CONFIG)

# iconv is part of some C libraries, and a library of its own beside others.
ICONV := $(shell echo 'int main(void) { return !iconv_open("", ""); }' | \
    $(CC) -x c -include iconv.h -o /dev/null - 2>/dev/null || echo -liconv)

SOURCE_FLAGS := -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Iinclude -Isrc -pthread $(WARNINGS) \
    $(shell $(FIND) --cflags $(LIBRARIES) libxxhash 2>/dev/null)
LIBS := $(shell $(FIND) --libs $(LIBRARIES) 2>/dev/null) -lm -pthread $(ICONV)
CHECK_FLAGS := $(shell $(FIND) --cflags check 2>/dev/null)

C_FILES := $(sort $(shell find src -name '*.c'))
HEADERS := $(shell find include src -name '*.h')
FUZZER := src/testing/fuzzer.c
TESTS := $(filter-out $(FUZZER),$(filter %_test.c src/testing/%,$(C_FILES)))
CORE := $(filter-out src/main.c $(TESTS) $(FUZZER),$(C_FILES))
VECTORIZED := $(shell grep -l base/vector.h $(CORE))
# Whatever in src is not C is data, for scripts/embed.
DATA := $(shell find src -type f ! -name '*.[ch]' -o -type f -path '*/probe/*')
SCRIPTS = .ci/run $(wildcard scripts/live/*.sh) $(shell grep -lrsE '^\#!/bin/(ba)?sh' scripts)

# A variant may borrow from another's folder all objects but those of VECTORIZED.
folder_of = $(if $(filter $(1),$(VECTORIZED)),$(BUILD),$(or $(BORROWED),$(BUILD)))
objects = $(foreach file,$(1),$(file:src/%.c=$(call folder_of,$(file))/objects/%.o))
CORE_OBJECTS := $(call objects,$(CORE)) $(BUILD)/objects/embedded.o

.PHONY: all packages check check-threads check-portable check-browser check-record \
    check-package check-release sanitized coverage lint lint-text lint-scripts lint-tidy format \
    bench fuzz install uninstall dist distcheck clonecheck deb clean
.DELETE_ON_ERROR:
.SECONDARY:

# ---- Building ----

all: $(BUILD)/vmstats

packages:
	@scripts/install-packages --check build

$(BUILD)/vmstats: $(call objects,src/main.c) $(CORE_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/tests: $(call objects,$(TESTS)) $(CORE_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) $(shell $(FIND) --libs check)

$(BUILD)/fuzzer: $(call objects,$(FUZZER) src/testing/fuzz_targets.c src/testing/harness.c) $(CORE_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -fsanitize=fuzzer -o $@ $^ $(LIBS)

# Optimizing the tests would take longer than it saves.
$(call objects,$(TESTS)): SOURCE_FLAGS += $(CHECK_FLAGS)
$(call objects,$(TESTS)): override CFLAGS += -O0

# Under the sanitizers, the same holds for all but the code that runs for each byte or cell.
HOT := src/base/% src/input/% src/tables/% src/model/counters.c src/model/packed.c $(VECTORIZED)
$(call objects,$(filter-out $(HOT),$(CORE))): override CFLAGS += $(COLD_FLAGS)

$(BUILD)/objects/%.o: src/%.c | packages
	@mkdir -p $(@D)
	$(CC) $(SOURCE_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/objects/embedded.o: $(DATA) scripts/embed include/vmstats/vm/vm.h | packages
	@mkdir -p $(@D)
	scripts/embed >$(@:.o=.c)
	$(CC) $(SOURCE_FLAGS) $(CPPFLAGS) $(CFLAGS) -c -o $@ $(@:.o=.c)

-include $(patsubst %.o,%.d,$(call objects,$(C_FILES)))

clean:
	rm -rf $(BUILD)

# ---- Checking. Each variant of the program is built in a folder of its own. ----

# What scripts/install-tools fetches.
TOOLS := $(CURDIR)/build/tools
WITH_TOOLS := PATH="$(TOOLS)/node_modules/.bin:$(TOOLS)/conda/bin:$$PATH" NODE_PATH="$(TOOLS)/node_modules"

# $(call variant,FOLDER,FLAGS,TARGETS)
variant = $(MAKE) --no-print-directory BUILD=$(BUILD)/$(1) CFLAGS='-O1 -g1 $(WERROR) $(2)' \
    $(addprefix $(BUILD)/$(1)/,$(3))

# $(call run_tests,FOLDER,SUITES)
run_tests = $(BUILD)/$(1)/tests $(BUILD)/$(1) $(abspath $(BUILD)/vmstats) $(2)

# A target for each suite lets -j run them side by side. The longest starts first.
SUITE ?= transcripts $(filter-out transcripts,$(sort $(notdir $(patsubst %_test.c,%,$(filter %_test.c,$(TESTS))))))
check: $(addprefix suite-,$(SUITE))

suite-%: sanitized
	$(call run_tests,sanitized,$*)

# Its tests under a cap on memory need the plain program, since ASan reserves terabytes.
suite-slow: sanitized all
	$(call run_tests,sanitized,slow)

sanitized:
	@scripts/install-packages --check test
	+$(call variant,sanitized,$(SANITIZE),vmstats tests) COLD_FLAGS=-O0 CC=$(SANITIZING_CC)

# Only the files that use vector instructions are compiled again.
check-portable: sanitized
	+$(call variant,portable,$(SANITIZE) -DVMSTATS_PORTABLE,vmstats tests) CC=$(SANITIZING_CC) \
	    BORROWED=$(BUILD)/sanitized
	$(call run_tests,portable,scan line_cache lines cases)

check-threads:
	+$(call variant,threads,-O0 -fsanitize=thread,vmstats tests)
	TSAN_OPTIONS=halt_on_error=1 $(call run_tests,threads,threads)

check-browser: all
	$(WITH_TOOLS) node --test-reporter=spec scripts/browser/check.mjs $(BUILD)/vmstats $(BROWSER_TESTS)

check-record: all
	scripts/check-record $(BUILD)/vmstats $(BUILD)/vms $(VMS)

check-package: deb dist
	scripts/check-package $(BUILD)/vmstats_$(VERSION)_*.deb $(BUILD)/vmstats-$(VERSION).tar.gz

# step-TARGET makes the target, and prints its time.
step-%:
	+scripts/step $* $(MAKE) $*

check-release:
	+MAKE='$(MAKE)' scripts/tally scripts/check-release

# Leaves the annotated sources in $(BUILD)/coverage/lines.
coverage: all
	+$(call variant,coverage,-O0 --coverage -fprofile-update=atomic,vmstats tests)
	find $(BUILD)/coverage -name '*.gcda' -delete
	$(call run_tests,coverage,$(SUITE) slow)
	@scripts/coverage $(BUILD)/coverage $(CORE)

# Tracing comparisons would make every run several times slower.
FUZZING := -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp

fuzz:
	+$(call variant,fuzzing,$(SANITIZE) $(FUZZING),fuzzer) CC=clang
	scripts/fuzz $(BUILD)/fuzzing $(TARGETS)

bench: all
	@scripts/install-packages --check bench
	@scripts/bench $(BUILD)/vmstats $(BUILD)/bench $(ROWS)

lint: lint-text lint-scripts lint-tidy

lint-text:
	clang-format --dry-run -Werror $(C_FILES) $(HEADERS)
	shellcheck $(SCRIPTS)
	mandoc -Tlint man/vmstats.1
	$(WITH_TOOLS) actionlint man/github-workflow.yml

lint-scripts:
	$(WITH_TOOLS) scripts/lint-probes

# The analyzer's deep mode, which follows calls further, takes four times as long.
ANALYSIS ?= shallow
lint-tidy: $(patsubst src/%.c,$(BUILD)/tidy-$(ANALYSIS)/%,$(C_FILES))

$(BUILD)/tidy-$(ANALYSIS)/%: src/%.c $(HEADERS) .clang-tidy
	clang-tidy --quiet $< -- $(SOURCE_FLAGS) -fno-caret-diagnostics -Xclang -analyzer-config -Xclang mode=$(ANALYSIS)
	@mkdir -p $(@D) && touch $@

format:
	clang-format -i $(C_FILES) $(HEADERS)

# ---- Installing ----

SHARE = $(DESTDIR)$(PREFIX)/share
ZSH_FUNCTIONS ?= zsh/site-functions

install: all
	mkdir -p "$(DESTDIR)$(PREFIX)/bin" "$(SHARE)/man/man1" "$(SHARE)/doc/vmstats/man" \
	    "$(SHARE)/bash-completion/completions" "$(SHARE)/$(ZSH_FUNCTIONS)" "$(SHARE)/fish/vendor_completions.d"
	install -m 755 $(BUILD)/vmstats scripts/vmstats-ci "$(DESTDIR)$(PREFIX)/bin"
	install -m 644 man/vmstats.1 "$(SHARE)/man/man1"
	install -m 644 README.md "$(SHARE)/doc/vmstats"
	install -m 644 $(filter-out man/vmstats.1,$(wildcard man/*)) "$(SHARE)/doc/vmstats/man"
	$(BUILD)/vmstats completions bash >"$(SHARE)/bash-completion/completions/vmstats"
	$(BUILD)/vmstats completions zsh >"$(SHARE)/$(ZSH_FUNCTIONS)/_vmstats"
	$(BUILD)/vmstats completions fish >"$(SHARE)/fish/vendor_completions.d/vmstats.fish"

uninstall:
	rm -f "$(DESTDIR)$(PREFIX)/bin/vmstats" "$(DESTDIR)$(PREFIX)/bin/vmstats-ci" "$(SHARE)/man/man1/vmstats.1" \
	    "$(SHARE)/bash-completion/completions/vmstats" "$(SHARE)/$(ZSH_FUNCTIONS)/_vmstats" \
	    "$(SHARE)/fish/vendor_completions.d/vmstats.fish"
	rm -rf "$(SHARE)/doc/vmstats"

dist:
	rm -rf $(BUILD)/dist
	mkdir -p $(BUILD)/dist/vmstats-$(VERSION)
	cp -R .ci .clang-format .clang-tidy .gitignore Makefile README.md include man scripts src testdata $(BUILD)/dist/vmstats-$(VERSION)
	tar czf $(BUILD)/vmstats-$(VERSION).tar.gz -C $(BUILD)/dist vmstats-$(VERSION)
	rm -rf $(BUILD)/dist

distcheck: dist
	+MAKE='$(MAKE)' scripts/distcheck $(BUILD)/vmstats-$(VERSION).tar.gz

# Nothing but what git tracks is needed.
clonecheck:
	+MAKE='$(MAKE)' scripts/distcheck "file://$$PWD" SUITE=cases CFLAGS=-O0

deb: all
	+MAKE='$(MAKE)' scripts/make-deb $(BUILD) $(VERSION)
