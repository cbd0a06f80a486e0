/* Writes a JSON object a member at a time. */
#include "json_stream.h"

static void add_value(Buffer *into, json_t *value, size_t depth)
{
    /* With 15 digits 0.1 stays 0.1. A # only occurs in strings, where an escape is harmless. */
    Buffer text = {0};
    json_dump_callback(memory_require(value), buffer_add_callback, &text,
                       JSON_ENCODE_ANY | JSON_INDENT(1) | JSON_REAL_PRECISION(15));
    for (Text rest = buffer_text(&text); rest.size;) {
        buffer_add_without_ci_commands(into, text_take_field(&rest, '\n'), "\\u005b");
        buffer_add_string(into, rest.size ? "\n" : "");
        buffer_add_repeated(into, " ", rest.size ? depth : 0);
    }
    buffer_release(&text);
    json_decref(value);
}

void render_json_value(json_t *value, Buffer *into)
{
    add_value(into, value, 0);
    buffer_add_string(into, "\n");
}

void json_stream_add_key(JsonStream *stream, const char *key)
{
    buffer_add_string(stream->out, stream->has_members ? ",\n" : "\n");
    buffer_add_repeated(stream->out, " ", stream->depth);
    add_value(stream->out, json_string(key), 0);
    buffer_add_string(stream->out, ": ");
    stream->has_members = true;
}

void json_stream_add(JsonStream *stream, const char *key, json_t *value)
{
    if (!value)
        return;
    json_stream_add_key(stream, key);
    add_value(stream->out, value, stream->depth);
}

void json_stream_open(JsonStream *stream, const char *key)
{
    if (key)
        json_stream_add_key(stream, key);
    buffer_add_string(stream->out, "{");
    stream->depth++;
    stream->has_members = false;
}

void json_stream_close(JsonStream *stream)
{
    stream->depth--;
    if (stream->has_members) {
        buffer_add_string(stream->out, "\n");
        buffer_add_repeated(stream->out, " ", stream->depth);
    }
    buffer_add_string(stream->out, stream->depth ? "}" : "}\n");
    stream->has_members = true;
}
