#include "model/coarsest.h"

#include <math.h>

#include "core/constants.h"
#include "media/surroundings.h"
#include "model/layout.h"

Coarsest coarsest_at(const Model *model, double frequency) {
    const Scenario *scenario = model->scenario;
    const double largest = grid_largest_cell(&model->grid);
    Coarsest dense = {layout_densest(scenario, frequency).wavelength, largest};
    if (!scenario->domain.graded) {
        return dense;
    }
    dense.cell = fmin(largest, layout_densest(scenario, model->excitations.band.high).wavelength /
                                   (scenario->domain.resolution * scenario->domain.subdivision));
    const Coarsest background = {
        SPEED_OF_LIGHT / (frequency * background_index(scenario, frequency)), largest};
    return background.wavelength / background.cell < dense.wavelength / dense.cell ? background
                                                                                   : dense;
}
