// Chooses the sites at which a monitor's flux faces are summed. A large surface keeps only as many
// as the smoothness of its fields asks for.
#pragma once

#include "monitors/placement.h"

// Sets the info's `face_sites`, and notes if it leaves some out.
Status face_sites_choose(const MonitorBuilder *builder, Pool *pool, Report *report);
