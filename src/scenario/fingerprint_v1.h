// The hashes by which release 1's checkpoints name their scenes. Their values must never change.
#pragma once

#include "scenario/scenario.h"

// In checkpoint.h5, and in checkpoint.sweep.
uint64_t fingerprint_v1_of_fields(const Scenario *scenario);
uint64_t fingerprint_v1_of_results(const Scenario *scenario);
