#include "scenario/hdf5_lock.h"

#include <hdf5.h>
#include <pthread.h>

static pthread_mutex_t library_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

void hdf5_lock(void) {
    pthread_mutex_lock(&library_lock);
    // After a full disk, the library's exit handler would crash on the file that it cannot close.
    H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

void hdf5_unlock(void) {
    pthread_mutex_unlock(&library_lock);
}
