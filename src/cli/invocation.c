/* The steps that all commands share: messages, the terminal's settings, and rendering. */
#include "invocation.h"

#include "vmstats/trend/trend.h"

#include <sys/ioctl.h>
#include <unistd.h>

enum { NARROWEST_TERMINAL = 40 };

void invocation_say(const Invocation *invocation, const char *format, ...)
{
    Buffer text = {0};
    Buffer plain = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&text, format, arguments);
    va_end(arguments);
    buffer_add_plain_prose(&plain, buffer_string(&text));
    buffer_truncate(&text, 0);
    buffer_add_printable(&text, buffer_text(&plain), "");
    buffer_truncate(&plain, 0);
    buffer_add_without_ci_commands(&plain, buffer_text(&text), "\\[");
    fprintf(invocation->console->err, "vmstats: %s\n", buffer_string(&plain));
    buffer_release(&plain);
    buffer_release(&text);
}

bool invocation_add_outputs(Invocation *invocation)
{
    Strings *paths = &invocation->options.outputs;
    if (paths->count == 0)
        *LIST_APPEND(*paths) = "-";
    for (size_t i = 0; i < paths->count && !invocation->error.failed; i++)
        outputs_add(&invocation->outputs, paths->items[i], invocation->options.format,
                    invocation->console->out, &invocation->error);
    return !invocation->error.failed;
}

Output *invocation_text_output(Invocation *invocation)
{
    Error none = {0}; /* standard output cannot be refused */
    return outputs_add(&invocation->outputs, "-", FORMAT_TABLE, invocation->console->out, &none);
}

bool invocation_is_on_terminal(const Invocation *invocation, const Output *output)
{
    return output->destination == TO_STANDARD_OUTPUT && isatty(fileno(invocation->console->out));
}

static void adapt_to_terminal(const Invocation *invocation, Rendering *rendering)
{
    const char *no_color = getenv("NO_COLOR");
    const char *term = getenv("TERM");
    bool dumb = term && strcmp(term, "dumb") == 0;
    struct winsize size;
    if (ioctl(fileno(invocation->console->out), TIOCGWINSZ, &size) == 0 && size.ws_col)
        rendering->width = size.ws_col < NARROWEST_TERMINAL ? NARROWEST_TERMINAL : size.ws_col;
    rendering->bars = !dumb;
    rendering->color |=
        invocation->options.color == COLOR_AUTO && !dumb && !(no_color && *no_color);
}

Rendering invocation_rendering(const Invocation *invocation, const Output *output)
{
    const Options *options = &invocation->options;
    Rendering rendering = {.format = output->format,
                           .selection = &options->selection,
                           .max_bytes = options->max_bytes,
                           .jobs = options->jobs,
                           .width = DEFAULT_WIDTH,
                           .color = options->color == COLOR_ALWAYS &&
                                    output->destination == TO_STANDARD_OUTPUT};
    if (invocation_is_on_terminal(invocation, output))
        adapt_to_terminal(invocation, &rendering);
    return rendering;
}

bool invocation_render(Invocation *invocation, const Run *saved)
{
    char *current_folder = realpath(".", NULL);
    const char *workspace = getenv("GITHUB_WORKSPACE");
    for (size_t i = 0; i < invocation->outputs.list.count && !invocation->error.failed; i++) {
        Output *output = &invocation->outputs.list.items[i];
        Rendering rendering = invocation_rendering(invocation, output);
        rendering.saved = saved;
        rendering.folder = current_folder;
        rendering.workspace = workspace && *workspace ? workspace : NULL;
        if (!output->is_native_json)
            render(&invocation->report, &rendering, &output->content, &invocation->error);
    }
    free(current_folder);
    return !invocation->error.failed;
}

void invocation_release(Invocation *invocation)
{
    trend_release(&invocation->report);
    report_release(&invocation->report);
    outputs_release(&invocation->outputs);
    registry_release(&invocation->registry);
    described_vms_release(&invocation->described);
    options_release(&invocation->options);
}
