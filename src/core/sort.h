// Sorts long lists on all cores.
#pragma once

#include <stddef.h>

typedef int Comparison(const void *first, const void *second);

// As qsort does.
void sort_in_parallel(void *items, size_t count, size_t size, Comparison *compare);
