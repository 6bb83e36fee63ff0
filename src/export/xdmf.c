#include "export/xdmf.h"

#include <math.h>

#include "export/snapshots.h"

// s. VTK's reader takes times within 2.2e-16 of each other for one.
static const double FEMTOSECOND = 1e-15;

typedef enum { PART_REAL, PART_IMAGINARY, PART_MAGNITUDE, PART_DENSITY } PhasorPart;

// E or H, a part of their phasors, or the absorbed power density, which comes last.
typedef struct {
    const char *name;
    Component first; // along x
    PhasorPart part;
} Attribute;

static const Attribute OF_SNAPSHOTS[] = {{"E", COMPONENT_EX, PART_REAL},
                                         {"H", COMPONENT_HX, PART_REAL}};
static const Attribute OF_MAPS[] = {
    {"E_abs", COMPONENT_EX, PART_MAGNITUDE},  {"E_real", COMPONENT_EX, PART_REAL},
    {"E_imag", COMPONENT_EX, PART_IMAGINARY}, {"H_abs", COMPONENT_HX, PART_MAGNITUDE},
    {"H_real", COMPONENT_HX, PART_REAL},      {"H_imag", COMPONENT_HX, PART_IMAGINARY},
    {"absorption", .part = PART_DENSITY}};

static bool is_scalar(const Attribute *attribute) {
    return attribute->part == PART_MAGNITUDE || attribute->part == PART_DENSITY;
}

// A series of 3-D arrays, one for each frequency or time. One of `maps` and `snapshots` is NULL.
typedef struct {
    const char *name;
    const Result *maps;
    const Series *snapshots;
    const Grid *grid;
    size_t count, points[AXES_3D];
    double origin[AXES_3D], spacing[AXES_3D]; // m: not read on a graded grid
    const Attribute *attributes;
    size_t attribute_count;
} XdmfSeries;

static XdmfSeries series_of_maps(const Result *result, const Grid *grid) {
    XdmfSeries series = {.name = result->stem,
                         .maps = result,
                         .grid = grid,
                         .count = result->row_count,
                         .attributes = OF_MAPS,
                         .attribute_count = COUNT_OF(OF_MAPS) - !result_density(result)};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const Numbers positions = result->maps[0].positions[axis];
        const double first = positions.values[0], last = positions.values[positions.count - 1];
        series.points[axis] = positions.count;
        series.origin[axis] = first;
        series.spacing[axis] = positions.count > 1 ? (last - first) / (double)(positions.count - 1)
                                                   : grid_cell_at(grid, axis, first);
    }
    return series;
}

// They are called "results", a name that no monitor may have.
static XdmfSeries series_of_snapshots(const Series *snapshots, const Grid *grid) {
    XdmfSeries series = {.name = "results",
                         .snapshots = snapshots,
                         .grid = grid,
                         .count = (size_t)snapshots->taken,
                         .attributes = OF_SNAPSHOTS,
                         .attribute_count = COUNT_OF(OF_SNAPSHOTS)};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        series.points[axis] = (size_t)llround(grid_line(grid, axis, grid->to[axis]));
        series.origin[axis] = grid_line_position(grid, axis, 0.5);
        series.spacing[axis] = grid_cell_at(grid, axis, series.origin[axis]);
    }
    return series;
}

static Path array_path(const XdmfSeries *series, const Attribute *attribute, size_t number) {
    return path_format("/xdmf/%s/%s_%zu", series->name, attribute->name, number);
}

static Path coordinates_path(const XdmfSeries *series, Axis axis) {
    return path_format("/xdmf/%s/%c_m", series->name, "xyz"[axis]);
}

static ArrayLayout array_layout(const XdmfSeries *series, const Attribute *attribute) {
    const size_t *points = series->points;
    return (ArrayLayout){ELEMENT_FLOAT,
                         AXES_3D + !is_scalar(attribute),
                         {points[AXIS_Z], points[AXIS_Y], points[AXIS_X], AXES_3D}};
}

// `layer` counts the z layers of all frequencies.
static void map_layer(const XdmfSeries *series, const Attribute *attribute, size_t layer,
                      float *values) {
    const size_t area = series->points[AXIS_X] * series->points[AXIS_Y];
    const FieldMap *maps = series->maps->maps + attribute->first;
    for (size_t k = layer * area; k < (layer + 1) * area; k++) {
        double square = 0;
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            const double real = creal(maps[axis].values[k]),
                         imaginary = cimag(maps[axis].values[k]);
            square += real * real + imaginary * imaginary;
            if (attribute->part != PART_MAGNITUDE) {
                *values++ = (float)(attribute->part == PART_REAL ? real : imaginary);
            }
        }
        if (attribute->part == PART_MAGNITUDE) {
            *values++ = (float)sqrt(square);
        }
    }
    disk_pool_passed(series->maps->disk, AXES_3D * area * sizeof *maps->values);
}

static void density_layer(const XdmfSeries *series, size_t layer, float *values) {
    const size_t area = series->points[AXIS_X] * series->points[AXIS_Y];
    const double complex *density = result_density(series->maps)->values + layer * area;
    for (size_t k = 0; k < area; k++) {
        values[k] = (float)creal(density[k]);
    }
    disk_pool_passed(series->maps->disk, area * sizeof *density);
}

// One z layer at a time, through `values`.
static Status add_array(Hdf5File *file, const XdmfSeries *series, const Attribute *attribute,
                        size_t number, float *values, Report *report) {
    const Path array = array_path(series, attribute, number);
    const size_t layers = series->points[AXIS_Z];
    hdf5_add_array(file, array.text, array_layout(series, attribute), NULL);
    hdf5_set_text(file, array.text, "units",
                  attribute->part == PART_DENSITY           ? result_density(series->maps)->unit
                  : component_is_electric(attribute->first) ? "V/m"
                                                            : "A/m");
    hdf5_set_text(file, array.text, "axes",
                  is_scalar(attribute) ? "z, y, x" : "z, y, x, component");
    for (size_t layer = 0; layer < layers; layer++) {
        if (series->maps && attribute->part == PART_DENSITY) {
            density_layer(series, number * layers + layer, values);
        } else if (series->maps) {
            map_layer(series, attribute, number * layers + layer, values);
        } else {
            const SnapshotLayer wanted = {number, (int64_t)layer, attribute->first};
            TRY(snapshots_read_centred(series->snapshots, series->grid, wanted, values, report));
        }
        hdf5_write_rows(file, array.text, (Hdf5Rows){layer, 1}, values);
    }
    return STATUS_OK;
}

static Status add_coordinates(Hdf5File *file, const XdmfSeries *series, Axis axis, Report *report) {
    const size_t count = series->points[axis];
    double *positions = malloc(count * sizeof *positions);
    if (!positions) {
        return report_out_of_memory(report);
    }
    for (size_t k = 0; k < count; k++) {
        positions[k] = series->maps ? series->maps->maps[0].positions[axis].values[k]
                                    : grid_line_position(series->grid, axis, (double)k + 0.5);
    }
    hdf5_add_numbers(file, coordinates_path(series, axis).text, positions, count, "m");
    free(positions);
    return STATUS_OK;
}

static Status add_series(Hdf5File *file, XdmfSeries series, Report *report) {
    float *values = calloc(series.points[AXIS_X] * series.points[AXIS_Y], AXES_3D * sizeof *values);
    Status status = values ? STATUS_OK : report_out_of_memory(report);
    hdf5_add_group(file, path_format("/xdmf/%s", series.name).text);
    for (Axis axis = AXIS_X; axis < AXES_3D && grid_is_graded(series.grid); axis++) {
        status = status == STATUS_OK ? add_coordinates(file, &series, axis, report) : status;
    }
    for (size_t number = 0; number < series.count; number++) {
        for (size_t k = 0; k < series.attribute_count && status == STATUS_OK; k++) {
            status = add_array(file, &series, &series.attributes[k], number, values, report);
        }
    }
    free(values);
    return status;
}

Status xdmf_add_maps(Hdf5File *file, const Result *result, const Grid *grid, Report *report) {
    return add_series(file, series_of_maps(result, grid), report);
}

Status xdmf_add_snapshots(Hdf5File *file, const Series *snapshots, const Grid *grid,
                          Report *report) {
    return add_series(file, series_of_snapshots(snapshots, grid), report);
}

// A snapshot's time, or a map's frequency.
static double time_of(const XdmfSeries *series, size_t number) {
    return series->maps
               ? result_column(series->maps, "frequency_hz")->values[number]
               : (double)series_step(series->snapshots, (int64_t)number) * series->grid->dt;
}

static bool counts_femtoseconds(const XdmfSeries *series) {
    const Series *snapshots = series->snapshots;
    const int64_t least_steps = index_max(snapshots->steps / snapshots->count, 1);
    return series->count > 1 && (double)least_steps * series->grid->dt < FEMTOSECOND;
}

static void describe_time(FILE *stream, const XdmfSeries *series, size_t number) {
    double value = time_of(series, number);
    if (!series->maps && counts_femtoseconds(series)) {
        fprintf(stream, "    <Information Name=\"time_s\" Value=\"%.12g\"/>\n", value);
        value /= FEMTOSECOND;
    }
    fprintf(stream, "    <Time Value=\"%.12g\"/>\n", value);
}

// The origin and the spacing are listed as z, y, x, like all extents.
static void describe_even_points(FILE *stream, const XdmfSeries *series, const char *extents) {
    const double *origin = series->origin, *spacing = series->spacing;
    fprintf(stream,
            "    <Topology TopologyType=\"3DCoRectMesh\" Dimensions=\"%s\"/>\n"
            "    <Geometry GeometryType=\"ORIGIN_DXDYDZ\">\n"
            "     <DataItem Format=\"XML\" Precision=\"8\" Dimensions=\"3\">%.12g %.12g "
            "%.12g</DataItem>\n"
            "     <DataItem Format=\"XML\" Precision=\"8\" Dimensions=\"3\">%.12g %.12g "
            "%.12g</DataItem>\n"
            "    </Geometry>\n",
            extents, origin[AXIS_Z], origin[AXIS_Y], origin[AXIS_X], spacing[AXIS_Z],
            spacing[AXIS_Y], spacing[AXIS_X]);
}

// These arrays come in the order x, y, z.
static void describe_uneven_points(FILE *stream, const XdmfSeries *series, const char *extents) {
    fprintf(stream,
            "    <Topology TopologyType=\"3DRectMesh\" Dimensions=\"%s\"/>\n"
            "    <Geometry GeometryType=\"VXVYVZ\">\n",
            extents);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        fprintf(stream,
                "     <DataItem Format=\"HDF\" Precision=\"8\" "
                "Dimensions=\"%zu\">results.h5:%s</DataItem>\n",
                series->points[axis], coordinates_path(series, axis).text);
    }
    fputs("    </Geometry>\n", stream);
}

// A name needs no escaping: it is letters, digits, _ and -.
static void describe_grid(FILE *stream, const XdmfSeries *series, size_t number) {
    const size_t *points = series->points;
    const Path extents = path_format("%zu %zu %zu", points[AXIS_Z], points[AXIS_Y], points[AXIS_X]);
    fprintf(stream, "   <Grid Name=\"%s\" GridType=\"Uniform\">\n", series->name);
    describe_time(stream, series, number);
    (grid_is_graded(series->grid) ? describe_uneven_points : describe_even_points)(stream, series,
                                                                                   extents.text);
    for (size_t k = 0; k < series->attribute_count; k++) {
        const Attribute *attribute = &series->attributes[k];
        const bool scalar = is_scalar(attribute);
        fprintf(stream,
                "    <Attribute Name=\"%s\" AttributeType=\"%s\" Center=\"Node\">\n"
                "     <DataItem Format=\"HDF\" Precision=\"4\" "
                "Dimensions=\"%s%s\">results.h5:%s</DataItem>\n"
                "    </Attribute>\n",
                attribute->name, scalar ? "Scalar" : "Vector", extents.text, scalar ? "" : " 3",
                array_path(series, attribute, number).text);
    }
    fputs("   </Grid>\n", stream);
}

static int describe(FILE *stream, const void *content) {
    const XdmfSeries *series = content;
    fprintf(stream,
            "<?xml version=\"1.0\"?>\n"
            "<Xdmf Version=\"2.0\">\n"
            " <Domain>\n"
            "  <Grid Name=\"%s\" GridType=\"Collection\" CollectionType=\"Temporal\">\n",
            series->name);
    for (size_t number = 0; number < series->count; number++) {
        // More snapshots than steps repeat a time, of which the reader would show nothing.
        if (number == 0 || time_of(series, number) != time_of(series, number - 1)) {
            describe_grid(stream, series, number);
        }
    }
    fputs("  </Grid>\n </Domain>\n</Xdmf>\n", stream);
    return 0;
}

Status xdmf_save_maps(const char *path, const Result *result, const Grid *grid, Report *report) {
    const XdmfSeries series = series_of_maps(result, grid);
    return file_write(path, describe, &series, report);
}

Status xdmf_save_snapshots(const char *path, const Series *snapshots, const Grid *grid,
                           Report *report) {
    const XdmfSeries series = series_of_snapshots(snapshots, grid);
    if (counts_femtoseconds(&series)) {
        report_note(report, "the times in results.xdmf are in fs, since ParaView could not tell "
                            "them apart in seconds; those in results.h5 are in seconds");
    }
    return file_write(path, describe, &series, report);
}
