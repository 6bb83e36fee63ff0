#include "sources/tfsf.h"

#include "grid/site.h"

// The update of `between` must not see the incident part of E at `inside`, and the update of
// `inside` lacks the incident part of H. A sheet of current on each makes up for that.
TfsfPair tfsf_pair(const Grid *grid, Site inside, Direction inward) {
    const Axis normal = inward.axis;
    Site between = site_moved(inside, normal, -(inward.sign > 0));
    between.slot = tangential_h_slot(inside.slot, normal);
    const double sign = tangential_h_sign(grid, inside.slot, normal) * inward.sign;
    return (TfsfPair){.inside = inside,
                      .between = between,
                      .outside = site_moved(inside, normal, -inward.sign),
                      .inward = inward,
                      .between_density = -sign / grid_width(grid_corrected(grid), between, normal),
                      .inside_density = -1 / grid_width(grid_corrected(grid), inside, normal)};
}
