// Where a mode port measures: one flux face across a guide.
#pragma once

#include "modes/guide.h"
#include "monitors/placement.h"

// The first mode source, to which all ports refer, or NULL.
const Source *port_reference(const Scenario *scenario);

Status port_guide(const Media *media, const Monitor *port, Guide *guide, Report *report);

// Gives the port its face, and checks that the mode is guided at all its frequencies.
Status port_place(const MonitorBuilder *builder, Report *report);
