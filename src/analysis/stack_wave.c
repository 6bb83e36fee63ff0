#include "analysis/stack_wave.h"

#include "grid/axis_wave.h"
#include "grid/nodes.h"
#include "media/media_response.h"

// With a larger Im k / Re k a half-space has no far field: a wave fades within 160 wavelengths.
static const double CLEAR_LOSS = 1e-3;
// A field that grows through a metal is scaled down when it passes this.
static const double HUGE_FIELD = 1e100;
// Where a wave keeps step with a guide's mode to within this share, an endless guide would radiate
// without bound. Its tail is faded out there.
static const double LEAST_MISMATCH = 0.02;
// The points that a side's face and its twin need.
enum { TAIL_POINTS = 5 };

static int64_t doubled_end(const Grid *grid, Axis axis, Side side) {
    return side_is_wall(grid, axis, side)
               ? llround(2 * grid_edge_index(grid, node_slot(axis), axis, side))
               : 2 * far_stack_end(grid, axis, side);
}

StackWave stack_wave_create(const Media *media, const FarStack *stack, Pool *pool) {
    const Axis axis = stack->axis;
    StackWave wave = {media, stack, .first = doubled_end(media->grid, axis, SIDE_LOW)};
    wave.count = doubled_end(media->grid, axis, SIDE_HIGH) - wave.first + 1;
    wave.points = pool_allocate(pool, (size_t)wave.count, sizeof *wave.points);
    for (int64_t n = 0; wave.points && n < wave.count; n++) {
        const double index = (double)(wave.first + n) / 2;
        wave.points[n].width =
            grid_span(grid_corrected(media->grid), node_slot(axis), axis, index - 0.5, index + 0.5);
    }
    return wave;
}

static bool is_node(const StackWave *wave, int64_t n) {
    return (wave->first + n) % 2 == 0;
}

static bool is_conductor(double complex immittance) {
    return !isfinite(creal(immittance)) || !isfinite(cimag(immittance));
}

void stack_wave_load(StackWave *wave, double hertz) {
    const Axis axis = wave->stack->axis;
    for (int64_t n = 0; n < wave->count; n++) {
        const int64_t index = (wave->first + n) / 2;
        const bool node = is_node(wave, n);
        const Slot along = node ? node_slot(axis) : tangential_h_slot(node_slot(axis), axis);
        const Slot across = slot_of(node ? PHASE_H : PHASE_E, axis);
        const double complex normal =
            across < grid_slots(wave->media->grid)
                ? media_immittance(wave->media, far_stack_site(wave->stack, across, index), hertz)
                : INFINITY;
        wave->points[n].immittance =
            media_immittance(wave->media, far_stack_site(wave->stack, along, index), hertz);
        wave->points[n].inverse_normal = is_conductor(normal) ? 0 : 1 / normal;
    }
}

static int64_t end_point(const StackWave *wave, Side side) {
    return side == SIDE_LOW ? 0 : wave->count - 1;
}

static int64_t inwards(Side side) {
    return side == SIDE_LOW ? 1 : -1;
}

HalfSpace stack_wave_half_space(const StackWave *wave, Side side) {
    const StackPoint *end = &wave->points[end_point(wave, side)];
    const double complex e = end->immittance, h = end[inwards(side)].immittance;
    if (side_is_wall(wave->media->grid, wave->stack->axis, side) || is_conductor(e) ||
        is_conductor(h)) {
        return (HalfSpace){.kind = HALF_SPACE_CLOSED};
    }
    const double complex k = csqrt(e * h);
    if (!(fabs(cimag(k)) < CLEAR_LOSS * creal(k) && creal(k) * end->width < 2)) {
        return (HalfSpace){.kind = HALF_SPACE_LOSSY};
    }
    return (HalfSpace){HALF_SPACE_CLEAR, creal(k), cabs(h) / creal(k)};
}

// Whether the wave has a normal field at a point: H at the nodes for s, and E between them for p.
static bool has_normal(const StackWave *wave, WaveKind kind, int64_t n) {
    return is_node(wave, n) == (kind == WAVE_S);
}

// B at a node, and A between nodes.
static double complex line_constant(const StackWave *wave, WaveKind kind, double k, int64_t n) {
    const StackPoint *point = &wave->points[n];
    return point->immittance - (has_normal(wave, kind, n) ? k * k * point->inverse_normal : 0);
}

// The wave number along the axis in a half-space, for a wave that travels or decays forwards.
static double complex axial_number(const StackWave *wave, Side side, double k) {
    const StackPoint *end = &wave->points[end_point(wave, side)];
    const double complex root = csqrt(end->immittance * end[inwards(side)].immittance - k * k);
    return creal(root) + cimag(root) < 0 ? -root : root;
}

// Sets the two points where the wave ends: at the first conductor that it meets, at a wall, or
// leaving through the other half-space. Returns the further one.
static int64_t set_last_points(StackWave *wave, Side from, WaveKind kind, double k) {
    const Side far = from == SIDE_LOW ? SIDE_HIGH : SIDE_LOW;
    const int64_t back = inwards(far);
    int64_t n = end_point(wave, from);
    while (n != end_point(wave, far) && !is_conductor(wave->points[n].immittance)) {
        n -= back;
    }
    StackPoint *last = &wave->points[n];
    if (is_conductor(last->immittance)) {
        last[back].tangential[kind] = 1;
    } else if (side_is_wall(wave->media->grid, wave->stack->axis, far)) {
        last->tangential[kind] = 1;
        last[back].tangential[kind] =
            I * (double)back * line_constant(wave, kind, k, n) * last->width / 2;
    } else {
        const double complex axial = axial_number(wave, far, k);
        last->tangential[kind] = line_constant(wave, kind, k, n + back);
        last[back].tangential[kind] =
            (double)-back * axial * (power_share(axial, last->width) - I * axial * last->width / 2);
    }
    return n;
}

static void scale_wave(StackWave *wave, WaveKind kind, double complex factor) {
    for (int64_t n = 0; n < wave->count; n++) {
        wave->points[n].tangential[kind] *= factor;
    }
}

// U at a side's end point, of the part of the wave that travels inwards.
static double complex inward_part(const StackWave *wave, Side side, WaveKind kind, double k) {
    const int64_t n = end_point(wave, side), way = inwards(side);
    const StackPoint *end = &wave->points[n];
    const double complex axial = axial_number(wave, side, k);
    const double complex share = power_share(axial, end->width);
    const double complex from_v =
        end[way].tangential[kind] * line_constant(wave, kind, k, n + way) / ((double)way * axial);
    return (from_v + end->tangential[kind] * (share - I * axial * end->width / 2)) / (2 * share);
}

// A wave keeps its power from cell to cell, so its amplitude depends a little on their width and
// their medium. This factor makes it 1 as the smallest cells in the rarer half-space would have it.
static double amplitude_factor(const StackWave *wave, Side from, double k) {
    const Grid *grid = wave->media->grid;
    const HalfSpace own = stack_wave_half_space(wave, from);
    const HalfSpace other = stack_wave_half_space(wave, from == SIDE_LOW ? SIDE_HIGH : SIDE_LOW);
    const double rarer = other.kind == HALF_SPACE_CLEAR ? fmin(own.k, other.k) : own.k;
    const double finest =
        axis_smallest_cell(grid_corrected(grid), wave->stack->axis) / grid_reference_length(grid);
    return sqrt(
        cabs(power_share(csqrt(rarer * rarer - k * k), finest) /
             power_share(axial_number(wave, from, k), wave->points[end_point(wave, from)].width)));
}

// From the two points up to `n`, sets those further on the way, up to `last`.
static void step_wave(StackWave *wave, WaveKind kind, double k, int64_t n, int64_t last,
                      int64_t way) {
    StackPoint *points = wave->points;
    for (; n != last && !is_conductor(points[n].immittance); n += way) {
        const double complex slope =
            I * line_constant(wave, kind, k, n) * points[n].tangential[kind];
        const double complex next =
            points[n - way].tangential[kind] + (double)way * points[n].width * slope;
        points[n + way].tangential[kind] = next;
        if (fabs(creal(next)) + fabs(cimag(next)) > HUGE_FIELD) {
            scale_wave(wave, kind, 1 / HUGE_FIELD);
        }
    }
}

static void set_normal_fields(StackWave *wave, WaveKind kind, double k) {
    for (int64_t n = 0; n < wave->count; n++) {
        StackPoint *point = &wave->points[n];
        const double signed_k = !has_normal(wave, kind, n) ? 0 : kind == WAVE_S ? k : -k;
        point->normal[kind] = signed_k * point->inverse_normal * point->tangential[kind];
    }
}

static void clear_wave(StackWave *wave, WaveKind kind) {
    for (int64_t n = 0; n < wave->count; n++) {
        wave->points[n].tangential[kind] = wave->points[n].normal[kind] = 0;
    }
}

// From the far end backwards, which is stable where the wave decays.
void stack_wave_solve(StackWave *wave, Side from, WaveKind kind, double k) {
    const int64_t back = -inwards(from);
    clear_wave(wave, kind);
    step_wave(wave, kind, k, set_last_points(wave, from, kind, k) + back, end_point(wave, from),
              back);
    const double complex slant =
        kind == WAVE_S ? 1 : axial_number(wave, from, k) / axial_number(wave, from, 0);
    const double complex incident = inward_part(wave, from, kind, k) / slant;
    scale_wave(wave, kind,
               isnormal(cabs(incident)) ? amplitude_factor(wave, from, k) / incident : 0);
    set_normal_fields(wave, kind, k);
}

// The geometric series, with Tikhonov's regularisation.
double complex guide_tail_factor(double complex ratio, double complex turn) {
    const double complex gap = 1 - ratio * turn;
    const double size = hypot(cabs(gap), LEAST_MISMATCH * cabs(1 - ratio));
    return size > 0 ? ratio * turn * conj(gap) / (size * size) : 0;
}

double complex cell_turn(double complex k, double width) {
    const double complex half = power_share(k, width) + I * k * width / 2;
    return half * half;
}

void stack_wave_continue(const StackWave *wave, Side side, WaveKind kind, double k,
                         double complex ratio, StackWave *tail) {
    const int64_t n = end_point(wave, side), way = inwards(side);
    clear_wave(tail, kind);
    if (stack_wave_half_space(wave, side).kind == HALF_SPACE_CLOSED || wave->count < TAIL_POINTS) {
        return;
    }
    StackPoint *end = &tail->points[n];
    const double complex axial = axial_number(wave, side, k);
    const double complex share = power_share(axial, end->width), lead = I * axial * end->width / 2;
    const double complex turn = cell_turn(axial, end[2 * way].width);
    const double complex own = inward_part(wave, side, kind, k);
    const double complex in = own * guide_tail_factor(ratio, 1 / turn);
    const double complex out =
        (wave->points[n].tangential[kind] - own) * guide_tail_factor(ratio, turn);
    end->tangential[kind] = in + out;
    end[way].tangential[kind] = (double)way * axial / line_constant(wave, kind, k, n + way) *
                                (in * (share + lead) - out * (share - lead));
    step_wave(tail, kind, k, n + way, n + (TAIL_POINTS - 1) * way, way);
    set_normal_fields(tail, kind, k);
}
