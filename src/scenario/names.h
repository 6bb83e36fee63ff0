// Names, which ignore case: comparing them, looking them up, and guessing what a typo meant.
#pragma once

#include <stdbool.h>
#include <stddef.h>

bool name_equals(const char *a, const char *b);
// The bytes of the letter, digit or underscore that `text` starts with, or 0.
size_t name_character(const char *text);
// Letters, digits, `_` and, after the first, `-`.
bool name_is_valid(const char *name);
// Whether `name` is among the words of `list`, which spaces separate. NULL is an empty list.
bool name_is_listed(const char *name, const char *list);

// Finds a number by its name in logarithmic time. It starts zeroed, and borrows the names.
typedef struct {
    void *root;
} NameIndex;

// False if memory ran out.
bool name_index_add(NameIndex *index, const char *name, size_t number);
bool name_index_find(const NameIndex *index, const char *name, size_t *number);
void name_index_free(NameIndex *index);

// The candidate nearest to `typed`, if any is near enough to be meant. Set only `typed`.
typedef struct {
    const char *typed, *best;
    size_t distance;
} Guess;

void guess_consider(Guess *guess, const char *candidate);
void guess_consider_index(Guess *guess, const NameIndex *index);
