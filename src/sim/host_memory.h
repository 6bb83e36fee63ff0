#pragma once

// The bytes that this process may still allocate: the least of what the machine has available, and
// of what its control groups and its resource limits leave.
double host_memory_free(void);
