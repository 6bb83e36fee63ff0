// Arrays that may be too large for the memory. They lie in mapped files that have no name, and are
// read and written like any others. A loop over one says how far it has come, so that only the last
// few MiB stay resident. A NULL pool stands for arrays in ordinary memory, in all calls.
#pragma once

#include "core/pool.h"
#include "core/report.h"

// It belongs to one thread at a time.
typedef struct DiskPool DiskPool;

// A descriptor of a new, empty file in the folder, or else -1 with errno set.
int disk_open_nameless(const char *folder);

// The folder need not exist until the first allocation, and its text must last until the last. The
// result lies in `owner`, whose `failed` is set if memory runs out. NULL if `folder` is.
DiskPool *disk_pool_create(const char *folder, Pool *owner);
// Call it before its owner is freed.
void disk_pool_free(DiskPool *disk);
const char *disk_pool_folder(const DiskPool *disk);

// A zeroed array, with its space reserved on the disk, or in `memory` if there is no `disk`. After
// a failure it is NULL, and the report has the cause.
void *disk_pool_allocate(DiskPool *disk, Pool *memory, size_t count, size_t size, Report *report);

// Says that the caller is done with a stretch of this length, in any of the pool's arrays. No value
// changes.
void disk_pool_passed(DiskPool *disk, size_t bytes);

// The items from `first` up to `end`.
typedef struct {
    size_t first, end;
} DiskSlab;

// Passes a slab, which starts zeroed, and moves it on to the next of `count` items, each of which
// spans `item_bytes` of the pool's arrays. False after the last. In memory, one slab has them all.
bool disk_pool_next_slab(DiskPool *disk, size_t count, size_t item_bytes, DiskSlab *slab);
