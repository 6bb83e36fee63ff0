"""Draws scenes like users' own, with sources and probes on and beside their faces."""

from dataclasses import replace
from itertools import product

import exact
import numpy as np
from scenes import FAR, PEC, VACUUM, Material, Point, Scene, Shape, turned

COMPONENTS = {"tm": ["ez", "hx", "hy"], "te": ["hz", "ex", "ey"]}
COMPONENTS["3d"] = COMPONENTS["tm"] + COMPONENTS["te"]
PULSES = ["gaussian", "ricker", "gaussiandot", "gaussiandotnorm", "file"]
OPEN, PERIODIC = ("pml", "pml"), ("periodic", "periodic")
WALLS = [("pec", "pml"), ("pml", "pec"), ("pmc", "pml"), ("pml", "pmc"), ("pec", "pmc")]
# In cells: how far points stay from edges, where fields are singular, and from all other faces.
CLEARANCE = 2.5
# In cells: nearer to a source, its field changes too much within a cell.
SEPARATION = 8


def pick(rng, items):
    return items[rng.integers(len(items))]


def length(rng, low, high, count=None):
    """Half of all lengths are round numbers, which put faces and points on the grid's lines."""
    values = rng.uniform(low, high, count)
    return np.round(2 * values) / 2 if rng.random() < 0.5 else np.round(values, 3)


def draw_material(rng, name: str, lossless: bool) -> Material:
    epsilon = round(np.exp(rng.uniform(np.log(1.5), np.log(30))), 2)
    choices = [
        PEC,
        PEC,
        Material(name, epsilon),
        Material(name, epsilon),
        Material(name, min(epsilon, 5), mu=round(rng.uniform(1.5, 6), 2)),
        Material(name, epsilon, loss_tangent=round(rng.uniform(0.02, 0.8), 2)),
        Material(name, epsilon / 2 + 1, loss_tangent=0.05, debye=epsilon / 2),
    ]
    return pick(rng, choices[:5] if lossless else choices)


def draw_solid(rng, scene: Scene, material: Material, upright: bool) -> Shape:
    volume = scene.axes == 3
    size = length(rng, 7, 11 if volume else 18, 3)
    # A solid may cross a period or a wall, but ends within an open side.
    room = scene.size / 2 - scene.sides_of("pml").T * (0.71 * max(size) + 2)
    center = length(rng, -room[0], room[1]) * [1, 1, volume]
    size[2] = size[2] if volume else 2 * FAR
    shape = Shape("box", material, center, size, pick(rng, [0, 0, 45, rng.integers(1, 180)]))
    kind = pick(rng, ["box", "box", "disc", "ellipse", "polygon", "image"] + volume * ["sphere"])
    if upright:
        shape = replace(shape, angle=pick(rng, [0, 0, 90]))
        kind = pick(rng, ["box", "box", "image"])
    walls = np.argwhere(scene.sides_of("pec", "pmc"))
    if len(walls) and rng.random() < 0.4:
        # A wall that is a plane of symmetry halves it.
        axis, side = pick(rng, walls)
        center[axis] = (side - 0.5) * scene.size[axis]
        shape = replace(shape, angle=0)
    if kind == "disc":
        return replace(shape, kind="ellipse", size=size[[0, 0, 2]])
    if kind == "sphere":
        return replace(shape, kind=kind, size=size[[0, 0, 0]])
    if kind == "polygon":
        count = rng.integers(3, 7)
        turns = (np.arange(count) + rng.uniform(-0.15, 0.15, count)) / count
        return replace(shape, kind=kind, points=0.7 * size[0] * np.exp(2j * np.pi * turns))
    if kind == "image":
        ell = np.array([1, 0, 1j, -1 + 1j, -1 - 1j, 1 - 1j])
        points = (ell.real * size[0] + 1j * ell.imag * size[1]) / 2
        pixels = np.kron([[1, 0], [1, 1]], np.ones((pick(rng, [2, 7, 40]),) * 2)) > 0
        return replace(shape, kind=kind, points=points, pixels=pixels)
    return replace(shape, kind=kind)


def hollow_of(solid: Shape, wall: float, material: Material) -> Shape:
    points = None if solid.points is None else solid.points * (1 - 2 * wall / solid.size[0])
    return replace(solid, material=material, size=solid.size - 2 * wall, points=points)


def draw_ground(rng, scene: Scene, material: Material) -> Shape:
    up = np.eye(3)[scene.axes - 1]
    top = length(rng, -0.3 * scene.size @ up, 0)
    return Shape("box", material, (top - FAR) * up, np.full(3, 2 * FAR))


def draw_shapes(rng, scene: Scene, lossless: bool, grounded: bool) -> tuple[Shape, ...]:
    shapes = [draw_ground(rng, scene, draw_material(rng, "ground", lossless))] if grounded else []
    upright = rng.random() < 0.5
    for k in range(rng.integers(1 - grounded, 3)):
        solid = draw_solid(rng, scene, draw_material(rng, f"m{k}", lossless), upright)
        shapes.append(solid)
        if solid.kind != "image" and rng.random() < 0.25:
            shapes.append(hollow_of(solid, length(rng, 0.3, 1.8), scene.background))
    return tuple(shapes)


def draw_on_face(rng, scene: Scene, shape: Shape) -> tuple[np.ndarray, np.ndarray] | None:
    """A point on a face and the outward normal there, unless it falls near an edge."""
    flat = np.array([1, 1, scene.axes == 3])
    if shape.size[0] >= FAR:
        up = np.eye(3)[scene.axes - 1]
        place = length(rng, -scene.size / 2, scene.size / 2) * flat * (1 - up)
        return place + shape.center + FAR * up, up
    if shape.kind == "sphere":
        normal = rng.normal(size=3)
        normal /= np.linalg.norm(normal)
        return shape.center + normal * shape.size[0] / 2, normal
    own = length(rng, -shape.size / 2, shape.size / 2) * flat
    if scene.axes == 3 and rng.random() < 0.3:
        normal = np.array([0, 0, pick(rng, [-1, 1])])
        inner = replace(shape, size=shape.size + [0, 0, FAR]).distance(shape.to_scene(own))
        own[2] = normal[2] * shape.size[2] / 2
        return (shape.to_scene(own), normal) if inner < -CLEARANCE else None
    k = rng.integers(len(shape.outline))
    before, start, end = np.roll(shape.outline, 1 - k)[:3]
    along = 0 if shape.kind == "ellipse" else length(rng, 0, abs(end - start))
    tangent = end - (before if shape.kind == "ellipse" else start)
    tangent /= abs(tangent)
    place = start + along * tangent
    clear = shape.kind == "ellipse" or CLEARANCE <= along <= abs(end - start) - CLEARANCE
    if not clear or abs(own[2]) > shape.size[2] / 2 - CLEARANCE:
        return None
    normal = turned([tangent.imag, -tangent.real, 0], shape.angle)
    return shape.to_scene([place.real, place.imag, own[2]]), normal


def distance(scene: Scene, shape: Shape, point: np.ndarray) -> float:
    """To the shape or its periodic images."""
    steps = [(-1, 0, 1) if sides == PERIODIC else (0,) for sides in scene.sides] + [(0,)]
    return min(shape.distance(point + scene.size * step) for step in product(*steps[:3]))


def material_at(scene: Scene, point: np.ndarray) -> Material:
    holding = [shape for shape in scene.shapes if distance(scene, shape, point) < 0]
    return holding[-1].material if holding else scene.background


def is_shorted(component: str, normal: np.ndarray, wall: str) -> bool:
    """Whether a source on a conductor would radiate little or nothing."""
    facing = normal["xyz".index(component[1])] ** 2
    return facing < 0.3 if (component[0] == "e") == (wall == "pec") else facing > 0.7


def try_point(rng, scene: Scene) -> Point | None:
    n = scene.axes
    anchor = length(rng, -scene.size / 2, scene.size / 2) * [1, 1, n == 3]
    normal, shape, wall = np.zeros(3), None, None
    walls = np.argwhere(scene.sides_of("pec", "pmc"))
    choice = rng.random()
    if choice < 0.1 and len(walls):
        axis, side = pick(rng, walls)
        anchor[axis], normal[axis] = (side - 0.5) * scene.size[axis], 1 - 2 * side
        wall = scene.sides[axis][side]
    elif choice < 0.95:
        shape = pick(rng, scene.shapes)
        if not (found := draw_on_face(rng, scene, shape)):
            return None
        anchor, normal = found
    depth = pick(rng, [0, 0, 0.05, 0.5, rng.uniform(0.05, 1), rng.uniform(0.05, 1)]) * pick(
        rng, [1, -1]
    )
    place = anchor + depth * normal
    low, high = scene.size / 2 - 2 * scene.sides_of("pml", "" if wall else "pec").T * [1, 1, n == 3]
    if np.any(place < -low) or np.any(place > high):
        return None
    # A solid and its hollow share their centre, and the wall between them may be thin.
    others = [s for s in scene.shapes if not shape or s.center is not shape.center]
    if any(abs(distance(scene, other, place)) < CLEARANCE for other in others):
        return None
    around = [material_at(scene, place + step * normal) for step in (0.02, -0.02)]
    material = min(around, key=lambda each: np.inf if each == PEC else each.index)
    component = pick(rng, COMPONENTS[scene.mode])
    touches = [material_at(scene, anchor + step * normal) for step in (0.02, -0.02)]
    wall = "pec" if PEC in touches else wall
    if material_at(scene, anchor + depth / 2 * normal) != material and depth != 0:
        return None
    if material == PEC or (wall and abs(depth) < 0.3 and is_shorted(component, normal, wall)):
        return None
    return Point(anchor, depth * normal, material, component)


def draw_points(rng, scene: Scene, count: int) -> list[Point]:
    """The source, and probes well away from it. They are fewer if room is short."""
    points = [scene.source] if scene.source else []
    for _ in range(40 * count):
        point = try_point(rng, scene)
        if point and points:
            apart = abs(point.anchor - points[0].anchor)
            periodic = scene.sides_of("periodic")[:, 0]
            apart = np.where(periodic, np.minimum(apart, scene.size - apart), apart)
            point = point if np.linalg.norm(apart) > SEPARATION else None
        points += [point] if point else []
        if len(points) == count:
            break
    return points


def with_antenna(rng, scene: Scene) -> Scene:
    """Adds two metal arms and a line source across their gap, unless a face is in the way."""
    axis = rng.integers(scene.axes)
    along, volume = np.eye(3)[axis], scene.axes == 3
    middle = length(rng, -scene.size / 2 + 9.5, scene.size / 2 - 9.5) * [1, 1, volume]
    gap, arm, width = length(rng, 1, 3), length(rng, 4, 6), length(rng, 2, 4)
    size = np.where(along, arm, width) + [0, 0, 0 if volume else 2 * FAR]
    arms = [Shape("box", PEC, middle + sign * along * (gap + arm) / 2, size) for sign in (-1, 1)]
    place = Point(middle, np.zeros(3), material_at(scene, middle), "e" + "xyz"[axis])
    if place.material == PEC or any(abs(distance(scene, s, middle)) < 4 for s in scene.shapes):
        return scene
    return replace(scene, shapes=(*scene.shapes, *arms), source=place, feed=along * gap / 2)


def draw_domain(rng, mode: str, lossless: bool) -> Scene:
    axes = 3 if mode == "3d" else 2
    sides = [pick(rng, [OPEN] * 6 + [PERIODIC] * 3 + WALLS) for _ in range(axes - 1)]
    sides.append(pick(rng, [OPEN] * 4 + [("pec", "pml"), ("pmc", "pml")]))
    size = rng.integers(20, 24, 3) if axes == 3 else rng.integers(34, 50, 3)
    background = draw_material(rng, "host", lossless)
    background = background if background != PEC and rng.random() < 0.3 else VACUUM
    return Scene(mode, np.zeros(3), size * 1.0, tuple(sides), background, (), pick(rng, PULSES))


def with_frequency(rng, scene: Scene) -> Scene:
    """The shortest measured wave has 20 to 30 cells in the densest material."""
    wavelength = rng.uniform(20e-3, 30e-3) * max(material.index for material in scene.materials)
    return replace(scene, frequency=float(f"{exact.C0 / wavelength:.3g}"))


def draw_scene(rng, mode: str, lossless: bool = False, feeds: bool = True) -> Scene:
    """A scene with a source and three probes."""
    while True:
        scene = draw_domain(rng, mode, lossless)
        scene = replace(scene, shapes=draw_shapes(rng, scene, lossless, rng.random() < 0.5))
        if feeds and mode != "tm" and rng.random() < 0.3:
            scene = with_antenna(rng, scene)
        points = draw_points(rng, scene, 4)
        if len(points) == 4:
            scene = replace(scene, source=points[0], probes=tuple(points[1:]))
            return with_frequency(rng, scene)


def plates_of(box: Shape, wall: float, axes: int) -> list[Shape]:
    """Each ends on the middle planes of its neighbours."""
    return [
        replace(
            box,
            center=box.to_scene(sign * along * box.size / 2),
            size=np.where(along, wall, box.size),
        )
        for along in np.eye(3)[:axes]
        for sign in (-1, 1)
    ]


def draw_enclosure(rng, mode: str) -> Scene:
    """A source and the first probe lie within thin metal walls, and the second probe outside."""
    axes = 3 if mode == "3d" else 2
    room = Scene(mode, np.zeros(3), np.full(3, 30.0), (OPEN,) * axes, VACUUM, (), "ricker", 2e10)
    solid = draw_solid(rng, room, PEC, upright=rng.random() < 0.5)
    if solid.kind == "image":
        solid = replace(solid, kind="box", points=None, pixels=None)
    wall = pick(rng, [0.01, 0.1, 0.25, 0.3, 0.5, 0.7, 1])
    shapes = [solid, hollow_of(solid, wall, VACUUM)]
    if solid.kind == "box" and rng.random() < 0.5:
        shapes = plates_of(solid, wall, axes)
    inside = Point(solid.center, np.zeros(3), VACUUM, pick(rng, COMPONENTS[mode]))
    outside = replace(inside, anchor=room.size / 2)
    periods = (PERIODIC,) * axes
    return replace(
        room,
        sides=periods,
        shapes=tuple(shapes),
        source=inside,
        probes=(inside, outside),
        steps=100,
    )
