#include "scenario/optical_heading.h"

#include <ctype.h>
#include <string.h>
#include <unictype.h>

#include "core/constants.h"
#include "scenario/text.h"
#include "scenario/units.h"

#define LENGTH_NAMES "wavelength wavelengths wl wvl wlen wave lambda lam"
#define RATE_NAMES "frequency freq energy wavenumber omega"
#define EPSILON_NAMES "e eps epsilon er epsr permittivity dielectric"

enum { MOST_WORDS = 24, WORD_BYTES = 24 };

// Runs of letters and runs of digits.
typedef struct {
    char items[MOST_WORDS + 1][WORD_BYTES]; // "" past the last
    size_t count;
} Words;

// In ASCII, or NULL for a character that stays as it is. Primes become their count.
static const char *spelling_of(ucs4_t character) {
    static const struct {
        ucs4_t character;
        const char *spelling;
    } spellings[] = {{U'µ', "u"},          {U'μ', "u"},
                     {U'λ', " lambda "},   {U'ε', " eps "},
                     {U'ϵ', " eps "},      {U'κ', " k "},
                     {U'ω', " omega "},    {U'ν', " freq "},
                     {U'Å', " angstrom "}, {0x212B, " angstrom "},
                     {U'′', "1"},          {U'’', "1"},
                     {U'″', "2"},          {U'”', "2"},
                     {'"', "2"},           {'\'', "1"}};
    for (size_t k = 0; k < COUNT_OF(spellings); k++) {
        if (spellings[k].character == character) {
            return spellings[k].spelling;
        }
    }
    return NULL;
}

static void append(Words *words, char byte, char *before) {
    const bool is_letter = isalpha((unsigned char)byte), is_digit = isdigit((unsigned char)byte);
    const bool goes_on =
        is_letter ? isalpha((unsigned char)*before) : isdigit((unsigned char)*before);
    *before = byte;
    if ((!is_letter && !is_digit) || words->count == MOST_WORDS) {
        return;
    }
    words->count += !goes_on;
    char *word = words->items[words->count - 1];
    const size_t length = strlen(word);
    if (length + 1 < WORD_BYTES) {
        word[length] = byte;
    }
}

static Words words_of(const char *text) {
    Words words = {0};
    char before = ' ';
    while (*text) {
        const ucs4_t character = text_next_character(&text);
        const char *spelling = spelling_of(character);
        const int digit = uc_digit_value(character);
        const char plain = (char)(digit >= 0               ? '0' + digit
                                  : character < 0x80       ? (int)character
                                  : uc_is_alpha(character) ? 'x'
                                                           : ' ');
        const char alone[] = {plain, '\0'};
        for (const char *byte = spelling ? spelling : alone; *byte; byte++) {
            append(&words, *byte, &before);
        }
    }
    return words;
}

static bool is_word(const Words *words, size_t place, const char *list) {
    return place < words->count && name_is_listed(words->items[place], list);
}

static bool has_word(const Words *words, const char *list) {
    bool found = false;
    for (size_t k = 0; k < words->count; k++) {
        found |= is_word(words, k, list);
    }
    return found;
}

double spectral_frequency(SpectralUnit unit, double value) {
    return unit.is_length ? SPEED_OF_LIGHT / (value * unit.size) : value * unit.size;
}

// The unit that starts at a word, and how many words it takes.
static SpectralUnit unit_at(const Words *words, size_t place, size_t *length) {
    static const struct {
        const char *names;
        double metres;
    } lengths[] = {{"nanometer nanometers nanometre nanometres", 1e-9},
                   {"micrometer micrometers micrometre micrometres", 1e-6},
                   {"meter meters metre metres", 1},
                   {"angstrom angstroms ang", 1e-10}};
    *length = 2;
    if ((is_word(words, place, "cm") && is_word(words, place + 1, "1")) ||
        (is_word(words, place, "1") && is_word(words, place + 1, "cm"))) {
        return (SpectralUnit){100 * SPEED_OF_LIGHT, false};
    }
    if (is_word(words, place, "rad") && is_word(words, place + 1, "s")) {
        return (SpectralUnit){1 / (2 * PI), false};
    }
    *length = 1;
    if (is_word(words, place, "ev")) { // in any case
        return (SpectralUnit){ELEMENTARY_CHARGE / PLANCK_CONSTANT, false};
    }
    for (size_t k = 0; k < COUNT_OF(lengths); k++) {
        if (is_word(words, place, lengths[k].names)) {
            return (SpectralUnit){lengths[k].metres, true};
        }
    }
    Unit unit;
    const bool found =
        place < words->count && !is_word(words, place, "in am") &&
        unit_find(words->items[place], &unit) == UNIT_FOUND &&
        (unit.dimension == DIMENSION_LENGTH || unit.dimension == DIMENSION_FREQUENCY);
    return found ? (SpectralUnit){(double)unit.size, unit.dimension == DIMENSION_LENGTH}
                 : (SpectralUnit){0};
}

SpectralUnit spectral_unit_named(const char *text) {
    const Words words = words_of(text);
    size_t length;
    const SpectralUnit unit = unit_at(&words, 0, &length);
    return length == words.count ? unit : (SpectralUnit){0};
}

SpectralUnit spectral_unit_remarked(const char *line) {
    const Words words = words_of(line);
    SpectralUnit unit = spectral_unit_named(line);
    for (size_t k = 0, length = 0; k < words.count && unit.size == 0; k++) {
        if (is_word(&words, k, LENGTH_NAMES " " RATE_NAMES " unit units vs")) {
            unit = unit_at(&words, k + 1 + is_word(&words, k + 1, "in"), &length);
        }
    }
    return unit;
}

static void find_unit(const Words *words, OpticalHeading *heading) {
    for (size_t k = 0, length = 1; k < words->count; k += length) {
        const SpectralUnit unit = unit_at(words, k, &length);
        heading->is_unclear |= unit.size == 0 && isdigit((unsigned char)*words->items[k]);
        heading->unit = unit.size > 0 ? unit : heading->unit;
    }
    const bool misfits = has_word(words, heading->unit.is_length ? RATE_NAMES : LENGTH_NAMES);
    heading->is_unclear |= heading->unit.size > 0 && misfits;
}

// Two primes read as 11, and a double prime that CSV has doubled as 22.
static ColumnRole epsilon_role(const Words *words) {
    for (size_t k = 0; k < words->count; k++) {
        const size_t suffix = k + 1 + is_word(words, k + 1, "r");
        if (is_word(words, k, EPSILON_NAMES) && is_word(words, suffix, "2 11 22 i")) {
            return ROLE_IMAGINARY;
        }
    }
    return has_word(words, "im imag imaginary epsi") ? ROLE_IMAGINARY : ROLE_REAL;
}

static ColumnRole role_of(const Words *words) {
    if (has_word(words, "error err uncertainty std sigma delta tan tangent group absorption")) {
        return ROLE_NONE;
    }
    if (is_word(words, 0, "k ko ke kappa") || has_word(words, "extinction")) {
        return ROLE_K;
    }
    if (is_word(words, 0, "n no ne") || has_word(words, "index refractive refraction") ||
        (is_word(words, 0, "re real im imag") && is_word(words, 1, "n"))) {
        const bool is_loss = has_word(words, "im imag imaginary k") || is_word(words, 1, "i 11");
        return is_loss ? ROLE_K : ROLE_N;
    }
    if (words->count > 1 && is_word(words, words->count - 1, "n k")) { // as in `TiO2_k`
        return is_word(words, words->count - 1, "n") ? ROLE_N : ROLE_K;
    }
    return has_word(words, EPSILON_NAMES " epsi") ? epsilon_role(words) : ROLE_NONE;
}

OpticalHeading optical_heading(const char *text) {
    const Words words = words_of(text);
    OpticalHeading heading = {.role = role_of(&words),
                              .is_wl = words.count == 1 && is_word(&words, 0, "wl")};
    find_unit(&words, &heading);
    const bool is_named = has_word(&words, LENGTH_NAMES " " RATE_NAMES) || is_word(&words, 0, "f");
    const bool is_energy = heading.unit.size > 0 && is_word(&words, 0, "e");
    if (is_energy || (heading.role == ROLE_NONE && (is_named || heading.unit.size > 0))) {
        heading.role = ROLE_SPECTRAL;
        heading.is_vague = !is_named && !is_energy;
    } else {
        heading.is_vague = words.count == 1 && is_word(&words, 0, "index no e");
    }
    return heading;
}

bool optical_remark_is_epsilon(const char *line) {
    const Words words = words_of(line);
    return words.count == 4 && is_word(&words, 0, EPSILON_NAMES) && is_word(&words, 1, "1") &&
           is_word(&words, 2, EPSILON_NAMES) && is_word(&words, 3, "2");
}
