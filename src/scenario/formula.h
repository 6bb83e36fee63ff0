// Turns an expression as people write it into one for muparser, which knows nothing of units,
// of case or of typeset signs. Each number and name becomes a variable: v0, v1, ...
#pragma once

#include "scenario/limits.h"
#include "scenario/mistakes.h"
#include "scenario/units.h"

typedef struct {
    long double value; // in SI units
    Powers powers;
    bool uses_pi; // so that, as a plain number, it may well be meant in radians
} Quantity;

// The values of [params]. A faulty one is NaN. Starts zeroed.
typedef struct {
    LIST(Quantity) values;
    NameIndex by_name;
} Symbols;

typedef struct {
    char text[16 * LIMIT_OPERANDS]; // `a # b` multiplies before all else, and applies a unit
    size_t length;
    Quantity operands[LIMIT_OPERANDS];
    size_t operand_count;
    // The unit that ends the expression, if it is the only thing in it with a dimension.
    Unit closing_unit;
} Formula;

// Circular functions get the size of a radian, `rad`, as their first argument.
bool formula_translate(const char *text, const Symbols *symbols, Formula *formula,
                       Complaint *complaint);
