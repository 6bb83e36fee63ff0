#include "scenario/value.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/constants.h"
#include "core/format.h"
#include "core/lattice.h"
#include "scenario/text.h"

#define DECIMAL_ADVICE "a comma separates items, so write decimals with a point and no grouping"
#define COMMA_ADVICE DECIMAL_ADVICE ", or put a space after each comma"

Phrase value_phrase(double number, Dimension dimension) {
    Phrase phrase;
    const char *unit = dimension_facts(dimension)->unit;
    if (dimension == DIMENSION_ANGLE) {
        snprintf(phrase.text, sizeof phrase.text, "%.8g°", number * 180 / PI);
    } else if (*unit) {
        snprintf(phrase.text, sizeof phrase.text, "%s", format_quantity(number, unit, 6).text);
    } else {
        snprintf(phrase.text, sizeof phrase.text, "%.8g", number);
    }
    return phrase;
}

size_t value_item_length(const char *text) {
    size_t length = 0;
    for (size_t depth = 0; text[length] && (depth > 0 || text[length] != ','); length++) {
        depth += text[length] == '(';
        depth -= text[length] == ')' && depth > 0;
    }
    return length;
}

// A final comma starts no item.
static size_t count_items(const char *text) {
    size_t count = 0;
    for (; *text; count++) {
        text += value_item_length(text);
        text += strspn(text + (*text == ','), " \t") + (*text == ',');
    }
    return count;
}

static char *take_item(char **list) {
    char *item = *list, *end = item + value_item_length(item);
    *list = end + (*end == ',');
    *end = '\0';
    return item;
}

static bool has_decimal_comma(const char *text) {
    for (const char *comma = strchr(text, ','); comma; comma = strchr(comma + 1, ',')) {
        if (comma > text && isdigit((unsigned char)comma[-1]) && isdigit((unsigned char)comma[1])) {
            return true;
        }
    }
    return false;
}

static bool check_count(const Key *key, const char *text, size_t count, Complaint *complaint) {
    const size_t least = key->least ? key->least : 1, most = key->most ? key->most : 1;
    if (count >= least && count <= most) {
        return true;
    }
    const size_t bound = count < least ? least : most;
    complain(complaint, "it takes %s%zu value%s, not %zu",
             least == most ? "" : (count < least ? "at least " : "at most "), bound,
             bound == 1 ? "" : "s", count);
    if (count < least) {
        return complain(complaint, "; separate them with commas");
    }
    if (most <= KEY_MEASURES && has_decimal_comma(text)) {
        return complain(complaint, "; " DECIMAL_ADVICE);
    }
    return false;
}

// A vector has two items or three, so their count cannot reveal a decimal comma.
static bool is_vector(const Key *key) {
    return key->least == AXES_2D && key->most == AXES_3D;
}

static bool refuse_word(const Key *key, const char *word, Complaint *complaint) {
    Guess guess = {.typed = word};
    Complaint choices = {0};
    for (size_t k = 0; key->words[k]; k++) {
        guess_consider(&guess, key->words[k]);
        complain(&choices, "%s%s", k == 0 ? "use " : (key->words[k + 1] ? ", " : " or "),
                 key->words[k]);
    }
    return complain(complaint, "'%s' is not a choice here; %s", phrase_excerpt(word).text,
                    phrase_guess(&guess, choices.text).text);
}

static bool parse_words(const Key *key, char *list, size_t count, Value *value,
                        Complaint *complaint) {
    for (size_t k = 0; k < count; k++) {
        char *word = text_trim(take_item(&list));
        const size_t minus = text_minus_sign(word);
        if (minus > 0) {
            word += minus - 1;
            *word = '-';
        }
        value->words[k] = value->words[VALUE_MOST_WORDS - 1] = key_word(key, word);
        if (value->words[k] == NO_WORD) {
            return refuse_word(key, word, complaint);
        }
    }
    return true;
}

static bool fits(Dimension given, Dimension wanted) {
    return given == wanted || (given == DIMENSION_LENGTH && wanted == DIMENSION_FREQUENCY);
}

// Gives a plain number the unit that its place implies.
static bool supply_unit(Quantity *item, Dimension wanted, Unit shared, Complaint *complaint) {
    Unit unit = {1, wanted};
    if (shared.size > 0 && fits(shared.dimension, wanted) && item->value != 0) {
        unit = shared;
    } else if (wanted == DIMENSION_ANGLE && item->uses_pi) {
        return complain(complaint, "a plain angle is in degrees, but this one uses pi; add the "
                                   "unit, as in (pi/2) rad");
    } else if (wanted == DIMENSION_ANGLE) {
        unit.size = PI / 180;
    } else if (item->value != 0) {
        return complain(complaint, "%.8Lg needs a unit; write %s such as %s", item->value,
                        dimension_facts(wanted)->noun, dimension_facts(wanted)->example);
    }
    *item = (Quantity){item->value * unit.size, dimension_facts(unit.dimension)->powers, false};
    return true;
}

static bool convert(Quantity item, Dimension wanted, Unit shared, double *number,
                    Complaint *complaint) {
    const bool needs_unit = wanted != DIMENSION_NONE && wanted != DIMENSION_OTHER;
    if (needs_unit && dimension_of(item.powers) == DIMENSION_NONE &&
        !supply_unit(&item, wanted, shared, complaint)) {
        return false;
    }
    const Dimension given = dimension_of(item.powers);
    if (wanted != DIMENSION_OTHER && !fits(given, wanted)) {
        return complain(complaint, "it must be %s such as %s, but is %s%s",
                        dimension_facts(wanted)->noun, dimension_facts(wanted)->example,
                        dimension_facts(given)->noun,
                        given == DIMENSION_OTHER ? "; a unit binds to the number before it, so "
                                                   "put a fraction in brackets"
                                                 : "");
    }
    const bool is_wavelength = given == DIMENSION_LENGTH && wanted == DIMENSION_FREQUENCY;
    if (is_wavelength && item.value <= 0) {
        return complain(complaint, "a wavelength must be above 0");
    }
    // Adding 0 turns -0 into 0.
    *number = (is_wavelength ? SPEED_OF_LIGHT / (double)item.value : (double)item.value) + 0.0;
    return true;
}

static bool check_range(const Key *key, const Measure *measure, double *number,
                        Complaint *complaint) {
    if (measure->whole && fabs(*number - round(*number)) > 1e-12 * fabs(*number)) {
        return complain(complaint, "it must be a whole number, not %.14g", *number);
    }
    *number = measure->whole ? round(*number) : *number;
    if (*number >= measure->low && *number <= measure->high) {
        return true;
    }
    const Phrase given = value_phrase(*number, measure->dimension);
    if (*number > measure->high) {
        complain(complaint, "%s is above the limit of %s", given.text,
                 value_phrase(measure->high, measure->dimension).text);
    } else if (*number <= 0 && measure->low > 0 && !measure->whole) {
        complain(complaint, "it must be above 0");
    } else {
        complain(complaint, "%s is below the limit of %s", given.text,
                 value_phrase(measure->low, measure->dimension).text);
    }
    return complain(complaint, "%s%s", key->advice ? "; " : "", key->advice ? key->advice : "");
}

// In `1,5 GHz, 2,5 GHz` a decimal comma shows only by the unit after what would be the decimals.
static bool looks_like_decimals(const char *item, const Evaluation *evaluated) {
    const Quantity *before = &evaluated[-1].quantity;
    return isdigit((unsigned char)*item) && evaluated->closing_unit.size > 0 &&
           dimension_of(before->powers) == DIMENSION_NONE;
}

static bool evaluate_items(const Key *key, char *list, size_t count, Calculator *calculator,
                           Evaluation *items, Complaint *complaint) {
    for (size_t k = 0; k < count; k++) {
        char *item = take_item(&list);
        if (item[strspn(item, " \t")] == '\0') {
            return complain(complaint, "item %zu is empty; remove the spare comma", k + 1);
        }
        if (!calculator_evaluate(calculator, item, &items[k], complaint)) {
            return false;
        }
        const bool open_ended = key->most > KEY_MEASURES || is_vector(key);
        if (open_ended && k > 0 && k + 1 < count && looks_like_decimals(item, &items[k]) &&
            (items[k - 1].quantity.value != 0 || key->measures[0]->low > 0)) {
            return complain(complaint, COMMA_ADVICE);
        }
    }
    return true;
}

static bool parse_numbers(const Key *key, char *list, Calculator *calculator, Pool *pool,
                          Value *value, Complaint *complaint) {
    const size_t count = value->count;
    Evaluation *items = pool_allocate(pool, count, sizeof *items);
    double *numbers = pool_allocate(pool, count, sizeof *numbers);
    if (!items || !numbers || !evaluate_items(key, list, count, calculator, items, complaint)) {
        return false;
    }
    const Evaluation *last = &items[count - 1];
    for (size_t k = 0; k < count; k++) {
        const Measure *measure = key_measure(key, k);
        if (!convert(items[k].quantity, measure->dimension, last->closing_unit, &numbers[k],
                     complaint) ||
            !check_range(key, measure, &numbers[k], complaint)) {
            return false;
        }
    }
    value->numbers = numbers;
    value->dimension = dimension_of(last->quantity.powers);
    return true;
}

static bool parse_place(const Key *key, char *list, Calculator *calculator, Pool *pool,
                        Value *value, Complaint *complaint) {
    char *word = take_item(&list);
    value->count = count_items(list + strspn(list, " \t"));
    return parse_words(key, word, 1, value, complaint) &&
           (value->count == 0 || parse_numbers(key, list, calculator, pool, value, complaint));
}

// A copy to cut up, in which a bare unit has its number and `pec pml` its comma.
static char *tidy_list(const Key *key, const char *text, Pool *pool) {
    Unit unit;
    const char *one = key->kind == VALUE_UNIT && unit_find(text, &unit) == UNIT_FOUND ? "1 " : "";
    char *list = pool_allocate(pool, strlen(one) + strlen(text) + 1, 1);
    if (list) {
        stpcpy(stpcpy(list, one), text);
        char *blank = strpbrk(list, " \t");
        const bool starts_with_word = key->kind == VALUE_WORDS || key->kind == VALUE_PLACE;
        if (starts_with_word && key->most > 1 && blank && !strchr(list, ',')) {
            *blank = ',';
        }
    }
    return list;
}

bool value_parse(const Key *key, const char *text, Calculator *calculator, Pool *pool, Value *value,
                 Complaint *complaint) {
    *value = (Value){.text = text};
    if (!*text) {
        return complain(complaint, "the value is missing; give one, or remove the line");
    }
    if (key->kind >= VALUE_MATERIAL || (key->kind == VALUE_NUMBERS && key_word(key, text) == 0)) {
        return true;
    }
    char *list = tidy_list(key, text, pool);
    const size_t count = list ? count_items(list) : 0;
    if (count == 0 || !check_count(key, text, count, complaint)) {
        return false;
    }
    if (key->kind == VALUE_WORDS) {
        return parse_words(key, list, count, value, complaint);
    }
    if (is_vector(key) && count == AXES_3D && has_decimal_comma(text) && strstr(text, ", ")) {
        return complain(complaint, COMMA_ADVICE);
    }
    if (key->kind == VALUE_PLACE) {
        return parse_place(key, list, calculator, pool, value, complaint);
    }
    value->count = count;
    if (parse_numbers(key, list, calculator, pool, value, complaint)) {
        return true;
    }
    if (key->words && *complaint->text) {
        complain(complaint, " (or write '%s')", key->words[0]);
    }
    return false;
}

bool value_parse_quantity(const char *text, Calculator *calculator, Quantity *quantity,
                          Complaint *complaint) {
    if (!*text || text[value_item_length(text)] == ',') {
        return complain(complaint, "a parameter is one quantity%s",
                        has_decimal_comma(text) ? "; " DECIMAL_ADVICE : ", such as 1.5 um");
    }
    Evaluation evaluated;
    if (!calculator_evaluate(calculator, text, &evaluated, complaint)) {
        return false;
    }
    *quantity = evaluated.quantity;
    return true;
}
