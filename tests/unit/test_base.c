#include "base/base64.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/path.h"
#include "base/suggest.h"
#include "base/utf8.h"
#include "mcp/fit.h"
#include "unit.h"

TEST(globs_keep_to_segments_unless_doubled)
{
    static const struct {
        const char *pattern, *path;
        bool matches;
    } cases[] = {
        {"*.gd", "a.gd", true},    {"*.gd", "x/a.gd", false},     {"*.gd", "a.GD", false},
        {"**/*.gd", "a.gd", true}, {"**/*.gd", "x/y/a.gd", true}, {"**/a.gd", "xa.gd", false},
        {"x/**", "x/y/z", true},   {"x/**/z", "x/z", true},       {"x/**/z", "x/yz", false},
        {"**.gd", "x/a.gd", true}, {"?.gd", "é.gd", true},        {"a?b", "a/b", false},
        {"*/*", "a/b", true},      {"*/*", "a/b/c", false},       {"a*", "a", true},
        {"a", "ab", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        if (path_matches_glob(cases[i].path, cases[i].pattern) != cases[i].matches)
            fail_msg("%s against %s", cases[i].pattern, cases[i].path);
    }
}

TEST(a_glob_that_would_backtrack_for_ever_ends)
{
    Buffer pattern = {.arena = &arena}, path = {.arena = &arena};
    for (int i = 0; i < 120; i++) {
        buffer_add_text(&pattern, "*a");
        buffer_add_text(&path, "aa");
    }
    buffer_add_char(&path, 'b');
    assert_false(path_matches_glob(buffer_text(&path), buffer_text(&pattern)));
}

TEST(paths_are_split_and_rebased)
{
    assert_string_equal(path_parent(&arena, "/a"), "/");
    assert_string_equal(path_parent(&arena, "C:/a"), "C:/");
    assert_string_equal(path_parent(&arena, "res://a"), "res://");
    assert_string_equal(path_parent(&arena, "a"), ".");
    assert_string_equal(path_rebase(&arena, "res://a/b/c.tscn", "../d.png"), "res://a/d.png");
    assert_string_equal(path_rebase(&arena, "res://c.tscn", "./d.png"), "res://d.png");
    assert_string_equal(path_after("/game/x", 5), "x");
    assert_null(path_after("/games", 5));
    assert_true(path_has_extension("A.TSCN", "scn tscn"));
    assert_false(path_has_extension("a.tscn", "scn"));
}

TEST(ill_formed_utf8_is_found)
{
    static const char *const bad[] = {"\x80",         "\xC0\xAF",         "\xE0\x9F\xBF",
                                      "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        const char *text = text_format(&arena, "0123456789%s", bad[i]);
        assert_ptr_equal(utf8_find_invalid(span_of(text)), text + 10);
    }
    assert_null(utf8_find_invalid(span_of("aé€😀 and eight more")));
    assert_string_equal(utf8_abbreviate(&arena, "a😀b", 3), "a…");
}

TEST(a_map_finds_all_that_it_was_given)
{
    Map map = {0};
    for (int i = 0; i < 1000; i++)
        assert_true(map_add(&arena, &map, text_format(&arena, "%d", i)));
    assert_false(map_add(&arena, &map, "999"));
    assert_string_equal(map_get(&map, "500"), "500");
    assert_null(map_get(&map, "1000"));
    map_put(&arena, &map, "500", NULL);
    assert_null(map_get(&map, "500"));
    assert_string_equal(map_get(&map, "501"), "501");
}

TEST(the_nearest_names_are_suggested)
{
    static const char *const names[] = {"position", "rotation", "global_position", "Hud/Score"};
    StringList known = string_list_of(names, COUNT_OF(names));
    assert_string_equal(suggest(&arena, "positon", &known, ""), "did you mean 'position'?");
    assert_string_equal(suggest(&arena, "Score", &known, ""), "did you mean 'Hud/Score'?");
    assert_string_equal(suggest(&arena, "banana", &known, "nothing"), "nothing");
}

TEST(digests_and_base64_match_their_published_examples)
{
    assert_string_equal(hash_sha256(&arena, span_of("abc")),
                        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    Span bytes;
    assert_true(base64_decode(&arena, span_of("Zm9vYmE="), &bytes));
    assert_span_is(bytes, "fooba");
    assert_false(base64_decode(&arena, span_of("Zm9*"), &bytes));
}

TEST(a_large_text_hashes_the_same_whatever_was_hashed_before)
{
    const size_t length = 1000000;
    char *text = memset(arena_alloc(&arena, length), 'a', length);
    for (size_t changed = 0; changed < length; changed += length / 7) {
        text[changed] = 'b';
        const char *other = hash_sha256(&arena, (Span){text, length - changed / 2});
        text[changed] = 'a';
        const char *digest = hash_sha256(&arena, (Span){text, length});
        assert_string_equal(digest,
                            "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
        assert_string_not_equal(digest, other);
    }
}

TEST(an_oversized_result_is_cut_and_says_so)
{
    Json *result = json_object(&arena), *list = json_array(&arena);
    Buffer text = {.arena = &arena};
    for (int i = 0; i < 5000; i++) {
        json_push(&arena, list, json_integer(&arena, i));
        buffer_add_text(&text, "é\n");
    }
    json_put(&arena, result, "verdict", json_bool(true));
    json_put(&arena, result, "list", list);
    json_put(&arena, result, "text", json_string(&arena, buffer_text(&text)));
    fit_result(&arena, result, 4000);
    assert_in_range(json_size(result), 3000, 4000);
    assert_true(json_get(result, "verdict")->boolean && json_get(result, "truncated")->boolean);
    assert_int_equal(json_get(result, "list")->members.items[100].value->integer, 100);
    assert_null(utf8_find_invalid(span_of(json_text(json_get(result, "text")))));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(globs_keep_to_segments_unless_doubled),
        RUN(a_glob_that_would_backtrack_for_ever_ends),
        RUN(paths_are_split_and_rebased),
        RUN(ill_formed_utf8_is_found),
        RUN(a_map_finds_all_that_it_was_given),
        RUN(the_nearest_names_are_suggested),
        RUN(digests_and_base64_match_their_published_examples),
        RUN(a_large_text_hashes_the_same_whatever_was_hashed_before),
        RUN(an_oversized_result_is_cut_and_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
