#include "export/fit_plots.h"

#include "export/png.h"
#include "plot/fit_plot.h"
#include "scenario/names.h"

static Path stem_of(const Material *material) {
    return path_format("%s_fit", material->section.name);
}

Status fit_plots_check_names(const Scenario *scenario, Report *report) {
    for (size_t k = 0; k < scenario->material_count; k++) {
        const Material *material = &scenario->materials[k];
        for (size_t m = 0; material->data && m < scenario->monitor_count; m++) {
            const Section *section = &scenario->monitors[m].section;
            if (name_equals(section->name, stem_of(material).text)) {
                return report_error(report, section->origin,
                                    "monitor '%s' has the name of the plot of material '%s'; "
                                    "rename one of them",
                                    section->name, material->section.name);
            }
        }
    }
    return STATUS_OK;
}

void fit_plots_list(const MeasuredFits *fits, Listing *listing) {
    for (size_t k = 0; k < fits->count; k++) {
        listing_add_picture(listing, stem_of(fits->items[k].fitted).text);
    }
}

Status fit_plots_save(const MeasuredFits *fits, const Folder *folder, Report *report) {
    Status status = STATUS_OK;
    for (size_t k = 0; k < fits->count && status == STATUS_OK; k++) {
        const Path name = path_format("%s.png", stem_of(fits->items[k].fitted).text);
        Image image = {0};
        TRY(folder_check_held(folder, report));
        status = fit_plot_create(&fits->items[k], &fits->scenario, &image, report);
        if (status == STATUS_OK) {
            status = png_save(folder_file(folder, name.text).text, &image, report);
        }
        image_free(&image);
    }
    return status;
}
