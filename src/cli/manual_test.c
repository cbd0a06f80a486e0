/* The manual keeps step with the tables that define the program. */
#include "options.h"
#include "testing/testing.h"
#include "vmstats/vm/registry.h"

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

TEST(every_table_is_on_a_page)
{
    Buffer pages = shell("cat \"$PROJECT\"/man/*.md");
    for (const Vm *const *vm = built_in_vms; *vm; vm++) {
        for (const TableSpec *spec = (*vm)->schema->tables; spec->id; spec++) {
            Text id = text_of(spec->id);
            Buffer entry = {0};
            buffer_format(&entry, "`%s.", (*vm)->schema->id);
            buffer_add(&entry, text_take_field(&id, '.'));
            ck_assert_msg(text_find(buffer_text(&pages), entry.bytes), "%s is missing",
                          entry.bytes);
            buffer_release(&entry);
        }
    }
    buffer_release(&pages);
}
