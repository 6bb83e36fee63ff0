// HDF5 serves one thread at a time. A thread may take the lock more than once.
#pragma once

// Also silences the library's own messages.
void hdf5_lock(void);
void hdf5_unlock(void);
