#include "analysis/bare_stack.h"

#include "grid/site.h"
#include "sources/layered_wave.h"

// Twice the power, in units of grid_reference_area.
static double through_face(const LayeredWave *stack, const FluxFace *face, const FaceSites *sites) {
    double sum = 0;
    for (int64_t cell = 0; cell < face_site_count(sites); cell++) {
        int64_t index[AXES_3D], rest = cell;
        double area = 1;
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            const SiteRow *row = &sites->rows[axis];
            index[axis] = row->indices[rest % row->count];
            area *= row->widths[rest % row->count];
            rest /= row->count;
        }
        const Site before = site_at(face->e_slot, index);
        const double complex e = (layered_wave_field(stack, before) +
                                  layered_wave_field(stack, site_moved(before, face->normal, 1))) /
                                 2;
        sum += area * creal(e * conj(layered_wave_field(stack, site_at(face_h_slot(face), index))));
    }
    return face->weight * layered_wave_h_sign(face->e_slot, face->normal) * sum;
}

static double power_at(const Spectra *spectra, LayeredWave *stack, double hertz) {
    const MonitorInfo *info = spectra->info;
    layered_wave_solve_profile(stack, hertz);
    layered_wave_solve_along(stack, hertz);
    double sum = 0;
    for (size_t f = info->first_total_face; f < info->faces.count; f++) {
        sum += through_face(stack, &info->faces.items[f], &info->face_sites[f]);
    }
    const double size = cabs(plane_wave_e(stack->wave, hertz));
    return size * size * sum * grid_reference_area(&spectra->model->grid) / 2;
}

bool bare_stack_power(const Spectra *spectra, double *power) {
    bool failed = false;
#pragma omp parallel reduction(|| : failed) if (spectra->is_large)
    {
        Pool pool = {0};
        LayeredWave stack = layered_wave_create(&spectra->model->sources.items[0].plane, &pool);
        failed = pool.failed;
#pragma omp for
        for (size_t k = 0; k < spectra->count; k++) {
            const bool is_lit = !pool.failed && spectra->bins[k].factor[PHASE_E] != 0;
            power[k] = is_lit ? power_at(spectra, &stack, spectra->bins[k].hertz) : 0;
        }
        pool_free(&pool);
    }
    return !failed;
}
