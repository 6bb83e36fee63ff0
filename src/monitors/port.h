// Where a port measures: one face across a guide.
#pragma once

#include "modes/guide.h"
#include "monitors/dft.h"

// The first mode source, to which all ports refer, or NULL.
const Source *port_reference(const Scenario *scenario);

Status port_guide(const Model *model, const Monitor *port, Guide *guide, Report *report);

// Gives the sampler its face, and checks that the mode is guided at all its frequencies.
Status port_place(const Model *model, const Monitor *port, Sampler *sampler, Report *report);
