// The monitors that place their own faces: around a plane wave's box, or along the open sides.
#pragma once

#include "monitors/placement.h"

Status transmission_place(const MonitorBuilder *builder, Report *report);
Status scattering_place(const MonitorBuilder *builder, Report *report);
Status farfield_place(const MonitorBuilder *builder, Report *report);

// Refuses a monitor: "monitor 'NAME' needs ...".
Status report_need(const Monitor *monitor, const char *need, Report *report);
