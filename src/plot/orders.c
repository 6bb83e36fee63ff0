#include "plot/orders.h"

#include <stdio.h>

#include "plot/kinds.h"

static double order_number(const Result *result, size_t row, int axis) {
    const Column *column =
        axis == 0 ? &result->columns[PLACE_FIRST_VALUE] : result_column(result, "order_2");
    return column ? column->values[row] : 0;
}

size_t orders_find(const ShownOrders *orders, const Result *result, size_t row) {
    const double first = order_number(result, row, 0), second = order_number(result, row, 1);
    size_t n = 0;
    while (n < orders->count &&
           (orders->numbers[n][0] != first || orders->numbers[n][1] != second)) {
        n++;
    }
    return n;
}

static int compare_orders(const void *first, const void *second) {
    const double *a = first, *b = second;
    return (int)(a[0] != b[0] ? a[0] - b[0] : a[1] - b[1]);
}

// "(1, −1)" in 3-D. In 2-D, "order −1" begins a legend, and bare numbers follow.
static ShortText order_label(const double numbers[2], bool is_pair, bool is_first) {
    const ShortText first = value_text(numbers[0], "", 6), second = value_text(numbers[1], "", 6);
    ShortText label;
    if (is_pair) {
        snprintf(label.text, sizeof label.text, "(%.12s, %.12s)", first.text, second.text);
    } else {
        snprintf(label.text, sizeof label.text, "%s%.12s", is_first ? "order " : "", first.text);
    }
    return label;
}

ShownOrders orders_strongest(const Result *result) {
    const double *r = result_column(result, "r")->values, *t = result_column(result, "t")->values;
    ShownOrders orders = {0};
    for (bool found = true; found && orders.count < MOST_CURVES; orders.count += found) {
        double most = -INFINITY;
        for (size_t row = 0; row < result->row_count; row++) {
            if (r[row] + t[row] > most && orders_find(&orders, result, row) == orders.count) {
                most = r[row] + t[row];
                orders.numbers[orders.count][0] = order_number(result, row, 0);
                orders.numbers[orders.count][1] = order_number(result, row, 1);
            }
        }
        found = isfinite(most);
    }
    qsort(orders.numbers, orders.count, sizeof *orders.numbers, compare_orders);
    for (size_t n = 0; n < orders.count; n++) {
        orders.labels[n] = order_label(orders.numbers[n], result_column(result, "order_2"), n == 0);
    }
    return orders;
}

void orders_draw(const Figure *figure, const ShownOrders *orders, Chart charts[2]) {
    static const Interval zero = {0, 0};
    static const Rect shares[] = {{0, 0, 1, 0.46}, {0, 0.46, 1, 0.54}};
    for (int side = 0; side < 2; side++) {
        Chart *chart = &charts[side];
        chart->y_axis = (ChartAxis){side == 0 ? "Reflectance" : "Transmittance", "", &zero};
        chart->shares_x_axis = side == 0;
        chart->curve_count = orders->count;
        for (size_t n = 0; n < orders->count; n++) {
            chart->curves[n].label = orders->labels[n].text;
        }
        const Figure part = figure_part(figure, shares[side]);
        chart_draw(&part, chart);
    }
}

static int compare_numbers(const void *first, const void *second) {
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

// Each once, rising.
static double *list_places(const Column *place, size_t rows, size_t *count, Pool *pool) {
    double *places = pool_copy(pool, place->values, rows, sizeof *places);
    *count = 0;
    if (places) {
        qsort(places, rows, sizeof *places, compare_numbers);
    }
    for (size_t row = 0; places && row < rows; row++) {
        places[*count] = places[row];
        *count += *count == 0 || places[*count - 1] != places[row];
    }
    return places;
}

// An order has no power at the frequencies at which it has no row.
bool plot_orders(const Figure *figure, const Result *result) {
    const ShownOrders orders = orders_strongest(result);
    const Column *place = spectral_column(result), *r = result_column(result, "r");
    Pool pool = {0};
    size_t count;
    const double *places = list_places(place, result->row_count, &count, &pool);
    double *reliable = pool_allocate(&pool, count, sizeof *reliable);
    double *powers = pool_allocate(&pool, count * 2 * (MOST_CURVES + 1), sizeof *powers);
    const bool had_memory = places && reliable && powers;
    for (size_t row = 0; had_memory && row < result->row_count; row++) {
        const double *found =
            bsearch(&place->values[row], places, count, sizeof *places, compare_numbers);
        const size_t point = (size_t)(found - places), n = orders_find(&orders, result, row);
        reliable[point] = result_column(result, "reliable")->values[row];
        powers[2 * n * count + point] = r[0].values[row];
        powers[(2 * n + 1) * count + point] = r[1].values[row];
    }
    const Chart chart = {
        {place->label, place->unit, NULL}, .count = count, places, .reliable = reliable};
    Chart charts[] = {chart, chart};
    for (size_t n = 0; had_memory && n < 2 * orders.count; n++) {
        charts[n % 2].curves[n / 2].values = powers + n * count;
    }
    if (had_memory) {
        orders_draw(figure, &orders, charts);
    }
    pool_free(&pool);
    return had_memory;
}
