#include "core/list.h"

enum { FIRST_CAPACITY = 8 };

void *list_grown(void *items, size_t *capacity, size_t needed, size_t item_size) {
    if (items && needed <= *capacity) {
        return items;
    }
    const size_t doubled = *capacity > 0 ? 2 * *capacity : FIRST_CAPACITY;
    const size_t wanted = needed > doubled ? needed : doubled;
    void *grown = reallocarray(items, wanted, item_size);
    if (!grown) {
        return items;
    }
    *capacity = wanted;
    return grown;
}
