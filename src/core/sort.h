// Sorts long lists on all cores, and lists of indices.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef int Comparison(const void *first, const void *second);

// As qsort does.
void sort_in_parallel(void *items, size_t count, size_t size, Comparison *compare);

// A Comparison of int32_t.
int compare_indices(const void *first, const void *second);
// Sorts them and drops repeats. Returns how many are left.
size_t sort_unique_indices(int32_t *indices, size_t count);
