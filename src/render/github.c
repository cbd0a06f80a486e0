/* Workflow commands, which GitHub Actions turns into annotations on a pull request's lines. */
#include "page.h"
#include "paragraphs.h"
#include "repository.h"

#include <inttypes.h>

/* The runner decodes just these: the first in a message, and the second in a property. */
#define MESSAGE_ESCAPES "%\r\n"
#define PROPERTY_ESCAPES MESSAGE_ESCAPES ":,"

static void add_escaped(Buffer *line, const char *text, const char *escapes)
{
    for (; *text; text++) {
        if (strchr(escapes, *text))
            buffer_format(line, "%%%02X", (unsigned)*text);
        else
            buffer_add(line, (Text){text, 1});
    }
}

static void add_annotation(Buffer *line, const Finding *finding, Repository *repository)
{
    Buffer message = {0};
    buffer_add_plain_prose(&message, finding->text);
    if (finding->advice)
        buffer_format(&message, "\n%s", finding->advice);

    buffer_format(line, "::%s ", finding->tone == TONE_WORSE ? "warning" : "notice");
    const char *file = repository_file(repository, &finding->place);
    if (file) {
        buffer_add_string(line, "file=");
        add_escaped(line, file, PROPERTY_ESCAPES);
        if (finding->place.line)
            buffer_format(line, ",line=%" PRIu64, finding->place.line);
    }
    buffer_format(line, "%stitle=vmstats%s%s::", file ? "," : "", finding->tone ? "%3A " : "",
                  tone_word(finding->tone));
    add_escaped(line, buffer_string(&message), MESSAGE_ESCAPES);
    buffer_add_string(line, "\n");
    buffer_release(&message);
}

/* A step that fails must say why, also where no line is to blame. */
static void add_failed_rules(Buffer *lines, const Report *report)
{
    Arena arena = {0};
    Paragraphs verdicts = paragraphs_of_verdicts(report, &(ParagraphLimits){.offences = 1}, &arena);
    Buffer message = {0};
    for (size_t i = 0; i < verdicts.count; i++) {
        buffer_add_string(&message, i ? "\n" : "");
        buffer_add_plain_prose(&message, verdicts.items[i].text);
    }
    buffer_add_string(lines, "::error title=vmstats::");
    add_escaped(lines, buffer_string(&message), MESSAGE_ESCAPES);
    buffer_add_string(lines, "\n");
    buffer_release(&message);
    paragraphs_release(&verdicts);
    arena_release(&arena);
}

void write_github(const Report *report, const Rendering *rendering, Buffer *into)
{
    Buffer lines = {0};
    Repository repository = repository_at(rendering->folder, rendering->workspace);
    for (size_t i = 0; i < report->findings.count; i++) {
        const Finding *finding = &report->findings.items[i];
        if (finding->place.file && selection_has_finding(rendering->selection, finding))
            add_annotation(&lines, finding, &repository);
    }
    if (report_failed_rules(report))
        add_failed_rules(&lines, report);
    buffer_add_without_ci_commands(into, buffer_text(&lines), "\\[");
    buffer_release(&lines);
    repository_release(&repository);
}
