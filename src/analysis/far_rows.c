#include "analysis/far_rows.h"

#include "analysis/table.h"

size_t far_peak_row(const Result *result, const double *values) {
    size_t peak = 0;
    for (size_t row = 0; row < result->row_count; row++) {
        peak = values[row] > values[peak] + 1e-6 * fabs(values[peak]) ? row : peak;
    }
    return peak;
}

const char *far_row_text(const Result *result, size_t row, Pool *pool) {
    const Column *place = table_spectral_column(result),
                 *angle = result_column(result, "angle_deg");
    const char *direction = angle ? table_text(pool, "%.4g°", angle->values[row])
                                  : table_text(pool, "θ = %.4g°, φ = %.4g°",
                                               result_column(result, "theta_deg")->values[row],
                                               result_column(result, "phi_deg")->values[row]);
    return table_text(pool, "towards %s, at %s", direction,
                      table_value(place->values[row], place->unit, 4, pool));
}

const Column *far_level_column(const Result *result) {
    const Column *gain = result_column(result, "gain_db");
    return gain ? gain : result_column(result, "value_db");
}
