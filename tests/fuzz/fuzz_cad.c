#include "fuzz_cad.h"

#include "scenario/mesh_file.h"
#include "scenario/mesh_repair.h"
#include "scenario/mesh_section.h"
#include "scenario/voxel_labels.h"

static void check_mesh_files(const char *data, size_t size) {
    for (MeshFormat format = 0; format < MESH_FORMATS; format++) {
        const char *bytes = data;
        size_t kept = size;
        Complaint complaint = {0};
        if (mesh_file_check(format, &bytes, &kept, &complaint) ? bytes + kept > data + size
                                                               : !*complaint.text) {
            abort();
        }
    }
}

// Each byte is a corner of a triangle, on a lattice of 4 x 4 x 4 points. A repaired mesh is closed,
// so a line through it leaves as often as it enters.
static void repair_soup(const uint8_t *data, size_t size) {
    MeshDraft draft = {0};
    bool sound = size >= TRIANGLE_CORNERS;
    for (uint32_t k = 0; k < size && sound; k++) {
        const MeshVertex corner = {{data[k] & 3, data[k] >> 2 & 3, data[k] >> 4 & 3}};
        sound =
            LIST_PUSH(&draft.vertices, corner) &&
            (k % 3 != 2 || LIST_PUSH(&draft.triangles, (Triangle){.corner = {k - 2, k - 1, k}}));
    }
    Pool pool = {0};
    Mesh mesh;
    MeshRepairs repairs;
    Complaint complaint = {0};
    if (sound && mesh_repair(&draft, &pool, &mesh, &repairs, &complaint)) {
        Shape flat;
        for (int k = 0; k < 16; k++) {
            const div_t place = div(k, 4);
            if (mesh_winding(&mesh, (const double[]){place.rem, place.quot, 9}, NO_SHELL) != 0 ||
                !mesh_section(&mesh, (Axis)(k % AXES_3D), place.rem, &pool, &flat)) {
                abort();
            }
        }
    } else if (sound && !*complaint.text) {
        abort();
    }
    mesh_draft_free(&draft);
    pool_free(&pool);
}

static void read_as_voxels(const char *data, size_t size) {
    NumberArray array;
    VoxelLabels found;
    Pool pool = {0};
    Complaint complaint = {0};
    if (npy_parse(data, size, &array, &complaint) &&
        voxel_labels_find(&array, &pool, &found, &complaint)) {
        for (int64_t k = 0; k < number_array_size(&array); k++) {
            if (found.labels[k] >= found.label_count) {
                abort();
            }
        }
    } else if (!*complaint.text) {
        abort();
    }
    pool_free(&pool);
}

void read_as_cad(const uint8_t *data, size_t size) {
    check_mesh_files((const char *)data, size);
    repair_soup(data, size);
    if (is_npy((const char *)data, size)) {
        read_as_voxels((const char *)data, size);
    }
}
