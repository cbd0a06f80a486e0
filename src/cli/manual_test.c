/* The manual keeps step with the tables that define the program. */
#include "options.h"
#include "testing/testing.h"

TEST(the_generated_reference_is_current)
{
    Buffer changes = shell("\"$PROJECT/scripts/make-reference\" vmstats . && for page in tables.md "
                           "vmstats.1; do diff \"$PROJECT/man/$page\" $page; done; echo done");
    ck_assert_msg(text_is(buffer_text(&changes), "done\n"), "run scripts/make-reference:\n%s",
                  changes.bytes);
    buffer_release(&changes);
}

TEST(every_option_is_in_the_man_page)
{
    Buffer page = shell("grep '^\\.It' \"$PROJECT/man/vmstats.1\" | tr '\\n' ' '");
    for (const OptionSpec *option = option_specs; option->name; option++) {
        Buffer entry = {0};
        buffer_format(&entry, "Fl -%s ", option->name);
        ck_assert_msg(text_find(buffer_text(&page), entry.bytes), "--%s is missing", option->name);
        buffer_release(&entry);
    }
    buffer_release(&page);
}
