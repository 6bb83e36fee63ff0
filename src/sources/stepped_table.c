#include "sources/stepped_table.h"

#include <math.h>

#include "core/constants.h"

// A row affects the samples within 1.5 steps of it. Those more than this many steps from any row
// lie on a straight line, and need not be stored.
enum { REACH = 2 };

// Richardson extrapolation of the means over one step and over three, whose errors of the second
// order cancel.
double stepped_table_value(const SteppedTable *table, double time) {
    const double own = time - table->shift;
    return (9 * polyline_mean(&table->rows, own, table->dt) -
            polyline_mean(&table->rows, own, 3 * table->dt)) /
           8;
}

// Counts the steps near rows, and writes their times unless `times` is NULL. Step -1 is the
// silence before the run.
static size_t list_steps(const SteppedTable *table, double offset, double *times) {
    size_t count = 0;
    int64_t next = -1;
    for (size_t row = 0; row < table->rows.count; row++) {
        const double place = (table->rows.times[row] + table->shift) / table->dt - offset;
        const int64_t below = (int64_t)fmin(floor(place), 0x1p62);
        for (next = next > below - REACH ? next : below - REACH; next <= below + 1 + REACH;
             next++) {
            if (times) {
                times[count] = ((double)next + offset) * table->dt;
            }
            count++;
        }
    }
    return count;
}

bool stepped_table_sample(SteppedTable *table, double offset, Pool *pool) {
    const size_t count = list_steps(table, offset, NULL);
    double *times = pool_allocate(pool, count, sizeof *times);
    double *values = pool_allocate(pool, count, sizeof *values);
    if (!times || !values) {
        return false;
    }
    list_steps(table, offset, times);
    for (size_t k = 0; k < count; k++) {
        values[k] = times[k] < 0 ? 0 : stepped_table_value(table, times[k]);
    }
    table->samples = (Polyline){.times = times, .values = values, .count = count};
    return true;
}

// Joining samples by lines multiplies their transform by sinc²(π f dt).
double complex stepped_table_spectrum(const SteppedTable *table, double frequency) {
    const double x = PI * frequency * table->dt, sinc = x > 0 ? sin(x) / x : 1;
    return polyline_transform(&table->samples, frequency) / (sinc * sinc);
}
