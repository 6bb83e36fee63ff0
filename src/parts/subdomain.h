// One part of one run, and what the leader may ask of it. Requests are in the part's own indices.
#pragma once

#include "parts/bundle.h"
#include "parts/seat.h"
#include "parts/split.h"

// Painted media, over the part's cells with their halo at least.
typedef struct {
    Problem problem;
    int64_t origin[AXES_3D]; // of its cell 0, in the whole lattice
    Pool pool;
} PaintedWindow;

// All members of the team call it at once, each with its own input. It may fail the team.
typedef Bundle PartPainter(Team *team, void *input, PaintedWindow *window, Pool *reply_pool);

typedef enum {
    REQUEST_SEAT,    // replies with a Seat
    REQUEST_PAINT,   // as the PartPainter
    REQUEST_LOAD,    // takes a bundled PartSetup, and replies with a PartReady
    REQUEST_ADVANCE, // the inputs of the batch are broadcast; replies with a PartProgress
    REQUEST_PACK,    // these are the back end's calls
    REQUEST_UNPACK,
    REQUEST_READ_SUMS,
    REQUEST_WRITE_SUMS,
    REQUEST_AVERAGE,
    REQUEST_RENDER, // takes a bundled PictureRequest
    REQUEST_EXCERPT,
    REQUEST_VOXELS, // takes a bundled VoxelRequest
    REQUEST_CLOSE,
    REQUEST_DISMISS // there will be no more runs
} RequestKind;

typedef struct {
    RequestKind kind;
    uint64_t run; // tells apart those that share a team
    size_t input_size;
    union {
        SeatWish wish;
        struct {
            Batch batch; // only the leader follows its pointers
            int halo_steps;
        };
        StateBox cells;
        SumRange range;
        struct {
            Phase phase;
            Real weight;
        };
        Excerpt excerpt;
    };
} Request;

typedef struct {
    int machine, device;
} PartPlace;

typedef struct {
    Split split;
    Problem problem; // without its media
    BackendOptions options;
    bool on_gpu, may_take_plain, shares_process;
    const PartPlace *places; // by rank
} PartSetup;

typedef struct {
    int steps_per_pass;
    Kernels kernels;
    size_t bytes, halo_bytes;
} PartReady;

typedef struct {
    EnergySum energy;

    Real traces[]; // [step][probe]
} PartProgress;

BundleArrays part_setup_arrays, picture_request_arrays, voxel_request_arrays;

// It starts zeroed but for the first four members.
typedef struct {
    uint64_t run;
    Team *team;
    Ranks ranks;
    PartPainter *painter;
    int threads;
    PaintedWindow window;
    Problem problem;
    Halo halo;
    Backend *backend;
    Pool pool;
} Subdomain;

// The reply is the pool's. It may change the input, and it may fail the team.
Bundle subdomain_answer(Subdomain *part, const Request *request, void *input, Pool *pool);
void subdomain_free(Subdomain *part);
