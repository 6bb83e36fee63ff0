#include "media/crystal_means.h"

typedef struct {
    double fill, epsilon[AXES_3D];
    double normal; // q: ε along the normal
} Layer;

static Layer layer_of(const Material *materials, MixturePart part, const EpsilonMeans *means) {
    Layer layer = {.fill = part.fill};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        layer.epsilon[axis] = material_along(&materials[part.material], axis)->epsilon;
        layer.normal += means->normals[axis][axis] * layer.epsilon[axis];
    }
    // Where no face was found, P is 0 and q has no effect.
    layer.normal = layer.normal > 0 ? layer.normal : 1;
    return layer;
}

void crystal_means_of_box(const Material *materials, const Mixture *box, EpsilonMeans *means) {
    Layer layers[MOST_MIXED_MATERIALS];
    double weighted[AXES_3D] = {0}, weight = 0;
    for (uint32_t k = 0; k < box->count; k++) {
        layers[k] = layer_of(materials, box->parts[k], means);
        weight += layers[k].fill / layers[k].normal;
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            weighted[axis] += layers[k].fill / layers[k].normal * layers[k].epsilon[axis];
        }
    }
    Tensor mean = {0};
    for (const Layer *layer = layers; layer < layers + box->count; layer++) {
        const double *epsilon = layer->epsilon;
        for (int n = 0; n < AXES_3D * AXES_3D; n++) {
            const int a = n / AXES_3D, b = n % AXES_3D;
            const double spread =
                (epsilon[a] - weighted[a] / weight) * (epsilon[b] - weighted[b] / weight);
            mean.of[a][b] += layer->fill * ((a == b) * epsilon[a] -
                                            spread * means->normals[a][b] / layer->normal);
        }
    }
    means->safe = tensor_inverse(&mean);
}

static double gamma_of(const Layer *layer, const EpsilonMeans *means, Axis a, Axis b) {
    return (a == b) + means->normals[a][b] * (1 - layer->epsilon[b]) / layer->normal;
}

void crystal_means_of_edge(const Material *materials, const Mixture *line, const Mixture *side,
                           int edge, EpsilonMeans *means) {
    const Axis a = edge_axis(edge);
    for (Axis b = AXIS_X; b < AXES_3D; b++) {
        means->to_e[edge][b] = means->to_d[edge][b] = 0;
        for (uint32_t k = 0; k < line->count; k++) {
            const Layer layer = layer_of(materials, line->parts[k], means);
            means->to_e[edge][b] += layer.fill * gamma_of(&layer, means, a, b);
        }
        for (uint32_t k = 0; k < side->count; k++) {
            const Layer layer = layer_of(materials, side->parts[k], means);
            means->to_d[edge][b] += layer.fill * layer.epsilon[a] * gamma_of(&layer, means, a, b);
        }
    }
}
