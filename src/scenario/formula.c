#include "scenario/formula.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/constants.h"
#include "scenario/text.h"

#define CIRCULAR_FUNCTIONS "sin cos tan asin acos atan atan2"
#define OTHER_FUNCTIONS "sqrt exp ln log10 abs min max floor ceil round sinh cosh tanh"

typedef enum { AFTER_OPERATOR, AFTER_NUMBER, AFTER_OPERAND, AFTER_UNIT } Place;

typedef struct {
    const char *next;
    const Symbols *symbols;
    Formula *formula;
    Complaint *complaint;
    Place place;
    size_t dimensioned; // operands and units so far
} Lexer;

typedef struct {
    char text[LIMIT_NAME_BYTES + 8];
    size_t length;
} Word;

// The name at `text`, and up to `parts` - 1 more that `joint` joins to it.
static Word word_at(const char *text, char joint, size_t parts) {
    Word word = {0};
    while (word.length <= LIMIT_NAME_BYTES) {
        const char *next = text + word.length;
        const bool joins = parts > 1 && *next == joint && name_character(next + 1) > 0;
        const size_t step = joins ? 1 : name_character(next);
        if (step == 0) {
            break;
        }
        parts -= joins;
        word.length += step;
    }
    memcpy(word.text, text, word.length);
    return word;
}

static bool too_long(const Lexer *lexer) {
    return complain(lexer->complaint,
                    "the expression is longer than the limit of %d terms; name parts of it in "
                    "[params]",
                    LIMIT_OPERANDS);
}

static bool emit(Lexer *lexer, const char *text, Place place) {
    Formula *formula = lexer->formula;
    if (formula->length + strlen(text) >= sizeof formula->text) {
        return too_long(lexer);
    }
    formula->length = (size_t)(stpcpy(formula->text + formula->length, text) - formula->text);
    formula->closing_unit = (Unit){0};
    lexer->place = place;
    return true;
}

static bool emit_operand(Lexer *lexer, Quantity operand, Place place) {
    Formula *formula = lexer->formula;
    if (formula->operand_count == LIMIT_OPERANDS) {
        return too_long(lexer);
    }
    char name[32];
    snprintf(name, sizeof name, "v%zu", formula->operand_count);
    formula->operands[formula->operand_count++] = operand;
    lexer->dimensioned += dimension_of(operand.powers) != DIMENSION_NONE;
    return emit(lexer, name, place);
}

static const Quantity *parameter(const Lexer *lexer, const char *name) {
    size_t number = 0;
    const bool found = name_index_find(&lexer->symbols->by_name, name, &number);
    return found ? &lexer->symbols->values.items[number] : NULL;
}

static bool read_number(Lexer *lexer) {
    if (lexer->place != AFTER_OPERATOR) {
        return complain(lexer->complaint, "a comma or an operator is missing before '%s'",
                        phrase_excerpt(lexer->next).text);
    }
    // To strtold, 0x5 would be hexadecimal.
    const bool lone_zero = strncasecmp(lexer->next, "0x", 2) == 0;
    char *end = NULL;
    const long double value = lone_zero ? 0 : strtold(lexer->next, &end);
    lexer->next = lone_zero ? lexer->next + 1 : end;
    return emit_operand(lexer, (Quantity){.value = value}, AFTER_NUMBER);
}

static bool apply_unit(Lexer *lexer, Unit unit) {
    Formula *formula = lexer->formula;
    const Quantity size = {.value = unit.size, .powers = dimension_facts(unit.dimension)->powers};
    if (lexer->place == AFTER_NUMBER) {
        Quantity *number = &formula->operands[formula->operand_count - 1];
        *number = (Quantity){.value = number->value * size.value, .powers = size.powers};
        lexer->dimensioned++;
        lexer->place = AFTER_UNIT;
    } else if (!emit(lexer, " # ", AFTER_OPERATOR) || !emit_operand(lexer, size, AFTER_UNIT)) {
        return false;
    }
    formula->closing_unit = lexer->dimensioned == 1 ? unit : (Unit){0};
    return true;
}

// After a number a name is a unit, so parameters may be called m, s or a. That misleads only where
// the parameter would fit as well, or the unit is spelled loosely, as in `2 a`.
static bool may_mean_parameter(const Lexer *lexer, const char *name, Unit unit) {
    const Quantity *namesake = parameter(lexer, name);
    if (!namesake) {
        return false;
    }
    const Dimension dimension = dimension_of(namesake->powers);
    if (dimension == unit.dimension) {
        return (double)namesake->value != (double)unit.size;
    }
    return dimension == DIMENSION_LENGTH && name_is_listed(name, "a h w") && islower(*name);
}

// `A m` and `V m` are the only units written as two words.
static bool makes_moment(const Lexer *lexer, Unit unit) {
    const Dimension before = lexer->formula->closing_unit.dimension;
    return unit.dimension == DIMENSION_LENGTH &&
           (before == DIMENSION_CURRENT || before == DIMENSION_VOLTAGE);
}

static bool read_unit(Lexer *lexer) {
    Unit unit = {0};
    Word word = word_at(lexer->next, '/', 2);
    word = word.length > 0 ? word : (Word){"°", strlen("°")};
    UnitMatch match = unit_find(word.text, &unit);
    if (match == UNIT_UNKNOWN) {
        word = word_at(lexer->next, '/', 1);
        match = unit_find(word.text, &unit);
    }
    lexer->next += word.length;
    if (match == UNIT_AMBIGUOUS) {
        return complain(lexer->complaint,
                        "the case of '%s' matters: m is milli and M mega, s a second and S a "
                        "siemens",
                        word.text);
    }
    if (match == UNIT_FOUND && may_mean_parameter(lexer, word.text, unit)) {
        return complain(lexer->complaint,
                        "'%s' is both a unit and a parameter; put '*' before the parameter, or "
                        "rename it",
                        word.text);
    }
    if (match == UNIT_FOUND && (lexer->place != AFTER_UNIT || makes_moment(lexer, unit))) {
        return apply_unit(lexer, unit);
    }
    if (lexer->place == AFTER_UNIT || parameter(lexer, word.text) ||
        name_is_listed(word.text, "pi π x")) {
        return complain(lexer->complaint, "a comma or an operator is missing at '%s'", word.text);
    }
    if (name_is_listed(word.text, "i j")) {
        return complain(lexer->complaint,
                        "values are real; give a material its loss by 'conductivity' or a pole");
    }
    return complain(lexer->complaint,
                    "unknown unit '%s'; use one such as nm, um, mm, m, ps, ns, GHz, THz, eV or deg",
                    word.text);
}

static bool read_function(Lexer *lexer, Word name, const char *bracket) {
    const bool circular = name_is_listed(name.text, CIRCULAR_FUNCTIONS);
    if (!circular && !name_is_listed(name.text, OTHER_FUNCTIONS)) {
        return complain(lexer->complaint, "unknown function '%s'; %s", name.text,
                        parameter(lexer, name.text) ? "put '*' before the bracket"
                                                    : "there are: " CIRCULAR_FUNCTIONS
                                                      " " OTHER_FUNCTIONS);
    }
    for (char *letter = name.text; *letter; letter++) {
        *letter = (char)tolower(*letter);
    }
    lexer->next = bracket + 1;
    return emit(lexer, name.text, AFTER_OPERATOR) &&
           emit(lexer, circular ? "(rad," : "(", AFTER_OPERATOR);
}

static bool read_constant(Lexer *lexer, const char *name) {
    if (name_is_listed(name, "pi π")) {
        return emit_operand(lexer, (Quantity){.value = PI, .uses_pi = true}, AFTER_OPERAND);
    }
    if (name_equals(name, "c0")) {
        const Powers speed = dimension_facts(DIMENSION_SPEED)->powers;
        return emit_operand(lexer, (Quantity){SPEED_OF_LIGHT, speed, false}, AFTER_OPERAND);
    }
    Unit unit;
    if (strlen(name) > 1 && unit_find(name, &unit) == UNIT_FOUND) {
        return complain(lexer->complaint,
                        "unknown name '%s'; a unit goes right after a number or a bracket", name);
    }
    Guess guess = {.typed = name};
    guess_consider_index(&guess, &lexer->symbols->by_name);
    return complain(lexer->complaint, "unknown name '%s'; %s", name,
                    phrase_guess(&guess, "define it in [params], before its first use").text);
}

// A name may hold hyphens, so the longest parameter that fits wins over a subtraction.
static bool read_name(Lexer *lexer) {
    const Word first = word_at(lexer->next, '-', 1);
    const char *after = lexer->next + first.length;
    after += strspn(after, " \t");
    if (*after == '(') {
        return read_function(lexer, first, after);
    }
    Word word = word_at(lexer->next, '-', LIMIT_NAME_BYTES);
    while (!parameter(lexer, word.text) && strchr(word.text, '-')) {
        *strrchr(word.text, '-') = '\0';
    }
    lexer->next += strlen(word.text);
    const Quantity *value = parameter(lexer, word.text);
    if (!value) {
        return read_constant(lexer, word.text);
    }
    return !isnan(value->value) && emit_operand(lexer, *value, AFTER_OPERAND);
}

static bool read_sign(Lexer *lexer) {
    static const struct {
        const char *typed, *meant;
    } signs[] = {{"**", "^"}, {"^", "^"}, {"+", "+"}, {"*", "*"}, {"×", "*"},   {"·", "*"},
                 {"/", "/"},  {"(", "("}, {")", ")"}, {",", ","}, {"²", "^2 "}, {"³", "^3 "}};
    const size_t minus = text_minus_sign(lexer->next);
    if (minus > 0) {
        lexer->next += minus;
        return emit(lexer, "-", AFTER_OPERATOR);
    }
    for (size_t k = 0; k < COUNT_OF(signs); k++) {
        if (strncmp(lexer->next, signs[k].typed, strlen(signs[k].typed)) == 0) {
            lexer->next += strlen(signs[k].typed);
            const bool closes = *signs[k].meant == ')' || strlen(signs[k].meant) > 1;
            return emit(lexer, signs[k].meant, closes ? AFTER_OPERAND : AFTER_OPERATOR);
        }
    }
    return complain(lexer->complaint, "cannot read '%s'; use numbers, units, names and + - * / ^",
                    phrase_excerpt(lexer->next).text);
}

static bool read_token(Lexer *lexer) {
    const char *next = lexer->next;
    if (isdigit((unsigned char)next[*next == '.'])) {
        return read_number(lexer);
    }
    if (lexer->place == AFTER_OPERATOR) {
        return name_character(next) > 0 ? read_name(lexer) : read_sign(lexer);
    }
    const bool is_unit = name_character(next) > 0 || strncmp(next, "°", strlen("°")) == 0;
    return is_unit ? read_unit(lexer) : read_sign(lexer);
}

bool formula_translate(const char *text, const Symbols *symbols, Formula *formula,
                       Complaint *complaint) {
    formula->length = formula->operand_count = 0;
    Lexer lexer = {.next = text, .symbols = symbols, .formula = formula, .complaint = complaint};
    bool readable = emit(&lexer, "", AFTER_OPERATOR);
    while (readable && *(lexer.next += strspn(lexer.next, " \t"))) {
        readable = read_token(&lexer);
    }
    return readable;
}
