// Overrides a constant of the CPU's layouts from the environment, for tuning.
#pragma once

#include <stdio.h>
#include <stdlib.h>

#define knob(name, usual)                                                                          \
    (__extension__({                                                                               \
        static int given = -2;                                                                     \
        if (given == -2) {                                                                         \
            const char *text = getenv("FDTD_CPU_" name);                                           \
            given = text ? (int)strtol(text, NULL, 10) : -1;                                       \
        }                                                                                          \
        given < 0 ? (usual) : given;                                                               \
    }))
