// Runs a scenario inside a C program, and prints how much of the light a silicon film passes.
//
//     cc embed.c $(pkg-config --cflags --libs fdtd) -o embed
#include <fdtd.h>
#include <stdio.h>

static const char SCENARIO[] = "[domain]\n"
                               "size = 1 um, 20 nm\n"
                               "cell = 5 nm\n"
                               "boundary_y = periodic\n"
                               "[material silicon]\n"
                               "index = 3.48\n"
                               "[shape film]\n"
                               "type = rectangle\n"
                               "size = 220 nm, 1 um\n"
                               "material = silicon\n"
                               "[source light]\n"
                               "type = plane\n"
                               "band = 1.2, 1.9 um\n"
                               "[monitor film]\n"
                               "type = transmission\n"
                               "count = 8\n";

static void print_spectrum(const FdtdArray *spectrum) {
    const double *frequencies = fdtd_array_coordinates(spectrum, 0);
    const double *values = fdtd_array_values(spectrum);
    for (size_t k = 0; k < fdtd_array_length(spectrum, 0); k++) {
        printf("%.2f THz  t = %.4f\n", frequencies[k] / 1e12, values[k]);
    }
}

int main(void) {
    Fdtd *fdtd = fdtd_create();
    if (!fdtd) {
        return 1;
    }
    FdtdArray *transmission = NULL;
    if (fdtd_load_text(fdtd, SCENARIO, NULL) == FDTD_OK && fdtd_start(fdtd) == FDTD_OK &&
        fdtd_finish(fdtd) == FDTD_OK &&
        fdtd_read_result(fdtd, "film", "t", &transmission) == FDTD_OK) {
        print_spectrum(transmission);
    }
    for (const char *message; (message = fdtd_next_message(fdtd, NULL));) {
        fprintf(stderr, "%s\n", message);
    }
    const int status = transmission ? 0 : 1;
    fdtd_array_free(transmission);
    fdtd_free(fdtd);
    return status;
}
