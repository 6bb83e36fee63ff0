#include "scenario/fingerprint.h"

#include <string.h>

// FNV-1a, with its offset basis mapped to 0.
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t count) {
    const uint64_t basis = 0xcbf29ce484222325, prime = 0x100000001b3;
    hash ^= basis;
    for (size_t k = 0; k < count; k++) {
        hash = (hash ^ ((const uint8_t *)bytes)[k]) * prime;
    }
    return hash ^ basis;
}

uint64_t hash_text(uint64_t hash, const char *text) {
    return hash_bytes(hash, text, strlen(text) + 1);
}

uint64_t hash_number(uint64_t hash, double number) {
    int exponent = 0;
    const double digits = round(ldexp(frexp(number, &exponent), 36));
    const double rounded = ldexp(digits, exponent - 36) + 0.0;
    return hash_bytes(hash, &rounded, sizeof rounded);
}

uint64_t hash_numbers(uint64_t hash, Numbers numbers) {
    for (size_t k = 0; k < numbers.count; k++) {
        hash = hash_number(hash, numbers.values[k]);
    }
    return hash;
}

uint64_t scenario_geometry_fingerprint(const Scenario *scenario) {
    return scenario->fingerprints[AFFECTS_MEDIA];
}

uint64_t scenario_fingerprint(const Scenario *scenario) {
    return scenario->fingerprints[AFFECTS_FIELDS];
}

uint64_t scenario_results_fingerprint(const Scenario *scenario) {
    uint64_t hash = scenario->fingerprints[AFFECTS_RESULTS];
    for (size_t k = 0; k < scenario->monitor_count; k++) {
        hash = hash_text(hash, scenario->monitors[k].section.name);
    }
    return hash;
}

uint64_t scenario_sweep_fingerprint(const Scenario *scenario) {
    return hash_numbers(scenario_results_fingerprint(scenario), scenario->sweep.values);
}
