// A struct and the arrays that it points to, as one block of bytes that can be sent. One function
// names the arrays for both sides: on reading, the same calls point the members into the block.
#pragma once

#include "core/pool.h"

typedef struct {
    void *bytes;
    size_t size;
} Bundle;

typedef struct BundleWalk BundleWalk;
typedef void BundleArrays(BundleWalk *walk, const void *root);

// NULL stays NULL.
#define BUNDLE_ARRAY(walk, member, count)                                                          \
    bundle_array(walk, &(member), (size_t)(count) * sizeof(__typeof__(*(member))))
void bundle_array(BundleWalk *walk, const void *member, size_t size);

// Sets the pool's `failed` if memory ran out.
Bundle bundle_pack(const void *root, size_t root_size, BundleArrays *arrays, Pool *pool);
// In place. Returns the root.
void *bundle_unpack(void *bytes, size_t root_size, BundleArrays *arrays);
