// Quantities as people read them.
#pragma once

// Returned by value, so that a call can stand among printf's arguments.
typedef struct {
    char text[40];
} ShortText;

// "1.55 µm", "2.4 GHz": an SI prefix, at most `digits` significant digits, no trailing zeros.
ShortText format_quantity(double value, const char *unit, int digits);
// "1.8 GiB"
ShortText format_bytes(double bytes);
