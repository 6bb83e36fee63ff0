// Shapes of `type = mesh`.
#include "scenario/mapped_file.h"
#include "scenario/mesh_file.h"
#include "scenario/mesh_repair.h"
#include "scenario/mesh_section.h"
#include "scenario/reader.h"

// With more triangles than this that lie across no axis, a mesh is taken to be curved.
enum { FEW_SLANTED = 100 };

static bool load_mesh(const char *path, Pool *pool, MeshFile *loaded, Complaint *complaint) {
    const MeshFormat format = mesh_format_of(path);
    MappedFile file;
    if (format == MESH_FORMATS) {
        return complain(complaint, "its name must end in .stl, .obj or .ply; export the model "
                                   "in one of those formats");
    }
    if (!mapped_file_open(path, &file, complaint)) {
        return false;
    }
    MeshDraft draft = {0};
    const bool parsed = mesh_file_parse(format, file.bytes, file.size, &draft, complaint);
    mapped_file_close(&file);
    Mesh *mesh = &loaded->mesh;
    const bool sound = parsed && mesh_repair(&draft, pool, mesh, &loaded->repairs, complaint);
    mesh_draft_free(&draft);
    if (sound) {
        loaded->hash =
            hash_bytes(hash_bytes(0, mesh->vertices, mesh->vertex_count * sizeof(MeshVertex)),
                       mesh->triangles, mesh->triangle_count * sizeof(Triangle));
    }
    return sound;
}

// Shapes that name the same file share it. NULL if it is faulty.
static const MeshFile *mesh_file_of(Reader *reader, Form *form) {
    const char *path = reader_path(reader, form, "file");
    Pool *pool = &reader->scenario->pool;
    if (!path || pool->failed || !reader_list_file(reader, path)) {
        return NULL;
    }
    const size_t number = reader->files.count - 1;
    const MeshFile *found = reader->cached ? reader->cached[number].mesh : NULL;
    for (size_t k = number; k-- > 0 && !found;) {
        found = strcmp(reader->files.items[k], path) == 0 ? reader->contents.items[k].mesh : NULL;
    }
    if (!found) {
        MeshFile loaded;
        Complaint complaint = {0};
        if (!load_mesh(path, pool, &loaded, &complaint)) {
            form_refuse(form, "file", "%s", complaint.text);
            return NULL;
        }
        found = pool_copy(pool, &loaded, 1, sizeof loaded);
    }
    return reader->contents.items[number].mesh = found;
}

// That of the square plate which has this volume and area, or else of a cube.
static double plate_thickness(double volume, double area) {
    enum { HALVINGS = 50 };
    double low = 0, high = cbrt(volume);
    for (int k = 0; k < HALVINGS; k++) {
        const double t = (low + high) / 2;
        *(2 * volume / t + 4 * sqrt(volume * t) > area ? &low : &high) = t;
    }
    return high;
}

static void measure(Shape *shape) {
    const Mesh *mesh = &shape->polyhedron.mesh;
    double volume = 0, area = 0;
    size_t slanted = 0;
    for (const Triangle *triangle = mesh->triangles;
         triangle < mesh->triangles + mesh->triangle_count; triangle++) {
        const MeshVertex normal = triangle_normal(mesh->vertices, triangle);
        volume += vector_dot(normal.at, mesh->vertices[triangle->corner[0]].at) / 3;
        area += sqrt(vector_dot(normal.at, normal.at));
        slanted += normal_axis(normal.at) == AXES_3D;
    }
    shape->polyhedron.thickness = plate_thickness(fabs(volume), area);
    shape->polyhedron.axial = slanted == 0;
    shape->polyhedron.curved = slanted > FEW_SLANTED;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        shape->size[axis] = mesh->nodes->to[axis] - mesh->nodes->from[axis];
    }
}

// In 2-D the shape is the loops at z = 0, as a layout is.
static void cut_flat(Reader *reader, Form *form, Shape *shape) {
    const Mesh mesh = shape->polyhedron.mesh;
    shape->kind = SHAPE_LAYOUT;
    shape->polyhedron.mesh = (Mesh){0};
    if (!mistakes_allocated(&reader->mistakes,
                            mesh_section(&mesh, AXIS_Z, 0, &reader->scenario->pool, shape))) {
        return;
    }
    if (shape->layout.loop_count == 0) {
        form_refuse(form, "file",
                    "a 2-D scene takes what lies just above z = 0, but the mesh reaches from "
                    "z = %s to %s and has nothing there; move it, or make the domain 3-D",
                    value_phrase(mesh.nodes->from[AXIS_Z], DIMENSION_LENGTH).text,
                    value_phrase(mesh.nodes->to[AXIS_Z], DIMENSION_LENGTH).text);
    }
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        shape->layout.from[axis] = shape->center[axis] + mesh.nodes->from[axis];
        shape->layout.to[axis] = shape->center[axis] + mesh.nodes->to[axis];
    }
}

void read_mesh(Reader *reader, Form *form, Shape *shape) {
    const MeshFile *file = mesh_file_of(reader, form);
    if (!file || !form->sound) {
        return;
    }
    form_means(form, "file", file->hash);
    reader->triangles += (double)file->mesh.triangle_count;
    if (reader->triangles > LIMIT_TRIANGLES) {
        form_refuse(form, "file", "takes the triangles of all meshes past the limit of %d",
                    LIMIT_TRIANGLES);
        return;
    }
    Rotation placing = read_rotation(form, shape->angle);
    for (int k = 0; k < AXES_3D * AXES_3D; k++) {
        placing.of[k / AXES_3D][k % AXES_3D] *= form_number(form, "unit");
    }
    shape->angle = 0;
    shape->polyhedron = (Polyhedron){file->mesh, .repairs = file->repairs};
    if (!mesh_transform(&shape->polyhedron.mesh, &placing, &reader->scenario->pool)) {
        return;
    }
    if (reader->axes == AXES_3D) {
        measure(shape);
    } else {
        cut_flat(reader, form, shape);
    }
}
