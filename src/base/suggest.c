#include "base/suggest.h"

#include "base/path.h"
#include "base/text.h"

enum {
    MOST_SUGGESTIONS = 3,
    LONGEST_COMPARED = 160,
    UNRELATED = 1000,
};

typedef struct {
    const char *name;
    size_t score;
} Match;

size_t suggest_distance(const char *a, const char *b)
{
    size_t a_length = strlen(a), b_length = strlen(b);
    if (a_length > LONGEST_COMPARED || b_length > LONGEST_COMPARED)
        return UNRELATED;
    size_t rows[3][LONGEST_COMPARED + 1] = {{0}};
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            size_t cost = above[j - 1] + (to_lower(a[i - 1]) != to_lower(b[j - 1]));
            cost = MIN_OF(cost, MIN_OF(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost = MIN_OF(cost, two_above[j - 2] + 1);
            row[j] = cost;
        }
    }
    return rows[a_length % 3][b_length];
}

/* Lower is closer: a typing slip, then the right name in another folder, then a part of a name. */
static size_t score(Arena *scratch, const char *name, const char *candidate)
{
    const char *leaf = path_name(name), *candidate_leaf = path_name(candidate);
    size_t distance = suggest_distance(name, candidate);
    if (distance <= 1 + MIN_OF(strlen(leaf) / 4, (size_t)2))
        return distance;
    size_t leaf_distance = suggest_distance(leaf, candidate_leaf);
    if (leaf_distance <= MIN_OF(strlen(leaf) / 5, (size_t)2))
        return 10 + leaf_distance * 100 + distance;
    if (strlen(leaf) >= 3 && strstr(text_lower(scratch, candidate_leaf), text_lower(scratch, leaf)))
        return 500 + distance;
    /* One of a family, as corner_radius_all would be. */
    const char *last_word = strrchr(leaf, '_');
    if (last_word && last_word - leaf >= 6 &&
        strncmp(leaf, candidate_leaf, (size_t)(last_word - leaf) + 1) == 0)
        return 700 + distance;
    return UNRELATED;
}

static int compare_matches(const void *a, const void *b)
{
    const Match *left = a, *right = b;
    if (left->score != right->score)
        return left->score < right->score ? -1 : 1;
    return strcmp(left->name, right->name);
}

/* Up to three candidates that resemble the name, the closest first. */
static StringList suggest_nearest(Arena *arena, const char *name, const StringList *candidates)
{
    CLEANUP(arena_free) Arena scratch = {0};
    VEC(Match) matches = {0};
    VEC_EACH (candidate, candidates) {
        Match match = {*candidate, score(&scratch, name, *candidate)};
        if (match.score < UNRELATED)
            VEC_PUSH(&scratch, &matches, match);
    }
    VEC_SORT(&matches, compare_matches);
    StringList nearest = {0};
    VEC_EACH (match, &matches) {
        if (nearest.count < MOST_SUGGESTIONS && !string_list_has(&nearest, match->name))
            VEC_PUSH(arena, &nearest, match->name);
    }
    return nearest;
}

const char *suggest(Arena *arena, const char *name, const StringList *candidates,
                    const char *otherwise)
{
    StringList nearest = suggest_nearest(arena, name, candidates);
    if (!nearest.count)
        return otherwise;
    return text_format(arena, "did you mean '%s'?", string_list_join(arena, &nearest, "' or '"));
}
