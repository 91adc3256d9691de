#include "base/hash.h"
#include "base/path.h"
#include "format/uid.h"
#include "project/classes.h"
#include "unit.h"

static const char *root;

static void remove_tree(void *path)
{
    folder_remove_tree(path);
}

static void close_index(void *index)
{
    index_close(index);
}

static void put(const char *path, const char *content)
{
    const char *file = path_join(&arena, root, path);
    assert_int_equal(folder_make(path_parent(&arena, file)), 0);
    assert_int_equal(file_write(file, span_of(content)), 0);
}

static Index *start(void)
{
    char folder[1024];
    size_t size = sizeof folder;
    assert_int_equal(uv_os_tmpdir(folder, &size), 0);
    root = text_format(&arena, "%s/index-test-%s", folder, random_token(&arena));
    call_defer(&call, remove_tree, (void *)root);
    put("project.godot", "");
    Index *index = index_open(root);
    call_defer(&call, close_index, index);
    return index;
}

static const char *listing(Index *index)
{
    index_refresh(index);
    StringList paths = {0};
    VEC_EACH (file, index_files(index))
        VEC_PUSH(&arena, &paths, (*file)->path + strlen("res://"));
    return string_list_join(&arena, &paths, " ");
}

TEST(the_index_sees_what_godot_sees)
{
    Index *index = start();
    put("b/x.gd", "");
    put("a.gd", "");
    put(".git/x.gd", "");
    put("ignored/.gdignore", "");
    put("ignored/x.gd", "");
    put("other/project.godot", "");
    assert_string_equal(listing(index), "a.gd b/x.gd project.godot");
    file_remove(path_join(&arena, root, "ignored/.gdignore"));
    file_rename(path_join(&arena, root, "b"), path_join(&arena, root, "c"));
    put("c/d/y.gd", "");
    assert_string_equal(listing(index), "a.gd c/d/y.gd c/x.gd ignored/x.gd project.godot");
}

TEST(a_rewrite_of_the_same_size_a_moment_later_is_noticed)
{
    Index *index = start();
    for (int i = 100; i < 300; i++) {
        put("a.gd", text_format(&arena, "class_name A%d", i));
        index_refresh(index);
        assert_string_equal(project_classes(&arena, index).items[0].name,
                            text_format(&arena, "A%d", i));
    }
}

TEST(editing_a_scene_leaves_the_catalogue_alone_unless_its_uid_changes)
{
    Index *index = start();
    put("d/a.tscn", "[gd_scene uid=\"uid://b\"]\n");
    index_refresh(index);
    assert_string_equal(index_find_uid(index, uid_parse("uid://b"))->path, "res://d/a.tscn");

    uint64_t version = index_version(index);
    put("d/a.tscn", "[gd_scene uid=\"uid://b\"]\n[node]\n");
    index_refresh(index);
    IndexChanges changes = {0};
    assert_true(index_changes_since(&arena, index, version, &changes));
    assert_string_equal(changes.items[changes.count - 1].path, "res://d/a.tscn");
    assert_true(changes.items[changes.count - 1].content_only);

    put("d/a.tscn", "[gd_scene uid=\"uid://c\"]\n");
    index_refresh(index);
    assert_null(index_find_uid(index, uid_parse("uid://b")));
}

TEST(a_class_gets_its_nearest_named_base_even_in_a_ring)
{
    Index *index = start();
    put("a.gd", "class_name A extends \"sub/b.gd\"");
    put("sub/b.gd", "extends \"../c.gd\"");
    put("c.gd", "extends Node2D");
    put("r.gd", "class_name R extends \"s.gd\"");
    put("s.gd", "extends \"s.gd\"");
    index_refresh(index);
    ProjectClasses classes = project_classes(&arena, index);
    assert_int_equal(classes.count, 2);
    assert_string_equal(classes.items[0].base, "Node2D");
    assert_string_equal(classes.items[1].base, "RefCounted");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUN(the_index_sees_what_godot_sees),
        RUN(a_rewrite_of_the_same_size_a_moment_later_is_noticed),
        RUN(editing_a_scene_leaves_the_catalogue_alone_unless_its_uid_changes),
        RUN(a_class_gets_its_nearest_named_base_even_in_a_ring),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
