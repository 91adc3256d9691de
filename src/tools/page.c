#include "tools/page.h"

enum {
    /* For the rest of the result. */
    RESERVED_BYTES = 2000,
};

Page page_start(int64_t offset, int64_t limit)
{
    return (Page){
        .offset = offset, .limit = limit, .bytes_left = CALL_RESULT_BYTES - RESERVED_BYTES};
}

bool page_reaches(Page *page)
{
    if (page->seen++ < page->offset)
        return false;
    page->truncated |= page->taken == page->limit;
    return !page->truncated;
}

bool page_takes(Page *page, size_t bytes)
{
    page->truncated |= page->taken && bytes >= page->bytes_left;
    if (page->truncated)
        return false;
    page->bytes_left -= MIN_OF(bytes + 1, page->bytes_left);
    page->taken++;
    return true;
}

int64_t page_next_offset(const Page *page)
{
    return page->offset + page->taken;
}
