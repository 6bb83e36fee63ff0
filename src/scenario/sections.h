// Adds whole sections to a scenario's text and removes them, and leaves the rest as it was.
#pragma once

#include "scenario/keys.h"

typedef struct {
    SectionKind kind;
    const char *name;
} SectionName;

// The text must be readable. The last two give NULL if memory ran out; the caller frees the result.
bool text_has_section(const char *text, SectionName section);
// An empty section, after those of its kind.
char *text_with_section(const char *text, SectionName section);
// The lines from its title to its last key go.
char *text_without_section(const char *text, SectionName section);
