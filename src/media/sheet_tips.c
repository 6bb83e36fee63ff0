#include "media/sheet_tips.h"

// Of an edge, with room for rounding.
static const double THIRD = 0.34;

// Whether an edge or a face lies in a sheet: the parallel ones on both sides of the sheet are open.
static bool lies_in_sheet(const CutCells *cuts, Site site) {
    const bool is_edge = slot_is_electric(cuts->grid, site.slot);
    bool alone = false;
    for (Axis normal = AXIS_X; normal < grid_axes(cuts->grid); normal++) {
        alone |= (normal != slot_axis(site.slot)) == is_edge &&
                 open_fraction(cuts, site_moved(site, normal, -1)) == 1 &&
                 open_fraction(cuts, site_moved(site, normal, 1)) == 1;
    }
    return alone;
}

static void find_tip(CutCells *cuts, Site site) {
    Real *fraction = pec_fraction_at(cuts, site);
    if (slot_axis(site.slot) < grid_axes(cuts->grid) && *fraction < THIRD &&
        lies_in_sheet(cuts, site)) {
        defer_change(cuts, (FractionChange){fraction, 0});
    }
}

void sheet_tips_open(CutCells *cuts) {
    visit_cut_edges(cuts, find_tip);
    visit_cut_faces(cuts, find_tip);
    for (size_t k = 0; k < cuts->changes.count; k++) {
        *cuts->changes.items[k].pec_fraction = cuts->changes.items[k].value;
    }
    LIST_FREE(&cuts->changes);
}
