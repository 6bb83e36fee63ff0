#include "scenario/radar_waveforms.h"

#include "core/constants.h"

enum {
    DOT_DOT = WAVEFORM_GAUSSIAN_DOT_NORM + 1,
    DOT_DOT_NORM,
    PRIME,
    DOUBLE_PRIME,
    BASE,
    SINE,
    CONTINUOUS_SINE
};

// Straight lines between this many rows stay within 1e-6 of the formula.
enum { TABLE_ROWS = 4801 };

WaveformKind waveform_kind_of(int word) {
    switch (word) {
    case DOT_DOT:
    case DOT_DOT_NORM:
    case DOUBLE_PRIME:
        return WAVEFORM_RICKER;
    case PRIME:
        return WAVEFORM_GAUSSIAN_DOT;
    case BASE:
    case SINE:
        return WAVEFORM_FILE;
    case CONTINUOUS_SINE:
        return WAVEFORM_CONTINUOUS;
    default:
        return (WaveformKind)word;
    }
}

// As tables, these two get the care that DC and kinks need.
static void tabulate(int word, Waveform *waveform, Pool *pool) {
    double *times = pool_allocate(pool, TABLE_ROWS, sizeof *times);
    double *values = pool_allocate(pool, TABLE_ROWS, sizeof *values);
    if (!times || !values) {
        return;
    }
    for (int row = 0; row < TABLE_ROWS; row++) {
        const double periods = (word == BASE ? 2.0 : 1.0) * row / (TABLE_ROWS - 1);
        const double x = 2 * PI * (periods - 1);
        times[row] = periods / waveform->frequency;
        values[row] = word == BASE ? exp(-x * x / 2) : sin(x);
    }
    waveform->times = (Numbers){times, TABLE_ROWS};
    waveform->values = (Numbers){values, TABLE_ROWS};
    waveform->time_unit = 1;
}

// A Ricker of the frequency f is a Gaussian's second derivative over -2 (π f)².
void radar_waveform_apply(int word, Source *source, Pool *pool) {
    Waveform *waveform = &source->waveform;
    waveform->frequency *= word == DOUBLE_PRIME ? sqrt(2) : 1;
    const double omega = 2 * PI * waveform->frequency;
    if (waveform->kind == WAVEFORM_GAUSSIAN_DOT) {
        source->amplitude *= omega / sqrt(exp(1));
    } else if (waveform->kind == WAVEFORM_RICKER && word != WAVEFORM_RICKER) {
        source->amplitude *= word == DOT_DOT_NORM ? 1 : omega * omega / 2;
        waveform->phase += PI;
    } else if (word == BASE || word == SINE) {
        tabulate(word, waveform, pool);
    } else if (word == CONTINUOUS_SINE) {
        waveform->rises_linearly = true;
        waveform->phase += PI / 2;
    }
}
