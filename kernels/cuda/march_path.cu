#include "cuda/march_path.cuh"

#include <utility>

#include "cuda/quad_update.cuh"

namespace {

// Some quads of the lattice.
struct QuadList {
    const uint32_t *quads;
    int64_t count;
    LinearMap map; // of the lattice's elements

    template <class Visit>
    __device__ void for_my_cell(const Lattice &lattice, Visit visit) const {
        if (flat_index() < QUAD * count) {
            const CellIndex place = linear_map_split(
                &map, (int64_t)QUAD * quads[flat_index() / QUAD] + threadIdx.x % QUAD);
            if (place.at[AXIS_X] < lattice.count[AXIS_X]) {
                visit(place);
            }
        }
    }
};

__global__ void copy_cells(const __grid_constant__ FieldView view,
                           const __grid_constant__ QuadList list,
                           const __grid_constant__ State to) {
    const Problem *problem = &view.problem;
    list.for_my_cell(problem->lattice, [&](CellIndex place) {
        const int64_t at = place_index(problem, place);
        Real fields[SLOTS_3D];
        UNROLLED_FOR(slot, SLOTS_3D) {
            fields[slot] = view.state.array[slot][at];
        }
        UNROLLED_FOR(slot, SLOTS_3D) {
            to.array[slot][at] = fields[slot];
        }
        UNROLLED_FOR(n, SLOTS_3D * AXES_3D) {
            const auto slot = (Slot)(n % SLOTS_3D);
            const auto axis = (Axis)(n / SLOTS_3D);
            const Real *psi =
                axis == slot_axis(slot) ? nullptr : psi_at(problem, &view.state, slot, axis, place);
            if (psi) {
                *psi_at(problem, &to, slot, axis, place) = *psi;
            }
        }
        for (int64_t n = 0; n < (int64_t)view.bulk.variable_count * AXES_3D; n++) {
            to.bulk[n * list.map.count + at] = view.state.bulk[n * list.map.count + at];
        }
    });
}

// A thread a quad.
template <Phase PHASE>
__global__ void update_quads(const __grid_constant__ FieldView view,
                             const __grid_constant__ QuadList list) {
    if (flat_index() < list.count) {
        const int64_t first = (int64_t)QUAD * list.quads[flat_index()];
        QuadUpdate<PHASE>(view, linear_map_split(&list.map, first)).run();
    }
}

__global__ void advance_bulk_poles(const __grid_constant__ FieldView view,
                                   const __grid_constant__ QuadList list) {
    list.for_my_cell(view.problem.lattice, [&](CellIndex place) { plain_bulk_cell(&view, place); });
}

__global__ void advance_pole_sites(const __grid_constant__ FieldView view, const PoleSite *sites,
                                   int64_t count, const __grid_constant__ SiteFilter filter) {
    if (flat_index() < count) {
        const PoleSite site = sites[flat_index()];
        const PoleRun &run = view.problem.runs[site.run];
        if (filter.takes({{run.site.i + site.cell, run.site.j, run.site.k}})) {
            plain_poles(&view, &run, site.cell);
        }
    }
}

// `table` starts at the step's place, here and below.
__global__ void tabulate_currents(const __grid_constant__ Problem problem,
                                  const SparseTarget *targets, int64_t count, const Real *signals,
                                  int steps, Real *table) {
    if (flat_index() < count) {
        const SparseTarget target = targets[flat_index()];
        for (int t = 0; t < steps; t++) {
            table[target.element + t * PATCH_CELLS] =
                current_value(&problem, target.source, signals + t * problem.signal_count);
        }
    }
}

// The patch's other cells may hold currents.
__global__ void tabulate_replacements(const __grid_constant__ State state,
                                      const Replacement *replacements, int64_t count, Real *table) {
    if (flat_index() < count) {
        const Replacement own = replacements[flat_index()];
        const Real *field = state.array[own.element / SPARSE_SLOT_REALS % SLOTS_3D];
        Quad values;
        UNROLLED_FOR(c, PATCH_CELLS) {
            values[c] =
                own.sources[c] == NOT_REPLACED ? table[own.element + c] : field[own.sources[c]];
        }
        quad_at(table, own.element) = values;
    }
}

__global__ void collect_probes(const __grid_constant__ FieldView view, const uint32_t *elements,
                               const Real *table, int steps, Real *traces) {
    const size_t count = view.problem.probe_site_count, probe = flat_index();
    for (int t = 0; t < steps && probe < count; t++) {
        traces[t * count + probe] = t < steps - 1
                                        ? unsigned_zero(table[elements[probe] + t * PATCH_CELLS])
                                        : plain_probe(&view, probe);
    }
}

size_t table_start(int steps, int t) {
    return (size_t)(MOST_MARCH_STEPS - steps + t) * PATCH_CELLS;
}

void upload_stage(CudaDevice &device, SparseStage &stage) {
    stage.injections = device.upload(stage.injections, stage.injection_count);
    stage.replacements = device.upload(stage.replacements, stage.replacement_count);
    stage.pole_sites = device.upload(stage.pole_sites, stage.pole_site_count);
    stage.currents = device.upload(stage.currents, stage.current_count);
    for (int radius = 0; radius < MOST_MARCH_STEPS; radius++) {
        stage.quads[radius] = device.upload(stage.quads[radius], stage.quad_count[radius]);
    }
}

Box owned_cells(const Brick &brick) {
    return {{brick.from[AXIS_X], brick.from[AXIS_Y], brick.from[AXIS_Z]},
            {brick.to[AXIS_X], brick.to[AXIS_Y], brick.to[AXIS_Z]}};
}

} // namespace

void MarchPath::upload(CudaDevice &device, const MarchPlan &host, const GpuHalo &halo,
                       FieldView &view) {
    plan = host;
    const PatchPlan &patches = host.patches;
    PatchMap &map = view.patches = patches.map;
    map.rows = device.upload(map.rows, patches.row_count);
    map.words = device.upload(map.words, patches.word_count);
    map.sparse = device.upload(map.sparse, patches.sparse_count);
    for (int table = 0; table < TABLE_COUNT; table++) {
        map.tables[table] = device.upload(map.tables[table], patch_table_length(&patches, table));
    }
    view.bulk = host.bulk;
    view.bulk.runs = device.upload(host.bulk.runs, host.bulk.run_count);
    if (plan.depth == 1) {
        return;
    }
    upload_stage(device, plan.stage);
    plan.stage.probes = device.upload(host.stage.probes, host.problem.probe_site_count);
    plan.planes = device.upload(host.planes, host.plane_count);
    for (BrickPlan &bricks : plan.bricks) {
        rim_bricks[&bricks - plan.bricks] =
            halo.put_rim_first(const_cast<Brick *>(bricks.bricks), bricks.count, owned_cells);
        bricks.bricks = device.upload(bricks.bricks, bricks.count);
    }
    injections = device.zeros<Real>(plan.stage.injected_patch_count * SPARSE_PATCH_REALS);
    probes = device.zeros<Real>(plan.stage.probed_patch_count * SPARSE_PATCH_REALS);
}

// Each array starts half a sector late where that puts the seams between bricks on sectors'
// boundaries.
State MarchPath::zero_state(CudaDevice &device) const {
    const Problem &problem = plan.problem;
    const auto allocate = [&](int64_t length, bool has_seams) {
        const int64_t shift = has_seams && !problem.lattice.periodic[AXIS_X] ? QUAD : 0;
        Real *array = device.zeros<Real>(length > 0 ? length + shift : 0);
        return array ? array + shift : nullptr;
    };
    const int64_t length = lattice_length(&problem.lattice);
    State state = {};
    Real *fields = allocate(SLOTS_3D * length, true);
    for (int slot = 0; fields && slot < SLOTS_3D; slot++) {
        state.array[slot] = fields + field_place((Slot)slot) * length;
    }
    for (int axis = 0; axis < AXES_3D; axis++) {
        const int64_t one_phase = 2 * psi_length(&problem, (Axis)axis);
        Real **psi = state.array + STATE_PSI_X_H + (ptrdiff_t)PHASE_COUNT * axis;
        psi[PHASE_H] = allocate(PHASE_COUNT * one_phase, axis != AXIS_X);
        psi[PHASE_E] = psi[PHASE_H] ? psi[PHASE_H] + one_phase : nullptr;
    }
    state.bulk = allocate(length * plan.bulk.variable_count * AXES_3D, true);
    return state;
}

void MarchPath::allocate(CudaDevice &device, State &state, State &spare) {
    state = zero_state(device);
    first_copy = state.array[SLOT_HX];
    if (plan.depth > 1) {
        spare = zero_state(device);
        boxes[0] = map_state(device, plan.problem, state, plan.bulk.variable_count);
        boxes[1] = map_state(device, plan.problem, spare, plan.bulk.variable_count);
    }
    state.array[STATE_POLES] = spare.array[STATE_POLES] =
        device.zeros<Real>(plan.problem.pole_state_count);
    state.array[STATE_COUPLED] = spare.array[STATE_COUPLED] =
        device.zeros<Real>(plan.problem.coupling.state_count);
}

int MarchPath::steps_within(int wanted) const {
    while (wanted > 1 && plan.bricks[wanted].count == 0) {
        wanted--;
    }
    return wanted;
}

void MarchPath::advance_replaced_sites(CudaDevice &device, const FieldView &view, SiteFilter sites,
                                       SiteFilter coupled_fields) const {
    const auto count = (int64_t)plan.stage.pole_site_count;
    device.launch(advance_pole_sites, flat_blocks(count), FLAT_THREADS, view, plan.stage.pole_sites,
                  count, sites);
    launch_coupled_sites(device, view, sites, coupled_fields);
}

// It works in the spare state, which the march then overwrites. Each step needs fewer cells.
void MarchPath::step_sparse_cells(CudaDevice &device, FieldView view, const State &spare, int steps,
                                  const Real *signals) const {
    const SparseStage &stage = plan.stage;
    const Lattice &lattice = view.problem.lattice;
    const LinearMap map =
        linear_map_create(lattice.pitch, lattice.count[AXIS_Y], lattice.count[AXIS_Z]);
    const auto launch_within = [&](int radius, int threads_a_quad, auto kernel, auto... arguments) {
        const QuadList list = {stage.quads[radius], (int64_t)stage.quad_count[radius], map};
        device.launch(kernel, flat_blocks(threads_a_quad * list.count), FLAT_THREADS, view, list,
                      arguments...);
    };
    launch_within(steps - 1, QUAD, copy_cells, spare);
    view.state = spare;
    view.problem.currents = stage.currents;
    view.problem.current_count = stage.current_count;
    for (int t = 0; t < steps - 1; t++, signals += view.problem.signal_count) {
        launch_within(steps - 1 - t, 1, update_quads<PHASE_H>);
        launch_currents(device, view, PHASE_H, signals);
        launch_within(steps - 2 - t, 1, update_quads<PHASE_E>);
        launch_currents(device, view, PHASE_E, signals);
        if (view.bulk.count > 0) {
            launch_within(steps - 2 - t, QUAD, advance_bulk_poles);
        }
        advance_replaced_sites(device, view);
        const auto count = (int64_t)stage.replacement_count;
        device.launch(tabulate_replacements, flat_blocks(count), FLAT_THREADS, view.state,
                      stage.replacements, count, injections + table_start(steps, t));
    }
}

void MarchPath::march_rim_first(CudaDevice &device, MarchPass &pass, int steps,
                                const GpuHalo &halo) const {
    BrickPlan rim = plan.bricks[steps], rest = rim;
    rim.count = rim_bricks[steps];
    rest.bricks += rim.count;
    rest.count -= rim.count;
    FieldView after = pass.view;
    after.state = pass.out;
    const Box interior = halo_interior(halo.halo), unsent = halo.halo->inside;
    halo.pack_after(device, pass.out, [&] {
        launch_march(device, pass, rim);
        advance_replaced_sites(device, after, {interior, false}, {unsent, false});
    });
    launch_march(device, pass, rest);
    device.join();
    advance_replaced_sites(device, after, {interior, true}, {unsent, true});
}

void MarchPath::take_pass(CudaDevice &device, FieldView &view, State &spare, int steps,
                          const Real *signals, Real *traces, const GpuHalo *halo) const {
    const auto currents = (int64_t)plan.stage.injection_count;
    if (currents > 0) {
        device.launch(tabulate_currents, flat_blocks(currents), FLAT_THREADS, view.problem,
                      plan.stage.injections, currents, signals, steps,
                      injections + table_start(steps, 0));
    }
    if (plan.stage.replacement_count > 0) {
        step_sparse_cells(device, view, spare, steps, signals);
    }
    MarchPass pass = {view,       spare,  plan.planes + (size_t)2 * MOST_MARCH_STEPS,
                      injections, probes, boxes[view.state.array[SLOT_HX] != first_copy]};
    std::swap(view.state, spare);
    if (halo) {
        march_rim_first(device, pass, steps, *halo);
    } else {
        launch_march(device, pass, plan.bricks[steps]);
        advance_replaced_sites(device, view);
    }
    if (probes) {
        device.launch(collect_probes, flat_blocks((int64_t)view.problem.probe_site_count),
                      FLAT_THREADS, view, plan.stage.probes, probes + table_start(steps, 0), steps,
                      traces);
    }
}
