// The picture of a measured material: n and k of its data and of its fit.
#pragma once

#include "model/measured_fits.h"
#include "render/image.h"

Status fit_plot_create(const MeasuredFit *fit, const Scenario *scenario, Image *image,
                       Report *report);
