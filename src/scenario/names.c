#include "scenario/names.h"

#include <ctype.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unicase.h>
#include <unictype.h>
#include <unistr.h>

#include "scenario/limits.h"
#include "scenario/text.h"

static ucs4_t next_in_lower_case(const char **text) {
    const ucs4_t character = text_next_character(text);
    return character < 0x80 ? (ucs4_t)tolower((int)character) : uc_tolower(character);
}

static int compare_names(const char *a, const char *b) {
    for (;;) {
        for (; *a == *b && (signed char)*a > 0; a++) {
            b++;
        }
        const ucs4_t left = next_in_lower_case(&a), right = next_in_lower_case(&b);
        if (left != right || left == 0) {
            return (left > right) - (left < right);
        }
    }
}

bool name_equals(const char *a, const char *b) {
    return compare_names(a, b) == 0;
}

size_t name_character(const char *text) {
    const char *end = text;
    const ucs4_t character = text_next_character(&end);
    return character == '_' || uc_is_alnum(character) ? (size_t)(end - text) : 0;
}

bool name_is_valid(const char *name) {
    size_t length = name_character(name);
    for (size_t step = length; step > 0; length += step) {
        step = name[length] == '-' ? 1 : name_character(name + length);
    }
    return length > 0 && length <= LIMIT_NAME_BYTES && name[length] == '\0';
}

bool name_is_listed(const char *name, const char *list) {
    const size_t length = strlen(name);
    while (list && *list) {
        const size_t word = strcspn(list, " ");
        if (word == length && strncasecmp(list, name, length) == 0) {
            return true;
        }
        list += word + (list[word] == ' ');
    }
    return false;
}

typedef struct {
    const char *name;
    size_t number;
} Numbered;

static int compare_numbered(const void *a, const void *b) {
    return compare_names(((const Numbered *)a)->name, ((const Numbered *)b)->name);
}

bool name_index_add(NameIndex *index, const char *name, size_t number) {
    Numbered *item = malloc(sizeof *item);
    if (!item) {
        return false;
    }
    *item = (Numbered){name, number};
    Numbered *const *stored = tsearch(item, &index->root, compare_numbered);
    if (!stored || *stored != item) {
        free(item);
    }
    return stored != NULL;
}

bool name_index_find(const NameIndex *index, const char *name, size_t *number) {
    Numbered *const *stored = tfind(&(Numbered){.name = name}, &index->root, compare_numbered);
    if (stored && number) {
        *number = (*stored)->number;
    }
    return stored != NULL;
}

void name_index_free(NameIndex *index) {
    tdestroy(index->root, free);
    index->root = NULL;
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// The fewest insertions, deletions, replacements and swaps of neighbours that turn a into b.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t rows[3][LIMIT_NAME_BYTES + 1];
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            row[j] = least(least(above[j], row[j - 1]) + 1,
                           above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1])) {
                row[j] = least(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

void guess_consider(Guess *guess, const char *candidate) {
    const size_t typed = strlen(guess->typed), length = strlen(candidate);
    if (typed > LIMIT_NAME_BYTES || length > LIMIT_NAME_BYTES) {
        return;
    }
    const size_t allowed = least((typed + 1) / 3, 3), shared = least(typed, length);
    const bool abbreviates = shared >= 3 && strncasecmp(guess->typed, candidate, shared) == 0;
    if (!abbreviates && typed + length - 2 * shared > allowed) {
        return;
    }
    const size_t distance = edit_distance(guess->typed, typed, candidate, length);
    if ((abbreviates || distance <= allowed) && (!guess->best || distance < guess->distance)) {
        guess->best = candidate;
        guess->distance = distance;
    }
}

static void consider_node(const void *node, VISIT visit, void *guess) {
    if (visit == postorder || visit == leaf) {
        guess_consider(guess, (*(Numbered *const *)node)->name);
    }
}

void guess_consider_index(Guess *guess, const NameIndex *index) {
    twalk_r(index->root, consider_node, guess);
}
