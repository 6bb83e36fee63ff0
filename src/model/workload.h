// What the cells of a planned model cost, for the balance of its parts and for their memory.
#pragma once

#include "model/model.h"
#include "parts/balance.h"

typedef enum { COST_TIME, COST_MEMORY } CostKind;

// Sets the pool's `failed` if memory ran out.
Workload workload_of(const Model *model, CostKind kind, Pool *pool);
