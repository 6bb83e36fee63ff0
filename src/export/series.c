#include "export/series.h"

#include "core/lattice.h"

bool series_needs_length(const Series *series) {
    return series->count > 0 && series->steps == 0;
}

int64_t series_step(const Series *series, int64_t item) {
    if (series->count == 0 || series->steps == 0) {
        return INT64_MAX;
    }
    // number x steps / count, rounded up, in parts that do not overflow
    const int64_t number = item + 1;
    return number * (series->steps / series->count) +
           divide_up(number * (series->steps % series->count), series->count);
}

int64_t series_next_step(const Series *series) {
    return series_step(series, series->taken);
}

void series_rewind(Series *series) {
    series->taken = 0;
    scratch_empty(&series->scratch);
}
