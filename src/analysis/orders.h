// The diffraction orders on the faces of a transmission or a diffraction monitor: the terms of the
// fields' Fourier series along the periods. Among equal cells they are the grid's own plane waves,
// so their powers add up to the whole.
#pragma once

#include "analysis/spectra.h"

typedef enum { REFLECTED, TRANSMITTED, ORDER_SIDES } OrderSide;

// The axes along the periodic plane, in rising order. In 2-D the second is z.
enum { LATERAL_AXES = 2 };

static inline Axis lateral_axis(Axis normal, int n) {
    return n == 0 ? (normal == AXIS_X ? AXIS_Y : AXIS_X) : normal == AXIS_Z ? AXIS_Y : AXIS_Z;
}

typedef struct {
    // Shares of the incident power: with E across the order's plane of incidence, and in it.
    double s, p;
    // Degrees: of tangential E, along the incident wave's and across that, at the domain's centre.
    double phase, cross_phase;
} Order;

// Orders from `first` up to `end` along each lateral axis.
typedef struct {
    int64_t first[LATERAL_AXES], end[LATERAL_AXES];
} OrderRange;

static inline size_t order_count(const OrderRange *range) {
    return (size_t)((range->end[0] - range->first[0]) * (range->end[1] - range->first[1]));
}

// Writes them with the second axis changing fastest. False if memory ran out.
bool orders_measure(const Spectra *spectra, OrderSide side, size_t bin, const OrderRange *range,
                    Order *orders);
// Its transpose, which adds to `by_sums`.
bool orders_transpose(const Spectra *spectra, OrderSide side, size_t bin, const OrderRange *range,
                      const Order *by_orders, double complex *by_sums);
// The first of a side's faces, or NULL if a wall takes their place.
const FluxFace *orders_face(const Spectra *spectra, OrderSide side);
