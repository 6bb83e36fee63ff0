#include "parts/bundle.h"

#include <stdalign.h>

struct BundleWalk {
    char *bytes; // NULL while only their number is found
    size_t size;
    bool reads;
};

void bundle_array(BundleWalk *walk, const void *member, size_t size) {
    char *items;
    memcpy((void *)&items, member, sizeof items);
    if (!items) {
        return;
    }
    if (walk->reads) {
        items = walk->bytes + walk->size;
        memcpy((void *)member, (void *)&items, sizeof items);
    } else if (walk->bytes) {
        memcpy(walk->bytes + walk->size, items, size);
    }
    walk->size += size + -size % alignof(max_align_t);
}

static size_t walk_through(BundleWalk walk, const void *root, size_t root_size,
                           BundleArrays *arrays) {
    bundle_array(&walk, (void *)&root, root_size);
    arrays(&walk, root);
    return walk.size;
}

Bundle bundle_pack(const void *root, size_t root_size, BundleArrays *arrays, Pool *pool) {
    const size_t size = walk_through((BundleWalk){0}, root, root_size, arrays);
    char *bytes = pool_allocate(pool, size, 1);
    return bytes ? (Bundle){bytes,
                            walk_through((BundleWalk){.bytes = bytes}, root, root_size, arrays)}
                 : (Bundle){0};
}

void *bundle_unpack(void *bytes, size_t root_size, BundleArrays *arrays) {
    walk_through((BundleWalk){bytes, .reads = true}, bytes, root_size, arrays);
    return bytes;
}
