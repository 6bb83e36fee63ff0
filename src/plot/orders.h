// The strongest diffraction orders of a result, as curves.
#pragma once

#include "analysis/result.h"
#include "plot/chart.h"

typedef struct {
    double numbers[MOST_CURVES][2]; // the second is 0 in 2-D
    ShortText labels[MOST_CURVES];
    size_t count;
} ShownOrders;

// By rising order.
ShownOrders orders_strongest(const Result *result);
// Which of them a row belongs to, or their count.
size_t orders_find(const ShownOrders *orders, const Result *result, size_t row);
// The reflected power above the transmitted. Each chart lacks only its labels and its axis of
// power.
void orders_draw(const Figure *figure, const ShownOrders *orders, Chart charts[2]);
