#include "format/script_header.h"

#include "format/tokens.h"

ScriptHeader script_header_read(Arena *arena, Span source)
{
    ScriptHeader header = {0};
    Tokenizer tokenizer = tokenizer_start(source, SYNTAX_GDSCRIPT);
    Token annotation = {0}, previous = {0};
    bool abstract_pending = false;

    /* The declarations come before any member, so the first other name ends the header. */
    for (Token token; (token = token_next(&tokenizer)).kind; previous = token) {
        bool is_string = token.kind == TOKEN_STRING;
        if (token.kind == TOKEN_ANNOTATION) {
            annotation = token;
            header.is_tool |= token_is(&token, "@tool");
            abstract_pending |= token_is(&token, "@abstract");
        } else if (token_is(&previous, "class_name")) {
            header.class_name = token.kind == TOKEN_NAME ? span_copy(arena, token.text) : NULL;
        } else if (token_is(&previous, "extends")) {
            if (is_string)
                header.base_path = span_copy(arena, token.content);
            else
                header.base_class = span_copy(arena, token.text);
            Token next = token_peek(&tokenizer);
            header.extends_inner_class = token_is(&next, ".");
        } else if (is_string && token_is(&previous, "(") && token_is(&annotation, "@icon")) {
            header.icon = span_copy(arena, token.content);
        } else if (token_is(&token, "class_name extends")) {
            header.is_abstract |= abstract_pending;
        } else if (token.kind == TOKEN_NAME && !token_is(&previous, ".")) {
            break;
        }
    }
    return header;
}
