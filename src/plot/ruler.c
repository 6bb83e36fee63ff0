#include "plot/ruler.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Below this, relative differences are noise and absolute values count as zero.
static const double RESOLUTION = 1e-6, TINY = 1e-100;
static const double SLACK = 1e-9, MOST_STEPS = 10;

static bool is_angle(const char *unit) {
    return strcmp(unit, "°") == 0;
}

static bool is_logarithmic(const char *unit) {
    return strncmp(unit, "dB", 2) == 0;
}

static bool takes_prefix(const char *unit) {
    return unit[0] != '\0' && !is_angle(unit) && !is_logarithmic(unit);
}

static double magnitude(Interval span) {
    return fmax(fabs(span.low), fabs(span.high));
}

static Interval widened(Interval span) {
    if (span.low > span.high || magnitude(span) < TINY) {
        return (Interval){-1, 1};
    }
    const double margin = span.high - span.low < RESOLUTION * magnitude(span) ? 0.1 : 0;
    return (Interval){span.low - margin * magnitude(span), span.high + margin * magnitude(span)};
}

// The smallest round step of at least `least`.
static double round_step(double least, const char *unit) {
    if (is_angle(unit) && least > 20) {
        return 45 * exp2(fmax(ceil(log2(least / 45)), 0));
    }
    const double decade = pow(10, floor(log10(least))), lead = least / decade - SLACK;
    return decade * (lead <= 1 ? 1 : lead <= 2 ? 2 : lead <= 5 ? 5 : 10);
}

// "10⁻⁶"
static ShortText power_of_ten(int exponent) {
    static const char *const RAISED[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    const int size = exponent < 0 ? -exponent : exponent;
    ShortText result;
    snprintf(result.text, sizeof result.text, "10%s%s%s%s", exponent < 0 ? "⁻" : "",
             size > 99 ? RAISED[size / 100 % 10] : "", size > 9 ? RAISED[size / 10 % 10] : "",
             RAISED[size % 10]);
    return result;
}

static void choose_unit(Ruler *ruler, const char *label, const char *unit) {
    enum { LARGEST_PREFIX = 18 };
    const double size = magnitude(ruler->span);
    const int exponent = prefix_exponent(size * (1 + SLACK), unit);
    const bool prefixed = takes_prefix(unit) && abs(exponent) <= LARGEST_PREFIX;
    const bool plain = !prefixed && size >= 1e-3 && size < 1e5;
    ruler->multiple = plain ? 1 : pow(10, exponent);
    char *title = ruler->title;
    if (prefixed) {
        const ShortText one = format_quantity(ruler->multiple, unit, 1);
        snprintf(title, sizeof ruler->title, "%s (%s)", label, one.text + strlen("1 "));
    } else if (!plain) {
        snprintf(title, sizeof ruler->title, "%s (%s%s%s)", label, power_of_ten(exponent).text,
                 unit[0] ? " " : "", unit);
    } else {
        snprintf(title, sizeof ruler->title, unit[0] ? "%s (%s)" : "%s%s", label, unit);
    }
}

Ruler ruler_create(const char *label, const char *unit, Interval span, double room) {
    Ruler ruler = {.span = widened(span)};
    ruler.step =
        round_step((ruler.span.high - ruler.span.low) / fmin(fmax(room, 2), MOST_STEPS), unit);
    const double first = ceil(ruler.span.low / ruler.step - SLACK);
    ruler.first = first * ruler.step;
    ruler.count = (int)(floor(ruler.span.high / ruler.step + SLACK) - first) + 1;
    choose_unit(&ruler, label, unit);
    return ruler;
}

ShortText ruler_tick_text(const Ruler *ruler, int index) {
    const double steps = round(ruler_tick(ruler, index) / ruler->step);
    const double step = ruler->step / ruler->multiple;
    const int decimals = (int)fmin(fmax(ceil(-log10(step) - SLACK), 0), 12);
    ShortText result;
    snprintf(result.text, sizeof result.text, "%s%.*f", steps < 0 ? "−" : "", decimals,
             fabs(steps * step));
    return result;
}

ShortText value_text(double value, const char *unit, int digits) {
    const char *sign = value < 0 ? "−" : "";
    ShortText result;
    if (takes_prefix(unit)) {
        snprintf(result.text, sizeof result.text, "%s%.32s", sign,
                 format_quantity(fabs(value), unit, digits).text);
    } else {
        snprintf(result.text, sizeof result.text, "%s%.*g%s%s", sign, digits, fabs(value),
                 is_logarithmic(unit) ? " " : "", unit);
    }
    return result;
}
