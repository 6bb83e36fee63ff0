// The rows of the key table for [material] sections.
#include "scenario/key_rows.h"

#define TERM_KEYS                                                                                  \
    "epsilon index extinction loss_tangent conductivity dc_conductivity drude lorentz debye"

// clang-format off
static const Key MATERIAL_KEYS[] = {
    {"epsilon", NUMBER(1e-6, 1e9), .most = 3, .fallback = "1",
     .help = "The relative permittivity; with poles, its value at infinite frequency. "
             "`XX, YY, ZZ` is a crystal",
     .advice = "a constant negative permittivity is unstable, so give a metal a 'drude' pole"},
    {"index", NUMBER(1e-3, 3e4), .most = 3, .instead_of = "epsilon",
     .help = "The refractive index, which sets `epsilon` to its square. `NX, NY, NZ` is a crystal"},
    {"extinction", NUMBER(0, 3e4), .most = 3, 
     .instead_of = "conductivity drude lorentz debye",
     .help = "The k of the complex index n + ik, or `KX, KY, KZ`; it needs `index` and `at`",
     .advice = "loss is a positive k here, also where a source writes n - ik"},
    {"loss_tangent", NUMBER(0, 10),
     .instead_of = "extinction conductivity dc_conductivity drude lorentz debye",
     .help = "tan δ = Im ε / Re ε, about constant over the run's band; it needs `at`"},
    {"at", ONE(FREQUENCY),
     .help = "The frequency or wavelength at which n + ik, or `epsilon` and tan δ, are exact"},
    {"file", .kind = VALUE_PATH, .instead_of = TERM_KEYS " mu valid",
     .help = "Measured n and k, or ε, to be fitted over the run's band: a table, or a YAML file of "
             "refractiveindex.info"},
    {"unit", .kind = VALUE_TEXT,
     .help = "That of the table's wavelength, frequency or energy, such as `nm`, `THz`, `eV` or "
             "`cm-1`, unless its header says so"},
    {"crystal", .kind = VALUE_TEXT, .instead_of = TERM_KEYS " mu valid file",
     .help = "`A, B, C` names the three materials that Ex, Ey and Ez meet"},
    {"mu", NUMBER(1e-6, 1e9), .fallback = "1", .help = "The relative permeability"},
    {"conductivity", ONE(CONDUCTIVITY), .fallback = "0", .help = "The electric conductivity",
     .advice = "gain is not supported, and 'pec' is the perfect conductor"},
    {"dc_conductivity", ONE(CONDUCTIVITY),
     .help = "Of a metal with optical poles: in runs below 10 THz it takes their place"},
    {"sheet_resistance", ONE(RESISTANCE), .instead_of = TERM_KEYS " mu valid file crystal",
     .help = "The resistance of a square of a sheet of no thickness"},
    {"drude", .measures = {&FREQUENCY, &RATE}, TWO, .numbered = true,
     .help = "`FP, GAMMA` adds -fp² / (f² + i f gamma) to the permittivity"},
    {"lorentz", .measures = {&STRENGTH, &FREQUENCY, &RATE}, .least = 3, .most = 3, .numbered = true,
     .help = "`DELTA, F0, GAMMA` adds delta f0² / (f0² - f² - i f gamma)"},
    {"debye", .measures = {&STRENGTH, &DURATION}, TWO, .numbered = true,
     .help = "`DELTA, TAU` adds delta / (1 - i 2π f tau)"},
    {"valid", PAIR(FREQUENCY), NOT_PHYSICS,
     .help = "The band in which the figures hold; use outside it warns"},
    {"error", NUMBER(0, 1), NOT_PHYSICS,
     .help = "How far a fit's permittivity strays from its source, as a share"},
    {"loss_error", NUMBER(0, 1), NOT_PHYSICS,
     .help = "The same for the permittivity's imaginary part alone"},
    {"source", .kind = VALUE_TEXT, NOT_PHYSICS, .help = "Where the figures were published"},
};

const SectionRules MATERIAL_RULES =
    {"material", LIMIT_SECTIONS, KEYS(MATERIAL_KEYS),
     .help = "A material, which replaces a built-in one of the same name. Time goes as exp(-iωt)."};
// clang-format on
