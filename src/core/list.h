// A growing array of any type. It starts zeroed.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        __typeof__(Type) *items;                                                                   \
        size_t count, capacity;                                                                    \
    }

// Makes room for `extra` more items. False if memory ran out; the list is then unchanged.
#define LIST_RESERVE(list, extra)                                                                  \
    ((list)->items = list_grown((list)->items, &(list)->capacity, (list)->count + (extra),         \
                                sizeof(__typeof__(*(list)->items))),                               \
     (list)->items != NULL && (list)->capacity >= (list)->count + (extra))

// Appends one item. False if memory ran out.
#define LIST_PUSH(list, ...)                                                                       \
    (LIST_RESERVE(list, 1) && ((list)->items[(list)->count] = (__VA_ARGS__), ++(list)->count))

// Appends all items of another list. False if memory ran out.
#define LIST_APPEND(list, other)                                                                   \
    ((other)->count == 0 || (LIST_RESERVE(list, (other)->count) &&                                 \
                             (memcpy((list)->items + (list)->count, (other)->items,                \
                                     (other)->count * sizeof(__typeof__(*(list)->items))),         \
                              (list)->count += (other)->count)))

#define LIST_FREE(list)                                                                            \
    (free((list)->items), (list)->items = NULL, (list)->count = (list)->capacity = 0)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// The storage of a list with room for `needed` items, or the old storage if memory ran out.
void *list_grown(void *items, size_t *capacity, size_t needed, size_t item_size);
