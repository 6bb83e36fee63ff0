#include "modes/coupling_links.h"

#include "core/coupled_sites.h"

static GuideField field_of_slot(const Guide *guide, Slot slot) {
    const Axis axis = slot_axis(slot);
    return axis == guide->face.normal ? E_ALONG : axis == guide->across[ACROSS_U].axis ? E_U : E_V;
}

// The flux whose u is this element of the state.
static const Flux *flux_of_state(const Problem *problem, const CoupledSite *site, uint32_t state) {
    const Flux *flux = &problem->coupling.fluxes[site->first_flux];
    for (uint32_t at = site->first_state + COUPLED_FLUXES; at < state; flux++) {
        at += flux_state_count(problem, flux);
    }
    return flux;
}

// A mirror plane turns the way to a neighbour, and the sign of a term that joins the field across
// the plane with one along it.
static CouplingLink link_of(const Guide *guide, Site site, GuidePlace place,
                            const CoupledSite *stored, CouplingTerm term) {
    const Media *media = guide->media;
    const Problem *problem = &media->coefficients;
    const CoupledSite *other = coupled_site_of_state(&problem->coupling, term.state);
    const Site image = part_global_site(&media->part, stored->site);
    CouplingLink link = {field_of_slot(guide, other->site.slot), place, .weight = term.weight,
                         .flux = flux_of_state(problem, other, term.state)};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const bool is_mirrored =
            site_index(image, axis) != grid_wrap(media->grid, axis, site_index(site, axis));
        const int stagger =
            slot_is_staggered(other->site.slot, axis) - slot_is_staggered(site.slot, axis);
        const int halves =
            (is_mirrored ? -1 : 1) *
            (2 * cells_to_neighbour(&problem->lattice, axis, stored->site, other->site) + stagger);
        link.weight *= is_mirrored && stagger != 0 ? -1 : 1;
        if (axis == guide->face.normal) {
            link.halves = halves;
        } else {
            link.place.at[axis == guide->across[ACROSS_V].axis] += (halves - stagger) / 2;
        }
    }
    return link;
}

typedef LIST(CouplingLink) CouplingLinks;

static void add_site(CrossSection *section, GuideField field, size_t element, CouplingLinks *links,
                     Pool *pool) {
    const Guide *guide = section->guide;
    const Media *media = guide->media;
    const GuidePlace place = guide_place(guide, element);
    const Site site = guide_site(guide, field, place);
    const CoupledSite *stored = media_coupled_site(media, site);
    SiteCoupling *coupling = stored ? pool_allocate(pool, 1, sizeof *coupling) : NULL;
    if (!coupling) {
        return;
    }
    const double vacuum = scaling_of(media->scenario, media->grid).vacuum_inverse[site.slot];
    *coupling =
        (SiteCoupling){links->count, stored->field_terms, stored->exchange_terms,
                       stored->exchange_terms > 0 ? (int32_t)section->unknown_count++ : NO_UNKNOWN,
                       media_inverse_material(media, grid_locate(media->grid, site).site) /
                           (vacuum * wall_factor(media->grid, site))};
    section->couplings[field][element] = coupling;
    const CouplingTerm *terms = media->coefficients.coupling.terms + stored->first_term;
    for (uint32_t k = 0; k < stored->field_terms + stored->exchange_terms; k++) {
        pool->failed |= !LIST_PUSH(links, link_of(guide, site, place, stored, terms[k]));
    }
}

bool coupling_links_add(CrossSection *section, Pool *pool) {
    CouplingLinks links = {0};
    const size_t size = guide_size(section->guide);
    for (size_t n = 0; n < ELECTRIC_FIELDS * size && !pool->failed; n++) {
        if (section->unknowns[n / size][n % size] != NO_UNKNOWN) {
            add_site(section, (GuideField)(n / size), n % size, &links, pool);
        }
    }
    section->links = pool_adopt(pool, links.items);
    return !pool->failed;
}
