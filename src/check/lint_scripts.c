/* What the rules need to know of scripts, from their tokens. */
#include "base/path.h"
#include "check/lint_private.h"
#include "format/tokens.h"

#define ACTION_METHODS                                                                          \
    "is_action is_action_pressed is_action_released is_action_just_pressed "                    \
    "is_action_just_released is_action_just_pressed_by_event is_action_just_released_by_event " \
    "get_action_strength get_action_raw_strength action_press action_release"

typedef struct {
    Lint *lint;
    LintScript *script;
    Tokenizer tokenizer;
    /* The tokens before the current one, the nearest first. */
    Token before[2];
    /* An inner class is never the script of a saved node. */
    bool in_inner_class;
    /* Inside brackets, a line may start with an operator. */
    int nesting;
    bool adds_actions;
    StringList strings;
} Reader;

static bool ends_operand(const Token *token)
{
    if (token->kind == TOKEN_NAME)
        return !token_is(token, "return if elif else and or not in await while match when");
    return token->kind == TOKEN_NUMBER || token->kind == TOKEN_STRING || token_nesting(token) < 0;
}

static void add_node_use(Reader *reader, const char *path, size_t line)
{
    if (!reader->in_inner_class && *path && !strchr(path, '\\'))
        VEC_PUSH(reader->lint->arena, &reader->script->nodes,
                 (NodeUse){path, reader->script->lines_before + line});
}

/* What follows a $, or starts with a %. Gives its last token. */
static Token read_node_path(Reader *reader, Token last)
{
    Buffer path = {.arena = reader->lint->arena};
    buffer_add_text(&path, token_is(&last, "%") ? "%" : "");
    for (;;) {
        Token next = token_peek(&reader->tokenizer);
        bool is_part = next.kind == TOKEN_NAME || next.kind == TOKEN_STRING;
        if (next.starts_line || (last.kind == TOKEN_SYMBOL ? !is_part && !token_is(&next, "/ %")
                                                           : !token_is(&next, "/")))
            break;
        last = token_next(&reader->tokenizer);
        buffer_add(&path, last.kind == TOKEN_STRING ? last.content : last.text);
    }
    add_node_use(reader, buffer_text(&path), last.line);
    return last;
}

/* The leading arguments of the call that follows, as far as each is a string and nothing more. */
static StringList string_arguments(const Reader *reader, size_t most)
{
    Arena *arena = reader->lint->arena;
    Tokenizer ahead = reader->tokenizer;
    StringList arguments = {0};
    Token separator = token_next(&ahead);
    while (arguments.count < most && token_is(&separator, arguments.count ? "," : "(")) {
        Token argument = token_next(&ahead);
        separator = token_next(&ahead);
        if (argument.kind != TOKEN_STRING || !token_is(&separator, ", )"))
            break;
        VEC_PUSH(arena, &arguments, span_copy(arena, argument.content));
    }
    return arguments;
}

static void read_name(Reader *reader, const Token *token)
{
    Lint *lint = reader->lint;
    LintScript *script = reader->script;
    bool is_member = token_is(&reader->before[0], ".");
    bool takes_axes = is_member && token_is(&reader->before[1], "Input") &&
                      token_is(token, "get_axis get_vector");
    if (takes_axes || (is_member && token_is(token, ACTION_METHODS))) {
        StringList names = string_arguments(reader, takes_axes ? 4 : 1);
        VEC_EACH (name, &names)
            VEC_PUSH(lint->arena, &script->actions,
                     (ActionUse){*name, script->lines_before + token->line});
    } else if (token_is(token, "get_node") && !is_member) {
        StringList paths = string_arguments(reader, 1);
        add_node_use(reader, paths.count ? paths.items[0] : "", token->line);
    } else if (token_is(token, "has_node get_node_or_null set_name")) {
        StringList paths = string_arguments(reader, 1);
        StringList names = string_split(lint->arena, paths.count ? paths.items[0] : "", '/');
        VEC_EACH (name, &names)
            map_add(lint->arena, &lint->runtime_names, *name + (**name == '%'));
    }
    reader->adds_actions |= token_is(token, "add_action has_action");
    script->adds_children |= token_is(token, "add_child add_sibling reparent replace_by");
    script->has_dynamic_properties |= token_is(token, "_set _get_property_list");
    script->handles_shapes |= span_find(token->text, "shape") || span_find(token->text, "Shape") ||
                              span_starts_with(token->text, "CollisionPolygon") ||
                              span_find(token->text, "_collision");
}

static void read_tokens(Lint *lint, LintScript *script, Span source)
{
    Reader reader = {lint, script, tokenizer_start(source, SYNTAX_GDSCRIPT)};
    for (Token token; (token = token_next(&reader.tokenizer)).kind;
         reader.before[1] = reader.before[0], reader.before[0] = token) {
        if (token_is_at_margin(&token) && !token_is(&token, ") ] }"))
            reader.in_inner_class = false;
        reader.in_inner_class |= token_is(&token, "class");
        reader.nesting += token_nesting(&token);
        if (token_is(&token, "$") ||
            (token_is(&token, "%") &&
             ((token.starts_line && !reader.nesting) || !ends_operand(&reader.before[0])))) {
            token = read_node_path(&reader, token);
        } else if (token.kind == TOKEN_NAME) {
            read_name(&reader, &token);
        } else if (token.kind == TOKEN_STRING) {
            const char *text = span_copy(lint->arena, token.content);
            VEC_PUSH(lint->arena, &reader.strings, text);
            if (token_is(&reader.before[0], "=") && token_is(&reader.before[1], "name"))
                map_add(lint->arena, &lint->runtime_names, text);
        }
    }
    /* A script that makes actions, or asks whether they exist, may hold their names anywhere. */
    for (size_t i = 0; reader.adds_actions && i < reader.strings.count; i++)
        map_add(lint->arena, &lint->actions, reader.strings.items[i]);
}

static const char *base_path(Lint *lint, const char *path, const ScriptHeader *header)
{
    INDEX_SCOPE(index, lint->call);
    return project_base_script(lint->arena, index, &lint->global_names, path, header);
}

static LintScript *new_script(Lint *lint, const char *key, const char *file)
{
    LintScript *script = ARENA_NEW(lint->arena, LintScript);
    script->file = text_copy(lint->arena, file);
    script->is_opaque = true;
    map_put(lint->arena, &lint->scripts, text_copy(lint->arena, key), script);
    VEC_PUSH(lint->arena, &lint->script_list, script);
    return script;
}

static void read_script(Lint *lint, LintScript *script, Span source)
{
    script->outline = script_outline_read(lint->arena, source);
    read_tokens(lint, script, source);
    ScriptHeader header = script_header_read(lint->arena, source);
    const char *path = base_path(lint, script->file, &header);
    const LintScript *base = path ? lint_script(lint, path) : NULL;
    /* A base that is still being read is opaque, so a ring of them ends here. */
    script->is_opaque =
        header.extends_inner_class || (base ? base->is_opaque : header.base_path != NULL);
    script->base = script->is_opaque ? NULL : base;
}

static bool is_indexed(Lint *lint, const char *path)
{
    INDEX_SCOPE(index, lint->call);
    return index_find(index, path);
}

LintScript *lint_script(Lint *lint, const char *path)
{
    LintScript *script = map_get(&lint->scripts, path);
    if (script)
        return script;
    script = new_script(lint, path, path);
    CLEANUP(arena_free) Arena scratch = {0};
    Span source;
    if (path_has_extension(path, "gd") && is_indexed(lint, path) &&
        file_read(&scratch, project_file(lint->call, path), &source) == 0)
        read_script(lint, script, source);
    return script;
}

LintScript *lint_attached_script(Lint *lint, const ResourceFile *file, const Section *section)
{
    const Section *referent = resource_file_referent(file, section_property(section, "script"));
    if (!referent)
        return NULL;
    if (span_is(referent->tag, "ext_resource"))
        return lint_script(lint, resource_file_external_path(file, referent));
    const char *key = text_format(lint->arena, "%s::%.*s", file->source.path,
                                  SPAN_FORMAT(section_attribute(referent, "id")));
    LintScript *script = map_get(&lint->scripts, key);
    if (script)
        return script;
    script = new_script(lint, key, file->source.path);
    Span stored = section_property(referent, "script/source");
    const char *source = stored.data ? literal_string(lint->arena, stored) : NULL;
    if (source) {
        script->lines_before = lint_line(lint, file->document, stored) - 1;
        read_script(lint, script, span_of(source));
    }
    return script;
}

LintScript *lint_node_script(Lint *lint, SceneNode *node)
{
    const SceneNode *holder = scene_property_holder(node, "script");
    return holder ? lint_attached_script(lint, holder->scene->file, holder->section) : NULL;
}

void lint_actions(Lint *lint)
{
    SettingEntries entries = settings_list(&lint->settings, "input");
    VEC_EACH (entry, &entries) {
        const char *name = span_copy(lint->arena, (*entry)->key);
        map_add(lint->arena, &lint->actions, name);
        VEC_PUSH(lint->arena, &lint->action_list, name);
    }
    VEC_EACH (script, &lint->script_list) {
        VEC_EACH (use, &(*script)->actions) {
            if (!map_get(&lint->actions, use->name))
                *lint_doubt(lint, MEMBER_KIND_ACTION, "", NULL, use->name) = lint_finding(
                    lint, LINT_RULE_UNKNOWN_ACTION, (Place){(*script)->file, use->line},
                    "the input map has no action '%s'", use->name);
        }
    }
}
