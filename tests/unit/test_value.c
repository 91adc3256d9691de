#include "format/script_header.h"
#include "format/uid.h"
#include "format/value.h"
#include "unit.h"

static const char *value_of(const char *literal, size_t budget)
{
    const Json *value =
        value_read(&(ValueReader){.arena = &arena, .budget = budget}, span_of(literal));
    return text_replace(&arena, json_serialise(&arena, value), "\"", "'");
}

TEST(literals_become_values)
{
    static const char *const cases[][2] = {
        {"9007199254740993", "9007199254740993"},
        {"1e-05", "1e-05"},
        {"&\"a\\u00e9\"", "'aé'"},
        {"inf_neg", "{'type':'float','value':'-inf','truncated':false}"},
        {"Rect2(0, 1, 2.5, 3)", "{'type':'Rect2','value':[0,1,2.5,3]}"},
        {"#ff0000", "{'type':'Color','value':[1.0,0.0,0.0,1.0]}"},
        {"NodePath(\"A:x\")", "{'type':'NodePath','value':'A:x','truncated':false}"},
        {"Array[int]([1])", "{'type':'Array','value':[1],'truncated':false}"},
        {"PackedByteArray(\"AQL/\")",
         "{'type':'PackedByteArray','value':[1,2,255],'truncated':false}"},
        {"PackedVector2Array(1, 2)", "{'type':'PackedVector2Array','value':[{'type':'Vector2','"
                                     "value':[1,2]}],'truncated':false}"},
        {"{1: null}", "{'type':'Dictionary','entries':[{'key':1,'value':null}],'truncated':false}"},
        {"Callable()", "{'type':'Callable','unsupported':true}"},
        {"Object(Node,\"a\":1)", "{'type':'Object'}"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(value_of(cases[i][0], SIZE_MAX), cases[i][1]);
}

TEST(what_is_left_out_is_marked)
{
    Buffer list = {.arena = &arena};
    buffer_add_text(&list, "PackedInt32Array(0");
    for (int i = 1; i < VALUE_MAX_ITEMS; i++)
        buffer_format(&list, ", %d", i);
    const char *full = buffer_text(&list);
    assert_contains(value_of(text_format(&arena, "%s)", full), SIZE_MAX), "99],'truncated':false");
    assert_contains(value_of(text_format(&arena, "%s, 100)", full), SIZE_MAX),
                    "99],'truncated':true");
    assert_contains(value_of("[1, 2, 3]", 20), "[1,2],'truncated':true");
    assert_contains(value_of("[[[[[[[[[1]]]]]]]]]", SIZE_MAX), "{'type':'Array','truncated':true}");
}

TEST(uids_are_spelled_as_godot_spells_them)
{
    assert_string_equal(uid_format(&arena, INT64_MAX), "uid://d4n4ub6itg400");
    assert_true(uid_parse("uid://d4n4ub6itg400") == INT64_MAX);
    assert_true(uid_parse("uid://<invalid>") == UID_NONE);
    assert_true(uid_in_header(span_of("[gd_scene format=3 uid=\"uid://b\"]\n")) == 1);
    assert_true(uid_in_header(span_of("[gd_scene format=3]\n[ext_resource uid=\"uid://b\"]\n")) ==
                UID_NONE);
}

TEST(a_scripts_header_is_read_past_comments_and_annotations)
{
    ScriptHeader header = script_header_read(
        &arena, span_of("\xEF\xBB\xBF# class_name No\r\n@tool @icon(\"i.svg\")\r\n@abstract "
                        "class_name Bé extends \"../a.gd\"\r\n"));
    assert_string_equal(header.class_name, "Bé");
    assert_string_equal(header.base_path, "../a.gd");
    assert_string_equal(header.icon, "i.svg");
    assert_true(header.is_tool && header.is_abstract);

    header =
        script_header_read(&arena, span_of("extends Node\n\"\"\"\nclass_name No\n\"\"\"\n@abstract "
                                           "class Inner extends Control:\n"));
    assert_null(header.class_name);
    assert_string_equal(header.base_class, "Node");
    assert_false(header.is_abstract);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(literals_become_values),
        RUN(what_is_left_out_is_marked),
        RUN(uids_are_spelled_as_godot_spells_them),
        RUN(a_scripts_header_is_read_past_comments_and_annotations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
