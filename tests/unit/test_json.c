#include "format/wire.h"
#include "unit.h"

static const char *reserialise(const char *text)
{
    const Json *json = json_parse(&arena, span_of(text), NULL);
    return json ? json_serialise(&arena, json) : "refused";
}

TEST(what_jsmn_alone_would_accept_is_refused)
{
    static const char *const bad[] = {
        "",         " ",          "[1 2]",        "[1,]",      "[,1]",       "{\"a\"}",
        "{\"a\":}", "{\"a\":1,}", "{\"a\" 1}",    "{1:2}",     "{\"a\"::1}", "tru",
        "nulll",    "True",       "01",           "-",         "1.",         ".5",
        "1e",       "+1",         "0x1",          "-Infinity", "{}{}",       "[]]",
        "[}",       "[1:2]",      "\"a\nb\"",     "\"\\x\"",   "\"\\u12\"",  "\"a",
        "\"\xff\"", "1 2",        "[\"a\"\"b\"]", "{1e999:1}", "[1,,2]",     "\f1",
    };
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        if (json_parse(&arena, span_of(bad[i]), NULL))
            fail_msg("accepted %s", bad[i]);
    }
    assert_null(json_parse(&arena, (Span){"1\0 2", 4}, NULL));
}

TEST(values_survive_exactly)
{
    static const char *const same[] = {
        "1",
        "null",
        "\"\"",
        "[]",
        "{}",
        "[9223372036854775807,-9223372036854775808]",
        "[0.1,2.0,1e+300,0.30000000000000004]",
        "{\"a\":[true,false,{\"b\":null}]}",
        "\"\\\"\\\\\\n\\u001bé😀\"",
    };
    for (size_t i = 0; i < COUNT_OF(same); i++)
        assert_string_equal(reserialise(same[i]), same[i]);
    assert_string_equal(reserialise(" [ \"\\ud83d\\ude00\\u00e9\\/\" ,\r\n-0 ]\t"), "[\"😀é/\",0]");
}

TEST(what_cannot_be_held_is_marked_and_the_rest_is_kept)
{
    const Json *json = json_parse(
        &arena, span_of("{\"a\":\"x\\u0000\",\"b\":\"\\ud800\",\"c\":1e999,\"id\":1,\"id\":7}"),
        NULL);
    assert_true(json_is(json_get(json, "a"), JSON_UNUSABLE));
    assert_true(json_is(json_get(json, "b"), JSON_UNUSABLE));
    assert_true(json_is(json_get(json, "c"), JSON_UNUSABLE));
    assert_int_equal(json_get(json, "id")->integer, 7);
}

static Span nested(size_t depth)
{
    char *text = arena_alloc(&arena, 2 * depth);
    memset(text, '[', depth);
    memset(text + depth, ']', depth);
    return (Span){text, 2 * depth};
}

TEST(nesting_stops_at_the_limit)
{
    const char *problem;
    assert_non_null(json_parse(&arena, nested(JSON_MAX_DEPTH), &problem));
    assert_null(json_parse(&arena, nested(JSON_MAX_DEPTH + 1), &problem));
    assert_contains(problem, "deeper than 64");
    assert_null(json_parse(&arena, nested(1000000), &problem));
}

TEST(ill_formed_text_is_repaired_on_writing)
{
    assert_string_equal(json_serialise(&arena, json_string(&arena, "a\xff"
                                                                   "b\xe2\x82")),
                        "\"a\uFFFDb\uFFFD\uFFFD\"");
}

TEST(the_wire_format_is_exact_and_refuses_every_truncation)
{
    const char *text = "{\"n\":9007199254740993,\"x\":0.1,\"s\":\"é\\u001b\",\"l\":[null,true,[]]}";
    Buffer bytes = {.arena = &arena};
    wire_encode(&bytes, json_parse(&arena, span_of(text), NULL));
    assert_string_equal(json_serialise(&arena, wire_decode(&arena, buffer_span(&bytes))), text);
    for (size_t length = 0; length < bytes.length; length++)
        assert_null(wire_decode(&arena, (Span){bytes.data, length}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(what_jsmn_alone_would_accept_is_refused),
        RUN(values_survive_exactly),
        RUN(what_cannot_be_held_is_marked_and_the_rest_is_kept),
        RUN(nesting_stops_at_the_limit),
        RUN(ill_formed_text_is_repaired_on_writing),
        RUN(the_wire_format_is_exact_and_refuses_every_truncation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
