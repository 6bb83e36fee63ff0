// The [sweep] section, and the scenario of each of its values.
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/constants.h"
#include "scenario/reader.h"

// Angles are written in degrees, in which right angles are exact.
static double written_unit(const char *unit) {
    return strcmp(unit, "rad") == 0 ? PI / 180 : 1;
}

static const Parameter *find_parameter(const Reader *reader, Form *form, const char *name) {
    const Scenario *scenario = reader->scenario;
    Guess guess = {.typed = name};
    for (size_t k = 0; k < scenario->parameter_count; k++) {
        if (name_equals(scenario->parameters[k].name, name)) {
            return &scenario->parameters[k];
        }
        guess_consider(&guess, scenario->parameters[k].name);
    }
    const Block *block = document_find(&reader->document, SECTION_PARAMS, "");
    if (!block || !block_find(block, name)) { // else it is faulty, and has been reported
        form_refuse(form, "parameter", "[params] has no such name; %s",
                    strchr(name, ',')
                        ? "a sweep has one parameter, from which [params] can derive others"
                        : phrase_guess(&guess, "define it there, and use it in other keys").text);
    }
    return NULL;
}

// A parameter that is a plain 0 fits any dimension, and takes that of its values.
static Dimension swept_dimension(const Reader *reader, const Form *form, const char *name) {
    Quantity own = {0};
    value_parse_quantity(name, reader->calculator, &own, &(Complaint){0});
    Dimension dimension = dimension_of(own.powers);
    static const char *const keys[] = {"values", "to", "from"};
    for (size_t k = 0; k < COUNT_OF(keys) && dimension == DIMENSION_NONE && own.value == 0; k++) {
        dimension = form_value(form, keys[k])->dimension;
    }
    return dimension;
}

// Reads a key again, now that its dimension is known.
static Numbers read_as(Reader *reader, Form *form, const char *name, Dimension dimension) {
    Key key = *key_find(SECTION_SWEEP, name, NULL);
    Measure measure = *key.measures[0];
    measure.dimension = dimension;
    key.measures[0] = &measure;
    Value value;
    Complaint complaint = {0};
    if (!value_parse(&key, form_value(form, name)->text, reader->calculator, &form->pool, &value,
                     &complaint)) {
        const Dimension given = form_value(form, name)->dimension;
        form_refuse(form, name, "%s%s", complaint.text,
                    given != DIMENSION_NONE && given != dimension
                        ? "; it follows the unit that [params] gives the parameter"
                        : "");
        return (Numbers){0};
    }
    return (Numbers){value.numbers, value.count};
}

typedef struct {
    double from, to;
    size_t count;
} SweepRange;

// Rounded to 13 digits of the larger end, the values are the round numbers that a user would type.
static double *spread(SweepRange range, double unit, Pool *pool) {
    const double from = range.from, to = range.to;
    const size_t count = range.count;
    const double digit = unit * pow(10, floor(log10(fmax(fabs(from), fabs(to)) / unit)) - 12);
    double *values = pool_allocate(pool, count, sizeof *values);
    for (size_t k = 0; values && k < count; k++) {
        const double value = from + (to - from) * (double)k / (double)(count - 1);
        values[k] = round(value / digit) * digit + 0.0;
    }
    return values;
}

// Ends the range at the last whole step that does not pass its end.
static bool cut_into_steps(Form *form, double step, SweepRange *range) {
    const double length = range->to - range->from;
    const double steps = floor(fabs(length) / step + 1e-6);
    if (steps < 1) {
        return form_refuse(form, "step",
                           "it is longer than the way from 'from' to 'to'; shorten it");
    }
    if (steps >= LIMIT_RUNS) {
        return form_refuse(form, "step", "it makes more runs than the limit of %d; lengthen it",
                           LIMIT_RUNS);
    }
    range->to = range->from + copysign(steps * step, length);
    range->count = (size_t)steps + 1;
    return true;
}

static Numbers read_values(Reader *reader, Form *form, Dimension dimension) {
    Pool *pool = &reader->scenario->pool;
    if (form_has(form, "values")) {
        const Numbers listed = read_as(reader, form, "values", dimension);
        return (Numbers){pool_copy(pool, listed.values, listed.count, sizeof(double)),
                         listed.count};
    }
    const Numbers from = read_as(reader, form, "from", dimension);
    const Numbers to = read_as(reader, form, "to", dimension);
    if (from.count == 0 || to.count == 0) {
        return (Numbers){0};
    }
    if (from.values[0] == to.values[0]) {
        form_refuse(form, "to", "it must differ from 'from'; for one value, use 'values'");
        return (Numbers){0};
    }
    const double unit = written_unit(dimension_facts(dimension)->unit);
    SweepRange range = {from.values[0], to.values[0], (size_t)form_whole(form, "count")};
    if (form_has(form, "step")) {
        const Numbers step = read_as(reader, form, "step", dimension);
        if (dimension == DIMENSION_FREQUENCY &&
            form_value(form, "step")->dimension == DIMENSION_LENGTH) {
            form_refuse(form, "step",
                        "the parameter is a frequency; for even steps of wavelength, make it a "
                        "wavelength in [params]");
        }
        if (!form->sound || step.count == 0 ||
            !cut_into_steps(form, fabs(step.values[0]), &range)) {
            return (Numbers){0};
        }
    }
    return (Numbers){spread(range, unit, pool), range.count};
}

// As other programs write ranges: 1:5, 1..5, 1 to 5, linspace(1, 5), range(1, 5).
static void explain_range(Form *form, const char *typed) {
    static const char *const signs[] = {":", "..", " to ", "space(", "range("};
    bool is_range = false;
    for (size_t k = 0; k < COUNT_OF(signs); k++) {
        is_range |= strstr(typed, signs[k]) != NULL;
    }
    if (is_range && !form_value(form, "values")->text) {
        form_explain(form, "values",
                     "that is no list; for a range, give 'from', 'to', and 'step' or 'count'");
    }
}

void read_sweep(Reader *reader, Form *form) {
    Sweep *sweep = &reader->scenario->sweep;
    sweep->section = form_section(form, &reader->scenario->pool);
    explain_range(form, section_value(&sweep->section, "values"));
    const char *name = form_value(form, "parameter")->text;
    const Parameter *parameter =
        name && !name_equals(name, "off") ? find_parameter(reader, form, name) : NULL;
    if (!parameter || !form->sound) {
        return;
    }
    const Dimension dimension = swept_dimension(reader, form, parameter->name);
    if (dimension == DIMENSION_OTHER || dimension == DIMENSION_MODE_AMPLITUDE ||
        dimension == DIMENSION_ROOT_POWER) {
        form_refuse(form, "parameter", "its unit cannot be swept; sweep a plain factor of it");
        return;
    }
    sweep->parameter = parameter->name;
    sweep->unit = dimension_facts(dimension)->unit;
    sweep->values = read_values(reader, form, dimension);
    sweep->removes_background = form_word(form, "remove_background");
    sweep->time_gain = form_number(form, "time_gain");
}

Status scenario_of_run(const Scenario *swept, size_t run, Scenario **scenario, Report *report) {
    const Sweep *sweep = &swept->sweep;
    const double unit = written_unit(sweep->unit);
    char setting[LIMIT_NAME_BYTES + 64];
    snprintf(setting, sizeof setting, "params.%s=%.15g %s", sweep->parameter,
             sweep->values.values[run] / unit, unit == 1 ? sweep->unit : "deg");
    const size_t count = swept->override_count;
    const char **settings = calloc(count + 2, sizeof *settings);
    if (!settings) {
        *scenario = NULL;
        return report_out_of_memory(report);
    }
    memcpy(settings, swept->overrides, count * sizeof *settings);
    settings[count] = setting;
    settings[count + 1] = "sweep.parameter=off";
    const Status status = scenario_read(swept->path, swept->text, (Overrides){settings, count + 2},
                                        swept->contents, scenario, report);
    free(settings);
    return status;
}
