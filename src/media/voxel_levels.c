#include "media/voxel_levels.h"

#include "media/subpixel.h"

// It leaves room for the shapes around the voxels.
enum { MOST_KEPT = MOST_MIXED_MATERIALS - 2 };

static double epsilon_of(const BoxScanner *scanner, const ShapeShare *share) {
    return scanner->geometry->scenario->materials[share->material].epsilon;
}

// Of the shares of real voxels, the smallest that lies between two others in ε, with those two. A
// section's shapes come in the order of their ε. Returns how many there are.
static size_t find_smallest(const BoxScanner *scanner, ShapeShare *found[3]) {
    ShapeShare *before = NULL, *last = NULL;
    size_t count = 0;
    for (size_t k = 1; k < scanner->shares.count; k++) {
        ShapeShare *next = &scanner->shares.items[k];
        if (next->share <= 0 || !scanner->geometry->scenario->shapes[next->shape].voxels.is_real) {
            continue;
        }
        if (before && (!found[1] || last->share < found[1]->share) &&
            epsilon_of(scanner, before) <= epsilon_of(scanner, last) &&
            epsilon_of(scanner, last) < epsilon_of(scanner, next)) {
            found[0] = before;
            found[1] = last;
            found[2] = next;
        }
        before = last;
        last = next;
        count++;
    }
    return count;
}

void voxel_levels_thin_out(BoxScanner *scanner) {
    while (scanner->shares.count > MOST_KEPT) {
        ShapeShare *three[3] = {0};
        if (find_smallest(scanner, three) <= MOST_KEPT || !three[1]) {
            return;
        }
        const double low = epsilon_of(scanner, three[0]), high = epsilon_of(scanner, three[2]);
        const double upper = (epsilon_of(scanner, three[1]) - low) / (high - low);
        three[0]->share += (1 - upper) * three[1]->share;
        three[2]->share += upper * three[1]->share;
        three[1]->share = 0;
    }
}
