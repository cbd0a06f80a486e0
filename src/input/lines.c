/* Gives readers the lines of a stream. Clean lines are lent from the buffer; a line with a
 * timestamp, a colour code or the like is copied without them. */
#include "vmstats/input/lines.h"

#include "chunks.h"
#include "decoration.h"
#include "vmstats/base/scan.h"

enum { CHANNEL_COUNT = 8 };

/* GitLab may continue a line after lines of other streams, so each stream's last line waits. */
typedef struct {
    char name[sizeof "01O"];
    uint64_t line; /* 0 while no line waits */
    Buffer text;
} Channel;

struct Lines {
    Stream *stream;
    Warnings *warnings;
    InputPosition position; /* of the first line of `whole` */

    Chunks *chunks;
    Text whole;            /* the lines of the chunk that are not handed out yet */
    const char *plain_end; /* up to here, they are known to hold no decoration */
    bool unterminated;
    bool shortened;  /* the first line of `whole` has lost its end */
    bool lent_plain; /* the caller counts the lines of the last block, as it reads them anyway */

    bool has_channels;
    Buffer job_and_step;
    Channel channels[CHANNEL_COUNT];
    Buffer cleaned;
};

Lines *lines_new(void)
{
    Lines *lines = memory_new(1, sizeof *lines);
    lines->chunks = chunks_new();
    return lines;
}

void lines_start(Lines *lines, Stream *stream, size_t input, Warnings *warnings)
{
    lines->stream = stream;
    lines->warnings = warnings;
    lines->position = (InputPosition){input, stream->name, 1};
    lines->whole = text_of("");
    chunks_start(lines->chunks, stream);
    lines->unterminated = lines->shortened = lines->lent_plain = lines->has_channels = false;
    buffer_truncate(&lines->job_and_step, 0);
    for (size_t i = 0; i < CHANNEL_COUNT; i++)
        lines->channels[i].line = 0;
}

static void warn_of_long_line(Lines *lines, uint64_t line)
{
    warnings_add(lines->warnings,
                 (InputPosition){lines->position.input, lines->position.file, line},
                 "a line over 1 MiB was skipped; no VM writes one, so check what else wrote here");
}

static bool refill(Lines *lines, bool keeps_long_lines)
{
    Chunk chunk;
    if (!chunks_next(lines->chunks, &chunk))
        return false;
    lines->whole = chunk.lines;
    lines->plain_end = chunk.lines.at + chunk.plain;
    lines->unterminated = chunk.unterminated;
    lines->shortened = chunk.shortened && keeps_long_lines;
    /* An overlong line becomes an empty one, so that the lines after it keep their numbers. */
    if (chunk.shortened && !keeps_long_lines) {
        warn_of_long_line(lines, lines->position.line);
        lines->whole = text_after(lines->whole, LINE_LIMIT);
    }
    return true;
}

static size_t start_of_line(Text text, size_t offset)
{
    while (offset > 0 && text.at[offset - 1] != '\n' && text.at[offset - 1] != '\r')
        offset--;
    return offset;
}

/* The size of the next lines that need no cleaning. */
static size_t size_of_plain_lines(const Lines *lines)
{
    Text whole = lines->whole;
    size_t known = lines->plain_end > whole.at ? (size_t)(lines->plain_end - whole.at) : 0;
    return lines->shortened
               ? 0
               : start_of_line(whole, known + scan_decoration(text_after(whole, known)));
}

static Text take_line(Lines *lines)
{
    /* `whole` ends in a line end, so strcspn() stops inside it, if only after some NULs. */
    Text line = {lines->whole.at, strcspn(lines->whole.at, "\r\n")};
    while (line.at[line.size] == '\0')
        line.size += 1 + strcspn(line.at + line.size + 1, "\r\n");
    lines->whole = text_after(lines->whole, line.size);

    /* Each pass through a tool on Windows may add one more CR. */
    Text after_returns = lines->whole;
    while (text_take(&after_returns, "\r"))
        continue;
    text_take(&after_returns, "\n");
    lines->whole = after_returns;
    lines->position.line++;
    return line;
}

static void hand_out_cleaned(Lines *lines, Text line, uint64_t number, Block *block)
{
    Buffer *cleaned = &lines->cleaned;
    buffer_truncate(cleaned, 0);
    memset(buffer_reserve(cleaned, BLOCK_MARGIN + line.size + 1 + BLOCK_MARGIN), 0, BLOCK_MARGIN);
    cleaned->size = BLOCK_MARGIN;
    decoration_strip(line, cleaned);
    buffer_add_string(cleaned, "\n");
    memset(cleaned->bytes + cleaned->size, 0, BLOCK_MARGIN);
    *block = (Block){.rest = text_after(buffer_text(cleaned), BLOCK_MARGIN), .line = number};
}

static bool flush_channel(Lines *lines, Channel *channel, Block *block)
{
    if (channel->line == 0)
        return false;
    if (channel->text.size > LINE_LIMIT) {
        warn_of_long_line(lines, channel->line);
        buffer_truncate(&channel->text, 0);
    }
    hand_out_cleaned(lines, buffer_text(&channel->text), channel->line, block);
    channel->line = 0;
    return true;
}

static Channel *find_channel(Lines *lines, Text name)
{
    Channel *spare = &lines->channels[0];
    for (Channel *channel = lines->channels; channel < lines->channels + CHANNEL_COUNT; channel++) {
        if (channel->line && text_is(name, channel->name))
            return channel;
        spare = channel->line < spare->line ? channel : spare;
    }
    return spare;
}

/* Keeps a GitLab line back. Returns whether it displaced an earlier one into the block. */
static bool hold(Lines *lines, const Prefix *prefix, Text line, uint64_t number, Block *block)
{
    Channel *channel = find_channel(lines, prefix->channel);
    lines->has_channels = true;
    if (prefix->continues && channel->line && text_is(prefix->channel, channel->name)) {
        if (channel->text.size <= LINE_LIMIT)
            buffer_add(&channel->text, line);
        return false;
    }
    bool displaced = flush_channel(lines, channel, block);
    memcpy(channel->name, prefix->channel.at, prefix->channel.size);
    channel->line = number;
    buffer_truncate(&channel->text, 0);
    buffer_add(&channel->text, line);
    return displaced;
}

static bool next_decorated(Lines *lines, Block *block)
{
    uint64_t number = lines->position.line;
    Text line = take_line(lines);
    bool shortened = lines->shortened;
    lines->shortened = false;
    Prefix prefix = decoration_take_prefix(&line);
    if (prefix.channel.size)
        return hold(lines, &prefix, line, number, block);
    if (prefix.job_and_step.size) {
        buffer_truncate(&lines->job_and_step, 0);
        buffer_add(&lines->job_and_step, prefix.job_and_step);
    } else if (!prefix.stamp && text_take(&line, buffer_string(&lines->job_and_step))) {
        /* GitHub stamps a message once, so its further lines have only the job and step. */
        prefix.job_and_step = buffer_text(&lines->job_and_step);
    }
    hand_out_cleaned(lines, line, number, block);
    block->before_stamp = prefix.job_and_step;
    block->shortened = shortened;
    block->unterminated = lines->unterminated && lines->whole.size == 0;
    return true;
}

/* Returns whether the next line holds a marker. */
static bool skip_to_marker(Lines *lines, const Markers *wanted)
{
    const char *found = markers_find(wanted, lines->whole);
    Text skipped = lines->whole;
    if (found)
        skipped.size = start_of_line(skipped, (size_t)(found - skipped.at));
    lines->position.line += scan_count_lines(skipped);
    lines->shortened &= skipped.size == 0;
    lines->whole = text_after(lines->whole, skipped.size);
    return found != NULL;
}

bool lines_next(Lines *lines, LinesWanted wanted, Block *block)
{
    if (lines->lent_plain)
        lines->position.line = block->line;
    lines->lent_plain = false;
    while (lines->whole.size || refill(lines, wanted.long_lines)) {
        /* The first line is never skipped: it shows whether this is GitLab's log, which may split a
         * marker over two lines. */
        bool may_skip = wanted.markers && lines->position.line > 1 && !lines->has_channels &&
                        !lines->unterminated;
        if (may_skip && !skip_to_marker(lines, wanted.markers))
            continue;
        size_t plain = size_of_plain_lines(lines);
        if (plain) {
            *block = (Block){.rest = {lines->whole.at, plain},
                             .line = lines->position.line,
                             .unterminated = lines->unterminated};
            lines->whole = text_after(lines->whole, plain);
            lines->lent_plain = true;
            return true;
        }
        if (next_decorated(lines, block))
            return true;
    }
    for (size_t i = 0; i < CHANNEL_COUNT && !lines->stream->error->failed; i++) {
        if (flush_channel(lines, &lines->channels[i], block))
            return true;
    }
    return false;
}

uint64_t lines_finish(Lines *lines)
{
    chunks_stop(lines->chunks);
    return lines->position.line - 1;
}

void lines_free(Lines *lines)
{
    if (!lines)
        return;
    for (size_t i = 0; i < CHANNEL_COUNT; i++)
        buffer_release(&lines->channels[i].text);
    buffer_release(&lines->job_and_step);
    buffer_release(&lines->cleaned);
    chunks_free(lines->chunks);
    free(lines);
}

void block_skip(Block *block, size_t size)
{
    block->line += scan_count_lines((Text){block->rest.at, size});
    block->rest = text_after(block->rest, size);
}
