// Phrases for the notes on materials.
#pragma once

#include <complex.h>

#include "core/format.h"
#include "scenario/material.h"

// Above this, in Hz, messages give wavelengths.
static const double LOWEST_OPTICAL_FREQUENCY = 1e12;

// "2 poles", or "a constant ε = 2.25"
ShortText terms_text(const Material *material);
// ", 0.2% in loss", or nothing for an error of 0.
ShortText error_text(const char *before, double share, const char *quantity);
// The root of ε: "1.5 + 0.02i"
ShortText index_text(double complex epsilon);
// "450 nm to 900 nm", or one of them if they read alike.
ListText band_text(Band band, bool optical);
