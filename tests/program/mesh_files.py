"""Meshes as arrays [triangle, corner, axis], and the files that hold them."""

import numpy as np

BOX_CORNERS = np.array([[k & 1, k >> 1 & 1, k >> 2] for k in range(8)]) - 0.5
BOX_QUADS = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]


def from_quads(quads):
    return np.concatenate([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]])


def box(size, center=(0, 0, 0)):
    """Triangles k and k + 6 make one face."""
    return from_quads((BOX_CORNERS * size + center)[np.array(BOX_QUADS)])


def sphere(radius, side):
    """A cube with side² squares on each face, blown up."""
    u, v = np.meshgrid(*2 * [np.linspace(0, 1, side + 1)], indexing="ij")
    quads = []
    for a, b, c in box((2, 2, 2))[:6]:
        points = a + u[..., None] * (b - a) + v[..., None] * (c - b)
        points *= radius / np.linalg.norm(points, axis=-1, keepdims=True)
        corners = [points[:-1, :-1], points[1:, :-1], points[1:, 1:], points[:-1, 1:]]
        quads.append(np.stack(corners, axis=2).reshape(-1, 4, 3))
    return from_quads(np.concatenate(quads))


def rotation(*degrees):
    """About x, then y, then z."""
    matrix = np.eye(3)
    for axis, angle in enumerate(np.radians(degrees)):
        b, c = (axis + 1) % 3, (axis + 2) % 3
        turn = np.eye(3)
        turn[b, b] = turn[c, c] = np.cos(angle)
        turn[c, b], turn[b, c] = np.sin(angle), -np.sin(angle)
        matrix = turn @ matrix
    return matrix


def binary_stl(triangles, header=b"solid, though binary"):
    records = np.zeros(len(triangles), [("n", "<f4", 3), ("v", "<f4", (3, 3)), ("a", "<u2")])
    records["v"] = triangles
    return header.ljust(80) + np.uint32(len(triangles)).tobytes() + records.tobytes()


def vertex_lines(prefix, points):
    return "".join(f"{prefix}{x:.9g} {y:.9g} {z:.9g}\n" for x, y, z in points)


def text_stl(triangles):
    facets = "".join(
        f"facet normal 0 0 0\nouter loop\n{vertex_lines('vertex ', corners)}endloop\nendfacet\n"
        for corners in triangles
    )
    return f"solid part\n{facets}endsolid part\n".encode()


def indexed(triangles):
    points, indices = np.unique(triangles.reshape(-1, 3), axis=0, return_inverse=True)
    return points, indices.reshape(-1, 3)


def obj(triangles):
    points, faces = indexed(triangles)
    lines = "mtllib absent.mtl\no part\n" + vertex_lines("v ", points) + "usemtl steel\n"
    return (lines + vertex_lines("f ", faces + 1)).encode()


def quad_obj(size):
    faces = "".join("f {} {} {} {}\n".format(*quad) for quad in np.array(BOX_QUADS) + 1)
    return (vertex_lines("v ", BOX_CORNERS * size) + faces).encode()


def ply(triangles, encoding="ascii"):
    points, faces = indexed(triangles)
    header = (
        f"ply\nformat {encoding} 1.0\nelement vertex {len(points)}\n"
        + "".join(f"property float {axis}\n" for axis in "xyz")
        + f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    if encoding == "ascii":
        return (header + vertex_lines("", points) + vertex_lines("3 ", faces)).encode()
    records = np.zeros(len(faces), [("count", "u1"), ("corners", "<i4", 3)])
    records["count"], records["corners"] = 3, faces
    return header.encode() + points.astype("<f4").tobytes() + records.tobytes()
