#include "core/sort.h"

#include <stdlib.h>
#include <string.h>

enum { FEW_ITEMS = 1 << 14 };

// Both halves are sorted. The first moves to `spare`, and the second stays until it is overtaken.
static void merge_halves(char *items, char *spare, size_t count, size_t size, Comparison *compare) {
    const size_t half_bytes = count / 2 * size;
    const char *low = memcpy(spare, items, half_bytes), *low_end = spare + half_bytes;
    const char *high = items + half_bytes, *high_end = items + count * size;
    for (; low < low_end; items += size) {
        const char **next = high < high_end && compare(high, low) < 0 ? &high : &low;
        memcpy(items, *next, size);
        *next += size;
    }
}

static void merge_sort(char *items, char *spare, size_t count, size_t size, Comparison *compare) {
    if (count <= FEW_ITEMS) {
        qsort(items, count, size, compare);
        return;
    }
    const size_t half = count / 2;
#pragma omp task
    merge_sort(items, spare, half, size, compare);
#pragma omp task
    merge_sort(items + half * size, spare + half * size, count - half, size, compare);
#pragma omp taskwait
    merge_halves(items, spare, count, size, compare);
}

void sort_in_parallel(void *items, size_t count, size_t size, Comparison *compare) {
    char *spare = count > FEW_ITEMS ? malloc(count * size) : NULL;
    if (spare) {
#pragma omp parallel
#pragma omp single
        merge_sort(items, spare, count, size, compare);
    } else if (count > 0) {
        qsort(items, count, size, compare);
    }
    free(spare);
}

int compare_indices(const void *first, const void *second) {
    const int32_t a = *(const int32_t *)first, b = *(const int32_t *)second;
    return (a > b) - (a < b);
}

size_t sort_unique_indices(int32_t *indices, size_t count) {
    qsort(indices, count, sizeof *indices, compare_indices);
    size_t kept = 0;
    for (size_t k = 0; k < count; k++) {
        if (kept == 0 || indices[kept - 1] != indices[k]) {
            indices[kept++] = indices[k];
        }
    }
    return kept;
}
