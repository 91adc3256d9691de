#include "base/diff.h"
#include "unit.h"

#define HEAD "--- a/f\n+++ b/f\n"

static const char *diff(const char *before, const char *after)
{
    return diff_unified(&arena, "f", span_of(before), span_of(after), 2000);
}

static const char *numbered(const char *prefix, int count)
{
    Buffer text = {.arena = &arena};
    for (int i = 1; i <= count; i++)
        buffer_format(&text, "%s%d\n", prefix, i);
    return buffer_text(&text);
}

TEST(equal_texts_have_none)
{
    assert_string_equal(diff("a\n", "a\n"), "");
}

TEST(a_new_and_an_emptied_file)
{
    assert_string_equal(diff("", "a\nb\n"), HEAD "@@ -0,0 +1,2 @@\n+a\n+b\n");
    assert_string_equal(diff("a\n", ""), HEAD "@@ -1,1 +0,0 @@\n-a\n");
}

TEST(distant_changes_get_hunks_of_their_own)
{
    const char *before = numbered("", 9000);
    const char *after = text_replace(
        &arena, text_replace(&arena, before, "\n10\n", "\nten\nmore\n"), "\n8000\n", "\n");
    assert_string_equal(diff(before, after),
                        HEAD "@@ -8,5 +8,6 @@\n 8\n 9\n-10\n+ten\n+more\n 11\n 12\n"
                             "@@ -7998,5 +7999,4 @@\n 7998\n 7999\n-8000\n 8001\n 8002\n");
}

TEST(a_long_diff_ends_with_what_was_left_out)
{
    const char *text = diff(numbered("old", 400), numbered("new", 400));
    assert_in_range(strlen(text), 2000, 2100);
    assert_true(text_ends_with(text, " more changed lines\n"));
    assert_contains(diff(numbered("old", 50000), numbered("new", 50000)), "… over ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(equal_texts_have_none),
        RUN(a_new_and_an_emptied_file),
        RUN(distant_changes_get_hunks_of_their_own),
        RUN(a_long_diff_ends_with_what_was_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
