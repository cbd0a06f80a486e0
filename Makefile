# make                build/vmstats
# make check          the tests, under ASan and UBSan; SUITE=name runs one suite
# make check-clang    the same, built by clang, whose UBSan checks more
# make check-portable the C tests, without vector instructions
# make check-threads  the tests of threaded code, under ThreadSanitizer
# make check-browser  the HTML report, in Chromium
# make check-package  the Debian package, the source archive and a clone
# make coverage       the share of each file's lines that the tests run
# make check-record   vmstats record, on real VMs; VMS=name picks some
# make lint, format   the linters; the formatter
# make bench, fuzz    see man/performance.md and man/architecture.md
# make install, uninstall, dist, distcheck, deb

PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
SANITIZE ?= -fsanitize=address,undefined -fno-sanitize-recover=all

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

C_FILES := $(sort $(shell find src -name '*.c'))
HEADERS := $(shell find include src -name '*.h')
FUZZER := src/testing/fuzzer.c
TESTS := $(filter-out $(FUZZER),$(filter %_test.c src/testing/%,$(C_FILES)))
CORE := $(filter-out src/main.c $(TESTS) $(FUZZER),$(C_FILES))
# Whatever in src is not C is data, for scripts/embed.
DATA := $(shell find src -type f ! -name '*.[ch]' -o -type f -path '*/probe/*')
SCRIPTS = .ci/run $(wildcard scripts/live/*.sh) $(shell grep -lrs '^\#!/bin/sh' scripts)

objects = $(patsubst src/%.c,$(BUILD)/objects/%.o,$(1))
CORE_OBJECTS := $(call objects,$(CORE)) $(BUILD)/objects/embedded.o

.PHONY: all packages objects check check-clang check-portable check-threads check-browser \
    check-package lint check-record coverage lint-probes lint-types lint-text format bench fuzz \
    install uninstall dist distcheck deb clean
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

$(call objects,$(TESTS)): SOURCE_FLAGS += $(shell $(FIND) --cflags check)

$(BUILD)/objects/%.o: src/%.c | packages
	@mkdir -p $(@D)
	$(CC) $(SOURCE_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/objects/embedded.o: $(DATA) scripts/embed include/vmstats/vm/vm.h | packages
	@mkdir -p $(@D)
	scripts/embed >$(@:.o=.c)
	$(CC) $(SOURCE_FLAGS) $(CPPFLAGS) $(CFLAGS) -c -o $@ $(@:.o=.c)

objects: $(call objects,$(C_FILES))

-include $(patsubst %.o,%.d,$(call objects,$(C_FILES)))

clean:
	rm -rf $(BUILD)

# ---- Checking. Each variant of the program is built in a folder of its own. ----

variant = $(MAKE) --no-print-directory BUILD=$(BUILD)/$(1) CFLAGS='-O1 -g $(2)' $(addprefix $(BUILD)/$(1)/,$(3))

# Tests under a cap on memory need the plain program, since ASan reserves terabytes.
check: all
	@scripts/install-packages --check test
	+$(call variant,sanitized,$(SANITIZE),vmstats tests)
	$(BUILD)/sanitized/tests $(BUILD)/sanitized $(BUILD)/vmstats $(SUITE)

check-clang: all
	+$(call variant,clang-sanitized,$(SANITIZE),vmstats tests) CC=clang
	$(BUILD)/clang-sanitized/tests $(BUILD)/clang-sanitized $(BUILD)/vmstats $(SUITE)

check-portable: all
	+$(call variant,portable,$(SANITIZE) -DVMSTATS_PORTABLE,vmstats tests)
	$(BUILD)/portable/tests $(BUILD)/portable $(BUILD)/vmstats scan line_cache lines cases

check-threads: all
	+$(call variant,threads,-fsanitize=thread,vmstats tests)
	TSAN_OPTIONS=halt_on_error=1 $(BUILD)/threads/tests $(BUILD)/threads $(BUILD)/vmstats threads

check-browser: all
	node scripts/check-browser.mjs $(BUILD)/vmstats

check-record: all
	scripts/check-record $(BUILD)/vmstats $(BUILD)/vms $(VMS)

check-package: deb
	scripts/check-package $(BUILD)/vmstats_$(VERSION)_*.deb
	$(MAKE) --no-print-directory distcheck
	+if [ -e .git ]; then MAKE='$(MAKE)' scripts/distcheck "file://$$PWD" SUITE=cases; fi

# Leaves the annotated sources in $(BUILD)/coverage/lines.
coverage: all
	+$(call variant,coverage,-O0 --coverage -fprofile-update=atomic,vmstats tests)
	find $(BUILD)/coverage -name '*.gcda' -delete
	$(BUILD)/coverage/tests $(BUILD)/coverage $(BUILD)/vmstats $(SUITE)
	@scripts/coverage $(BUILD)/coverage $(CORE)

# Tracing comparisons would make every run several times slower.
FUZZING := -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp

fuzz:
	+$(call variant,fuzzing,$(SANITIZE) $(FUZZING),fuzzer) CC=clang
	scripts/fuzz $(BUILD)/fuzzing $(TARGETS)

bench: all
	@scripts/install-packages --check bench
	@scripts/bench $(BUILD)/vmstats $(BUILD)/bench $(ROWS)

lint: lint-text lint-probes lint-types $(patsubst src/%.c,$(BUILD)/tidy/%,$(C_FILES))

lint-text:
	clang-format --dry-run -Werror $(C_FILES) $(HEADERS)
	shellcheck $(SCRIPTS)
	mandoc -Tlint man/vmstats.1
	actionlint man/github-workflow.yml

lint-probes:
	scripts/lint-probes

lint-types:
	$(MAKE) --no-print-directory BUILD=$(BUILD)/gcc CC=gcc CFLAGS='-O2 -Werror' objects
	$(MAKE) --no-print-directory BUILD=$(BUILD)/clang CC=clang CFLAGS='-Werror' objects

$(BUILD)/tidy/%: src/%.c $(HEADERS) .clang-tidy
	clang-tidy --quiet $< -- $(SOURCE_FLAGS) -fno-caret-diagnostics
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
	cp -R .ci .clang-format .clang-tidy Makefile README.md include man scripts src testdata $(BUILD)/dist/vmstats-$(VERSION)
	tar czf $(BUILD)/vmstats-$(VERSION).tar.gz -C $(BUILD)/dist vmstats-$(VERSION)
	rm -rf $(BUILD)/dist

distcheck: dist
	+MAKE='$(MAKE)' scripts/distcheck $(BUILD)/vmstats-$(VERSION).tar.gz

deb: all
	+MAKE='$(MAKE)' scripts/make-deb $(BUILD) $(VERSION)
