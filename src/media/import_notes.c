#include "media/import_notes.h"

#include "scenario/mesh_repair.h"

static void note_repairs(const Section *section, const MeshRepairs *repairs, Report *report) {
    if (repairs->holes > 0) {
        report_warning(
            report, section_origin(section, "file"),
            "the mesh of shape '%s' has %zu hole%s, which %s closed with flat faces; the "
            "largest, of area %.3g, is at %s in the file's coordinates; look at "
            "geometry.png, or export a watertight solid",
            section->name, repairs->holes, repairs->holes == 1 ? "" : "s",
            repairs->holes == 1 ? "is" : "are", repairs->hole_area, mesh_place(repairs->hole).text);
    }
    if (repairs->flipped + repairs->duplicates > 0) {
        report_note(
            report,
            "the mesh of shape '%s' is repaired: %zu triangles faced the wrong way, and %zu "
            "were given twice",
            section->name, repairs->flipped, repairs->duplicates);
    }
    if (repairs->enclosed_bodies > 0) {
        report_warning(report, section_origin(section, "file"),
                       "the mesh of shape '%s' has %zu closed surface%s within another and facing "
                       "the same way, so all is solid there; a void's faces must point into it",
                       section->name, repairs->enclosed_bodies,
                       repairs->enclosed_bodies == 1 ? "" : "s");
    }
}

static bool has_grey(const Bitmap *bitmap) {
    bool grey = false;
    for (int64_t k = 0; k < bitmap->width * bitmap->height && !grey; k++) {
        grey = bitmap->fill[k] > 0 && bitmap->fill[k] < UINT8_MAX;
    }
    return grey;
}

void import_notes(const Shape *shape, Report *report) {
    note_repairs(&shape->section, &shape->polyhedron.repairs, report);
    if (shape->voxels.rounding > 0 && shape->voxels.place == 0) {
        report_note(report, "the values of ε in shape '%s' are rounded to levels, by up to %.2g%%",
                    shape->section.name, 100 * shape->voxels.rounding);
    }
    if (shape->is_turned && has_grey(&shape->bitmap)) {
        report_warning(report, section_origin(&shape->section, "file"),
                       "shape '%s' is an image that is turned out of its plane, so its grey pixels "
                       "are rounded to black or white",
                       shape->section.name);
    }
}
