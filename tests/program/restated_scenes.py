"""Other ways to describe the same scene. Each gives None if it does not apply."""

from dataclasses import replace

import numpy as np
from random_scenes import PERIODIC, PULSES, distance, length, pick
from scenes import FAR, PEC, Scene, Shape


def moved(rng, scene: Scene) -> Scene | None:
    """By a part of a cell, along the axes without walls."""
    free = scene.sides_of("pml", "periodic").all(axis=1)
    step = rng.uniform(0.15, 0.85, 3) * rng.choice([-1, 1], 3) * free
    return replace(scene, shift=step) if any(free) else None


def grown(rng, scene: Scene) -> Scene:
    """By whole cells, on the open sides."""
    most = 8 if scene.axes == 3 else 30
    return scene.resized(rng.integers(3, most, (3, 2)) * scene.sides_of("pml"))


def mirror_images(scene: Scene, axis: int, wall: float) -> list[Shape] | None:
    """None if the wall cuts a shape that is not its own image."""
    images = []
    for shape in scene.shapes:
        center = np.where(np.eye(3)[axis], 2 * wall - shape.center, shape.center)
        reach = abs(turned_outline(shape)[axis]).max() if axis < 2 else shape.size[2] / 2
        if shape.size[0] >= FAR and axis == scene.axes - 1:
            return None
        if abs(shape.center[axis] - wall) > reach:
            images.append(
                replace(shape, center=center) if axis == 2 else flipped(shape, axis, center)
            )
        elif shape.size[0] >= FAR or (
            shape.center[axis] == wall and (axis == 2 or (shape.points is None and not shape.angle))
        ):
            images.append(shape)
        else:
            return None
    return images


def turned_outline(shape: Shape) -> np.ndarray:
    points = shape.outline * np.exp(1j * np.radians(shape.angle))
    return np.array([points.real, points.imag])


def flipped(shape: Shape, axis: int, center: np.ndarray) -> Shape:
    points = None if shape.points is None else shape.points[::-1].conj() * (2 * axis - 1)
    pixels = None if shape.pixels is None else np.flip(shape.pixels, 1 - axis)
    return replace(shape, center=center, angle=-shape.angle, points=points, pixels=pixels)


def without_a_wall(rng, scene: Scene) -> Scene | None:
    """An electric wall becomes a shape, and a magnetic one the mirror image of the scene."""
    walls = np.argwhere(scene.sides_of("pec", "pmc"))
    if not len(walls):
        return None
    axis, side = pick(rng, walls)
    outwards, growth = np.eye(3)[axis] * (2 * side - 1), np.zeros((3, 2))
    wall, sides = (side - 0.5) * scene.size[axis], list(scene.sides)
    if sides[axis][side] == "pec":
        growth[axis, side] = 3
        metal = Shape("box", PEC, outwards * (abs(wall) + FAR), np.full(3, 2 * FAR))
        return replace(scene.resized(growth), shapes=(*scene.shapes, metal))
    if not (images := mirror_images(scene, axis, wall)):
        return None
    growth[axis, side], sides[axis] = scene.size[axis], (sides[axis][1 - side],) * 2
    flip, source = 1 - 2 * abs(outwards), scene.source
    image = replace(
        source, anchor=flip * source.anchor + 2 * abs(wall) * outwards, offset=flip * source.offset
    )
    odd = (source.component[0] == "e") == (source.component[1] == "xyz"[axis])
    shapes = tuple(
        shape for pair in zip(scene.shapes, images) for shape in pair[pair[0] is pair[1] :]
    )
    return replace(
        scene.resized(growth), sides=tuple(sides), shapes=shapes, image=(image, 1 - 2 * odd)
    )


def with_other_pulse(rng, scene: Scene) -> Scene:
    return replace(scene, pulse=pick(rng, [pulse for pulse in PULSES if pulse != scene.pulse]))


def surroundings(scene: Scene, shape: Shape) -> list[Shape] | None:
    """Shapes of the background's material that fill all but this one."""
    outer = replace(shape, material=scene.background)
    if shape.size[0] >= FAR:
        return [replace(outer, center=shape.center + 2 * FAR * np.eye(3)[scene.axes - 1])]
    if PERIODIC in scene.sides or shape.kind == "sphere":
        return None
    lids = [
        Shape("box", scene.background, shape.center + [0, 0, z], np.full(3, 2 * FAR))
        for z in np.array([-1, 1]) * (FAR + shape.size[2] / 2)
    ] * (scene.axes == 3)
    if shape.kind == "ellipse":
        return [replace(outer, kind="ring"), *lids] if shape.size[0] == shape.size[1] else None
    hole = shape.outline[::-1]
    frame = FAR * hole[0] / abs(hole[0]) * 1j ** np.arange(5)
    return [replace(outer, kind="polygon", points=np.r_[frame, hole, hole[0]]), *lids]


def with_roles_swapped(rng, scene: Scene) -> Scene | None:
    """The first shape's material becomes the background."""
    first, *others = scene.shapes
    around = surroundings(scene, first)
    return around and replace(scene, background=first.material, shapes=(*around, *others))


def half_outline(outline: np.ndarray, through: complex, normal: complex) -> np.ndarray:
    """The part of a convex polygon on the side of a line to which its normal points."""
    heights = ((outline - through) / normal).real
    kept = []
    for a, b, u, v in zip(outline, np.roll(outline, -1), heights, np.roll(heights, -1)):
        kept += [a] * int(u >= 0) + ([a + (b - a) * u / (u - v)] if u * v < 0 else [])
    return np.array(kept)


def slices(shape: Shape, axis: int, at: float) -> list[Shape]:
    along, half = np.eye(3)[axis], shape.size[axis] / 2
    return [
        replace(
            shape,
            center=shape.to_scene(along * (low + high) / 2),
            size=np.where(along, high - low, shape.size),
        )
        for low, high in ((-half, at), (at, half))
    ]


def halves(rng, scene: Scene, shape: Shape, near: np.ndarray) -> list[Shape] | None:
    """Two shapes that meet close to a point, but leave each other 2.5 cells."""
    own = np.clip(shape.to_own(near), 2.5 - shape.size / 2, shape.size / 2 - 2.5)
    if min(shape.size) < 5 or shape.kind == "sphere":
        return None
    if shape.size[0] >= FAR:
        up = scene.axes - 1
        axis = pick(rng, [k for k, sides in enumerate(scene.sides) if sides != PERIODIC])
        return slices(shape, axis, own[axis] if axis != up else FAR - length(rng, 1, 3))
    if scene.axes == 3 and rng.random() < 0.3:
        return slices(shape, 2, own[2])
    if shape.kind == "image":
        parts = np.hsplit(shape.pixels, 2)
        return [replace(half, pixels=part) for half, part in zip(slices(shape, 0, 0), parts)]
    if shape.kind == "ellipse":
        start = round(np.angle(complex(*own[:2]), deg=True))
        arcs = [replace(shape, kind="ring", arc=(a, a + 180)) for a in (start, start + 180)]
        return arcs if shape.size[0] == shape.size[1] else None
    if shape.kind == "box" and rng.random() < 0.5:
        axis = rng.integers(2)
        return slices(shape, axis, own[axis])
    normal = np.exp(2j * np.pi * rng.random())
    parts = [half_outline(shape.outline, 0, sign * normal) for sign in (1, -1)]
    return [replace(shape, kind="polygon", points=part) for part in parts]


def cut_in_two(rng, scene: Scene) -> Scene | None:
    """The shape that is nearest to the source or to a probe."""
    point = pick(rng, [scene.source, *scene.probes]).position(1)
    k = np.argmin([abs(distance(scene, shape, point)) for shape in scene.shapes])
    parts = halves(rng, scene, scene.shapes[k], point + length(rng, -0.7, 0.7, 3))
    return parts and replace(scene, shapes=(*scene.shapes[:k], *parts, *scene.shapes[k + 1 :]))
