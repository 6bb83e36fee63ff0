#include "core/fft.h"

#include "core/constants.h"

static void reverse_index_bits(double complex *values, size_t count) {
    for (size_t index = 1, reversed = 0; index < count; index++) {
        size_t bit = count / 2;
        for (; reversed & bit; bit /= 2) {
            reversed ^= bit;
        }
        reversed |= bit;
        if (index < reversed) {
            const double complex value = values[index];
            values[index] = values[reversed];
            values[reversed] = value;
        }
    }
}

void fft(double complex *values, size_t count, int sign) {
    reverse_index_bits(values, count);
    for (size_t half = 1; half < count; half *= 2) {
        const double complex turn = cexp(I * (sign * PI / (double)half));
        for (size_t first = 0; first < count; first += 2 * half) {
            double complex dft_phase = 1;
            for (size_t k = first; k < first + half; k++) {
                const double complex odd = dft_phase * values[k + half];
                values[k + half] = values[k] - odd;
                values[k] += odd;
                dft_phase *= turn;
            }
        }
    }
}
