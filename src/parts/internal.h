// The leader's view of the parts, for the files of this folder.
#pragma once

#include "parts/parts.h"
#include "parts/thread_team.h"

// Elements that follow each other both in an array of the whole problem and in a part's.
typedef struct {
    size_t whole, local, count;
} Stretch;

typedef LIST(Stretch) Stretches;

// The sites of one of the whole's DFT regions that one of a part's has, counted along each axis.
typedef struct {
    size_t region;
    Box sites;
    size_t first_sum; // in the part
} RegionPiece;

// Where a part's records belong in the whole problem's.
typedef struct {
    LIST(size_t) probes;
    LIST(RegionPiece) regions;
    Stretches coupled; // of STATE_COUPLED, with the halo
    size_t halo_bytes;
} PartMap;

struct Parts {
    Backend base;
    Subdomain own;
    ThreadTeam *threads; // NULL under MPI
    const Seat *seats;
    const Problem *whole;
    Split split;
    int halo_steps;
    PartMap *maps;
    LIST(float) voxels; // as last reduced
    Pool pool;
};

typedef struct {
    int rank;
    Request request;
    void *input;
    Bundle reply;
} Call;

// It starts zeroed. The pool holds inputs and replies, and tells if memory ran out.
typedef struct {
    LIST(Call) list;
    Pool pool;
} Calls;

void calls_add(Calls *calls, int rank, Request request, Bundle input);
// The parts work at the same time, each on its own calls in order.
Status calls_make(Parts *parts, Calls *calls, Report *report);
void calls_free(Calls *calls);

// Fills a part's problem but for its media, and its map. Sets the pool's `failed` if memory ran
// out.
Problem part_problem(const Problem *whole, const Split *split, int rank, PartMap *map, Pool *pool);

// The calls of the back end that have files of their own.
Status parts_read_sums(Backend *backend, SumRange range, Phasor *sums, Report *report);
Status parts_write_sums(Backend *backend, SumRange range, const Phasor *sums, Report *report);
Status parts_project_sums(Backend *backend, const SumSlice *slices, size_t count,
                          DftProjection *projections, Report *report);
Status parts_pack(Backend *backend, const StateBox *wanted, Real *values, Report *report);
Status parts_unpack(Backend *backend, const StateBox *given, const Real *values, Report *report);
Status parts_excerpt(Backend *backend, const Excerpt *wanted, Real *values, Report *report);
Status parts_render(Backend *backend, const PictureRequest *request, float *pixels, Report *report);
Status parts_reduce_voxels(Backend *backend, const VoxelRequest *request, float *samples,
                           Report *report);
Status parts_cast_rays(Backend *backend, const RayRequest *request, uint32_t *pixels,
                       Report *report);

// Whether a part shows the cells with an index of the whole lattice, as its own or their images.
bool part_shows(const Parts *parts, int rank, const Fold *fold, Axis axis, int64_t index);
// Along an axis with a plane, a part takes the indices of the whole, and else its own.
Fold fold_of_part(const Parts *parts, int rank, Fold fold);

// For STATE_COUPLED.
Status parts_move_coupled(Parts *parts, const Box *elements, bool writes, void *values,
                          Report *report);
// Between the values of a box, in an excerpt's order, and those of a piece of it.
void copy_piece(const Excerpt *whole, const Box *piece, bool into_whole, Real *whole_values,
                Real *piece_values);
