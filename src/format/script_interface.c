#include "format/script_interface.h"

#include "base/hash.h"
#include "format/tokens.h"

/* These run when a resource is preloaded, and a constant can be computed from the result. */
#define LOAD_TIME_FUNCTIONS "_init _static_init _get _set _get_property_list"

typedef struct {
    Tokenizer tokenizer;
    Token token;
    int depth;
} Reader;

static size_t indentation(const Token *token)
{
    size_t length = 0;
    while (length < token->lead.length && *(span_end(token->lead) - length - 1) != '\n')
        length++;
    return length;
}

static bool at_statement(const Reader *reader)
{
    return !reader->token.kind || (reader->token.starts_line && reader->depth <= 0);
}

/* Folds the current token into the fingerprint, and moves on. */
static void take(Reader *reader, uint64_t *fingerprint)
{
    const Token *token = &reader->token;
    *fingerprint =
        fingerprint_mix(*fingerprint, span_fingerprint(token->text) +
                                          (token->starts_line ? indentation(token) + 1 : 0));
    reader->depth += token_nesting(token);
    reader->token = token_next(&reader->tokenizer);
}

static void take_function(Reader *reader, size_t own_indentation, uint64_t *fingerprint)
{
    take(reader, fingerprint);
    bool runs_at_load = token_is(&reader->token, LOAD_TIME_FUNCTIONS);
    while (!at_statement(reader) && (reader->depth > 0 || !token_is(&reader->token, ":")))
        take(reader, fingerprint);
    uint64_t body = 0;
    bool awaits = false, has_lambda = false;
    while (reader->token.kind &&
           (!at_statement(reader) || indentation(&reader->token) > own_indentation)) {
        awaits |= token_is(&reader->token, "await");
        has_lambda |= token_is(&reader->token, "func");
        take(reader, &body);
    }
    /* Callers must await a function that awaits, unless only a lambda in it does. */
    *fingerprint =
        fingerprint_mix(*fingerprint, runs_at_load || (awaits && has_lambda) ? body : awaits);
}

uint64_t script_interface_fingerprint(Span source)
{
    Reader reader = {tokenizer_start(source, SYNTAX_GDSCRIPT)};
    reader.token = token_next(&reader.tokenizer);
    uint64_t fingerprint = 1;
    while (reader.token.kind) {
        size_t own_indentation = indentation(&reader.token);
        if (token_is(&reader.token, "static"))
            take(&reader, &fingerprint);
        if (token_is(&reader.token, "func")) {
            take_function(&reader, own_indentation, &fingerprint);
            continue;
        }
        do
            take(&reader, &fingerprint);
        while (!at_statement(&reader));
    }
    return fingerprint;
}
