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
                    phrase_guess(&guess, "define it there, and use it in other keys").text);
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
        form_refuse(form, name, "%s", complaint.text);
        return (Numbers){0};
    }
    return (Numbers){value.numbers, value.count};
}

// Rounded to 13 digits of the larger end, the values are the round numbers that a user would type.
static double *spread(double from, double to, size_t count, double unit, Pool *pool) {
    const double digit = unit * pow(10, floor(log10(fmax(fabs(from), fabs(to)) / unit)) - 12);
    double *values = pool_allocate(pool, count, sizeof *values);
    for (size_t k = 0; values && k < count; k++) {
        const double value = from + (to - from) * (double)k / (double)(count - 1);
        values[k] = round(value / digit) * digit + 0.0;
    }
    return values;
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
    const size_t count = (size_t)form_whole(form, "count");
    const double unit = written_unit(dimension_facts(dimension)->unit);
    return (Numbers){spread(from.values[0], to.values[0], count, unit, pool), count};
}

void read_sweep(Reader *reader, Form *form) {
    Sweep *sweep = &reader->scenario->sweep;
    sweep->section = form_section(form, &reader->scenario->pool);
    const char *name = form_value(form, "parameter")->text;
    const Parameter *parameter =
        name && !name_equals(name, "off") ? find_parameter(reader, form, name) : NULL;
    if (!parameter || !form->sound) {
        return;
    }
    const Dimension dimension = swept_dimension(reader, form, parameter->name);
    if (dimension == DIMENSION_OTHER || dimension == DIMENSION_MODE_AMPLITUDE) {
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
    const Status status = scenario_parse(swept->path, swept->text, (Overrides){settings, count + 2},
                                         scenario, report);
    free(settings);
    return status;
}
