// The contents of an output file, without the file.
#include <string.h>

#include "api/handle.h"
#include "export/png.h"
#include "export/summary.h"
#include "export/touchstone.h"
#include "job/run.h"
#include "plot/plot.h"
#include "render/geometry_picture.h"

static Status write_image(FILE *stream, Status drawn, Image *image, Report *report) {
    const bool failed = drawn == STATUS_OK && png_write(stream, image) != 0;
    image_free(image);
    return failed ? report_out_of_memory(report) : drawn;
}

static Status write_geometry(FILE *stream, Fdtd *fdtd) {
    Simulation *planned = NULL;
    if (!fdtd->simulation) {
        TRY(handle_update_scenario(fdtd));
        TRY(simulation_plan(fdtd->scenario, &fdtd->options.simulation, &planned, fdtd->report));
    }
    const Grid *grid = simulation_grid(planned ? planned : fdtd->simulation);
    Image image = {0};
    const Status drawn = geometry_draw(fdtd->scenario, grid, &image, fdtd->report);
    simulation_free(planned);
    return write_image(stream, drawn, &image, fdtd->report);
}

static Status write_plot(FILE *stream, Fdtd *fdtd, const char *name) {
    const Result *result = NULL;
    TRY(handle_find_result(fdtd, name, &result));
    Image image = {0};
    const Status drawn = plot_create(result, fdtd->scenario, simulation_grid(fdtd->simulation),
                                     &image, fdtd->report);
    return write_image(stream, drawn, &image, fdtd->report);
}

static Status write_summary(FILE *stream, Fdtd *fdtd) {
    TRY(handle_collect_results(fdtd));
    Report messages = {0};
    report_copy(&fdtd->scenario_messages, &messages);
    report_copy(&fdtd->run_messages, &messages);
    report_copy(&fdtd->result_messages, &messages);
    const Outcome outcome =
        outcome_of_run(fdtd->scenario, fdtd->simulation, &fdtd->results, &messages);
    const int error = summary_write(stream, &outcome);
    report_free(&messages);
    return error ? report_out_of_memory(fdtd->report) : STATUS_OK;
}

static Status write_touchstone(FILE *stream, Fdtd *fdtd) {
    TRY(handle_collect_results(fdtd));
    if (!touchstone_is_possible(&fdtd->results, fdtd->report)) {
        return report_error(fdtd->report, (Origin){.file = fdtd->scenario->path},
                            "a Touchstone file needs ports that share their frequencies");
    }
    touchstone_note_gaps(fdtd->scenario, fdtd->report);
    return touchstone_write(stream, fdtd->scenario, &fdtd->results) == 0
               ? STATUS_OK
               : report_out_of_memory(fdtd->report);
}

static Status write_named(FILE *stream, Fdtd *fdtd, const char *name) {
    const char *dot = strrchr(name, '.');
    if (strcmp(name, "geometry.png") == 0) {
        return write_geometry(stream, fdtd);
    }
    if (dot && strcmp(dot, ".png") == 0) {
        return write_plot(stream, fdtd, path_format("%.*s", (int)(dot - name), name).text);
    }
    if (strcmp(name, SUMMARY_NAME) == 0) {
        return write_summary(stream, fdtd);
    }
    if (strcmp(name, "ports.sNp") == 0) {
        return write_touchstone(stream, fdtd);
    }
    return report_error(fdtd->report, (Origin){0},
                        "there is no file '%s'; read geometry.png, RESULT.png, summary.json or "
                        "ports.sNp",
                        name);
}

static Status read_file(Fdtd *fdtd, const char *name) {
    free(fdtd->file.bytes);
    fdtd->file = (Bytes){0};
    FILE *stream = open_memstream(&fdtd->file.bytes, &fdtd->file.size);
    if (!stream) {
        return report_out_of_memory(fdtd->report);
    }
    const Status status = write_named(stream, fdtd, name);
    const bool is_whole = !ferror(stream);
    return (fclose(stream) == 0 && is_whole) || status != STATUS_OK
               ? status
               : report_out_of_memory(fdtd->report);
}

int fdtd_read_file(Fdtd *fdtd, const char *name, const char **bytes, size_t *size) {
    locale_t callers = locale_enter();
    const Status status = read_file(fdtd, name);
    *bytes = status == STATUS_OK ? fdtd->file.bytes : NULL;
    *size = status == STATUS_OK ? fdtd->file.size : 0;
    return locale_leave(callers, status);
}
