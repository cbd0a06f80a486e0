/* Learns what a log puts before each line, such as a time or a container's name, and takes it off.
 */
#include "decoration.h"
#include "vmstats/input/lines.h"

enum { MOST_SHAPES = 64, MOST_NESTED = 3, LONGEST_EXAMPLE = 200 };

/* A prefix is matched by a shape, in which
 *     _  is any blanks       0  a number, perhaps with a fraction      L  a capital letter
 *     N  a name              P  a name with slashes and colons         *  all before a tab
 * and \ makes the next character literal. What stands between < and > tells the source.
 * A space at the end may be missing where the line ends. */
static const struct Collector {
    const char *shape;
    bool may_be_a_name; /* a counter's own name may look like this */
} collectors[] = {
    {"<N> _| ", true},          /* docker compose, foreman, overmind */
    {"<0|N>_| ", false},        /* pm2 */
    {"[<pod/P>] ", false},      /* kubectl logs --prefix */
    {"<#0> 0 ", false},         /* docker build */
    {"<N N[0]>: ", true},       /* syslog and journalctl, after the time */
    {"[_0] <N N[0]>: ", false}, /* journalctl -o short-monotonic */
    {"0 <N N[0]>: ", false},    /* journalctl -o short-unix */
    {"<N[N]>: ", true},         /* heroku logs, and syslog without the host */
    {"_<0> _0 L N_: ", false},  /* logcat, after the time */
    {"L/N_(_<0>): ", false},    /* logcat -v brief */
    {"<stdout> F ", false},     /* the files of containerd and CRI-O, after the time */
    {"<stderr> F ", false},     /* the same */
    {"[<0,0>]\\<N\\>:", false}, /* mpirun --tag-output */
    {"<*>\t", true},            /* the job, in `gh run view --log` */
};

static bool is_space(char c)
{
    return c == ' ';
}

static bool is_in_name(char c)
{
    return is_word_char(c) || c == '-' || c == '.' || c == '@';
}

static bool is_in_path(char c)
{
    return is_in_name(c) || c == '/' || c == ':';
}

static bool is_no_tab(char c)
{
    return c != '\t';
}

static bool take_all(Text *text, bool (*fits)(char))
{
    const char *start = text->at;
    while (text->size && fits(text->at[0]))
        *text = text_after(*text, 1);
    return text->at != start;
}

static bool take_between(Text *text, char lowest, char highest)
{
    bool fits = text->size && text->at[0] >= lowest && text->at[0] <= highest;
    *text = text_after(*text, fits);
    return fits;
}

static bool take_decimal(Text *text)
{
    if (!take_all(text, is_digit))
        return false;
    if (text->size > 1 && text->at[0] == '.' && is_digit(text->at[1])) {
        *text = text_after(*text, 1);
        take_all(text, is_digit);
    }
    return true;
}

static bool take_element(Text *text, char element)
{
    switch (element) {
    case '_':
        take_all(text, is_space);
        return true;
    case '0':
        return take_decimal(text);
    case 'L':
        return take_between(text, 'A', 'Z');
    case 'N':
        return take_all(text, is_in_name);
    case 'P':
        return take_all(text, is_in_path);
    case '*':
        return take_all(text, is_no_tab);
    default:
        return take_between(text, element, element);
    }
}

/* `source` may be NULL. */
static bool take_shape(Text *line, const char *shape, Buffer *source)
{
    Text rest = *line;
    size_t known = source ? source->size : 0;
    const char *start = rest.at;
    bool fits = true;
    for (; *shape && fits; shape++) {
        if (*shape == '<') {
            start = rest.at;
        } else if (*shape == '>') {
            if (source)
                buffer_add(source, text_between(start, rest.at));
        } else if (*shape == '\\') {
            shape++;
            fits = take_between(&rest, *shape, *shape);
        } else {
            fits = take_element(&rest, *shape) || (rest.size == 0 && *shape == ' ');
        }
    }
    if (fits)
        *line = rest;
    else if (source)
        buffer_truncate(source, known);
    return fits;
}

static void take_stamp(Text *line)
{
    if (stamp_take(line))
        text_take(line, " ");
}

bool prefixes_take(const Prefixes *prefixes, Text *line, Buffer *source)
{
    size_t taken = 0;
    uint64_t used = 0; /* a bit for each shape, since the VM's own text may fit one too */
    for (size_t i = prefixes->shapes.count; i-- > 0 && taken < MOST_NESTED;) {
        /* A colour code or another prefix may have hidden a timestamp until now. */
        Text rest = *line;
        take_stamp(&rest);
        if (used >> i & 1 || !take_shape(&rest, prefixes->shapes.items[i], source))
            continue;
        take_stamp(&rest);
        *line = rest;
        used |= (uint64_t)1 << i;
        taken++;
        i = prefixes->shapes.count;
    }
    return taken > 0;
}

static const struct Collector *collector_of(Text text, Buffer *source)
{
    for (size_t i = 0; i < COUNT_OF(collectors); i++) {
        if (take_shape(&text, collectors[i].shape, source))
            return &collectors[i];
    }
    return NULL;
}

void prefix_add_source(Text prefix, Buffer *source)
{
    collector_of(prefix, source);
}

/* Numbers that stand alone, such as times, may change from line to line, and their padding with
 * them. Words tell the source, with any numbers in them: "worker-1". */
static void add_shape_like(Text example, Buffer *shape)
{
    while (example.size) {
        Text rest = example;
        take_all(&rest, is_space);
        if (take_decimal(&rest)) {
            buffer_add_string(shape, "_0");
            example = rest;
            continue;
        }
        rest = example;
        bool is_word = is_letter(rest.at[0]) && take_all(&rest, is_in_name);
        Text literal = {example.at, is_word ? example.size - rest.size : 1};
        buffer_add_string(shape, is_word ? "<" : "");
        for (size_t i = 0; i < literal.size; i++)
            buffer_format(shape, "%s%c", literal.at[i] == ' ' ? "" : "\\", literal.at[i]);
        buffer_add_string(shape, is_word ? ">" : "");
        example = text_after(example, literal.size);
    }
}

/* Tells a prefix from other output that lacked its newline, such as a test runner's dots. */
static bool ends_like_a_prefix(Text text)
{
    return text.size && text.size <= LONGEST_EXAMPLE && strchr(" :|>]", text.at[text.size - 1]);
}

/* As the instances of a service are named: "web-1", "web.1" or "web_1". */
static bool names_an_instance(Text source)
{
    size_t size = source.size;
    while (size && is_digit(source.at[size - 1]))
        size--;
    return size && size < source.size && strchr("-._", source.at[size - 1]);
}

/* "host app[123]: hits: 5" and "app[web.1]: hits: 5" have a counter behind the name of a process,
 * whereas "GC runs[2]: 5" is one. */
static bool names_a_process(Text source, Text line)
{
    Text counter = text_after(line, source.size + 1);
    return text_take_suffix(&source, "]") && text_find(counter, ":") &&
           (text_find(source, " ") || names_an_instance(source));
}

bool prefixes_learn(Prefixes *prefixes, Text text, PrefixEvidence evidence)
{
    take_stamp(&text);
    Buffer shape = {0};
    Buffer source = {0};
    const struct Collector *known = collector_of(text, &source);
    if (known &&
        (evidence != PREFIX_OF_ANY_LINE || !known->may_be_a_name ||
         names_an_instance(buffer_text(&source)) || names_a_process(buffer_text(&source), text)))
        buffer_add_string(&shape, known->shape);
    else if (evidence == PREFIX_BEFORE_DUMP && ends_like_a_prefix(text))
        add_shape_like(text, &shape);
    buffer_release(&source);
    bool is_new = shape.size && prefixes->shapes.count < MOST_SHAPES;
    for (size_t i = 0; i < prefixes->shapes.count; i++)
        is_new &= !text_is(buffer_text(&shape), prefixes->shapes.items[i]);
    if (is_new)
        *LIST_APPEND(prefixes->shapes) = buffer_detach(&shape);
    buffer_release(&shape);
    return is_new;
}

void prefixes_release(Prefixes *prefixes)
{
    for (size_t i = 0; i < prefixes->shapes.count; i++)
        free(prefixes->shapes.items[i]);
    free(prefixes->shapes.items);
    *prefixes = (Prefixes){0};
}

bool text_is_stamped(Text text)
{
    Text line = text_take_field(&text, '\n');
    return decoration_take_prefix(&line).stamp == STAMP_UTC;
}
