#include <stdlib.h>

#include "cli/commands.h"

static void print_all(bool markdown)
{
    if (!markdown)
        puts("{\"tools\":[");
    for (size_t i = 0; i < tool_count; i++) {
        if (markdown)
            fputs(tool_documents[i].markdown, stdout);
        else
            printf("%s%s\n", tool_documents[i].json, i + 1 < tool_count ? "," : "");
    }
    if (!markdown)
        printf("],\"errorCodes\":%s}\n", error_code_meanings);
}

int command_schema(Arena *arena, const Policy *policy, const StringList *words)
{
    (void)policy;
    const char *name = NULL, *format = "json";
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        if (text_equal(word, "--format") && i + 1 < words->count)
            format = words->items[++i];
        else if (text_starts_with(word, "--format="))
            format = word + strlen("--format=");
        else if (!name && *word != '-')
            name = word;
        else
            return usage_error("expected: schema [TOOL] [--format json|markdown]");
    }
    bool markdown = text_equal(format, "markdown");
    if (!markdown && !text_equal(format, "json"))
        return usage_error("--format takes json or markdown");
    if (!name) {
        print_all(markdown);
        return EXIT_SUCCESS;
    }
    const char *problem;
    const Tool *tool = policy_find_tool(arena, &(Policy){0}, name, &problem);
    if (!tool)
        return usage_error(problem);
    const ToolDocuments *documents = &tool_documents[tool - tools];
    puts(markdown ? documents->markdown : documents->json);
    return EXIT_SUCCESS;
}
