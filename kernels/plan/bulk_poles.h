// Parts a 3-D problem's poles into those that the GPU's march steps beside the fields, and the
// rest.
#pragma once

#include "cell/patches.h"
#include "core/pool.h"

// Takes the runs of the commonest materials out of `problem`, if they fill enough of it, and gives
// the other runs new places in the state. Sets the pool's `failed` if memory ran out.
BulkPoles bulk_poles_extract(Problem *problem, Pool *pool);
