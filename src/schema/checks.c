#include "schema/checks.h"

#include "base/path.h"

static bool has_control_character(const char *text)
{
    for (; *text; text++) {
        if ((unsigned char)*text < ' ')
            return true;
    }
    return false;
}

/* GDScript allows letters beyond ASCII. Whether such a name exists is for the engine to say. */
const char *check_identifier(const char *text)
{
    bool valid = *text && !is_digit(*text);
    for (; valid && *text; text++)
        valid = is_word(*text) || (unsigned char)*text >= 0x80;
    return valid ? NULL : "a bare name of letters, digits and _, not starting with a digit";
}

const char *check_node_name(const char *text)
{
    bool valid = *text && !strpbrk(text, ".:/@\"%\\") && !has_control_character(text);
    return valid ? NULL : "a node name without . : / @ \" % \\ or control characters";
}

const char *check_node_path(const char *text)
{
    bool valid = *text && *text != '/' && !strchr(text, ':') && !path_climbs(text);
    return valid ? NULL
                 : "a path from the scene root such as \".\", \"Player/Sprite\" or \"%Score\"";
}

const char *check_group(const char *text)
{
    bool valid = *text && *text != '_' && !has_control_character(text);
    return valid ? NULL : "a group name without control characters, not starting with _";
}

const char *check_glob(const char *text)
{
    bool valid = *text && !path_is_absolute(text) && !path_climbs(text);
    return valid ? NULL : "a pattern inside the project such as \"levels/**/*.tscn\"";
}

const char *check_sha256(const char *text)
{
    bool valid = strlen(text) == 64 && strspn(text, "0123456789abcdef") == 64;
    return valid ? NULL : "the 64 hexadecimal digits of an earlier sourceHash or newHash";
}

const char *check_annotation_id(const char *text)
{
    bool valid = strspn(text, "0123456789abcdef") == 32 && text[32] == '-' && is_digit(text[33]) &&
                 (!text[34] || (is_digit(text[34]) && !text[35]));
    return valid ? NULL : "an annotationId from list_annotations";
}

const char *check_action(const char *text)
{
    bool valid = *text && !strpbrk(text, "/:=\\\"") && !has_control_character(text);
    return valid ? NULL : "an action name without / : = \\ \" or control characters";
}

const char *check_setting(const char *text)
{
    bool valid = strchr(text, '/') && *text != '/' && !text_ends_with(text, "/") &&
                 !strstr(text, "//") && !strpbrk(text, "[]\\ ") && !has_control_character(text);
    return valid ? NULL : "section/key, such as \"display/window/size/viewport_width\"";
}
