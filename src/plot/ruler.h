// A ruler is the scale of an axis. Its ticks are round numbers, counted in an engineering unit.
#pragma once

#include <math.h>

#include "core/format.h"

typedef struct {
    double low, high;
} Interval;

#define EMPTY_INTERVAL ((Interval){INFINITY, -INFINITY})

// Grows to hold the value, if that is finite.
static inline void interval_add(Interval *interval, double value) {
    if (isfinite(value)) {
        interval->low = value < interval->low ? value : interval->low;
        interval->high = value > interval->high ? value : interval->high;
    }
}

typedef struct {
    Interval span;      // never empty
    double first, step; // of the ticks
    int count;
    double multiple; // what the ticks' numbers count in
    char title[128]; // "Wavelength (µm)"
} Ruler;

// About `room` ticks or fewer. A span that is empty or a single value is widened.
Ruler ruler_create(const char *label, const char *unit, Interval span, double room);

static inline double ruler_tick(const Ruler *ruler, int index) {
    return ruler->first + index * ruler->step;
}

// From 0 at the low end to 1 at the high end.
static inline double ruler_share(const Ruler *ruler, double value) {
    return (value - ruler->span.low) / (ruler->span.high - ruler->span.low);
}

ShortText ruler_tick_text(const Ruler *ruler, int index);
// A value with its unit, which gets a prefix only if it takes one: "3.2 mV/m", "−12.5 dB", "90°".
ShortText value_text(double value, const char *unit, int digits);
