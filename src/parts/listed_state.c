// Reads and writes ranges of the whole problem's lists: the DFT sums, and the coupled sites'
// states.
#include "grid/site.h"
#include "parts/internal.h"

// So many sums are on their way at once.
enum { SUMS_AT_ONCE = 1 << 18 };

typedef struct {
    bool is_coupled, writes;
    size_t first, end; // in the whole's list
    char *values;
    Calls calls;
    Stretches stretches; // those of each call in turn
} ListMove;

static size_t element_size(const ListMove *move) {
    return move->is_coupled ? sizeof(Real) : sizeof(Phasor);
}

static void add_stretch(ListMove *move, Stretch stretch) {
    const size_t from = stretch.whole > move->first ? stretch.whole : move->first;
    const size_t end = stretch.whole + stretch.count, to = end < move->end ? end : move->end;
    if (from < to) {
        const Stretch within = {from, stretch.local + from - stretch.whole, to - from};
        move->calls.pool.failed |= !LIST_PUSH(&move->stretches, within);
    }
}

// One for each row of the piece that may reach into the range.
static void add_piece(ListMove *move, const Problem *whole, const RegionPiece *piece) {
    const DftRegion *region = &whole->dft_regions[piece->region];
    const size_t width = (size_t)dft_extent(whole, region, AXIS_X),
                 plane = width * (size_t)dft_extent(whole, region, AXIS_Y);
    const size_t sites = dft_site_count(whole, region);
    const Box *own = &piece->sites;
    const size_t planes = (size_t)box_extent(own, AXIS_Z), row = (size_t)box_extent(own, AXIS_X);
    if (region->first_sum + region->frequency_count * sites <= move->first) {
        return;
    }
    for (size_t n = 0; n < region->frequency_count * planes; n++) {
        const size_t start = region->first_sum + n / planes * sites +
                             ((size_t)own->from[AXIS_Z] + n % planes) * plane;
        if (start >= move->end) {
            return;
        }
        size_t local = piece->first_sum + n * (size_t)box_area(own);
        for (int64_t j = own->from[AXIS_Y]; j < own->to[AXIS_Y] && start + plane > move->first;
             j++, local += row) {
            add_stretch(
                move, (Stretch){start + (size_t)j * width + (size_t)own->from[AXIS_X], local, row});
        }
    }
}

// Between the whole's values and those of one call. Returns the stretch after the call's last.
static const Stretch *copy_stretches(const ListMove *move, const Stretch *stretch, Bundle own) {
    const size_t size = element_size(move);
    for (size_t done = 0; done < own.size; done += stretch++->count * size) {
        char *whole = move->values + (stretch->whole - move->first) * size,
             *local = (char *)own.bytes + done;
        memcpy(move->writes ? local : whole, move->writes ? whole : local, stretch->count * size);
    }
    return stretch;
}

static void add_call(ListMove *move, int rank, const Stretch *first, size_t count) {
    Request request = {move->writes ? REQUEST_WRITE_SUMS : REQUEST_READ_SUMS,
                       .range = {first->local, count}};
    if (move->is_coupled) {
        request = (Request){move->writes ? REQUEST_UNPACK : REQUEST_PACK,
                            .cells = state_coupled_box(first->local, count)};
    }
    Bundle input = {0};
    if (move->writes &&
        (input.bytes = pool_allocate(&move->calls.pool, count, element_size(move)))) {
        input.size = count * element_size(move);
        copy_stretches(move, first, input);
    }
    calls_add(&move->calls, rank, request, input);
}

// Stretches that follow each other in the part share a call.
static void add_part(ListMove *move, const Parts *parts, int rank) {
    const PartMap *map = &parts->maps[rank];
    size_t next = move->stretches.count;
    for (size_t k = 0; move->is_coupled && k < map->coupled.count; k++) {
        add_stretch(move, map->coupled.items[k]);
    }
    for (size_t k = 0; !move->is_coupled && k < map->regions.count; k++) {
        add_piece(move, parts->whole, &map->regions.items[k]);
    }
    const Stretch *all = move->stretches.items;
    while (next < move->stretches.count) {
        const Stretch *first = &all[next];
        size_t count = 0;
        while (next < move->stretches.count && all[next].local == first->local + count) {
            count += all[next++].count;
        }
        add_call(move, rank, first, count);
    }
}

static Status move_list(Parts *parts, ListMove move, Report *report) {
    for (int rank = 0; rank < parts->split.count; rank++) {
        add_part(&move, parts, rank);
    }
    const Status status = calls_make(parts, &move.calls, report);
    const Stretch *next = move.stretches.items;
    for (size_t k = 0; k < move.calls.list.count && next && status == STATUS_OK; k++) {
        next = copy_stretches(&move, next, move.calls.list.items[k].reply);
    }
    calls_free(&move.calls);
    LIST_FREE(&move.stretches);
    return status;
}

Status parts_move_coupled(Parts *parts, const Box *elements, bool writes, void *values,
                          Report *report) {
    const ListMove move = {true, writes, (size_t)elements->from[AXIS_X],
                           (size_t)elements->to[AXIS_X], .values = values};
    return move_list(parts, move, report);
}

static Status move_sums(Backend *backend, SumRange range, bool writes, Phasor *sums,
                        Report *report) {
    for (size_t done = 0; done < range.count; done += SUMS_AT_ONCE) {
        const size_t end = done + SUMS_AT_ONCE < range.count ? done + SUMS_AT_ONCE : range.count;
        const ListMove move = {false, writes, range.first + done, range.first + end,
                               .values = (char *)(sums + done)};
        TRY(move_list((Parts *)backend, move, report));
    }
    return STATUS_OK;
}

Status parts_read_sums(Backend *backend, SumRange range, Phasor *sums, Report *report) {
    return move_sums(backend, range, false, sums, report);
}

Status parts_write_sums(Backend *backend, SumRange range, const Phasor *sums, Report *report) {
    return move_sums(backend, range, true, (Phasor *)sums, report);
}

static Status project_adjacent(Backend *backend, const SumSlice *slices, size_t count,
                               DftProjection *projections, Report *report) {
    const size_t first = slices->first;
    const SumRange range = {first, slices[count - 1].first + slices[count - 1].count - first};
    Phasor *sums = calloc(range.count + 1, sizeof *sums);
    const Status status =
        sums ? parts_read_sums(backend, range, sums, report) : report_out_of_memory(report);
#pragma omp parallel for if (range.count >= SUMS_AT_ONCE / 2)
    for (size_t k = 0; k < (status == STATUS_OK ? count : 0); k++) {
        projections[k] = project_slice(
            sums, (SumSlice){slices[k].first - first, slices[k].count, slices[k].first_element});
    }
    free(sums);
    return status;
}

// A slice is summed in one order, and may cross a cut. So the leader projects them all.
Status parts_project_sums(Backend *backend, const SumSlice *slices, size_t count,
                          DftProjection *projections, Report *report) {
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && slices[end].first == slices[end - 1].first + slices[end - 1].count &&
               slices[end].first + slices[end].count <= slices[first].first + SUMS_AT_ONCE) {
            end++;
        }
        TRY(project_adjacent(backend, slices + first, end - first, projections + first, report));
    }
    return STATUS_OK;
}
