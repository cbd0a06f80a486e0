/* Tells by their paths which logs of a CI download are of one job. */
#include "job_logs.h"

#include "paths.h"
#include "vmstats/input/input.h"

Text job_log_title(Text path)
{
    Text name = path_take_last(&path);
    uint64_t number = 0;
    text_take(&name, "-");
    bool fits =
        text_take_number(&name, &number) && text_take(&name, "_") && text_find(name, ".txt");
    return fits ? without_extensions(name) : text_of("");
}

/* Punctuation in a job's name is not replaced alike in the file's name and the folder's, so it is
 * left out. */
static void add_key(Buffer *key, Text folder, Text title)
{
    buffer_format(key, "%.*s/", TEXT_ARGS(folder));
    for (size_t i = 0; i < title.size; i++) {
        if (is_letter(title.at[i]) || is_digit(title.at[i]) || (unsigned char)title.at[i] >= 0x80)
            buffer_add(key, (Text){title.at + i, 1});
    }
}

void job_add_key_of_whole(Buffer *key, Text path)
{
    Text title = job_log_title(path_take_last(&path));
    add_key(key, path, title);
}

void job_add_key_of_step(Buffer *key, Text path)
{
    path_take_last(&path);
    Text title = path_take_last(&path);
    add_key(key, path, title);
}
