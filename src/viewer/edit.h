// One change to a scenario's text: sections that come or go, and keys with round values.
#pragma once

#include "core/format.h"
#include "scenario/limits.h"
#include "scenario/sections.h"

// A section's name that outlives its scenario. It is empty for none.
typedef struct {
    SectionKind kind;
    char name[LIMIT_NAME_BYTES + 1];
} SectionId;

// Starts zeroed.
typedef struct {
    LIST(char *) overrides;
    LIST(SectionId) added; // unless they are there already
    SectionId removed;
    bool failed; // memory ran out
} Edit;

// Lengths along x and y, or a single one, that a key holds now and is to hold.
typedef struct {
    const char *key;
    const double *old, *new;
    size_t count;
} LengthChange;

SectionId section_id(SectionKind kind, const char *name);
static inline SectionName section_name(const SectionId *id) {
    return (SectionName){id->kind, id->name};
}

void edit_add_section(Edit *edit, SectionName section);
// Takes over an override, which is NULL if memory ran out.
void edit_take_override(Edit *edit, char *override);
PRINTF_LIKE(4)
void edit_set(Edit *edit, SectionName section, const char *key, const char *format, ...);
// "-4, 0.5 um", in a unit that suits the scenario's domain.
void edit_set_lengths(Edit *edit, const Scenario *scenario, SectionName section, const char *key,
                      const double *lengths, size_t count);
// The same, but a length that uses a parameter keeps it: "gap" becomes "gap + 0.1 um".
void edit_change_lengths(Edit *edit, const Scenario *scenario, SectionKind kind,
                         const Section *section, LengthChange change);
// Likewise for the key `angle`, in radians.
void edit_change_angle(Edit *edit, const Scenario *scenario, SectionKind kind,
                       const Section *section, double old, double new);

// Gives the text of `base` with its own overrides and the edit written in, and frees the edit.
Status edit_finish(Edit *edit, const Scenario *base, char **text, Report *report);
