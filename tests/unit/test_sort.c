// The parallel sort, against qsort.
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "core/sort.h"

static int compare(const void *first, const void *second) {
    return *(const int *)first - *(const int *)second;
}

static void lists_of_any_length_are_sorted(void **state) {
    (void)state;
    enum { MOST = 100001 };
    static int own[MOST], expected[MOST];
    for (size_t count = MOST; count > 0; count /= 3) {
        for (size_t k = 0; k < count; k++) {
            own[k] = expected[k] = (int)(k * 2654435761U % 30011);
        }
        sort_in_parallel(own, count, sizeof *own, compare);
        qsort(expected, count, sizeof *expected, compare);
        assert_memory_equal(own, expected, count * sizeof *own);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(lists_of_any_length_are_sorted)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
