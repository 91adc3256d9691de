#include "format/script_outline.h"

#include "format/tokens.h"

/* The ## comments before a token. */
typedef struct {
    const char *trailing; /* at the end of the line before */
    const char *detached; /* the first block that a blank line follows */
    const char *attached;
} Comments;

static Comments read_comments(Arena *arena, const Token *token, bool is_first)
{
    Comments comments = {"", "", ""};
    Buffer block = {.arena = arena};
    bool on_previous_line = !is_first;
    for (Span rest = token->lead; rest.length; on_previous_line = false) {
        bool is_last = !memchr(rest.data, '\n', rest.length);
        Span line = span_trim(span_take_until(&rest, '\n'));
        if (span_starts_with(line, "##")) {
            Span text = span_trim(span_from(line, 2));
            if (on_previous_line)
                comments.trailing = span_copy(arena, text);
            else
                buffer_format(&block, "%s%.*s",
                              !block.length ? ""
                              : text.length ? " "
                                            : "\n",
                              SPAN_FORMAT(text));
        } else if (block.length && !is_last) {
            if (!*comments.detached)
                comments.detached = buffer_text(&block);
            block = (Buffer){.arena = arena};
        }
    }
    comments.attached = buffer_text(&block);
    return comments;
}

static void add_token(Buffer *signature, const Token *token)
{
    bool after_opening = signature->length && strchr("([", signature->data[signature->length - 1]);
    if (signature->length && token->lead.length && !after_opening && !token_is(token, ") ]"))
        buffer_add_char(signature, ' ');
    buffer_add(signature, token->text);
}

/* From its name to the end of the statement, or to the colon that opens a body. */
static void read_declaration(Tokenizer *tokenizer, Buffer *signature, bool has_body,
                             Declaration *member)
{
    size_t equals = 0;
    for (int depth = 0;;) {
        Tokenizer before = *tokenizer;
        Token token = token_next(tokenizer), next = token_peek(tokenizer);
        bool opens_body = token_is(&token, ":") &&
                          (has_body || next.starts_line || equals || token_is(&next, "get set"));
        if (!token.kind ||
            (depth <= 0 && (token.starts_line || opens_body || token_is(&token, ";")))) {
            *tokenizer = before;
            break;
        }
        add_token(signature, &token);
        depth += token_nesting(&token);
        if (!depth && !equals && token_is(&token, "="))
            equals = signature->length;
    }
    member->signature = buffer_text(signature);
    if (equals)
        member->initialiser = member->signature + equals + (member->signature[equals] == ' ');
}

static DeclarationKind kind_of(const Token *keyword)
{
    return token_is(keyword, "var")      ? DECLARATION_VARIABLE
           : token_is(keyword, "func")   ? DECLARATION_FUNCTION
           : token_is(keyword, "signal") ? DECLARATION_SIGNAL
           : token_is(keyword, "enum")   ? DECLARATION_ENUM
                                         : DECLARATION_CONSTANT;
}

ScriptOutline script_outline_read(Arena *arena, Span source)
{
    ScriptOutline outline = {.documentation = ""};
    Tokenizer tokenizer = tokenizer_start(source, SYNTAX_GDSCRIPT);
    Buffer signature = {.arena = arena};
    const char *documentation = "";
    bool in_body = false, follows_member = false;
    int depth = 0;
    for (bool is_first = true;; is_first = false) {
        Token token = token_next(&tokenizer);
        if (token.starts_line && depth <= 0) {
            in_body = token.kind && !token_is_at_margin(&token);
            signature = (Buffer){.arena = arena};
        }
        if ((token.starts_line || !token.kind) && !in_body) {
            Comments comments = read_comments(arena, &token, is_first);
            if (follows_member && *comments.trailing)
                outline.members.items[outline.members.count - 1].documentation = comments.trailing;
            if (!outline.members.count && !*outline.documentation)
                outline.documentation = token.kind && !token_is(&token, "class_name extends @tool")
                                            ? comments.detached
                                            : comments.attached;
            if (*comments.attached && comments.attached != outline.documentation)
                documentation = comments.attached;
        }
        if (!token.kind)
            return outline;
        follows_member = false;
        depth = MAX_OF(depth + token_nesting(&token), 0);
        if (in_body)
            continue;
        add_token(&signature, &token);
        if (token_is(&token, ";"))
            signature = (Buffer){.arena = arena};
        if (depth || !token_is(&token, "var func signal enum const class"))
            continue;
        Token name = token_peek(&tokenizer);
        Declaration member = {.kind = kind_of(&token),
                              .name = name.kind == TOKEN_NAME ? span_copy(arena, name.text) : "",
                              .documentation = documentation,
                              .line = token.line};
        in_body = token_is(&token, "func class");
        read_declaration(&tokenizer, &signature, in_body, &member);
        VEC_PUSH(arena, &outline.members, member);
        signature = (Buffer){.arena = arena};
        documentation = "";
        follows_member = true;
    }
}
