#include "core/disk_pool.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/format.h"

// The pages are given back whenever this much has been passed.
enum { RESIDENT_BYTES = 4 << 20 };

typedef struct {
    int file;
    void *address;
    size_t bytes;
} Mapping;

struct DiskPool {
    const char *folder;
    LIST(Mapping) mappings;
    size_t passed; // bytes, since the pages were last given back
};

int disk_open_nameless(const char *folder) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/.scratch-XXXXXX", folder) >= (int)sizeof path) {
        errno = ENAMETOOLONG;
        return -1;
    }
    const int file = mkostemp(path, O_CLOEXEC);
    if (file >= 0) {
        unlink(path);
    }
    return file;
}

DiskPool *disk_pool_create(const char *folder, Pool *owner) {
    return folder ? pool_copy(owner, &(DiskPool){.folder = folder}, 1, sizeof(DiskPool)) : NULL;
}

static void close_mapping(const Mapping *mapping) {
    if (mapping->address) {
        munmap(mapping->address, mapping->bytes);
    }
    if (mapping->file >= 0) {
        close(mapping->file);
    }
}

void disk_pool_free(DiskPool *disk) {
    if (!disk) {
        return;
    }
    for (size_t k = 0; k < disk->mappings.count; k++) {
        close_mapping(&disk->mappings.items[k]);
    }
    LIST_FREE(&disk->mappings);
}

const char *disk_pool_folder(const DiskPool *disk) {
    return disk ? disk->folder : NULL;
}

// In the place of the mapping's old pages, if it has any.
static void *map_file(const Mapping *mapping) {
    return mmap(mapping->address, mapping->bytes, PROT_READ | PROT_WRITE,
                MAP_SHARED | (mapping->address ? MAP_FIXED : 0), mapping->file, 0);
}

// Returns 0, or an errno value. Without the reservation, a full disk would raise SIGBUS at a write.
static int open_mapping(const char *folder, Mapping *mapping) {
    mapping->file = disk_open_nameless(folder);
    if (mapping->file < 0) {
        return errno;
    }
    int error = EINTR;
    while (error == EINTR) {
        error = posix_fallocate(mapping->file, 0, (off_t)mapping->bytes);
    }
    if (error) {
        return error;
    }
    void *address = map_file(mapping);
    if (address == MAP_FAILED) {
        return errno;
    }
    mapping->address = address;
    return 0;
}

static void *add_mapping(DiskPool *disk, size_t bytes, Report *report) {
    Mapping mapping = {.bytes = bytes};
    const int error = open_mapping(disk->folder, &mapping);
    if (!error && LIST_PUSH(&disk->mappings, mapping)) {
        return mapping.address;
    }
    close_mapping(&mapping);
    char cause[128];
    report_failure(report,
                   "cannot keep %s of the field maps in a scratch file in %s: %s; choose a folder "
                   "with room for them, or give them fewer points or frequencies",
                   format_bytes((double)bytes).text, disk->folder,
                   strerror_r(error ? error : ENOMEM, cause, sizeof cause));
    return NULL;
}

void *disk_pool_allocate(DiskPool *disk, Pool *memory, size_t count, size_t size, Report *report) {
    if (disk && count > 0 && count <= PTRDIFF_MAX / size) {
        return add_mapping(disk, count * size, report);
    }
    void *array = pool_allocate(memory, count, size);
    if (!array) {
        report_out_of_memory(report);
    }
    return array;
}

// Mapping a file anew frees its page tables too. MADV_DONTNEED would keep them, and search them all
// at every call.
void disk_pool_passed(DiskPool *disk, size_t bytes) {
    if (!disk || (disk->passed += bytes) < RESIDENT_BYTES) {
        return;
    }
    for (size_t k = 0; k < disk->mappings.count; k++) {
        map_file(&disk->mappings.items[k]);
    }
    disk->passed = 0;
}

bool disk_pool_next_slab(DiskPool *disk, size_t count, size_t item_bytes, DiskSlab *slab) {
    disk_pool_passed(disk, (slab->end - slab->first) * item_bytes);
    const size_t left = count - slab->end;
    const size_t most = disk && item_bytes > 0 ? RESIDENT_BYTES / item_bytes + 1 : left;
    *slab = (DiskSlab){slab->end, slab->end + (left < most ? left : most)};
    return left > 0;
}
