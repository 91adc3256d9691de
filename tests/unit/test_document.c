#include "format/document.h"
#include "unit.h"

static Document *parse(const char *text)
{
    return document_parse(&call, "f", span_of(text), DIALECT_RESOURCE);
}

static const char *const awkward = "\xEF\xBB\xBF; caf\xe9 in Latin-1\r\n[gd_scene  format = 3 ]  ; "
                                   "why\r\n\r\n\r\n[node name=\"a]\" groups=[\r\n\"g\"]]\r\n"
                                   "  text=\"one\r\n[node name=\\\"b\\\"]\\\\\"  ; after\r\n\"a "
                                   "b\" = Array[int]([1,\r\n; inside\r\n2,])\r\nx = -inf";

TEST(any_spacing_is_written_back_as_it_was)
{
    const Document *document = parse(awkward);
    assert_span_is(document_render(document), awkward);
    assert_int_equal(document->sections.count, 3);
    const Section *node = document_find(document, "node");
    assert_string_equal(section_attribute_string(&arena, node, "name"), "a]");
    assert_string_equal(section_property_string(&arena, node, "text"),
                        "one\r\n[node name=\"b\"]\\");
    assert_non_null(section_property(node, "a b").data);
}

TEST(every_prefix_either_parses_losslessly_or_is_refused)
{
    for (size_t length = 0; length < strlen(awkward); length++) {
        const char *text = span_copy(&arena, (Span){awkward, length});
        const Document *document = parse(text);
        if (document)
            assert_span_is(document_render(document), text);
        else
            assert_int_equal(call.error_code, ERR_PARSE_ERROR);
    }
}

TEST(additions_follow_the_files_own_line_ends)
{
    Document *document = parse("[a]\r\nx = 1");
    section_set_property(document, document_find(document, "a"), "é",
                         span_of("{\n\"k\": \"a\nb\"\n}"), 9);
    document_insert(document, 2, document_new_section(document, "b"));
    assert_span_is(document_render(document),
                   "[a]\r\nx = 1\r\n\"é\" = {\r\n\"k\": \"a\\nb\"\r\n}\r\n\r\n[b]");
}

TEST(comments_outlive_what_they_stood_above)
{
    Document *document = parse("[a]\n; one\nx = 1\n\n; two\n[b]\n\n[c]\n");
    section_remove_property(document, document_find(document, "a"), "x");
    document_find(document, "b")->marked = true;
    document_take_marked(document, false);
    assert_span_is(document_render(document), "[a]\n; one\n\n; two\n\n[c]\n");
}

TEST(attributes_go_where_godot_writes_them)
{
    Document *document = parse("[node name=\"a\" parent=\".\" instance=ExtResource(\"1\")]\n");
    Section *node = document_find(document, "node");
    section_set_attribute(document, node, "groups", "[]");
    section_set_attribute_string(document, node, "index", "2");
    assert_span_is(
        document_render(document),
        "[node name=\"a\" parent=\".\" index=\"2\" groups=[] instance=ExtResource(\"1\")]\n");
}

TEST(a_fault_is_named_with_its_line)
{
    static const char *const cases[][2] = {
        {"[a]\nx = 1\n<<<<<<< HEAD\n", "f:3 has a merge-conflict marker"},
        {"[a]\nx = {\n=======\n}\n", "f:3 has a merge-conflict marker"},
        {"[a]\nx = \"open\n\n", "f:2: a string is not closed"},
        {"[a]\n\nx = [1,\n", "f:3: a bracket is not closed"},
        {"[a]\nx = hello\n", "f:2: expected a value; text needs quotes"},
        {"[a]\n# note\nx = 1\n", "f:2: comments start with ';'"},
        {"[a]\nnote\nx = 1\n", "f:2: expected key = value"},
        {"; a\rx = 1\r", "f:1: lines end in CR alone"},
        {"[a]\nx = \"caf\xe9\"\n", "f:2: the text is not UTF-8"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(parse(cases[i][0]));
        assert_contains(call.error, cases[i][1]);
    }
}

TEST(deep_nesting_is_refused)
{
    Buffer text = {.arena = &arena};
    buffer_add_text(&text, "x = ");
    for (int i = 0; i < 100000; i++)
        buffer_add_char(&text, '[');
    assert_null(parse(buffer_text(&text)));
    assert_contains(call.error, "nested too deeply");
}

TEST(mentions_inside_strings_are_not_references)
{
    Span text = span_of(
        "[\"SubResource(\\\"x\\\")\", SubResource( 7 ), MySubResource(\"y\"), SubResource(\"z\")]");
    LiteralMentions mentions = literal_mentions(&arena, text, "SubResource");
    assert_int_equal(mentions.count, 2);
    mentions.items[1].argument = "w";
    assert_span_is(literal_rewrite(&arena, text, "SubResource", &mentions),
                   "[\"SubResource(\\\"x\\\")\", SubResource(\"7\"), MySubResource(\"y\"), "
                   "SubResource(\"w\")]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(any_spacing_is_written_back_as_it_was),
        RUN(every_prefix_either_parses_losslessly_or_is_refused),
        RUN(additions_follow_the_files_own_line_ends),
        RUN(comments_outlive_what_they_stood_above),
        RUN(attributes_go_where_godot_writes_them),
        RUN(a_fault_is_named_with_its_line),
        RUN(deep_nesting_is_refused),
        RUN(mentions_inside_strings_are_not_references),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
