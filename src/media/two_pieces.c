#include "media/two_pieces.h"

#include "media/material.h"

// The largest Im ε / Re ε of a material whose loss a piece may drop or spread.
static const double MOST_LOSS_TANGENT = 0.1;
// By how much the loss tangents of a crystal's axes may differ.
static const double MOST_DICHROISM = 0.01;

static double complex epsilon_of(const Smoother *smoother, uint32_t index) {
    const Material *material = &smoother->scanner.geometry->scenario->materials[index];
    return smoother->frequency > 0 ? material_epsilon(material, smoother->frequency)
                                   : material->epsilon;
}

// ε along x over that along an axis.
static double complex axis_ratio(const Smoother *smoother, uint32_t index, Axis axis) {
    const uint8_t along = smoother->scanner.geometry->scenario->materials[index].along[axis];
    return along > 0 ? epsilon_of(smoother, index) / epsilon_of(smoother, index + along) : 1;
}

// A piece has one set of poles, so a crystal's axes must differ by real factors.
static bool has_proportional_axes(const Smoother *smoother, uint32_t index) {
    const Material *material = &smoother->scanner.geometry->scenario->materials[index];
    bool proportional =
        !material_is_crystal(material) || !material_is_plasmonic(material, smoother->frequency);
    for (Axis axis = AXIS_Y; axis < AXES_3D; axis++) {
        const double complex ratio = axis_ratio(smoother, index, axis);
        proportional &= fabs(cimag(ratio)) < MOST_DICHROISM * creal(ratio);
    }
    return proportional;
}

bool two_pieces_first(const Smoother *smoother, const Mixture *mixture, uint32_t *first) {
    double largest = -1;
    int unsuited = 0;
    for (uint32_t k = 0; k < mixture->count; k++) {
        const uint32_t material = mixture->parts[k].material;
        if (smoother->scanner.geometry->conductor[material] ||
            !has_proportional_axes(smoother, material)) {
            return false;
        }
        const double complex epsilon = epsilon_of(smoother, material);
        const bool may_join = fabs(cimag(epsilon)) < MOST_LOSS_TANGENT * creal(epsilon);
        const double size = may_join ? creal(epsilon) : INFINITY;
        *first = size > largest ? material : *first;
        largest = fmax(largest, size);
        unsuited += !may_join;
    }
    return mixture->count == MOST_PIECES || (mixture->count > MOST_PIECES && unsuited <= 1);
}

SplitMaterial two_pieces_pure(const Smoother *smoother, uint32_t material) {
    const Geometry *geometry = smoother->scanner.geometry;
    const Material *own = &geometry->scenario->materials[material];
    SplitMaterial piece = {material, material_is_constant(own),
                           1 / material_nyquist_epsilon(own, geometry->grid->dt), .across = 1,
                           .along = 1};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        piece.per_axis[axis] = sqrt(creal(axis_ratio(smoother, material, axis)));
    }
    return piece;
}

SplitMaterial two_pieces_rest(const Smoother *smoother, const Mixture *mixture, uint32_t first,
                              uint32_t adjacent) {
    SplitMaterial piece = two_pieces_pure(smoother, adjacent);
    double total = 0, sum = 0, inverse_sum = 0;
    for (uint32_t k = 0; k < mixture->count && mixture->count > MOST_PIECES; k++) {
        const MixturePart part = mixture->parts[k];
        if (part.material != first) {
            const double ratio =
                creal(epsilon_of(smoother, part.material)) / creal(epsilon_of(smoother, adjacent));
            total += part.fill;
            sum += part.fill * ratio;
            inverse_sum += part.fill / ratio;
        }
    }
    if (total > 0) {
        piece.across = inverse_sum / total;
        piece.along = total / sum;
    }
    return piece;
}
