#include "export/summary.h"

#include <errno.h>
#include <jansson.h>
#include <string.h>

#include "core/version.h"
#include "grid/mirror.h"

const char SUMMARY_NAME[] = "summary.json";

// JSON is UTF-8, but a message may quote a path in any encoding.
static json_t *text_value(const char *text) {
    json_t *value = json_string(text);
    if (value) {
        return value;
    }
    Path ascii = path_format("%s", text);
    for (char *letter = ascii.text; *letter; letter++) {
        if (*letter & 0x80) {
            *letter = '?';
        }
    }
    return json_string(ascii.text);
}

static json_t *list_warnings(const Report *report) {
    json_t *warnings = json_array();
    for (size_t k = 0; k < report->messages.count; k++) {
        if (report->messages.items[k].severity == SEVERITY_WARNING) {
            json_array_append_new(warnings, text_value(report->messages.items[k].text));
        }
    }
    return warnings;
}

static json_t *list_files(const FileNames *files) {
    json_t *names = json_array();
    for (size_t k = 0; k < files->count; k++) {
        json_array_append_new(names, json_string(files->items[k]));
    }
    return names;
}

static json_t *list_cells(const Grid *grid) {
    json_t *cells = json_array();
    for (Axis axis = 0; axis < grid_axes(grid); axis++) {
        json_array_append_new(cells, json_integer(grid_stepped_cells(grid, axis)));
    }
    return cells;
}

static json_t *list_cell_ranges(const Grid *grid) {
    json_t *ranges = json_array();
    for (Axis axis = 0; axis < grid_axes(grid); axis++) {
        json_array_append_new(ranges, json_pack("[ff]", axis_smallest_cell(grid, axis),
                                                axis_largest_cell(grid, axis)));
    }
    return ranges;
}

static json_t *list_planes(const Grid *grid) {
    json_t *planes = json_array();
    for (Axis axis = 0; axis < grid_axes(grid); axis++) {
        json_array_append_new(planes, json_string(symmetry_name(grid->mirror[axis])));
    }
    return planes;
}

double outcome_mcells_per_second(const Outcome *outcome) {
    const double updates =
        outcome->totals ? outcome->totals->updates
                        : grid_stepped_cell_count(outcome->grid) * outcome->status.copies *
                              (double)(outcome->status.stop_step + outcome->status.other_steps);
    const double seconds = outcome->status.stepping_seconds;
    return seconds > 0 ? updates / seconds / 1e6 : 0;
}

static json_t *describe_sweep(const Sweep *sweep, const SweepTotals *totals) {
    json_t *failed = json_array();
    for (size_t k = 0; k < totals->failed.count; k++) {
        json_array_append_new(failed, json_real(totals->failed.values[k]));
    }
    return json_pack("{ss ss sI sI so sf}", "parameter", sweep->parameter, "unit", sweep->unit,
                     "runs", (json_int_t)sweep->values.count, "finished_runs",
                     (json_int_t)totals->finished, "failed_values", failed, "wall_seconds",
                     totals->wall_seconds);
}

// With the names and the order of the scenario's keys.
static json_t *describe_term(const Response *term) {
    switch (term->kind) {
    case RESPONSE_DRUDE:
        return json_pack("{s[ff]}", "drude", term->frequency, term->gamma);
    case RESPONSE_LORENTZ:
        return json_pack("{s[fff]}", "lorentz", term->delta, term->frequency, term->gamma);
    default:
        return json_pack("{s[ff]}", "debye", term->delta, term->tau);
    }
}

static json_t *describe_fit(const Material *fitted, Band band, FitError error) {
    json_t *poles = json_array();
    for (size_t r = 0; r < fitted->response_count; r++) {
        json_array_append_new(poles, describe_term(&fitted->responses[r]));
    }
    return json_pack("{ss s[ff] sf sf so sf sf}", "material", fitted->section.name, "band_hz",
                     band.low, band.high, "epsilon", fitted->epsilon, "conductivity",
                     fitted->conductivity, "poles", poles, "error", error.epsilon, "loss_error",
                     error.loss);
}

static json_t *list_refits(const Refits *refits) {
    json_t *list = json_array();
    for (size_t k = 0; k < refits->count; k++) {
        const Refit *refit = &refits->items[k];
        json_t *entry = describe_fit(refit->fitted, refits->band, refit->error);
        json_object_set_new(entry, "group_index_error", json_real(refit->error.group));
        json_array_append_new(list, entry);
    }
    return list;
}

static json_t *list_measured_fits(const MeasuredFits *fits) {
    json_t *list = json_array();
    for (size_t k = 0; k < fits->count; k++) {
        const MeasuredFit *fit = &fits->items[k];
        json_array_append_new(list, describe_fit(fit->fitted, fit->band, fit->error));
    }
    return list;
}

// A crystal has a list, by axis.
static json_t *describe_factor(const DispersionCorrection *correction, size_t index) {
    const Material *material = &correction->plain[index];
    if (!material_is_crystal(material)) {
        return json_real(correction_factor(correction, index));
    }
    json_t *list = json_array();
    for (Axis axis = AXIS_X; axis < domain_axes(&correction->scenario.domain); axis++) {
        json_array_append_new(
            list, json_real(correction_factor(correction, index + material->along[axis])));
    }
    return list;
}

static json_t *describe_correction(const DispersionCorrection *correction) {
    if (correction->frequency == 0) {
        return json_null();
    }
    json_t *factors = json_object();
    const Material *plain = correction->plain;
    for (size_t k = 0; k < correction->scenario.material_count; k += material_places(&plain[k])) {
        json_object_set_new(factors, material_name(&plain[k]), describe_factor(correction, k));
    }
    return json_pack("{sf so}", "frequency_hz", correction->frequency, "epsilon_factors", factors);
}

// NULL if memory ran out.
static json_t *describe(const Outcome *outcome, const FileNames *files, bool finished) {
    const SimulationStatus *status = &outcome->status;
    const struct {
        const char *key;
        json_t *value;
    } members[] = {
        {"version", json_string(FDTD_VERSION)},
        {"precision", json_string(PRECISION_NAME)},
        {"device", json_string(status->device)},
        {"device_name", text_value(status->device_name)},
        {"kernels", json_string(status->kernels == KERNELS_TUNED ? "tuned" : "plain")},
        {"steps_per_pass", json_integer(status->steps_per_pass)},
        {"parts", json_integer(status->parts)},
        {"cells", list_cells(outcome->grid)},
        {"symmetry", list_planes(outcome->grid)},
        {"cell_m", json_real(grid_smallest_cell(outcome->grid))},
        {"largest_cell_m", json_real(grid_largest_cell(outcome->grid))},
        {"cell_ranges_m", list_cell_ranges(outcome->grid)},
        {"dt_s", json_real(outcome->grid->dt)},
        {"steps", json_integer(status->stop_step)},
        {"port_runs", json_integer(status->port_runs)},
        {"time_s", json_real((double)status->stop_step * outcome->grid->dt)},
        {"stopped_by", json_string(STOP_REASON_NAMES[status->stopped_by])},
        {"finished", json_boolean(finished)},
        {"stepping_seconds", json_real(status->stepping_seconds)},
        {"mcells_per_second", json_real(outcome_mcells_per_second(outcome))},
        {"device_bytes", json_integer((json_int_t)status->bytes)},
        {"refits", list_refits(outcome->refits)},
        {"fits", list_measured_fits(&outcome->refits->measured)},
        {"dispersion_correction", describe_correction(outcome->correction)},
        {"warnings", list_warnings(outcome->messages)},
        {"frames", json_integer(outcome->frames)},
        {"files", list_files(files)},
    };
    json_t *summary = json_object();
    int failed = 0;
    for (size_t k = 0; k < COUNT_OF(members); k++) {
        failed |= json_object_set_new(summary, members[k].key, members[k].value);
    }
    if (outcome->totals) {
        failed |= json_object_set_new(summary, "sweep",
                                      describe_sweep(&outcome->scenario->sweep, outcome->totals));
    }
    if (failed) {
        json_decref(summary);
        return NULL;
    }
    return summary;
}

static int write_json(FILE *stream, const void *summary) {
    return json_dumpf(summary, stream, JSON_INDENT(2)) == 0 && fputc('\n', stream) != EOF ? 0
                                                                                          : ENOMEM;
}

int summary_write(FILE *stream, const Outcome *outcome) {
    json_t *summary = describe(outcome, &(FileNames){0}, outcome->results->finished);
    const int error = summary ? write_json(stream, summary) : ENOMEM;
    json_decref(summary);
    return error;
}

// The list `files` of the folder's summary, or NULL.
static json_t *load_file_list(const Folder *folder) {
    json_t *summary = json_load_file(folder_file(folder, SUMMARY_NAME).text, 0, NULL);
    json_t *files = json_incref(json_object_get(summary, "files"));
    json_decref(summary);
    return files;
}

bool summary_exists(const Folder *folder) {
    json_t *files = load_file_list(folder);
    const bool exists = files != NULL;
    json_decref(files);
    return exists;
}

static bool is_input(const Scenario *scenario, const char *path) {
    for (size_t k = 0; k < scenario->file_count; k++) {
        if (file_is_same(scenario->files[k], path)) {
            return true;
        }
    }
    return false;
}

Status summary_move_files(const Scenario *scenario, const Folder *from, const Folder *to,
                          Report *report) {
    json_t *files = load_file_list(from);
    Status status = STATUS_OK;
    for (size_t k = 0; k < json_array_size(files) && status == STATUS_OK; k++) {
        const char *name = json_string_value(json_array_get(files, k));
        if (name && !strchr(name, '/') && !is_input(scenario, folder_file(from, name).text)) {
            status = folder_move_file(from, to, name, report);
        }
    }
    json_decref(files);
    return status;
}

Status summary_save(const Outcome *outcome, const FileNames *files, bool finished,
                    const Folder *folder, Report *report) {
    json_t *summary = describe(outcome, files, finished);
    if (!summary) {
        return report_out_of_memory(report);
    }
    const Status status =
        file_write(folder_file(folder, SUMMARY_NAME).text, write_json, summary, report);
    json_decref(summary);
    return status;
}
