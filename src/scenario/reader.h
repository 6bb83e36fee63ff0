// What is shared by the functions that turn each kind of section into part of a scenario.
#pragma once

#include "scenario/form.h"
#include "scenario/gds.h"
#include "scenario/table.h"
#include "scenario/voxel_labels.h"

// A [material] section of the scenario or the library, and whether anything is made of it.
typedef struct {
    Material material;
    const Material *axes;            // NULL, or a crystal's three
    const char *axis_names[AXES_3D]; // from `crystal`; they give the axes when it is first used
    uint64_t fingerprints[AFFECTS_NOTHING];
    bool used, is_axis; // by the domain or a shape; by a crystal
    size_t index;       // into the scenario's materials, once it is used
} KnownMaterial;

// What a shape made of a GDSII file.
typedef struct {
    uint64_t request; // the hash of what it asked for
    Numbers points;
    Layout layout;
    double vertices; // before they were merged
    uint64_t hash;
} MergedLayout;

// A mesh in its file's coordinates.
typedef struct {
    Mesh mesh;
    MeshRepairs repairs;
    uint64_t hash;
} MeshFile;

// The densities of a design, as [x][y].
typedef struct {
    const double *values;
    int64_t count[AXES_2D];
} DensityFile;

struct Contents {
    const GdsLibrary *library; // with `merged`; or
    MergedLayout merged;
    Table table; // or
    Bitmap bitmap;
    const OpticalData *optical;
    const MeshFile *mesh;
    const VoxelLabels *voxels;
    DensityFile densities;
    uint64_t hash;
};

typedef struct {
    Scenario *scenario;
    const Contents *cached; // NULL, or what the same files held when the same text was read before
    Mistakes mistakes;
    Calculator *calculator;
    Document document, library, release_1_library;
    LIST(KnownMaterial) known;
    NameIndex known_by_name;
    NameIndex shapes_by_name; // filled for the first [refine] that names a shape
    LIST(const char *) files;
    LIST(Contents) contents; // one a file
    size_t axes;             // 0 if the domain's size is faulty
    bool polarization_is_known;
    // So far, against the limits.
    double copies, vertices, wire_segments, table_rows, pixels, triangles;
    size_t added_shapes, shape_room; // beyond one a section; that the scenario has grown to hold
} Reader;

// scenario_parse, but with `cached` in the place of the files, unless it is NULL.
Status scenario_read(const char *path, const char *text, Overrides overrides,
                     const Contents *cached, Scenario **scenario, Report *report);

void read_parameters(Reader *reader);
void read_material(Reader *reader, Form *form);
void read_domain(Reader *reader, Form *form);
// The keys of [domain] that lay out the grid. The domain's size must have been read.
void read_grid_keys(Reader *reader, Form *form);
void read_run(Reader *reader, Form *form);
void read_shape(Reader *reader, Form *form);
// The outline of a shape of that type, whose other keys have been read.
void read_layout(Reader *reader, Form *form, Shape *shape);
void read_wire(Reader *reader, Form *form, Shape *shape);
void read_mesh(Reader *reader, Form *form, Shape *shape);
// Replaces the scenario's last shape, whose other keys have been read, by one for each material.
void read_voxels(Reader *reader, Form *form);
// Makes the scenario's last shape a design's base, and adds its pattern.
void read_design(Reader *reader, Form *form);
// Room for so many more shapes than the document has sections. It may move the shapes.
bool reader_reserve_shapes(Reader *reader, size_t more);
// What `angle`, `axis` and `rotate` do together.
Rotation read_rotation(const Form *form, double angle);
// Applies that to a shape other than a mesh, once its lengths have been read.
void read_turn(const Reader *reader, Form *form, Shape *shape);
void read_refine(Reader *reader, Form *form);
void read_source(Reader *reader, Form *form);
void read_monitor(Reader *reader, Form *form);
// The keys of a bands monitor, and the source that it brings.
void read_bands(Reader *reader, Form *form, const Monitor *monitor);
// Finds the axes whose period turns the phase, once the sources and the monitors are read.
void read_bloch_sides(Reader *reader);
void read_view(Reader *reader, Form *form);
void read_output(Reader *reader, Form *form);
void read_sweep(Reader *reader, Form *form);

// The text of assets/materials.ini.
const char *material_library(void);
// The index that the material named by a key will have in the scenario.
size_t reader_use_material(Reader *reader, Form *form, const char *key);
// The same for one of the key's names. What the material means is added to `hash`.
size_t reader_use_named_material(Reader *reader, Form *form, const char *key, const char *name,
                                 uint64_t *hash);
typedef LIST(size_t) MaterialIndices;
// The same for each name in `materials`.
void reader_use_listed_materials(Reader *reader, Form *form, MaterialIndices *listed);
// The index of a new material, which no name leads to.
size_t reader_add_material(Reader *reader, Material material);
// Moves the materials in use into the scenario.
void reader_keep_materials(Reader *reader);

// The path that a key names, joined to the scenario's folder. NULL if there is none.
const char *reader_path(Reader *reader, const Form *form, const char *key);
// Adds a path to the scenario's `files`, with no contents yet.
bool reader_list_file(Reader *reader, const char *path);
// The table or the image that `file` names. Other scenarios may share it, so it must not be
// changed.
bool reader_table(Reader *reader, Form *form, const TableLayout *layout, Table *table);
Bitmap reader_image(Reader *reader, Form *form);

// A point or a size, which must have one number for each of the domain's axes.
void reader_vector(const Reader *reader, Form *form, const char *key, double vector[AXES_3D]);
// Each refuses the key, if it is given, in the other kind of scenario.
void reader_only_3d(const Reader *reader, Form *form, const char *key);
void reader_only_2d(const Reader *reader, Form *form, const char *key, const char *remedy);

// `component`, or the default of the polarization.
Component reader_component(const Reader *reader, Form *form, const char *key);
// `center` and `size` of a box, which lies in the middle of the domain by default.
void reader_box(const Reader *reader, Form *form, double *center, double *size);
// What `direction` says.
Direction reader_direction(const Form *form);
// `from`, `to` and `direction` of a line, or in 3-D a rectangle, that waves cross along an axis.
Direction read_crossing(const Reader *reader, Form *form, double *from, double *to);
// Refuses a value whose unit is not of this dimension. A plain number is in its SI unit.
void check_dimension(Form *form, const char *key, Dimension wanted);
