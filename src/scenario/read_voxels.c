// Sections of `type = voxels`. Each becomes one shape for each of its materials.
#include <stdio.h>

#include "scenario/mapped_file.h"
#include "scenario/reader.h"

// The whole number that leaves what is there, as in gprMax.
static const double UNFILLED = -1;

static bool load_labels(const char *path, const char *dataset, Pool *pool, VoxelLabels *found,
                        Complaint *complaint) {
    MappedFile file;
    if (!mapped_file_open(path, &file, complaint)) {
        return false;
    }
    NumberArray array;
    Pool scratch = {0};
    bool sound;
    if (!is_npy(file.bytes, file.size)) {
        sound = hdf5_load_numbers(path, dataset, &scratch, &array, complaint);
    } else {
        sound = dataset ? complain(complaint, "a .npy file holds one array; remove 'dataset'")
                        : npy_parse(file.bytes, file.size, &array, complaint);
    }
    sound = sound && voxel_labels_find(&array, pool, found, complaint);
    pool_free(&scratch);
    mapped_file_close(&file);
    return sound;
}

// NULL if the file is faulty.
static const VoxelLabels *labels_of(Reader *reader, Form *form) {
    const char *path = reader_path(reader, form, "file");
    Pool *pool = &reader->scenario->pool;
    if (!path || pool->failed || !reader_list_file(reader, path)) {
        return NULL;
    }
    const size_t number = reader->files.count - 1;
    const VoxelLabels *found = reader->cached ? reader->cached[number].voxels : NULL;
    if (!found) {
        VoxelLabels *loaded = pool_allocate(pool, 1, sizeof *loaded);
        Complaint complaint = {0};
        if (loaded &&
            !load_labels(path, form_value(form, "dataset")->text, pool, loaded, &complaint)) {
            form_refuse(form, "file", "%s", complaint.text);
            return NULL;
        }
        found = loaded;
    }
    return reader->contents.items[number].voxels = found;
}

static size_t listed_material(Form *form, const MaterialIndices *listed, double value) {
    if (value >= 0 && value < (double)listed->count && value == floor(value)) {
        return listed->items[(size_t)value];
    }
    if (value != floor(value)) {
        form_refuse(form, "materials",
                    "the file holds real numbers such as %g, which are ε; "
                    "remove 'materials', or save whole numbers",
                    value);
    } else {
        form_refuse(form, "materials",
                    "the file holds the number %.0f, but these %zu are for 0 to %zu; list one for "
                    "each number from 0 up, and use -1 for voxels that leave what is there",
                    value, listed->count, listed->count - 1);
    }
    return 0;
}

static size_t dielectric(Reader *reader, Form *form, const Shape *shape, double epsilon) {
    if (!(epsilon >= LEAST_VOXEL_EPSILON && epsilon <= MOST_VOXEL_EPSILON)) {
        form_refuse(form, "file",
                    "real numbers are ε, from %g to %g, but the file holds %g; "
                    "if they count materials, list those in 'materials'",
                    LEAST_VOXEL_EPSILON, MOST_VOXEL_EPSILON, epsilon);
        return 0;
    }
    char name[2 * LIMIT_NAME_BYTES];
    snprintf(name, sizeof name, "ε = %.4g", epsilon);
    const Section section = {pool_copy_text(&reader->scenario->pool, name),
                             .origin = shape->section.origin};
    return reader_add_material(reader, (Material){section, .epsilon = epsilon, .mu = 1});
}

// Replaces the scenario's last shape.
static void add_shapes(Reader *reader, Form *form, const VoxelLabels *file,
                       const MaterialIndices *listed) {
    Scenario *scenario = reader->scenario;
    const size_t first = scenario->shape_count - 1;
    Shape shape = scenario->shapes[first];
    shape.voxels =
        (Voxels){file->labels, .is_real = listed->count == 0, .rounding = file->rounding};
    memcpy(shape.voxels.count, file->count, sizeof file->count);
    size_t count = 0;
    for (size_t label = 0; label < file->label_count && form->sound; label++) {
        const double value = file->values[label];
        if (listed->count == 0 || value != UNFILLED) {
            shape.material = listed->count > 0 ? listed_material(form, listed, value)
                                               : dielectric(reader, form, &shape, value);
            shape.voxels.label = (uint8_t)label;
            shape.voxels.extent = file->extents[label];
            shape.voxels.place = count;
            scenario->shapes[first + count++] = shape;
            scenario->shape_count = first + count;
        }
    }
    if (count == 0 && form->sound) {
        form_refuse(form, "file", "all its voxels are -1, which leaves what is there");
    }
}

void read_voxels(Reader *reader, Form *form) {
    const VoxelLabels *file = labels_of(reader, form);
    if (!file || !form->sound) {
        return;
    }
    form_means(form, "file dataset", file->hash);
    MaterialIndices listed = {0};
    if (reader->axes == AXES_2D && file->count[AXIS_Z] > 1) {
        form_refuse(form, "file",
                    "the array has %ld layers along z, but the domain is 2-D; save "
                    "one of them, or make the domain 3-D",
                    (long)file->count[AXIS_Z]);
    } else if (form_has(form, "materials")) {
        reader_use_listed_materials(reader, form, &listed);
    } else if (!file->is_real) {
        form_refuse(form, "file",
                    "it holds whole numbers from %.0f to %.0f; name what 0, 1, ... "
                    "stand for in 'materials', or save ε as real numbers",
                    file->values[0], file->values[file->label_count - 1]);
    }
    if (form->sound && reader_reserve_shapes(reader, file->label_count)) {
        add_shapes(reader, form, file, &listed);
    }
    LIST_FREE(&listed);
}
