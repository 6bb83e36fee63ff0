#include "scenario/heading.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <unictype.h>

#include "scenario/row.h"
#include "scenario/text.h"

enum { MOST_TOKENS = 48, WORD_BYTES = 24, MICRO_SIGN = 0xB5, GREEK_MU = 0x3BC, TIMES_SIGN = 0xD7 };

// A word, or a number.
typedef struct {
    char word[WORD_BYTES]; // "" for a number
    double number;
    bool is_power; // a number with an exponent
    char before;   // the last character before it that is no blank
    char after;
} Token;

// An empty token follows the last.
typedef struct {
    Token items[MOST_TOKENS + 1];
    size_t count;
} Tokens;

// Spells µ as u, and × as *, and makes raised digits and all dashes plain.
static void simplify(const char *text, char plain[ROW_BYTES]) {
    for (const char *start = text; *text; start = text) {
        const ucs4_t character = text_next_character(&text);
        if (uc_digit_value(character) >= 0) {
            *plain++ = (char)('0' + uc_digit_value(character));
        } else if (character == MICRO_SIGN || character == GREEK_MU) {
            *plain++ = 'u';
        } else if (character == TIMES_SIGN || uc_is_property_dash(character)) {
            *plain++ = character == TIMES_SIGN ? '*' : '-';
        } else {
            plain = mempcpy(plain, start, (size_t)(text - start));
        }
    }
    *plain = '\0';
}

static bool is_letter(char byte) {
    return isalpha((unsigned char)byte) || (unsigned char)byte >= 0x80;
}

// A capital begins a new word in `timeNs`, but not in `nS`.
static const char *read_word(const char *text, Token *token) {
    size_t length = 1;
    while (is_letter(text[length]) && !(length > 2 && isupper((unsigned char)text[length]) &&
                                        islower((unsigned char)text[length - 1]))) {
        length++;
    }
    memcpy(token->word, text, length < WORD_BYTES ? length : WORD_BYTES - 1);
    return text + length;
}

// Reads 0.1, 1e-9, 10^-9, 10**(-9) and 10-9.
static const char *read_number(const char *text, Token *token) {
    char *end = NULL;
    token->number = strtod(text, &end);
    token->is_power = strcspn(text, "eE") < (size_t)(end - text);
    const char *exponent = end + strspn(end, "^*({");
    if (token->number == 10 && isdigit((unsigned char)exponent[*exponent == '-'])) {
        token->number = pow(10, (double)strtol(exponent, &end, 10));
        token->is_power = true;
    }
    return end;
}

static void split(const char *text, Tokens *tokens) {
    char plain[ROW_BYTES];
    simplify(text, plain);
    *tokens = (Tokens){0};
    char before = ' ';
    for (const char *next = plain; *next && tokens->count < MOST_TOKENS;) {
        if (is_letter(*next) || isdigit((unsigned char)*next)) {
            Token *token = &tokens->items[tokens->count++];
            token->before = before;
            next = is_letter(*next) ? read_word(next, token) : read_number(next, token);
            token->after = *next;
            before = ' ';
        } else {
            before = isblank((unsigned char)*next) ? before : *next;
            next++;
        }
    }
}

// Turns `nanoseconds` into `ns`, and leaves any other word as it is.
static void abbreviate(char *word) {
    static const char *const prefixes[][2] = {{"atto", "a"},  {"femto", "f"}, {"pico", "p"},
                                              {"nano", "n"},  {"micro", "u"}, {"milli", "m"},
                                              {"centi", "c"}, {"kilo", "k"},  {"n", "n"},
                                              {"p", "p"},     {"u", "u"},     {"", ""}};
    static const char *const bases[][2] = {{"second seconds sec secs", "s"},
                                           {"metre metres meter meters", "m"}};
    for (size_t p = 0; p < COUNT_OF(prefixes); p++) {
        const size_t length = strlen(prefixes[p][0]);
        for (size_t b = 0; b < COUNT_OF(bases); b++) {
            if (strncmp(word, prefixes[p][0], length) == 0 && word[length] &&
                name_is_listed(word + length, bases[b][0])) {
                stpcpy(stpcpy(word, prefixes[p][1]), bases[b][1]);
            }
        }
    }
}

// The size of the token as a unit of time or length, in any case, or 0. So `nS` is no conductance.
static double unit_size(const Token *token, Dimension wanted) {
    char word[WORD_BYTES];
    for (size_t k = 0; k < WORD_BYTES; k++) {
        word[k] = (char)tolower((unsigned char)token->word[k]);
    }
    abbreviate(word);
    Unit unit;
    const bool found = unit_find(word, &unit) == UNIT_FOUND && unit.dimension == wanted;
    return found ? (double)unit.size : 0;
}

static bool is_word(const Token *token, const char *words) {
    return *token->word && name_is_listed(token->word, words);
}

static bool follows_any(const Token *token, const char *characters) {
    return token->before && strchr(characters, token->before);
}

// `x1` and `x-error` are other columns than `x`.
static bool is_named(const Tokens *tokens, const char *names) {
    const Token *first = tokens->items;
    const bool joined = first->after == '-' || first->after == '.';
    const bool has_unit =
        unit_size(first + 1, DIMENSION_TIME) > 0 || unit_size(first + 1, DIMENSION_LENGTH) > 0;
    return is_word(first, names) && !isdigit((unsigned char)first->after) && (!joined || has_unit);
}

bool heading_is_named(const char *heading, const char *names) {
    Tokens tokens;
    split(heading, &tokens);
    return is_named(&tokens, names);
}

// The last word that is a unit and stands where one would, or NULL.
static const Token *find_unit(const Tokens *tokens, Dimension wanted) {
    for (size_t k = tokens->count; k-- > 0;) {
        const Token *token = &tokens->items[k];
        const bool is_last = k + 1 == tokens->count;
        const bool introduced = follows_any(token, "([{/") ||
                                (k > 0 && (is_word(token - 1, "in") || token[-1].is_power));
        const bool is_preposition = is_word(token, "in as") && token->after == ' ';
        if ((is_last || (introduced && !is_preposition)) && unit_size(token, wanted) > 0) {
            return token;
        }
    }
    return NULL;
}

// As in `(1e-9 s)`, `t / 0.1 ns` and `in units of 10 ps`.
static bool is_factor(const Tokens *tokens, const Token *number) {
    const bool introduced =
        follows_any(number, "([{/*") || (number > tokens->items && is_word(number - 1, "x in of"));
    return introduced && isnormal(number->number);
}

// The number that stands right before a unit, or NULL. In `time_2_ns` it only counts the columns.
static const Token *number_before(const Tokens *tokens, const Token *unit) {
    const bool found =
        unit && unit > tokens->items && !*unit[-1].word && !follows_any(unit, "_([/");
    return found ? unit - 1 : NULL;
}

static HeadingVerdict explain_lack(const Tokens *tokens, const char *heading) {
    Unit unit;
    if (tokens->count > 1 &&
        unit_find(tokens->items[tokens->count - 1].word, &unit) == UNIT_FOUND) {
        return HEADING_WRONG_DIMENSION;
    }
    return strpbrk(heading, "([") ? HEADING_UNKNOWN_UNIT : HEADING_NO_UNIT;
}

HeadingUnit heading_unit(const char *heading, const char *names, Dimension wanted) {
    Tokens tokens;
    split(heading, &tokens);
    const bool named = is_named(&tokens, names);
    const Token *unit = find_unit(&tokens, wanted), *number = number_before(&tokens, unit);
    if (number && !named && !(number->is_power && is_factor(&tokens, number))) {
        // It is a title, such as `Pulse of 2 ns`.
        return (HeadingUnit){.verdict = HEADING_NO_UNIT};
    }
    bool unclear = number && !is_factor(&tokens, number);
    for (const Token *token = tokens.items; token < tokens.items + tokens.count; token++) {
        unclear |= token->is_power && token != number && (named || unit);
    }
    if (unclear || !unit) {
        return (HeadingUnit){.verdict =
                                 unclear ? HEADING_UNCLEAR_FACTOR : explain_lack(&tokens, heading)};
    }
    return (HeadingUnit){HEADING_UNIT, unit_size(unit, wanted) * (number ? number->number : 1)};
}

double heading_signal_unit(const char *heading) {
    Tokens tokens;
    split(heading, &tokens);
    for (const Token *token = tokens.items; token < tokens.items + tokens.count; token++) {
        Unit unit;
        if (strlen(token->word) == 2 && strchr("VA", token->word[1]) &&
            unit_find(token->word, &unit) == UNIT_FOUND) {
            return (double)unit.size;
        }
    }
    return 0;
}

// A number after the unit makes the line a statement of some value, as in `Time (ns): 3`.
static double unit_after_name(const Tokens *tokens, const Token *name, Dimension wanted) {
    const Token *token = name + 1;
    while (is_word(token, "in is are of unit units")) {
        token++;
    }
    const bool has_factor = !*token->word && is_factor(tokens, token);
    const Token *unit = token + has_factor;
    const bool is_value = unit + 1 < tokens->items + tokens->count && !*unit[1].word;
    return is_value || unit->after == '_'
               ? 0
               : unit_size(unit, wanted) * (has_factor ? token->number : 1);
}

double remark_unit(const char *line, const char *names, Dimension wanted) {
    Tokens tokens;
    split(line, &tokens);
    double size = 0;
    for (size_t k = 0; k < tokens.count && size == 0; k++) {
        const Token *token = &tokens.items[k];
        size = is_word(token, names) ? unit_after_name(&tokens, token, wanted) : 0;
    }
    return size;
}
