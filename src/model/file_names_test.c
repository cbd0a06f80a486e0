/* The name and the origin of each kind of path that a VM prints. */
#include "testing/testing.h"
#include "vmstats/model/file_names.h"

#define ROOT "/home/ann/shop"

static const struct {
    const char *path, *name;
    Origin origin;
    const char *portable; /* if it differs from the name */
} files[] = {
    {ROOT "/src/cart.js", "src/cart.js", ORIGIN_OWN, NULL},
    {"./src//../lib/cart.rb", "lib/cart.rb", ORIGIN_OWN, NULL},
    {"file://" ROOT "/my%20cart.mjs?v=1#top", "my cart.mjs", ORIGIN_OWN, NULL},
    {ROOT "-old/cart.js", "../shop-old/cart.js", ORIGIN_OWN, NULL},
    {"../tools/run.py", "../tools/run.py", ORIGIN_OWN, NULL},
    {"/home/bob/bin/run.py", "<outside>/bin/run.py", ORIGIN_OWN, NULL},
    {"/app/a/index.js", "<outside>/a/index.js", ORIGIN_OWN, NULL},
    {"/tmp/x7Gq/run.py", "<outside>/run.py", ORIGIN_OWN, NULL},
    {"/run.py", "<outside>/run.py", ORIGIN_OWN, NULL},
    {"C:\\Users\\ann\\shop\\cart.js", "<outside>/shop/cart.js", ORIGIN_OWN, NULL},
    {"src\\cart.js", "src/cart.js", ORIGIN_OWN, NULL},
    {"node_modules\\x\\i.js", "node_modules/x/i.js", ORIGIN_LIBRARY, NULL},
    {"caf\\xe9.rb", "caf\\xe9.rb", ORIGIN_OWN, NULL},
    {"file:///C:/Users/ann/shop/cart.js", "<outside>/shop/cart.js", ORIGIN_OWN, NULL},
    {"https://ann:secret@example.com/js/a.js?key=1", "https://example.com/js/a.js", ORIGIN_OWN,
     NULL},
    {ROOT "/gems/parser/Lib/a.rb", "gems/parser/Lib/a.rb", ORIGIN_OWN, NULL},
    {"<string>", "<string>", ORIGIN_OWN, NULL},
    {"(eval at " ROOT "/a.rb:3)", "(eval at a.rb:3)", ORIGIN_OWN, NULL},

    {"data:text/javascript,let key = 'secret'", "<data>", ORIGIN_OWN, NULL},
    {"\"x = 'secret'\"", "<chunk>", ORIGIN_OWN, NULL},
    {"[string \"x = 'secret'\"]", "<chunk>", ORIGIN_OWN, NULL},
    {"check('secret')", "<generated>", ORIGIN_OWN, NULL},
    {"<code key = 'secret'>", "<generated>", ORIGIN_OWN, NULL},
    {ROOT "/key = 'secret'", "<generated>", ORIGIN_OWN, NULL},
    {"x = 1\nkey = 'secret'", "<generated>", ORIGIN_OWN, NULL},

    {ROOT "/node_modules/a/i.js", "node_modules/a/i.js", ORIGIN_LIBRARY, NULL},
    {ROOT "/node_modules/.pnpm/a@1.2.0/node_modules/a/i.js",
     "node_modules/.pnpm/a@1.2.0/node_modules/a/i.js", ORIGIN_LIBRARY, "node_modules/a/i.js"},
    {"C:\\shop\\node_modules\\a\\i.js", "node_modules/a/i.js", ORIGIN_LIBRARY, NULL},
    {"file:///home/ann/.cache/deno/npm/example.com/a/1.2.0/i.js", "node_modules/a/i.js",
     ORIGIN_LIBRARY, NULL},
    {"https://example.com/std@0.224.0/path/mod.ts", "<remote>/std/path/mod.ts", ORIGIN_LIBRARY,
     NULL},
    {ROOT "/.venv/lib/python3.13/site-packages/a/b.py", ".venv/lib/python3.13/site-packages/a/b.py",
     ORIGIN_LIBRARY, "<site-packages>/a/b.py"},
    {"/usr/lib/python3/dist-packages/a/b.py", "<site-packages>/a/b.py", ORIGIN_LIBRARY, NULL},
    {"/opt/lib/ruby/gems/3.4.0/gems/rack-test-2.1.0-x86_64-linux/lib/a.rb",
     "<gems>/rack-test/lib/a.rb", ORIGIN_LIBRARY, NULL},
    {"/opt/bundler/gems/rack-abcdef012345/lib/a.rb", "<gems>/rack/lib/a.rb", ORIGIN_LIBRARY, NULL},
    {"/usr/local/share/lua/5.1/pl/List.lua", "<luarocks>/pl/List.lua", ORIGIN_LIBRARY, NULL},

    {"/usr/lib64/python3.14t/json/decoder.py", "<stdlib>/json/decoder.py", ORIGIN_RUNTIME, NULL},
    {ROOT "/.conda/lib/python3.13/os.py", "<stdlib>/os.py", ORIGIN_RUNTIME, NULL},
    {"/usr/lib/ruby/3.5.0+0/set.rb", "<stdlib>/set.rb", ORIGIN_RUNTIME, NULL},
    {"/usr/lib/ruby/site_ruby/3.4.0/rubygems.rb", "<stdlib>/rubygems.rb", ORIGIN_RUNTIME, NULL},
    {"<internal:/usr/lib/ruby/3.4.0/a.rb>", "<internal:<stdlib>/a.rb>", ORIGIN_RUNTIME, NULL},
    {"<frozen importlib._bootstrap>", "<frozen importlib._bootstrap>", ORIGIN_RUNTIME, NULL},
    {"node:internal/util", "node:internal/util", ORIGIN_RUNTIME, NULL},
    {"ext:core/01_core.js", "ext:core/01_core.js", ORIGIN_RUNTIME, NULL},
    {"jrt:/java.base/String.java", "jrt:/java.base/String.java", ORIGIN_RUNTIME, NULL},
};

TEST_EACH(a_path_gets_a_name_and_an_origin, COUNT_OF(files))
{
    Buffer name = {0};
    Buffer again = {0};
    Buffer portable = {0};
    file_name_add(&name, text_of(files[each].path), ROOT);
    file_name_add(&again, buffer_text(&name), ROOT);
    file_portable_name_add(&portable, buffer_text(&name));
    ck_assert_str_eq(name.bytes, files[each].name);
    ck_assert_str_eq(again.bytes, name.bytes);
    ck_assert_str_eq(portable.bytes, files[each].portable ? files[each].portable : name.bytes);
    ck_assert_int_eq(file_origin(buffer_text(&name)), files[each].origin);
    buffer_release(&name);
    buffer_release(&again);
    buffer_release(&portable);
}

TEST(only_a_file_has_a_path)
{
    Buffer path = {0};
    ck_assert(!file_path_add(&path, text_of("node:fs"), ROOT));
    ck_assert(!file_path_add(&path, text_of("<string>"), ROOT));
    ck_assert(!file_path_add(&path, text_of("https://example.com/a.js"), ROOT));
    ck_assert(file_path_add(&path, text_of("../a.rb"), ROOT));
    ck_assert_str_eq(path.bytes, "/home/ann/a.rb");
    buffer_release(&path);
}
