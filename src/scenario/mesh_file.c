#include "scenario/mesh_file.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <limits.h>
#include <math.h>
#include <strings.h>

#include "scenario/limits.h"

static const char *const EXTENSIONS[] = {
    [MESH_STL] = "stl", [MESH_OBJ] = "obj", [MESH_PLY] = "ply"};

MeshFormat mesh_format_of(const char *path) {
    const char *dot = strrchr(path, '.');
    MeshFormat format = 0;
    while (format < MESH_FORMATS && !(dot && strcasecmp(dot + 1, EXTENSIONS[format]) == 0)) {
        format++;
    }
    return format;
}

// Assimp gives single precision. A number such as 10.16 gets its digits back, so that a face which
// was drawn on a line of the grid lies on it.
static double as_drawn(float value) {
    static const double SCALES[] = {1e0, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
    const double size = fabsf(value);
    for (size_t k = 0; k < COUNT_OF(SCALES) && size * SCALES[k] < 1e7; k++) {
        const double rounded = rint(value * SCALES[k]) / SCALES[k];
        if ((float)rounded == value) {
            return rounded;
        }
    }
    return value;
}

static bool add_part(const struct aiMesh *part, MeshDraft *draft, Complaint *complaint) {
    const uint32_t first = (uint32_t)draft->vertices.count;
    if (draft->triangles.count + part->mNumFaces > LIMIT_TRIANGLES) {
        return complain(complaint, "the mesh has more triangles than the limit of %d",
                        LIMIT_TRIANGLES);
    }
    if (!LIST_RESERVE(&draft->vertices, part->mNumVertices + 1) ||
        !LIST_RESERVE(&draft->triangles, part->mNumFaces + 1)) {
        return complain(complaint, "there is not enough memory for the mesh");
    }
    for (const struct aiVector3D *at = part->mVertices; at < part->mVertices + part->mNumVertices;
         at++) {
        if (!isfinite(at->x) || !isfinite(at->y) || !isfinite(at->z)) {
            return complain(complaint, "a vertex is at (%g, %g, %g); export the mesh again", at->x,
                            at->y, at->z);
        }
        draft->vertices.items[draft->vertices.count++] =
            (MeshVertex){{as_drawn(at->x), as_drawn(at->y), as_drawn(at->z)}};
    }
    for (const struct aiFace *face = part->mFaces; face < part->mFaces + part->mNumFaces; face++) {
        const unsigned *corner = face->mIndices;
        if (face->mNumIndices == TRIANGLE_CORNERS) {
            draft->triangles.items[draft->triangles.count++] =
                (Triangle){.corner = {first + corner[0], first + corner[1], first + corner[2]}};
        }
    }
    return true;
}

// Whether some face has so many corners. Assimp's triangulation aborts on one with none.
static bool has_face(const struct aiScene *scene, unsigned least, unsigned most) {
    bool found = false;
    for (unsigned k = 0; k < scene->mNumMeshes; k++) {
        const struct aiMesh *part = scene->mMeshes[k];
        for (unsigned n = 0; n < part->mNumFaces; n++) {
            found |= part->mFaces[n].mNumIndices >= least && part->mFaces[n].mNumIndices <= most;
        }
    }
    return found;
}

bool mesh_file_parse(MeshFormat format, const char *bytes, size_t size, MeshDraft *draft,
                     Complaint *complaint) {
    if (!mesh_file_check(format, &bytes, &size, complaint)) {
        return false;
    }
    const struct aiScene *scene = aiImportFileFromMemory(
        bytes, (unsigned)size, aiProcess_ValidateDataStructure, EXTENSIONS[format]);
    if (scene && has_face(scene, 0, 0)) {
        aiReleaseImport(scene);
        return complain(complaint, "a face has no corners; export the mesh again");
    }
    if (scene && has_face(scene, TRIANGLE_CORNERS + 1, UINT_MAX)) {
        scene = aiApplyPostProcessing(scene, aiProcess_Triangulate);
    }
    if (!scene) {
        return complain(complaint, "the file is no sound .%s mesh with faces; export it again (%s)",
                        EXTENSIONS[format], phrase_excerpt(aiGetErrorString()).text);
    }
    bool sound = true;
    for (unsigned k = 0; k < scene->mNumMeshes && sound; k++) {
        sound = add_part(scene->mMeshes[k], draft, complaint);
    }
    aiReleaseImport(scene);
    return sound && (draft->triangles.count > 0 ||
                     complain(complaint, "the file has no faces; export a closed surface"));
}
