/* Takes one page out of a long list, by count and by size. */
#pragma once

#include "base/call.h"

typedef struct {
    int64_t offset;
    int64_t limit;
    size_t bytes_left;
    int64_t seen;
    int64_t taken;
    /* An item was left out at the end. */
    bool truncated;
} Page;

Page page_start(int64_t offset, int64_t limit);
/* Call it once for each item, in order. True if the item is on the page, size permitting. */
bool page_reaches(Page *page);
/* For an item that the page reaches, given its size as JSON. The first always fits. */
bool page_takes(Page *page, size_t bytes);
int64_t page_next_offset(const Page *page);
