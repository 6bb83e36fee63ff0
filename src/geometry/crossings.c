#include "geometry/crossings.h"

enum { SHORT_LIST = 8 };

static int compare_crossings(const void *first, const void *second) {
    const double a = ((const Crossing *)first)->at, b = ((const Crossing *)second)->at;
    return (a > b) - (a < b);
}

// Most lists are short, where an insertion sort is much the quicker.
void crossings_sort(Crossings *crossings) {
    Crossing *items = crossings->list.items;
    if (crossings->list.count > SHORT_LIST) {
        qsort(items, crossings->list.count, sizeof *items, compare_crossings);
        return;
    }
    for (size_t k = 1; k < crossings->list.count; k++) {
        for (size_t n = k; n > 0 && items[n].at < items[n - 1].at; n--) {
            const Crossing earlier = items[n];
            items[n] = items[n - 1];
            items[n - 1] = earlier;
        }
    }
}

bool crossings_next_span(const Crossings *crossings, size_t *next, double *from, double *to) {
    for (int winding = 0; *next < crossings->list.count;) {
        const Crossing *crossing = &crossings->list.items[(*next)++];
        *from = winding == 0 ? crossing->at : *from;
        *to = crossing->at;
        winding += crossing->winding;
        if (winding == 0 && *to > *from) {
            return true;
        }
    }
    return false;
}
