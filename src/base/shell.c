/* Quotes a word for a POSIX shell. */
#include "vmstats/base/shell.h"

void buffer_add_shell_word(Buffer *buffer, Text word)
{
    bool is_plain = word.size > 0;
    for (size_t i = 0; i < word.size; i++)
        is_plain &= is_word_char(word.at[i]) || (word.at[i] && strchr("%+,-./:=@", word.at[i]));
    buffer_add_string(buffer, is_plain ? "" : "'");
    buffer_add_replacing(buffer, word, "'", "'\\''");
    buffer_add_string(buffer, is_plain ? "" : "'");
}
