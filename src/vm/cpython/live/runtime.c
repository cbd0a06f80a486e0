/* Finds CPython in a process by the symbols that it exports, which a stripped build has too, and
 * works out where the members of its structures are. */
#include "live.h"

#ifdef __linux__

#include <elf.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>

enum { OLDEST = 11, FIRST_SELF_DESCRIBING = 13, NEWEST = 15 };

/* For 3.11 and 3.12, the offset on a 64-bit machine. Later versions start _PyRuntime with a table
 * of their offsets (_Py_DebugOffsets), and for them this is the index in that table. */
static const uint16_t layouts[MEMBER_COUNT][NEWEST - OLDEST + 1] = {
    [RUNTIME_INTERPRETERS] = {40, 40, 5, 5, 5}, [INTERPRETER_NEXT] = {0, 0, 8, 8, 8},
    [INTERPRETER_THREADS] = {16, 72, 9, 9, 9},  [INTERPRETER_GC] = {648, 112, 10, 11, 11},
    [GC_COLLECTING] = {200, 200, 72, 82, 95},   [THREAD_NEXT] = {8, 8, 21, 24, 24},
    [THREAD_FRAME] = {56, 56, 23, 26, 26},      [THREAD_NATIVE_ID] = {160, 144, 25, 28, 31},
    [FRAME_PREVIOUS] = {48, 8, 29, 32, 40},     [FRAME_CODE] = {32, 0, 30, 33, 41},
    [FRAME_INSTRUCTION] = {56, 56, 31, 34, 42}, [FRAME_LOCALS] = {72, 72, 32, 35, 43},
    [FRAME_OWNER] = {69, 70, 33, 36, 44},       [FRAME_BYTECODE_COPY] = {0, 0, 0, 38, 46},
    [CODE_FILE] = {112, 112, 35, 40, 48},       [CODE_NAME] = {128, 128, 37, 42, 50},
    [CODE_LINE_TABLE] = {136, 136, 38, 43, 51}, [CODE_FIRST_LINE] = {72, 68, 39, 44, 52},
    [CODE_BYTECODE] = {184, 192, 43, 48, 56},   [CODE_BYTECODE_COPIES] = {0, 0, 0, 49, 57},
    [OBJECT_TYPE] = {8, 8, 45, 51, 59},         [TYPE_NAME] = {24, 24, 47, 53, 61},
    [OBJECT_SIZE] = {16, 16, 44, 50, 58},       [ASCII_SIZE] = {48, 40, 70, 80, 92},
};
enum { DESCRIPTION_WORDS = 128, FREE_THREADED_WORD = 2 };

/* From each version's opcode.h or opcode_ids.h: see Runtime. */
static const struct {
    const char *c_calls, *generic_calls;
} calls[NEWEST - OLDEST + 1] = {
    {"\x42\x43\x48\x49\x4c\x4d\x4e\x4f\x50\x51\x71\x79\x7f", "\x16\x8e\xab"},
    {"\x1d\x22\x26\x27\x28\x29\x2a\x2b\x2c\x2d\x2e\x2f\x30", "\x8e\xab"},
    {"\xa5\xa6\xa7\xa8\xa9\xaa\xab\xac\xad\xae\xaf\xb3\xb4", "\x35\x36\x39\xb0"},
    {"\x92\x93\x94\x95\x96\x9a\x9b\x9c\x9d\x9e\x9f\xa3\xa4", "\x04\x34\x37\x98\xa0"},
    {"\x93\x94\x95\x96\x99\x9d\x9e\x9f\xa0\xa1\xa2\xa6\xa7", "\x04\x32\x35\x97\x9b\xa3"}};

/* ---- Exported symbols, as the dynamic linker finds them: in memory, by their hash ---- */

typedef struct {
    Address bias; /* what loading added to the file's addresses */
    Address hashes, symbols, strings;
} Image;

static bool read_dynamic_section(const Runtime *runtime, const Elf64_Phdr *segment, Image *image)
{
    Elf64_Dyn entries[64];
    size_t size = segment->p_memsz < sizeof entries ? segment->p_memsz : sizeof entries;
    if (!runtime_read(runtime, image->bias + segment->p_vaddr, entries, size))
        return false;
    for (size_t i = 0; i < size / sizeof *entries; i++) {
        /* glibc adds the bias to these in place, and musl does not. */
        Address address = entries[i].d_un.d_ptr;
        address += address < image->bias ? image->bias : 0;
        if (entries[i].d_tag == DT_GNU_HASH)
            image->hashes = address;
        else if (entries[i].d_tag == DT_SYMTAB)
            image->symbols = address;
        else if (entries[i].d_tag == DT_STRTAB)
            image->strings = address;
    }
    return image->hashes != 0;
}

/* Sets errno only if the memory could not be read. */
static bool read_image(const Runtime *runtime, Address start, Image *image)
{
    Elf64_Ehdr header;
    Elf64_Phdr segments[32];
    if (!runtime_read(runtime, start, &header, sizeof header) ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64 ||
        header.e_phnum > COUNT_OF(segments) ||
        !runtime_read(runtime, start + header.e_phoff, segments, header.e_phnum * sizeof *segments))
        return false;
    *image = (Image){.bias = header.e_type == ET_DYN ? start : 0};
    for (size_t i = 0; i < header.e_phnum; i++)
        if (segments[i].p_type == PT_DYNAMIC)
            return read_dynamic_section(runtime, &segments[i], image);
    return false;
}

static Address find_symbol(const Runtime *runtime, const Image *image, const char *name)
{
    enum { LONGEST_CHAIN = 256 };
    uint32_t hash = 5381;
    for (const char *letter = name; *letter; letter++)
        hash = hash * 33 + (unsigned char)*letter;
    struct {
        uint32_t buckets, first_symbol, filter_words;
    } table;
    if (!runtime_read(runtime, image->hashes, &table, sizeof table) || table.buckets == 0)
        return 0;
    Address buckets = image->hashes + 16 + 8 * (Address)table.filter_words;
    Address chains = buckets + 4 * ((Address)table.buckets - table.first_symbol);
    uint32_t first = 0;
    runtime_read(runtime, buckets + 4 * (Address)(hash % table.buckets), &first, sizeof first);
    uint32_t link = 0; /* a symbol's hash, whose lowest bit ends the chain */
    for (Address i = first; first && i < first + LONGEST_CHAIN && !(link & 1); i++) {
        Elf64_Sym symbol;
        char spelling[32];
        if (!runtime_read(runtime, chains + 4 * i, &link, sizeof link))
            return 0;
        if ((link | 1) == (hash | 1) &&
            runtime_read(runtime, image->symbols + i * sizeof symbol, &symbol, sizeof symbol) &&
            runtime_read(runtime, image->strings + symbol.st_name, spelling, strlen(name) + 1) &&
            memcmp(spelling, name, strlen(name) + 1) == 0 && symbol.st_shndx != SHN_UNDEF)
            return image->bias + symbol.st_value;
    }
    return 0;
}

/* ---- The layout ---- */

static bool read_layout(Runtime *runtime)
{
    uint64_t description[DESCRIPTION_WORDS] = {0};
    bool is_described = runtime->minor >= FIRST_SELF_DESCRIBING;
    if (is_described &&
        (!runtime_read(runtime, runtime->address, description, sizeof description) ||
         memcmp(description, "xdebugpy", 8) != 0))
        return false;
    runtime->is_free_threaded = description[FREE_THREADED_WORD] != 0;
    for (Member member = 0; member < MEMBER_COUNT; member++) {
        size_t entry = layouts[member][runtime->minor - OLDEST];
        runtime->at[member] = is_described && entry ? description[entry] : entry;
        if (member > GC_COLLECTING && runtime->at[member] > HEADER_LIMIT - sizeof(Address))
            return false;
    }
    runtime->c_calls = calls[runtime->minor - OLDEST].c_calls;
    runtime->generic_calls = calls[runtime->minor - OLDEST].generic_calls;

    /* The table has grown between a version's first alpha and its release. */
    return runtime->at[OBJECT_SIZE] == runtime->at[OBJECT_TYPE] + sizeof(Address) &&
           runtime->at[CODE_FIRST_LINE] > runtime->at[OBJECT_SIZE];
}

static bool examine(Runtime *runtime, const Image *image, Buffer *obstacle)
{
    uint64_t version = runtime_pointer(runtime, find_symbol(runtime, image, "Py_Version"));
    runtime->minor = version >> 16 & 0xff;
    if (runtime->minor < OLDEST) {
        buffer_format(obstacle, "this CPython is older than 3.%d", OLDEST);
        return false;
    }
    runtime->address = find_symbol(runtime, image, "_PyRuntime");
    if (runtime->minor > NEWEST || !read_layout(runtime)) {
        buffer_format(obstacle, "vmstats does not know the layout of this build of CPython 3.%u",
                      runtime->minor);
        return false;
    }
    runtime->function_type = find_symbol(runtime, image, "PyFunction_Type");
    runtime->builtin_type = find_symbol(runtime, image, "PyCFunction_Type");
    runtime->builtin_method_type = find_symbol(runtime, image, "PyCMethod_Type");
    runtime->descriptor_type = find_symbol(runtime, image, "PyMethodDescr_Type");
    runtime->code_type = find_symbol(runtime, image, "PyCode_Type");
    runtime->type_type = find_symbol(runtime, image, "PyType_Type");
    runtime->module_type = find_symbol(runtime, image, "PyModule_Type");
    return true;
}

/* Where the first mapping of a file starts, if the line is that of one; and else 0. */
static Address start_of_file(Text line, Text *path)
{
    Address start = strtoull(line.at, NULL, 16);
    text_take_field(&line, ' ');
    text_take_field(&line, ' ');
    const char *slash = text_find(line, "/");
    if (!slash || !text_starts(line, "00000000 "))
        return 0;
    *path = text_trim(text_between(slash, text_end(line)));
    return start;
}

bool runtime_find(Runtime *runtime, pid_t pid, const char *program, Buffer *obstacle)
{
    *runtime = (Runtime){.pid = pid};
    char name[64];
    snprintf(name, sizeof name, "/proc/%d/maps", (int)pid);
    errno = 0;
    FILE *maps = fopen(name, "re");
    bool is_python = false;
    Image image;
    char line[PATH_MAX + 128];
    while (maps && !is_python && fgets(line, sizeof line, maps)) {
        Text path = {0};
        Address start = start_of_file(text_of(line), &path);
        is_python = start && (text_is(path, program) || text_find(path, "/libpython")) &&
                    read_image(runtime, start, &image) &&
                    find_symbol(runtime, &image, "PyEval_EvalCode");
    }
    bool is_forbidden = errno == EPERM || errno == EACCES || errno == ENOSYS;
    if (maps)
        fclose(maps);
    if (!is_python && is_forbidden && text_find(text_of(program), "python"))
        buffer_add_string(obstacle, "the system forbids reading Python's memory, as a container's "
                                    "seccomp profile or kernel.yama.ptrace_scope above 1 can");
    return is_python && examine(runtime, &image, obstacle);
}

#else

bool runtime_find(Runtime *runtime, pid_t pid, const char *program, Buffer *obstacle)
{
    (void)runtime, (void)pid, (void)program, (void)obstacle;
    return false;
}

#endif
