// A source or a shape that can be dragged, and the overrides that move it.
#pragma once

#include "render/camera.h"

enum { MOST_HANDLE_KEYS = 2 };

// It points into a scenario.
typedef struct {
    const char *kind; // "source" or "shape"; NULL for no handle
    const Section *section;
    const Shape *shape; // NULL for a source
    size_t key_count;   // a line or a box by its corners has two places, and all else one
    const char *keys[MOST_HANDLE_KEYS];
    double places[MOST_HANDLE_KEYS][AXES_3D];
} Handle;

// The nearest source within `reach` metres of a point on the slice, as the slice shows it, or else
// the topmost shape there.
Handle handle_at(const Scenario *scenario, const Grid *grid, Slice slice,
                 const double point[AXES_3D], double reach);

// Whether the first `length` bytes of a value name one of the scenario's parameters.
bool text_uses_parameter(const Scenario *scenario, const char *item, size_t length);

// The override that moves one of the handle's places, or NULL if memory ran out. A coordinate that
// uses a parameter keeps it: "gap" becomes "gap + 120 nm". The caller frees the result.
char *handle_override(const Handle *handle, const Scenario *scenario, size_t key,
                      const double shift[AXES_3D]);
