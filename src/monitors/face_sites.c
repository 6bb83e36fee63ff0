#include "monitors/face_sites.h"

#include "monitors/smoothness.h"

// All sites are kept, so that the power is conserved to rounding, unless their sums take more bytes
// than this, and thinning leaves at most this share of them.
static const double CHEAP_BYTES = 32 << 20, WORTHWHILE_SHARE = 0.7;
// For each site of H, a face has two of E.
static const double SUMS_A_SITE = 3;

static FaceSites *all_sites(const Grid *grid, const FluxFaces *faces, Pool *pool) {
    FaceSites *sites = pool_allocate(pool, faces->count, sizeof *sites);
    for (size_t k = 0; k < faces->count * AXES_3D && !pool->failed; k++) {
        const FluxFace *face = &faces->items[k / AXES_3D];
        const Axis axis = (Axis)(k % AXES_3D);
        const Box box = face_box(grid, face, face_h_slot(face));
        const int64_t count = box_extent(&box, axis);
        const SiteRow row = {pool_allocate(pool, (size_t)count, sizeof *row.indices),
                             pool_allocate(pool, (size_t)count, sizeof *row.widths), count};
        for (int64_t n = 0; n < count && !pool->failed; n++) {
            row.indices[n] = (int32_t)(box.from[axis] + n);
            row.widths[n] = face_site_width(grid, face, axis, row.indices[n]);
        }
        sites[k / AXES_3D].rows[axis] = row;
    }
    return sites;
}

static double count_sites(const FaceSites *sites, size_t faces) {
    double count = 0;
    for (size_t f = 0; f < faces; f++) {
        count += (double)face_site_count(&sites[f]);
    }
    return count;
}

static bool thin_row(const MonitorBuilder *builder, size_t f, Axis axis, SiteRow *few) {
    const SiteRow all = builder->info->face_sites[f].rows[axis];
    Smoothness *smoothness = calloc((size_t)all.count, sizeof *smoothness);
    const bool found =
        smoothness && smoothness_along(builder, &builder->info->faces.items[f], axis, smoothness);
    if (found && all.count > 2) {
        quadrature_choose(all, smoothness, few);
    }
    free(smoothness);
    return found;
}

Status face_sites_choose(const MonitorBuilder *builder, Pool *pool, Report *report) {
    const Monitor *monitor = builder->monitor;
    MonitorInfo *info = builder->info;
    const size_t faces = info->faces.count;
    info->face_sites = all_sites(builder->media->grid, &info->faces, pool);
    if (pool->failed) {
        return report_out_of_memory(report);
    }
    const double all = count_sites(info->face_sites, faces);
    if (monitor->fully_sampled || monitor->kind == MONITOR_PORT || info->stack.has_guides ||
        monitor->kind == MONITOR_DIFFRACTION || builder->sources->bloch->count > 0 ||
        builder->media->scenario->run.release == 1 ||
        all * SUMS_A_SITE * (double)(info->frequencies.count * sizeof(Phasor)) <= CHEAP_BYTES) {
        return STATUS_OK;
    }
    FaceSites *few = all_sites(builder->media->grid, &info->faces, pool);
    bool thinned = !pool->failed;
#pragma omp parallel for schedule(dynamic) reduction(&& : thinned)
    for (size_t k = 0; k < (pool->failed ? 0 : faces * AXES_3D); k++) {
        const Axis axis = (Axis)(k % AXES_3D);
        thinned = thinned && thin_row(builder, k / AXES_3D, axis, &few[k / AXES_3D].rows[axis]);
    }
    if (!thinned) {
        return report_out_of_memory(report);
    }
    const double share = count_sites(few, faces) / all;
    if (share <= WORTHWHILE_SHARE) {
        info->face_sites = few;
        info->is_thinned = true;
        report_note(report,
                    "monitor '%s' takes %.2g%% of its surface's sites, since its fields are smooth "
                    "between them; 'sampling = full' takes all",
                    monitor->section.name, 100 * share);
    }
    return STATUS_OK;
}
