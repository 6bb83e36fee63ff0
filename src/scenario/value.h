// The text after a key's `=`, understood as the key table says.
#pragma once

#include "core/pool.h"
#include "scenario/calculator.h"
#include "scenario/keys.h"

enum { VALUE_MOST_WORDS = 2 };

typedef struct {
    const char *text;
    const double *numbers;       // in SI units; a wavelength has become a frequency
    size_t count;                // of numbers; 0 where a word stands instead
    Dimension dimension;         // of the last number, as it was written
    int words[VALUE_MOST_WORDS]; // places in the key's words; a lone word fills both
} Value;

// The pool owns the numbers.
bool value_parse(const Key *key, const char *text, Calculator *calculator, Pool *pool, Value *value,
                 Complaint *complaint);
// A parameter's value: one quantity of any dimension.
bool value_parse_quantity(const char *text, Calculator *calculator, Quantity *quantity,
                          Complaint *complaint);
// "2 GHz", "30°", "1.5"
Phrase value_phrase(double number, Dimension dimension);

// The bytes of a list's first item, which ends at a comma outside brackets.
size_t value_item_length(const char *text);
