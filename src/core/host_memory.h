#pragma once

// Bytes that this process can still allocate and use, once it has as many as `threads` threads: the
// least of what the machine has available, its control group's limit and its resource limits.
double host_memory_free(int threads);

// What a new thread takes of a limited address space.
double host_stack_bytes(void);
// Keeps threads from reserving 64 MiB each for heaps of their own, if the address space is limited.
void host_memory_economize(void);
// Its two limits: what the processes of this machine and control group share, and this one's own.
double host_machine_free(void);
double host_process_free(int threads);
