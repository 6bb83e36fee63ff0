// Distances from the faces of an outline, and where a line lies at a given distance from one.
#pragma once

#include "geometry/polygon.h"

typedef struct {
    double x, y;
} PlaneVector;

// A face as it is seen from some point.
typedef struct {
    PlaneVector start, along; // the second has length 1
    double length;
} Face;

typedef struct {
    double distance;      // negative inside, and infinite if there is no face
    PlaneVector outwards; // the direction in which it grows, or 0
} FaceDistance;

// A line from the point that the faces are seen from, along which the wanted distance changes
// evenly. Its sign tells the inside from the outside.
typedef struct {
    PlaneVector way;
    double distance, growth; // at the start, and from there to the end of `way`
} Course;

typedef struct {
    double share;         // of the way
    PlaneVector outwards; // of length 1
} FaceHit;

enum { MOST_FACE_HITS = 6 };

// False if edge k is no face.
bool face_seen_from(Polygon outline, size_t k, PlaneVector point, Face *face);
FaceDistance face_distance(Polygon outline, PlaneVector point);
// The least cosine between the directions of the first face and any other: 1 for a straight wall.
double faces_straightness(Polygon outline);
// Finds where the endless line has its distance from either side of the face, or from either end.
int face_hits(const Face *face, const Course *course, FaceHit hits[MOST_FACE_HITS]);

static inline double plane_dot(PlaneVector a, PlaneVector b) {
    return a.x * b.x + a.y * b.y;
}
