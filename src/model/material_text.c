#include "model/material_text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

ShortText terms_text(const Material *material) {
    ShortText text;
    if (material->response_count == 0) {
        snprintf(text.text, sizeof text.text, "a constant ε = %.5g", material->epsilon);
    } else {
        snprintf(text.text, sizeof text.text, "%zu pole%s", material->response_count,
                 material->response_count == 1 ? "" : "s");
    }
    return text;
}

ShortText error_text(const char *before, double share, const char *quantity) {
    ShortText text = {""};
    if (share > 0) {
        snprintf(text.text, sizeof text.text, share < 0.995 ? "%s%.2g%% in %s" : "%s%.0f%% in %s",
                 before, 100 * fmax(share, 1e-6), quantity);
    }
    return text;
}

ShortText index_text(double complex epsilon) {
    const double complex index = csqrt(__builtin_complex(creal(epsilon), fmax(cimag(epsilon), 0)));
    ShortText text;
    snprintf(text.text, sizeof text.text, "%.4g + %.4gi", creal(index), fabs(cimag(index)));
    return text;
}

ListText band_text(Band band, bool optical) {
    const ShortText from = format_spectral(optical ? band.high : band.low, optical);
    const ShortText to = format_spectral(optical ? band.low : band.high, optical);
    const bool differ = strcmp(from.text, to.text) != 0;
    ListText text;
    snprintf(text.text, sizeof text.text, "%s%s%s", from.text, differ ? " to " : "",
             differ ? to.text : "");
    return text;
}
