// NAME_fit.png, for each measured material.
#pragma once

#include "export/listing.h"

// Refuses a monitor whose plot would have the same name as one of these.
Status fit_plots_check_names(const Scenario *scenario, Report *report);
// Comes before listing_publish.
void fit_plots_list(const MeasuredFits *fits, Listing *listing);
Status fit_plots_save(const MeasuredFits *fits, const Folder *folder, Report *report);
