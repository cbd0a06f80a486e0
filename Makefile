# make               build/vmstats
# make check         the tests, under ASan and UBSan
# make check-threads the tests of threaded code, under ThreadSanitizer
# make check-browser the HTML report, in Chromium
# make check-package the Debian package, the source archive and the completions
# make lint, format  the linters; the formatter
# make bench, fuzz   see man/performance.md and man/architecture.md
# make install, uninstall, dist, distcheck, deb

PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
SANITIZE ?= -fsanitize=address,undefined -fno-sanitize-recover=all

VERSION := $(shell sed -n 's/.*define VMSTATS_VERSION "\(.*\)"/\1/p' src/cli/help.c)
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wvla
LIBRARIES := jansson libcmark libarchive zlib libutf8proc

# Homebrew keeps libarchive and zlib out of pkg-config's sight.
BREW := $(shell brew --prefix 2>/dev/null)
FIND := $(if $(BREW),PKG_CONFIG_PATH="$(BREW)/opt/libarchive/lib/pkgconfig:$(BREW)/opt/zlib/lib/pkgconfig:$$PKG_CONFIG_PATH") $(PKG_CONFIG)
SOURCE_FLAGS := -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Iinclude -Isrc -pthread $(WARNINGS) \
    $(shell $(FIND) --cflags $(LIBRARIES) libxxhash 2>/dev/null)
LIBS := $(shell $(FIND) --libs $(LIBRARIES) 2>/dev/null) -lm -pthread $(if $(BREW),$(if $(filter Darwin,$(shell uname)),-liconv))
CHECK_FLAGS = $(shell $(FIND) --cflags check)
CHECK_LIBS = $(shell $(FIND) --libs check)

C_FILES := $(sort $(wildcard src/*.c src/*/*.c src/*/*/*.c))
HEADERS := $(wildcard include/*/*.h include/*/*/*.h src/*/*.h src/*/*/*.h)
TOOLS := $(wildcard src/tools/*.c)
TESTS := $(filter %_test.c src/testing/%,$(C_FILES))
CORE := $(filter-out src/main.c $(TESTS) $(TOOLS),$(C_FILES))
DATA := src/render/report.css src/render/report.js $(wildcard src/vm/cpython/names/*.tsv)

objects = $(patsubst src/%.c,$(BUILD)/objects/%.o,$(1))
CORE_OBJECTS := $(call objects,$(CORE)) $(BUILD)/objects/embedded.o

.PHONY: all packages check check-threads check-browser check-package lint format bench fuzz \
    install uninstall dist distcheck deb clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/vmstats

packages:
	@scripts/install-packages --check build

$(BUILD)/vmstats: $(call objects,src/main.c) $(CORE_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/objects/%.o: src/%.c | packages
	@mkdir -p $(@D)
	$(CC) $(SOURCE_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/objects/embedded.o: $(DATA) scripts/embed include/vmstats/vm.h | packages
	@mkdir -p $(@D)
	scripts/embed >$(@:.o=.c)
	$(CC) $(SOURCE_FLAGS) $(CPPFLAGS) $(CFLAGS) -c -o $@ $(@:.o=.c)

-include $(patsubst %.o,%.d,$(call objects,$(C_FILES)))

clean:
	rm -rf $(BUILD)
