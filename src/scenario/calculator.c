#include "scenario/calculator.h"

#include <math.h>
#include <muParserDLL.h>
#include <stdio.h>
#include <string.h>

// Dimensions are found by evaluating a formula again with one base unit rescaled by 2^STRETCH. That
// is exact, and so large that no term of a sum can hide.
enum { STRETCH = 64, UNIT_PRECEDENCE = 8 };

struct Calculator {
    muParserHandle_t parser;
    Symbols symbols;
    Formula formula;
    double variables[LIMIT_OPERANDS], radian;
};

static double product(double a, double b) {
    return a * b;
}

static double sine(double radian, double angle) {
    return sin(angle / radian);
}

static double cosine(double radian, double angle) {
    return cos(angle / radian);
}

static double tangent(double radian, double angle) {
    return tan(angle / radian);
}

static double arc_sine(double radian, double x) {
    return radian * asin(x);
}

static double arc_cosine(double radian, double x) {
    return radian * acos(x);
}

static double arc_tangent(double radian, double x) {
    return radian * atan(x);
}

static double bearing(double radian, double y, double x) {
    return radian * atan2(y, x);
}

static void define_functions(muParserHandle_t parser) {
    mupDefineOprt(parser, "#", product, UNIT_PRECEDENCE, muOPRT_ASCT_LEFT, false);
    mupDefineFun2(parser, "sin", sine, false);
    mupDefineFun2(parser, "cos", cosine, false);
    mupDefineFun2(parser, "tan", tangent, false);
    mupDefineFun2(parser, "asin", arc_sine, false);
    mupDefineFun2(parser, "acos", arc_cosine, false);
    mupDefineFun2(parser, "atan", arc_tangent, false);
    mupDefineFun3(parser, "atan2", bearing, false);
    mupDefineFun1(parser, "floor", floor, false);
    mupDefineFun1(parser, "ceil", ceil, false);
    mupDefineFun1(parser, "round", round, false);
}

Calculator *calculator_create(void) {
    Calculator *calculator = calloc(1, sizeof *calculator);
    if (!calculator) {
        return NULL;
    }
    calculator->parser = mupCreate(muBASETYPE_FLOAT);
    define_functions(calculator->parser);
    mupDefineVar(calculator->parser, "rad", &calculator->radian);
    for (int k = 0; k < LIMIT_OPERANDS; k++) {
        char name[16];
        snprintf(name, sizeof name, "v%d", k);
        mupDefineVar(calculator->parser, name, &calculator->variables[k]);
    }
    return calculator;
}

void calculator_free(Calculator *calculator) {
    if (calculator) {
        mupRelease(calculator->parser);
        LIST_FREE(&calculator->symbols.values);
        name_index_free(&calculator->symbols.by_name);
        free(calculator);
    }
}

bool calculator_define(Calculator *calculator, const char *name, Quantity value) {
    Symbols *symbols = &calculator->symbols;
    return LIST_PUSH(&symbols->values, value) &&
           name_index_add(&symbols->by_name, name, symbols->values.count - 1);
}

// The formula's value with one base unit rescaled, or none for BASE_COUNT.
static double evaluate_stretched(Calculator *calculator, BaseUnit base) {
    for (size_t k = 0; k < calculator->formula.operand_count; k++) {
        const Quantity *operand = &calculator->formula.operands[k];
        const int halves = base < BASE_COUNT ? operand->powers.halves[base] : 0;
        calculator->variables[k] = ldexp((double)operand->value, halves * STRETCH / 2);
    }
    calculator->radian = ldexp(1, base == BASE_RADIAN ? STRETCH : 0);
    return mupEval(calculator->parser);
}

// A result of power p in a base unit grows by 2^(p STRETCH). Any other growth means that the
// expression mixes dimensions. 0 shows no growth, and fits any dimension.
static bool find_power(Calculator *calculator, BaseUnit base, Quantity *result) {
    const double value = (double)result->value, stretched = evaluate_stretched(calculator, base);
    if (value == 0) {
        return stretched == 0;
    }
    const double halves = round(2 * log2(stretched / value) / STRETCH);
    if (!(fabs(halves) <= 16) ||
        fabs(ldexp(stretched, -(int)halves * STRETCH / 2) / value - 1) > 1e-11) {
        return false;
    }
    result->powers.halves[base] = (int8_t)halves;
    return true;
}

static bool find_powers(Calculator *calculator, Quantity *result, Complaint *complaint) {
    for (BaseUnit base = BASE_METRE; base < BASE_RADIAN; base++) {
        if (!find_power(calculator, base, result)) {
            return complain(complaint, "its terms differ in dimension; give each one its unit, "
                                       "which binds to the number or bracket before it");
        }
    }
    // In cos(2*pi/3), the plain number can only be in radians.
    const bool has_function = strstr(calculator->formula.text, "(rad,") != NULL;
    return find_power(calculator, BASE_RADIAN, result) || (result->uses_pi && has_function) ||
           complain(complaint, "an angle in an expression needs its unit, as in sin(30 deg)");
}

static bool evaluate_formula(Calculator *calculator, Quantity *result, Complaint *complaint) {
    const Formula *formula = &calculator->formula;
    const bool negated = formula->text[0] == '-';
    // Most values are one number, which needs no parser.
    if (strcmp(formula->text + negated, "v0") == 0) {
        *result = formula->operands[0];
        result->value = negated ? -result->value : result->value;
        return true;
    }
    mupSetExpr(calculator->parser, formula->text);
    *result = (Quantity){.value = evaluate_stretched(calculator, BASE_COUNT)};
    if (mupError(calculator->parser)) {
        return complain(complaint, "the expression is incomplete; check its operators, brackets "
                                   "and arguments");
    }
    for (size_t k = 0; k < formula->operand_count; k++) {
        result->uses_pi |= formula->operands[k].uses_pi;
    }
    return !isfinite(result->value) || find_powers(calculator, result, complaint);
}

bool calculator_evaluate(Calculator *calculator, const char *text, Evaluation *result,
                         Complaint *complaint) {
    if (!formula_translate(text, &calculator->symbols, &calculator->formula, complaint) ||
        !evaluate_formula(calculator, &result->quantity, complaint)) {
        return false;
    }
    result->closing_unit = calculator->formula.closing_unit;
    return isfinite((double)result->quantity.value) ||
           complain(complaint, "the result is not a finite number; look for a division by 0 or "
                               "the root of a negative number");
}
