#include "scenario/mesh_section.h"

#include "core/picture.h"

// The part of the plane in one triangle. Its ends are named by the edges that they lie on.
typedef struct {
    uint64_t from, to;
    double start[AXES_2D];
    bool used;
} SectionPiece;

typedef struct {
    const Mesh *mesh;
    Axis normal;
    double position;
    LIST(SectionPiece) pieces;
    LIST(double) points;
    LIST(uint32_t) ends;
    bool failed;
} SectionJob;

static bool add_piece(void *context, const Triangle *triangle) {
    SectionJob *job = context;
    const Axis normal = job->normal;
    SectionPiece piece = {0};
    bool is_cut = false;
    for (int k = 0; k < TRIANGLE_CORNERS; k++) {
        const uint64_t i = triangle->corner[k], j = triangle->corner[(k + 1) % TRIANGLE_CORNERS];
        const double *a = job->mesh->vertices[i].at, *b = job->mesh->vertices[j].at;
        const int rise = (b[normal] > job->position) - (a[normal] > job->position);
        if (rise > 0) {
            piece.to = i << 32 | j;
        } else if (rise < 0) {
            piece.from = j << 32 | i;
            is_cut = true;
            for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
                const Axis own = slice_axis(normal, axis);
                piece.start[axis] = b[own] + (job->position - b[normal]) / (a[normal] - b[normal]) *
                                                 (a[own] - b[own]);
            }
        }
    }
    job->failed = is_cut && !LIST_PUSH(&job->pieces, piece);
    return !job->failed;
}

static int compare_pieces(const void *first, const void *second) {
    const SectionPiece *a = first, *b = second;
    return (a->from > b->from) - (a->from < b->from);
}

// The first unused piece that starts on an edge, or NULL.
static SectionPiece *piece_from(const SectionJob *job, uint64_t edge) {
    SectionPiece *first = job->pieces.items, *end = first + job->pieces.count;
    SectionPiece *found = bsearch(&(SectionPiece){.from = edge}, first, job->pieces.count,
                                  sizeof *first, compare_pieces);
    while (found && found > first && found[-1].from == edge) {
        found--;
    }
    while (found && found < end && found->from == edge && found->used) {
        found++;
    }
    return found && found < end && found->from == edge ? found : NULL;
}

static void add_loop(SectionJob *job, SectionPiece *piece) {
    const size_t first = job->points.count;
    for (; piece && !job->failed; piece = piece_from(job, piece->to)) {
        piece->used = true;
        const double *last =
            job->points.count > first ? &job->points.items[job->points.count - 2] : NULL;
        if (!last || last[AXIS_X] != piece->start[AXIS_X] || last[AXIS_Y] != piece->start[AXIS_Y]) {
            job->failed = !LIST_PUSH(&job->points, piece->start[AXIS_X]) ||
                          !LIST_PUSH(&job->points, piece->start[AXIS_Y]);
        }
    }
    if (job->points.count < first + (size_t)AXES_2D * TRIANGLE_CORNERS) {
        job->points.count = first;
    } else {
        job->failed |= !LIST_PUSH(&job->ends, (uint32_t)(job->points.count / AXES_2D));
    }
}

// The width of the rectangle that has the loops' area and perimeter, or else of a square.
static double thickness_of(const SectionJob *job) {
    double area = 0, quarter = 0;
    for (size_t k = 0, start = 0, loop = 0; k < job->points.count / AXES_2D; k++) {
        const bool closes = k + 1 == job->ends.items[loop];
        const double *a = &job->points.items[AXES_2D * k];
        const double *b = &job->points.items[AXES_2D * (closes ? start : k + 1)];
        area += (a[AXIS_X] - b[AXIS_X]) * (a[AXIS_Y] + b[AXIS_Y]) / 2;
        quarter += hypot(b[AXIS_X] - a[AXIS_X], b[AXIS_Y] - a[AXIS_Y]) / 4;
        start = closes ? k + 1 : start;
        loop += closes;
    }
    const double slack = quarter * quarter - fabs(area);
    return slack > 0 ? fabs(area) / (quarter + sqrt(slack)) : quarter;
}

bool mesh_section(const Mesh *mesh, Axis normal, double position, Pool *pool, Shape *flat) {
    SectionJob job = {mesh, normal, .position = position};
    double from[] = {-INFINITY, -INFINITY, -INFINITY}, to[] = {INFINITY, INFINITY, INFINITY};
    from[normal] = to[normal] = position;
    mesh_search(mesh, from, to, add_piece, &job);
    if (job.pieces.count > 0) {
        qsort(job.pieces.items, job.pieces.count, sizeof(SectionPiece), compare_pieces);
    }
    for (size_t k = 0; k < job.pieces.count; k++) {
        add_loop(&job, job.pieces.items[k].used ? NULL : &job.pieces.items[k]);
    }
    flat->points = (Numbers){pool_copy(pool, job.points.items, job.points.count, sizeof(double)),
                             job.points.count};
    flat->layout = (Layout){pool_copy(pool, job.ends.items, job.ends.count, sizeof(uint32_t)),
                            job.ends.count, .thickness = job.failed ? 0 : thickness_of(&job)};
    LIST_FREE(&job.pieces);
    LIST_FREE(&job.points);
    LIST_FREE(&job.ends);
    return !job.failed && !pool->failed;
}
