/* Myers' algorithm, on the lines between the texts' common start and common end. */
#include "base/diff.h"

#include "base/utf8.h"
#include "base/vec.h"

enum {
    CONTEXT_LINES = 2,
    LONGEST_LINE = 200,
    /* The search takes time and memory quadratic in this. A diff that long is cut anyway. */
    MOST_EDITS = 1000,
    COMPARED_BLOCK = 4096,
};

typedef VEC(Span) Lines;

typedef struct {
    char mark;
    Span text;
} DiffLine;

typedef VEC(DiffLine) DiffLines;

static bool starts_line(Span text, size_t offset)
{
    return offset == 0 || text.data[offset - 1] == '\n';
}

/* The length of the common start, less the lines that serve as context. */
static size_t skippable_start(Span a, Span b)
{
    size_t limit = MIN_OF(a.length, b.length), same = 0;
    while (same + COMPARED_BLOCK <= limit && !memcmp(a.data + same, b.data + same, COMPARED_BLOCK))
        same += COMPARED_BLOCK;
    while (same < limit && a.data[same] == b.data[same])
        same++;
    for (int lines = 0; same; same--) {
        if (starts_line(a, same) && lines++ == CONTEXT_LINES)
            break;
    }
    return same;
}

static size_t skippable_end(Span a, Span b)
{
    size_t limit = MIN_OF(a.length, b.length), same = 0;
    while (same + COMPARED_BLOCK <= limit &&
           !memcmp(span_end(a) - same - COMPARED_BLOCK, span_end(b) - same - COMPARED_BLOCK,
                   COMPARED_BLOCK))
        same += COMPARED_BLOCK;
    while (same < limit && a.data[a.length - same - 1] == b.data[b.length - same - 1])
        same++;
    /* Twice the context, because an inserted block may be matched a few lines further on. */
    for (int lines = 0; same && lines <= 2 * CONTEXT_LINES; same--)
        lines += a.data[a.length - same] == '\n';
    return same;
}

static Lines split_lines(Arena *arena, Span text)
{
    Lines lines = {0};
    while (text.length) {
        const char *start = text.data;
        span_take_until(&text, '\n');
        VEC_PUSH(arena, &lines, span_between(start, text.data));
    }
    return lines;
}

/* Row d holds, for each diagonal k = x - y from -d to d, the furthest x that d edits reach. */
static bool came_by_insertion(const int *previous, int d, int k)
{
    return k == -d || (k != d && previous[k - 1] < previous[k + 1]);
}

/* Fills the rows until both texts end or the edits run out. Gives the last row and diagonal. */
static int search(Arena *arena, const Lines *a, const Lines *b, int **rows, int *diagonal)
{
    int a_count = (int)a->count, b_count = (int)b->count;
    for (int d = 0;; d++) {
        int *row = rows[d] = ARENA_ARRAY(arena, int, 2 * (size_t)d + 1) + d;
        int furthest = -1;
        for (int k = -d; k <= d; k += 2) {
            int x = 0;
            if (d)
                x = came_by_insertion(rows[d - 1], d, k) ? rows[d - 1][k + 1]
                                                         : rows[d - 1][k - 1] + 1;
            while (x < a_count && x - k < b_count && span_equal(a->items[x], b->items[x - k]))
                x++;
            row[k] = x;
            if (x <= a_count && x - k <= b_count && 2 * x - k > furthest) {
                furthest = 2 * x - k;
                *diagonal = k;
            }
        }
        if (furthest == a_count + b_count || d == MOST_EDITS)
            return d;
    }
}

/* The lines in reverse. `complete` is false if the search stopped early. */
static DiffLines align(Arena *arena, const Lines *a, const Lines *b, bool *complete)
{
    int **rows = ARENA_ARRAY(arena, int *, MOST_EDITS + 1), k = 0;
    int d = search(arena, a, b, rows, &k), x = rows[d][k];
    *complete = x == (int)a->count && x - k == (int)b->count;

    DiffLines lines = {0};
    for (; d >= 0; d--) {
        bool inserted = d && came_by_insertion(rows[d - 1], d, k);
        int run_start = !d ? 0 : inserted ? rows[d - 1][k + 1] : rows[d - 1][k - 1] + 1;
        while (x > run_start)
            VEC_PUSH(arena, &lines, (DiffLine){' ', a->items[--x]});
        if (inserted)
            VEC_PUSH(arena, &lines, (DiffLine){'+', b->items[x - ++k]});
        else if (d) {
            VEC_PUSH(arena, &lines, (DiffLine){'-', a->items[--x]});
            k--;
        }
    }
    for (size_t i = 0; i < lines.count / 2; i++) {
        DiffLine swapped = lines.items[i];
        lines.items[i] = lines.items[lines.count - 1 - i];
        lines.items[lines.count - 1 - i] = swapped;
    }
    return lines;
}

static bool is_shown(const DiffLines *lines, size_t index)
{
    size_t end = MIN_OF(index + CONTEXT_LINES + 1, lines->count);
    for (size_t i = index - MIN_OF(index, (size_t)CONTEXT_LINES); i < end; i++) {
        if (lines->items[i].mark != ' ')
            return true;
    }
    return false;
}

static void add_line(Buffer *out, DiffLine line)
{
    Span text = span_take_until(&line.text, '\n');
    text.length -= text.length && text.data[text.length - 1] == '\r';
    Span shown = utf8_prefix(text, LONGEST_LINE);
    buffer_add_char(out, line.mark);
    buffer_add(out, shown);
    buffer_add_text(out, shown.length < text.length ? "…\n" : "\n");
}

const char *diff_unified(Arena *arena, const char *name, Span before, Span after, size_t most_bytes)
{
    if (span_equal(before, after))
        return "";
    size_t start = skippable_start(before, after);
    size_t old_line = 1 + span_count((Span){before.data, start}, '\n'), new_line = old_line;
    before = span_from(before, start);
    after = span_from(after, start);
    size_t end = skippable_end(before, after);
    before.length -= end;
    after.length -= end;

    CLEANUP(arena_free) Arena scratch = {0};
    Lines a = split_lines(&scratch, before), b = split_lines(&scratch, after);
    bool complete;
    DiffLines lines = align(&scratch, &a, &b, &complete);

    Buffer out = {.arena = arena};
    buffer_format(&out, "--- a/%s\n+++ b/%s\n", name, name);
    size_t i = 0;
    while (i < lines.count && out.length < most_bytes) {
        Buffer hunk = {.arena = &scratch};
        size_t old_count = 0, new_count = 0;
        for (; i < lines.count && is_shown(&lines, i) && out.length + hunk.length < most_bytes;
             i++) {
            add_line(&hunk, lines.items[i]);
            old_count += lines.items[i].mark != '+';
            new_count += lines.items[i].mark != '-';
        }
        if (hunk.length) {
            buffer_format(&out, "@@ -%zu,%zu +%zu,%zu @@\n", old_line - !old_count, old_count,
                          new_line - !new_count, new_count);
            buffer_add(&out, buffer_span(&hunk));
        } else {
            old_count = new_count = 1;
            i++;
        }
        old_line += old_count;
        new_line += new_count;
    }
    size_t omitted = 0;
    for (; i < lines.count; i++)
        omitted += lines.items[i].mark != ' ';
    if (omitted || !complete)
        buffer_format(&out, "… %s%zu more changed lines\n", complete ? "" : "over ", omitted);
    return buffer_text(&out);
}
