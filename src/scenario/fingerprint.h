// Hashes that tell whether two scenarios describe the same scene. They guard --resume, and the
// sharing of media among a sweep's runs.
//
// Every key counts unless its row in the key table says otherwise: by its value in SI units, or by
// the contents of the file or the material that it names. Comments and the order of keys do not.
// Nor does a key at its default, so a key that is added later leaves stored fingerprints valid.
#pragma once

#include "scenario/scenario.h"

// Of the keys that affect the media.
uint64_t scenario_geometry_fingerprint(const Scenario *scenario);
// Of those that affect the fields and the measurements after a given step.
uint64_t scenario_fingerprint(const Scenario *scenario);
// Of those that affect a finished run's results, and of the monitors' names.
uint64_t scenario_results_fingerprint(const Scenario *scenario);
// The same with the sweep's values.
uint64_t scenario_sweep_fingerprint(const Scenario *scenario);

// Each adds to a hash, which may start at 0. Numbers are rounded to 36 bits, so that "1550 nm" and
// "1.55 um" are one.
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t count);
uint64_t hash_text(uint64_t hash, const char *text);
uint64_t hash_number(uint64_t hash, double number);
uint64_t hash_numbers(uint64_t hash, Numbers numbers);

// Of numbers of any type.
#define HASH_OF(...)                                                                               \
    hash_numbers(0, (Numbers){(const double[]){__VA_ARGS__},                                       \
                              sizeof((const double[]){__VA_ARGS__}) / sizeof(double)})
