// Drives a lumped port by a current source across its resistor.
#pragma once

#include "sources/builder.h"

// In amperes: the peak current with which a port's resistor brings 1 W to a matched load.
static inline double lumped_drive(const LumpedElement *port) {
    return sqrt(8 / port->resistance);
}

Status lumped_source_build(const SourceBuilder *builder, Report *report);
