#include "scenario/material_form.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "core/constants.h"
#include "scenario/optical_file.h"
#include "scenario/text.h"

static Response read_response(const FormField *field) {
    const double *numbers = field->value.numbers;
    if (strcmp(field->key->name, "drude") == 0) {
        return (Response){RESPONSE_DRUDE, .frequency = numbers[0], .gamma = numbers[1]};
    }
    if (strcmp(field->key->name, "lorentz") == 0) {
        return (Response){RESPONSE_LORENTZ, .delta = numbers[0], .frequency = numbers[1],
                          .gamma = numbers[2]};
    }
    return (Response){RESPONSE_DEBYE, .delta = numbers[0], .tau = numbers[1]};
}

// All but its ε.
static Material read_terms(const Form *form, Pool *pool) {
    Response *responses = pool_allocate(pool, form->block->entries.count, sizeof *responses);
    Material material = {.section = form_section(form, pool),
                         .mu = form_number(form, "mu"),
                         .conductivity = form_number(form, "conductivity"),
                         .dc_conductivity = form_number(form, "dc_conductivity"),
                         .sheet_resistance = form_number(form, "sheet_resistance"),
                         .responses = responses,
                         .valid = form_band(form, "valid"),
                         .error = form_number(form, "error"),
                         .loss_error = form_number(form, "loss_error")};
    for (size_t k = 0; responses && k < form->field_count; k++) {
        if (form->fields[k].key->numbered && form->fields[k].value.count > 0) {
            responses[material.response_count++] = read_response(&form->fields[k]);
        }
    }
    return material;
}

// One value serves all axes.
static void read_per_axis(Form *form, const char *key, double values[AXES_3D]) {
    const Value *value = form_value(form, key);
    if (value->count == AXES_2D) {
        form_refuse(form, key,
                    "it takes 1 value, or 3 for a crystal, not 2; a comma separates items, so "
                    "write decimals with a point");
    }
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        values[axis] = value->count == AXES_3D ? value->numbers[axis] : form_number(form, key);
    }
}

static bool all_equal(const double values[AXES_3D]) {
    return values[AXIS_X] == values[AXIS_Y] && values[AXIS_X] == values[AXIS_Z];
}

static uint64_t hash_per_axis(const double values[AXES_3D], double fallback) {
    const size_t count = all_equal(values) ? 1 : AXES_3D;
    return count == 1 && values[AXIS_X] == fallback ? 0 : hash_numbers(0, (Numbers){values, count});
}

// A conductivity gives the loss, and a Drude term lowers Re ε below 1. Its damping is at most the
// frequency, since a larger one would need a plasma frequency that shortens the time step.
static void match_index(double n, double k, double frequency, Pool *pool, Material *material) {
    const double real = n * n - k * k, below = 1 - real;
    double loss = 2 * n * k;
    material->epsilon = fmax(real, 1);
    material->exact_at = frequency;
    if (below > 0) {
        const double damping = fmin(loss / below, 1);
        const Response drude = {RESPONSE_DRUDE,
                                .frequency = frequency * sqrt(below * (1 + damping * damping)),
                                .gamma = frequency * damping};
        material->responses = pool_copy(pool, &drude, 1, sizeof drude);
        material->response_count = material->responses != NULL;
        loss = fmax(loss - below, 0);
    }
    material->conductivity = 2 * PI * frequency * VACUUM_PERMITTIVITY * loss;
}

static void read_constants(Form *form, Pool *pool, KnownMaterial *known) {
    double index[AXES_3D], epsilon[AXES_3D], extinction[AXES_3D];
    read_per_axis(form, "index", index);
    read_per_axis(form, "epsilon", epsilon);
    read_per_axis(form, "extinction", extinction);
    const double tangent = form_number(form, "loss_tangent");
    Material axes[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        epsilon[axis] = index[axis] > 0 ? index[axis] * index[axis] : epsilon[axis];
        axes[axis] = known->material;
        axes[axis].epsilon = epsilon[axis];
        axes[axis].stated = tangent > 0
                                ? (LossTangent){epsilon[axis], tangent, form_number(form, "at")}
                                : (LossTangent){0};
        Axis first = AXIS_X;
        while (first < axis &&
               (index[first] != index[axis] || extinction[first] != extinction[axis])) {
            first++;
        }
        if (extinction[axis] > 0 && first < axis) {
            axes[axis] = axes[first];
        } else if (extinction[axis] > 0 && form->sound) {
            match_index(index[axis], extinction[axis], form_number(form, "at"), pool, &axes[axis]);
        }
    }
    form_means(form, "epsilon index", hash_per_axis(epsilon, 1));
    form_means(form, "extinction", hash_per_axis(extinction, 0));
    known->material = axes[AXIS_X];
    if (!all_equal(epsilon) || !all_equal(extinction)) {
        known->axes = pool_copy(pool, axes, AXES_3D, sizeof *axes);
    }
}

static void read_axis_names(Form *form, Pool *pool, KnownMaterial *known) {
    const char *text = form_value(form, "crystal")->text;
    char *list = text ? pool_copy_text(pool, text) : NULL;
    if (!list) {
        return;
    }
    const char *names[AXES_3D];
    bool named = true;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        names[axis] = list ? text_trim(strsep(&list, ",")) : "";
        named &= name_is_valid(names[axis]);
    }
    if (!named || list) {
        form_refuse(form, "crystal",
                    "it takes three materials' names, for Ex, Ey and Ez; numbers go into 'index'");
        return;
    }
    memcpy((void *)known->axis_names, (const void *)names, sizeof names);
    form_means(form, "crystal", 0);
}

static const OpticalData *load_data(Reader *reader, Form *form, const char *path) {
    const char *symbol = form_value(form, "unit")->text;
    const SpectralUnit unit = symbol ? spectral_unit_named(symbol) : (SpectralUnit){0};
    struct stat facts;
    if (symbol && unit.size == 0) {
        form_refuse(form, "unit",
                    "it must be a unit of wavelength, frequency or energy, such as nm, um, THz, eV "
                    "or cm-1");
    } else if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        form_refuse(form, "file", "there is no file '%s'; paths count from the scenario's folder",
                    phrase_excerpt(path).text);
    } else if (reader->table_rows <= LIMIT_ALL_TABLE_ROWS) {
        Complaint complaint = {0};
        const OpticalData *data = optical_load(path, unit, &reader->scenario->pool, &complaint);
        if (!data) {
            form_refuse(form, "file", "%s", complaint.text);
        }
        return data;
    }
    return NULL;
}

static uint64_t hash_data(const OpticalData *data) {
    uint64_t hash = 0;
    for (const OpticalRow *row = data->rows; row < data->rows + data->count; row++) {
        hash = hash_number(hash_number(hash_number(hash, row->frequency), row->n), row->k);
    }
    return hash;
}

static void read_file(Reader *reader, Form *form, Material *material) {
    const char *path = reader_path(reader, form, "file");
    // A path that was lost for want of memory would shift the numbers of the later ones.
    if (!path || reader->scenario->pool.failed || !reader_list_file(reader, path)) {
        return;
    }
    const size_t number = reader->files.count - 1;
    Contents *contents = &reader->contents.items[number];
    if (reader->cached) {
        *contents = reader->cached[number];
    } else {
        contents->optical = load_data(reader, form, path);
        contents->hash = contents->optical ? hash_data(contents->optical) : 0;
    }
    const OpticalData *data = contents->optical;
    if (!data) {
        return;
    }
    form_means(form, "file unit", contents->hash);
    material->data = data;
    material->epsilon = fmax(cabs(optical_epsilon(&data->rows[data->count / 2])), 1);
    reader->table_rows += (double)data->count;
    if (reader->table_rows > LIMIT_ALL_TABLE_ROWS) {
        form_refuse(form, "file", "together the tables have more rows than the limit of %d",
                    LIMIT_ALL_TABLE_ROWS);
    }
}

static void check_companion(Form *form, const char *key, const char *companion) {
    if (form->sound && form_has(form, key) && !form_has(form, companion)) {
        form_refuse(form, key, "it needs '%s' as well", companion);
    }
}

KnownMaterial material_from_form(Reader *reader, Form *form) {
    Pool *pool = &reader->scenario->pool;
    check_companion(form, "extinction", "index");
    check_companion(form, "extinction", "at");
    check_companion(form, "loss_tangent", "at");
    if (form->sound && form_has(form, "at") && !form_has(form, "extinction") &&
        !form_has(form, "loss_tangent")) {
        form_refuse(form, "at", "it needs 'extinction' or 'loss_tangent' as well");
    }
    check_companion(form, "unit", "file");
    KnownMaterial known = {.material = read_terms(form, pool)};
    read_constants(form, pool, &known);
    read_axis_names(form, pool, &known);
    read_file(reader, form, &known.material);
    form_add_to_fingerprints(form, known.fingerprints);
    return known;
}
