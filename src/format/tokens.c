#include "format/tokens.h"

#include "base/utf8.h"

Tokenizer tokenizer_start(Span source, Syntax syntax)
{
    return (Tokenizer){syntax, utf8_without_bom(source), 1, false};
}

static bool is_name(char c)
{
    return is_word(c) || (unsigned char)c >= 0x80;
}

static size_t length_until(Span rest, const char *end)
{
    const char *found = span_find(rest, end);
    return found ? (size_t)(found - rest.data) : rest.length;
}

/* Of the comment that the text starts with, or 0. */
static size_t comment_length(Span rest, Syntax syntax)
{
    if (syntax != SYNTAX_C)
        return rest.data[0] == (syntax == SYNTAX_DATA ? ';' : '#') ? length_until(rest, "\n") : 0;
    if (span_starts_with(rest, "/*"))
        return MIN_OF(length_until(span_from(rest, 2), "*/") + 4, rest.length);
    return span_starts_with(rest, "//") ? length_until(rest, "\n") : 0;
}

static void take_lead(Tokenizer *tokenizer, Token *token)
{
    Span rest = tokenizer->rest;
    token->starts_line = !tokenizer->started;
    for (bool joined = false; rest.length;) {
        char c = rest.data[0];
        size_t length = is_blank(c) || c == '\\' ? 1 : comment_length(rest, tokenizer->syntax);
        if (!length)
            break;
        token->starts_line |= c == '\n' && !joined;
        tokenizer->line += length == 1 ? c == '\n' : span_count((Span){rest.data, length}, '\n');
        joined = c == '\\' || (joined && c != '\n');
        rest = span_from(rest, length);
    }
    token->lead = span_between(tokenizer->rest.data, rest.data);
    tokenizer->rest = rest;
    tokenizer->started = true;
}

static bool starts_with_quote(Span rest, Syntax syntax)
{
    return rest.length && (rest.data[0] == '"' || (rest.data[0] == '\'' && syntax != SYNTAX_DATA));
}

/* Gives the length with the quotes. One that is never closed takes the rest. */
static size_t take_string(Span rest, Syntax syntax, Span *content)
{
    bool triple = syntax != SYNTAX_DATA && rest.length >= 3 && rest.data[1] == rest.data[0] &&
                  rest.data[2] == rest.data[0];
    Span quote = {rest.data, triple ? 3 : 1};
    *content = span_from(rest, quote.length);
    for (size_t i = quote.length; i + quote.length <= rest.length; i++) {
        if (rest.data[i] == '\\') {
            i++;
        } else if (rest.data[i] == rest.data[0] &&
                   span_equal((Span){rest.data + i, quote.length}, quote)) {
            content->length = i - quote.length;
            return i + quote.length;
        }
    }
    return rest.length;
}

Token token_next(Tokenizer *tokenizer)
{
    Token token = {0};
    take_lead(tokenizer, &token);
    Span rest = tokenizer->rest;
    token.line = tokenizer->line;
    token.text = (Span){rest.data, 0};
    if (!rest.length)
        return token;

    char first = rest.data[0];
    Span unprefixed = span_from(rest, first == '&' || first == '^' || first == 'r');
    size_t length = 1;
    if (starts_with_quote(unprefixed, tokenizer->syntax)) {
        token.kind = TOKEN_STRING;
        length = rest.length - unprefixed.length +
                 take_string(unprefixed, tokenizer->syntax, &token.content);
        tokenizer->line += span_count(token.content, '\n');
    } else if (is_name(first) || first == '@') {
        token.kind = first == '@' ? TOKEN_ANNOTATION : is_digit(first) ? TOKEN_NUMBER : TOKEN_NAME;
        while (length < rest.length && is_name(rest.data[length]))
            length++;
    } else {
        token.kind = TOKEN_SYMBOL;
    }
    token.text.length = length;
    tokenizer->rest = span_from(rest, length);
    return token;
}

Token token_peek(const Tokenizer *tokenizer)
{
    Tokenizer ahead = *tokenizer;
    return token_next(&ahead);
}

bool token_is(const Token *token, const char *texts)
{
    if (!token->text.length)
        return false;
    for (const char *at = texts; (at = strchr(at, token->text.data[0])) && *at; at++) {
        if ((at == texts || at[-1] == ' ') && span_equal((Span){at, strcspn(at, " ")}, token->text))
            return true;
    }
    return false;
}

bool token_is_at_margin(const Token *token)
{
    return token->starts_line && (!token->lead.length || span_end(token->lead)[-1] == '\n');
}

int token_nesting(const Token *token)
{
    if (token->kind != TOKEN_SYMBOL)
        return 0;
    return token_is(token, "( [ {") ? 1 : token_is(token, ") ] }") ? -1 : 0;
}
