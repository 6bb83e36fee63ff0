// Where a port measures, which is one flux surface across a guide, and the modes of a modes
// monitor.
#pragma once

#include "monitors/placement.h"

// The first mode source, or else the first beam, to which all ports refer. NULL if there is
// neither.
const Source *port_reference(const Scenario *scenario);

// Gives the port its mode, which must be guided at all its frequencies, and a face for each E
// across the guide: in 3-D that along u, and then that along v.
Status port_place(const MonitorBuilder *builder, Report *report);
Status modes_place(const MonitorBuilder *builder, Report *report);
