// The calls of device.h for a run in several parts. All parts are on GPUs, or all on CPUs.
#pragma once

#include "sim/device.h"

Status split_devices_choose(Model *model, const SimulationOptions *options, DeviceChoice *device,
                            Report *report);
Status split_devices_open(Model *model, DeviceChoice *device, Backend **backend, Report *report);
void split_devices_note(const Split *split, const DeviceChoice *device, Report *report);
