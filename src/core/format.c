#include "core/format.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/constants.h"
#include "core/list.h"

static double rounded(double value, int digits) {
    const double last_digit = pow(10, floor(log10(fabs(value))) - digits + 1);
    return round(value / last_digit) * last_digit;
}

// The powers of ten from one prefix to the next.
static int prefix_step(const char *unit) {
    return strcmp(unit, "m³") == 0 ? 9 : strcmp(unit, "m²") == 0 ? 6 : 3;
}

int prefix_exponent(double size, const char *unit) {
    const int step = prefix_step(unit);
    return step * (int)floor((log10(size) + (step - 3)) / step + 1e-12);
}

ShortText format_quantity(double value, const char *unit, int digits) {
    static const char *const prefixes[] = {"a", "f", "p", "n", "µ", "m", "",
                                           "k", "M", "G", "T", "P", "E"};
    enum { NO_PREFIX = 6 };
    ShortText result;
    const double shown = isnormal(value) ? rounded(value, digits) : value;
    const int exponent = isnormal(shown) ? prefix_exponent(fabs(shown), unit) : 0;
    const int group = exponent / prefix_step(unit);
    if (abs(group) > NO_PREFIX) {
        snprintf(result.text, sizeof result.text, "%.*g %s", digits, value, unit);
    } else {
        snprintf(result.text, sizeof result.text, "%.*g %s%s", digits < 3 ? 3 : digits,
                 shown / pow(10, exponent), prefixes[group + NO_PREFIX], unit);
    }
    return result;
}

ShortText format_spectral(double frequency, bool optical) {
    return optical ? format_quantity(SPEED_OF_LIGHT / frequency, "m", 3)
                   : format_quantity(frequency, "Hz", 3);
}

ListText format_lengths(const double *lengths, int count, int digits) {
    ListText result;
    snprintf(result.text, sizeof result.text, "%s, %s%s%s",
             format_quantity(lengths[0], "m", digits).text,
             format_quantity(lengths[1], "m", digits).text, count > 2 ? ", " : "",
             count > 2 ? format_quantity(lengths[2], "m", digits).text : "");
    return result;
}

ShortText format_bytes(double bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < COUNT_OF(units); unit++) {
        bytes /= 1024;
    }
    ShortText result;
    snprintf(result.text, sizeof result.text, "%.3g %s", bytes, units[unit]);
    return result;
}
