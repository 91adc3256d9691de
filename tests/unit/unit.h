/* What the unit tests share. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/call.h"

/* Each test gets `arena` and a `call` on it, which are released after it. */
static Arena arena;
static Call call;

static inline int begin_test(void **state)
{
    (void)state;
    call_begin(&call, &arena);
    return 0;
}

static inline int end_test(void **state)
{
    (void)state;
    call_end(&call);
    arena_free(&arena);
    return 0;
}

#define TEST(name) static void name(void **state __attribute__((unused)))
#define RUN(name) cmocka_unit_test_setup_teardown(name, begin_test, end_test)

#define assert_span_is(span, text) assert_string_equal(span_copy(&arena, span), text)
#define assert_contains(text, part) assert_string_equal(strstr(text, part) ? (part) : (text), part)
