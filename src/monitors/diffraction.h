// What a diffraction monitor needs besides the faces of a transmission monitor.
#pragma once

#include "monitors/placement.h"

Status diffraction_check(const MonitorBuilder *builder, Report *report);
