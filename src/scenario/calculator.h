// Evaluates expressions with muparser, and finds their dimensions.
#pragma once

#include "scenario/formula.h"

typedef struct Calculator Calculator;

typedef struct {
    Quantity quantity;
    Unit closing_unit; // as in Formula; its size is 0 where there is none
} Evaluation;

// NULL if memory ran out.
Calculator *calculator_create(void);
void calculator_free(Calculator *calculator);

// It borrows the name. NaN marks a faulty parameter, whose uses then fail without a complaint.
// False if memory ran out.
bool calculator_define(Calculator *calculator, const char *name, Quantity value);
bool calculator_evaluate(Calculator *calculator, const char *text, Evaluation *result,
                         Complaint *complaint);
