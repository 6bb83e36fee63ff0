#include "geometry/face_offset.h"

static PlaneVector scaled(PlaneVector vector, double factor) {
    return (PlaneVector){factor * vector.x, factor * vector.y};
}

static PlaneVector face_point(const Face *face, double along) {
    return (PlaneVector){face->start.x + along * face->along.x,
                         face->start.y + along * face->along.y};
}

static PlaneVector left_normal(const Face *face) {
    return (PlaneVector){-face->along.y, face->along.x};
}

bool face_seen_from(Polygon outline, size_t k, PlaneVector point, Face *face) {
    const Vertex *a = polygon_vertex(outline, k), *b = polygon_next(outline, k);
    const PlaneVector way = {b->at[AXIS_X] - a->at[AXIS_X], b->at[AXIS_Y] - a->at[AXIS_Y]};
    if (!a->face || plane_dot(way, way) == 0) {
        return false;
    }
    const double length = sqrt(plane_dot(way, way));
    *face =
        (Face){{a->at[AXIS_X] - point.x, a->at[AXIS_Y] - point.y}, scaled(way, 1 / length), length};
    return true;
}

// Beside a face the direction is its normal, which stays exact however near the point is.
FaceDistance face_distance(Polygon outline, PlaneVector point) {
    double least = INFINITY;
    PlaneVector towards = {0};
    Face face;
    for (size_t k = 0; k < outline.count; k++) {
        if (!face_seen_from(outline, k, point, &face)) {
            continue;
        }
        const double along = -plane_dot(face.start, face.along);
        const PlaneVector foot = face_point(&face, along < 0             ? 0
                                                   : along > face.length ? face.length
                                                                         : along);
        const double squared = plane_dot(foot, foot);
        if (squared < least) {
            least = squared;
            towards = (along > 0 && along < face.length) || squared == 0
                          ? scaled(left_normal(&face),
                                   copysign(1, plane_dot(left_normal(&face), face.start)))
                          : scaled(foot, 1 / sqrt(squared));
        }
    }
    const double sign = polygon_contains(outline, point.x, point.y) ? -1 : 1;
    return (FaceDistance){sign * sqrt(least), scaled(towards, -sign)};
}

double faces_straightness(Polygon outline) {
    double least = 1;
    PlaneVector first = {0};
    Face face;
    for (size_t k = 0; k < outline.count && least > 0; k++) {
        if (face_seen_from(outline, k, (PlaneVector){0}, &face)) {
            first = plane_dot(first, first) > 0 ? first : face.along;
            least = fmin(least, plane_dot(first, face.along));
        }
    }
    return least;
}

// |share way - end|² = (distance + share growth)², measured from the line's point nearest the end
// so that a small distance is not lost.
static int hits_at_end(PlaneVector end, const Course *course, FaceHit *hits) {
    const double squared = plane_dot(course->way, course->way);
    const double nearest = squared > 0 ? plane_dot(course->way, end) / squared : 0;
    const PlaneVector miss = {nearest * course->way.x - end.x, nearest * course->way.y - end.y};
    const double distance = course->distance + nearest * course->growth;
    const double a = squared - course->growth * course->growth, b = distance * course->growth;
    const double c = plane_dot(miss, miss) - distance * distance;
    if (b * b <= a * c) {
        return 0;
    }
    const double sum = b + copysign(sqrt(b * b - a * c), b);
    const int count = a != 0 ? 2 : 1;
    for (int k = 0; k < count; k++) {
        const double more = k == 0 ? c / sum : sum / a;
        const PlaneVector away = {miss.x + more * course->way.x, miss.y + more * course->way.y};
        const double reached = distance + more * course->growth;
        hits[k] = (FaceHit){nearest + more, scaled(away, reached != 0 ? 1 / reached : 0)};
    }
    return count;
}

int face_hits(const Face *face, const Course *course, FaceHit hits[MOST_FACE_HITS]) {
    const double slack = 1e-9 * face->length;
    int count = 0;
    for (int side = -1; side <= 1; side += 2) {
        const PlaneVector outwards = scaled(left_normal(face), side);
        const double rate = plane_dot(outwards, course->way) - course->growth;
        if (rate == 0) {
            continue;
        }
        const double share = (plane_dot(outwards, face->start) + course->distance) / rate;
        const double along =
            share * plane_dot(course->way, face->along) - plane_dot(face->start, face->along);
        if (along >= -slack && along <= face->length + slack) {
            hits[count++] = (FaceHit){share, outwards};
        }
    }
    count += hits_at_end(face->start, course, hits + count);
    return count + hits_at_end(face_point(face, face->length), course, hits + count);
}
