"""A class for each section and type. `make reference` writes this file from the key table."""

# ruff: noqa: E501
# fmt: off

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ._section import File, Name, NamedSection, Number, Numbers, Section, Text, key

__all__ = [
    "Domain",
    "Run",
    "Material",
    "Shape",
    "Rectangle",
    "Circle",
    "Ellipse",
    "Ring",
    "Polygon",
    "Image",
    "Sphere",
    "Layer",
    "Layout",
    "Mesh",
    "Voxels",
    "Wire",
    "Lumped",
    "Design",
    "Refine",
    "Source",
    "PointSource",
    "LineSource",
    "PlaneSource",
    "BeamSource",
    "ModeSource",
    "Monitor",
    "ProbeMonitor",
    "FieldMonitor",
    "FluxMonitor",
    "TransmissionMonitor",
    "ScatteringMonitor",
    "FarfieldMonitor",
    "PortMonitor",
    "ResonanceMonitor",
    "DiffractionMonitor",
    "BandsMonitor",
    "EmissionMonitor",
    "ModesMonitor",
    "Port",
    "ModePort",
    "LumpedPort",
    "Ports",
    "View",
    "Output",
    "Sweep",
]


@dataclass(kw_only=True, repr=False, eq=False)
class Domain(Section):
    """`[domain]`. The region to simulate, its grid and its sides.

    size: The lengths along x and y, and along z for 3-D, without the absorbing layers. Required.
    center: The middle of the domain. Default: `0, 0`.
    cell: The side of a cell, or one for each axis; on a graded grid, of the largest. `auto` follows `resolution`. Default: `auto`.
    resolution: For `cell = auto`: cells per shortest wavelength in the densest material, or on a graded grid in each. Default: `20`.
    grid: `graded` has small cells only where they are needed, and is the default if there is a `[refine]`.
    growth: The largest ratio of neighbouring cells on a graded grid. Default: `1.3`.
    symmetry: `auto` finds the mirror planes through the domain's centre. Default: `off`.
    symmetry_x: What the mirror plane across x acts as; only half is stepped.
    symmetry_y: The same across y.
    symmetry_z: 3-D: the same across z.
    polarization: 2-D: `tm` has Ez, Hx and Hy; `te` has Hz, Ex and Ey. Default: `tm`.
    background: What fills the space between shapes. Default: `vacuum`.
    boundary: All sides; `absorber` suits metals and crystals that reach the edge. Default: `pml`.
    boundary_x: Replaces `boundary` on both x sides, or on the left and then the right.
    boundary_y: Replaces `boundary` on both y sides, or at the bottom and then the top.
    boundary_z: 3-D: replaces `boundary` on both z sides, or on the low and then the high one.
    bloch: The wave vector along periodic axes, in units of 2π / period: by default 0.
    pml_cells: The thickness of the PML, and the least thickness of an absorber. Default: `16`.
    smoothing: Follows the faces of materials within each cell; `diagonal` is cheaper, and less accurate at curved and slanted faces. Default: `on`.
    dispersion_correction: Tunes the materials so that waves in the sources' band travel at their true speed. Default: `on`.
    fit_tolerance: The share by which ε and its loss may be off when a built-in material is refitted with fewer poles, or a `file` is fitted; 0 keeps the built-in poles. Default: `auto`.
    """

    kind = "domain"
    size: Numbers | None = key("numbers", "m")
    center: Numbers | None = key("numbers", "m")
    cell: Numbers | None = key("numbers", "m", instead_of="resolution")
    resolution: Number | None = key("numbers", "", instead_of="cell")
    grid: Literal["uniform", "graded"] | None = key("words")
    growth: Number | None = key("numbers", "")
    symmetry: Literal["off", "auto"] | None = key("words")
    symmetry_x: Literal["none", "pec", "pmc"] | None = key("words")
    symmetry_y: Literal["none", "pec", "pmc"] | None = key("words")
    symmetry_z: Literal["none", "pec", "pmc"] | None = key("words")
    polarization: Literal["tm", "te"] | None = key("words")
    background: Name | None = key("text")
    boundary: Literal["pml", "absorber", "pec", "pmc", "periodic"] | None = key("words")
    boundary_x: Literal["pml", "absorber", "pec", "pmc", "periodic"] | Sequence[str] | None = key("words")
    boundary_y: Literal["pml", "absorber", "pec", "pmc", "periodic"] | Sequence[str] | None = key("words")
    boundary_z: Literal["pml", "absorber", "pec", "pmc", "periodic"] | Sequence[str] | None = key("words")
    bloch: Numbers | None = key("numbers", "")
    pml_cells: Number | None = key("numbers", "")
    smoothing: Literal["off", "on", "diagonal"] | bool | None = key("switch")
    dispersion_correction: Literal["off", "on"] | bool | None = key("switch")
    fit_tolerance: Number | None = key("numbers", "")


@dataclass(kw_only=True, repr=False, eq=False)
class Run(Section):
    """`[run]`. How long to run.

    time: The simulated time; `auto` waits until pulses have decayed or waves are steady. Default: `auto`.
    steps: The number of time steps.
    decay: The share of the peak energy at which `time = auto` stops. Default: `1e-8`.
    max_time: Where `time = auto` gives up, with a warning.
    courant: The time step as a share of the largest stable one. Default: `0.99`.
    checkpoint: The wall time between checkpoints, such as `10 min`. Default: `off`.
    allow_coarse: Runs even with under 4 cells per wavelength in some material. Default: `no`.
    release: Takes this release's methods and library fits, faults included; `--resume` sets it. Default: `2`.
    """

    kind = "run"
    time: Number | None = key("numbers", "s", instead_of="steps")
    steps: Number | None = key("numbers", "", instead_of="time")
    decay: Number | None = key("numbers", "")
    max_time: Number | None = key("numbers", "s")
    courant: Number | None = key("numbers", "")
    checkpoint: Number | None = key("numbers", "s")
    allow_coarse: Literal["off", "on"] | bool | None = key("switch")
    release: Number | None = key("numbers", "")


@dataclass(kw_only=True, repr=False, eq=False)
class Material(NamedSection):
    """`[material NAME]`. A material, which replaces a built-in one of the same name. Time goes as exp(-iωt).

    epsilon: The relative permittivity; with poles, its value at infinite frequency. `XX, YY, ZZ` is a crystal. Default: `1`.
    index: The refractive index, which sets `epsilon` to its square. `NX, NY, NZ` is a crystal.
    extinction: The k of the complex index n + ik, or `KX, KY, KZ`; it needs `index` and `at`.
    loss_tangent: tan δ = Im ε / Re ε, about constant over the run's band; it needs `at`.
    at: The frequency or wavelength at which n + ik, or `epsilon` and tan δ, are exact.
    file: Measured n and k, or ε, to be fitted over the run's band: a table, or a YAML file of refractiveindex.info.
    unit: That of the table's wavelength, frequency or energy, such as `nm`, `THz`, `eV` or `cm-1`, unless its header says so.
    crystal: `A, B, C` names the three materials that Ex, Ey and Ez meet.
    mu: The relative permeability. Default: `1`.
    conductivity: The electric conductivity. Default: `0`.
    dc_conductivity: Of a metal with optical poles: in runs below 10 THz it takes their place.
    sheet_resistance: The resistance of a square of a sheet of no thickness.
    drude: `FP, GAMMA` adds -fp² / (f² + i f gamma) to the permittivity. Several are a list of tuples.
    lorentz: `DELTA, F0, GAMMA` adds delta f0² / (f0² - f² - i f gamma). Several are a list of tuples.
    debye: `DELTA, TAU` adds delta / (1 - i 2π f tau). Several are a list of tuples.
    valid: The band in which the figures hold; use outside it warns.
    error: How far a fit's permittivity strays from its source, as a share.
    loss_error: The same for the permittivity's imaginary part alone.
    source: Where the figures were published.
    """

    kind = "material"
    epsilon: Numbers | None = key("numbers", "", instead_of="index file crystal sheet_resistance")
    index: Numbers | None = key("numbers", "", instead_of="epsilon file crystal sheet_resistance")
    extinction: Numbers | None = key("numbers", "", instead_of="loss_tangent file crystal conductivity sheet_resistance drude lorentz debye")
    loss_tangent: Number | None = key("numbers", "", instead_of="extinction file crystal conductivity dc_conductivity sheet_resistance drude lorentz debye")
    at: Number | None = key("numbers", "Hz")
    file: File | None = key("path", instead_of="epsilon index extinction loss_tangent crystal mu conductivity dc_conductivity sheet_resistance drude lorentz debye valid")
    unit: Text | None = key("text")
    crystal: Text | None = key("text", instead_of="epsilon index extinction loss_tangent file mu conductivity dc_conductivity sheet_resistance drude lorentz debye valid")
    mu: Number | None = key("numbers", "", instead_of="file crystal sheet_resistance")
    conductivity: Number | None = key("numbers", "S/m", instead_of="extinction loss_tangent file crystal sheet_resistance")
    dc_conductivity: Number | None = key("numbers", "S/m", instead_of="loss_tangent file crystal sheet_resistance")
    sheet_resistance: Number | None = key("numbers", "ohm", instead_of="epsilon index extinction loss_tangent file crystal mu conductivity dc_conductivity drude lorentz debye valid")
    drude: Numbers | None = key("numbers", "Hz", "Hz", numbered=True, instead_of="extinction loss_tangent file crystal sheet_resistance")
    lorentz: Numbers | None = key("numbers", "", "Hz", "Hz", numbered=True, instead_of="extinction loss_tangent file crystal sheet_resistance")
    debye: Numbers | None = key("numbers", "", "s", numbered=True, instead_of="extinction loss_tangent file crystal sheet_resistance")
    valid: Numbers | None = key("numbers", "Hz", instead_of="file crystal sheet_resistance")
    error: Number | None = key("numbers", "")
    loss_error: Number | None = key("numbers", "")
    source: Text | None = key("text")


class Shape(NamedSection):
    """An object. A later shape covers an earlier one. Each type has a class of its own."""

    kind = "shape"


@dataclass(kw_only=True, repr=False, eq=False)
class Rectangle(Shape):
    """`[shape NAME]` with `type = rectangle`. An object. A later shape covers an earlier one.

    material: What it is made of. Required.
    center: Its centre; the coordinates of a polygon, a layout or a mesh count from here. Default: `0, 0`.
    angle: Turns it anticlockwise about its centre, around z. Default: `0`.
    axis: 3-D: the axis of its `height`; its outline lies along the other two, in the order x, y, z. Default: `z`.
    rotate: 3-D: turns it about its centre, around x, then y, then z, after `angle` and `axis`. Default: `0, 0, 0`.
    repeat: The number of copies along x and y, and in 3-D optionally z. Default: `1, 1`.
    pitch: The step from one copy to the next along each of those axes.
    size: The whole lengths along x and y, and in 3-D z; one length of 0 makes a sheet.
    height: 3-D: the length along z of a flat shape, half above and half below its centre; 0 makes a sheet.
    sidewall: 3-D: the angle between its sides and its base; below 90° it is narrower at the top. Default: `90`.
    drawn_at: 3-D: the height at which slanted sidewalls have the outline that is given. Default: `middle`.
    from_: One corner.
    to: The opposite corner.
    """

    type = "rectangle"
    material: Name | None = key("text")
    center: Numbers | None = key("numbers", "m", instead_of="from_ to")
    angle: Number | None = key("numbers", "rad")
    axis: Literal["x", "y", "z"] | None = key("words")
    rotate: Numbers | None = key("numbers", "rad")
    repeat: Numbers | None = key("numbers", "")
    pitch: Numbers | None = key("numbers", "m")
    size: Numbers | None = key("numbers", "m", instead_of="from_ to")
    height: Number | None = key("numbers", "m")
    sidewall: Number | None = key("numbers", "rad")
    drawn_at: Literal["bottom", "middle", "top"] | None = key("words")
    from_: Numbers | None = key("numbers", "m", instead_of="center size")
    to: Numbers | None = key("numbers", "m", instead_of="center size")


@dataclass(kw_only=True, repr=False, eq=False)
class Circle(Shape):
    """`[shape NAME]` with `type = circle`. An object. A later shape covers an earlier one.

    material: What it is made of. Required.
    center: Its centre; the coordinates of a polygon, a layout or a mesh count from here. Default: `0, 0`.
    angle: Turns it anticlockwise about its centre, around z. Default: `0`.
    axis: 3-D: the axis of its `height`; its outline lies along the other two, in the order x, y, z. Default: `z`.
    rotate: 3-D: turns it about its centre, around x, then y, then z, after `angle` and `axis`. Default: `0, 0, 0`.
    repeat: The number of copies along x and y, and in 3-D optionally z. Default: `1, 1`.
    pitch: The step from one copy to the next along each of those axes.
    height: 3-D: the length along z of a flat shape, half above and half below its centre; 0 makes a sheet.
    sidewall: 3-D: the angle between its sides and its base; below 90° it is narrower at the top. Default: `90`.
    drawn_at: 3-D: the height at which slanted sidewalls have the outline that is given. Default: `middle`.
    radius: Half the diameter. Required.
    """

    type = "circle"
    material: Name | None = key("text")
    center: Numbers | None = key("numbers", "m")
    angle: Number | None = key("numbers", "rad")
    axis: Literal["x", "y", "z"] | None = key("words")
    rotate: Numbers | None = key("numbers", "rad")
    repeat: Numbers | None = key("numbers", "")
    pitch: Numbers | None = key("numbers", "m")
    height: Number | None = key("numbers", "m")
    sidewall: Number | None = key("numbers", "rad")
    drawn_at: Literal["bottom", "middle", "top"] | None = key("words")
    radius: Number | None = key("numbers", "m")


@dataclass(kw_only=True, repr=False, eq=False)
class Ellipse(Shape):
    """`[shape NAME]` with `type = ellipse`. An object. A later shape covers an earlier one.

    material: What it is made of. Required.
    center: Its centre; the coordinates of a polygon, a layout or a mesh count from here. Default: `0, 0`.
    angle: Turns it anticlockwise about its centre, around z. Default: `0`.
    axis: 3-D: the axis of its `height`; its outline lies along the other two, in the order x, y, z. Default: `z`.
    rotate: 3-D: turns it about its centre, around x, then y, then z, after `angle` and `axis`. Default: `0, 0, 0`.
    repeat: The number of copies along x and y, and in 3-D optionally z. Default: `1, 1`.
    pitch: The step from one copy to the next along each of those axes.
    size: The whole lengths along x and y. Required.
    height: 3-D: the length along z of a flat shape, half above and half below its centre; 0 makes a sheet.
    sidewall: 3-D: the angle between its sides and its base; below 90° it is narrower at the top. Default: `90`.
    drawn_at: 3-D: the height at which slanted sidewalls have the outline that is given. Default: `middle`.
    """

    type = "ellipse"
    material: Name | None = key("text")
    center: Numbers | None = key("numbers", "m")
    angle: Number | None = key("numbers", "rad")
    axis: Literal["x", "y", "z"] | None = key("words")
    rotate: Numbers | None = key("numbers", "rad")
    repeat: Numbers | None = key("numbers", "")
    pitch: Numbers | None = key("numbers", "m")
    size: Numbers | None = key("numbers", "m")
    height: Number | None = key("numbers", "m")
    sidewall: Number | None = key("numbers", "rad")
    drawn_at: Literal["bottom", "middle", "top"] | None = key("words")


@dataclass(kw_only=True, repr=False, eq=False)
class Ring(Shape):
    """`[shape NAME]` with `type = ring`. An object. A later shape covers an earlier one.

    material: What it is made of. Required.
    center: Its centre; the coordinates of a polygon, a layout or a mesh count from here. Default: `0, 0`.
    angle: Turns it anticlockwise about its centre, around z. Default: `0`.
    axis: 3-D: the axis of its `height`; its outline lies along the other two, in the order x, y, z. Default: `z`.
    rotate: 3-D: turns it about its centre, around x, then y, then z, after `angle` and `axis`. Default: `0, 0, 0`.
    repeat: The number of copies along x and y, and in 3-D optionally z. Default: `1, 1`.
    pitch: The step from one copy to the next along each of those axes.
    height: 3-D: the length along z of a flat shape, half above and half below its centre; 0 makes a sheet.
    sidewall: 3-D: the angle between its sides and its base; below 90° it is narrower at the top. Default: `90`.
    drawn_at: 3-D: the height at which slanted sidewalls have the outline that is given. Default: `middle`.
    inner_radius: The radius of the hole. Required.
    outer_radius: The radius of the rim. Required.
    arc: Keeps the part from the first angle anticlockwise to the second. Default: `0, 360`.
    """

    type = "ring"
    material: Name | None = key("text")
    center: Numbers | None = key("numbers", "m")
    angle: Number | None = key("numbers", "rad")
    axis: Literal["x", "y", "z"] | None = key("words")
    rotate: Numbers | None = key("numbers", "rad")
    repeat: Numbers | None = key("numbers", "")
    pitch: Numbers | None = key("numbers", "m")
    height: Number | None = key("numbers", "m")
    sidewall: Number | None = key("numbers", "rad")
    drawn_at: Literal["bottom", "middle", "top"] | None = key("words")
    inner_radius: Number | None = key("numbers", "m")
    outer_radius: Number | None = key("numbers", "m")
    arc: Numbers | None = key("numbers", "rad")


@dataclass(kw_only=True, repr=False, eq=False)
class Polygon(Shape):
    """`[shape NAME]` with `type = polygon`. An object. A later shape covers an earlier one.

    material: What it is made of. Required.
    center: Its centre; the coordinates of a polygon, a layout or a mesh count from here. Default: `0, 0`.
    angle: Turns it anticlockwise about its centre, around z. Default: `0`.
    axis: 3-D: the axis of its `height`; its outline lies along the other two, in the order x, y, z. Default: `z`.
    rotate: 3-D: turns it about its centre, around x, then y, then z, after `angle` and `axis`. Default: `0, 0, 0`.
    repeat: The number of copies along x and y, and in 3-D optionally z. Default: `1, 1`.
    pitch: The step from one copy to the next along each of those axes.
    height: 3-D: the length along z of a flat shape, half above and half below its centre; 0 makes a sheet.
    sidewall: 3-D: the angle between its sides and its base; below 90° it is narrower at the top. Default: `90`.
    drawn_at: 3-D: the height at which slanted sidewalls have the outline that is given. Default: `middle`.
    points: The vertices: `X1, Y1, X2, Y2, ...`.
    file: A table with one `x,y` a row.
    unit: What 1 in that table stands for, such as `um` or `5 nm`, unless its header says so.
    """

    type = "polygon"
    material: Name | None = key("text")
    center: Numbers | None = key("numbers", "m")
    angle: Number | None = key("numbers", "rad")
    axis: Literal["x", "y", "z"] | None = key("words")
    rotate: Numbers | None = key("numbers", "rad")
    repeat: Numbers | None = key("numbers", "")
    pitch: Numbers | None = key("numbers", "m")
    height: Number | None = key("numbers", "m")
    sidewall: Number | None = key("numbers", "rad")
    drawn_at: Literal["bottom", "middle", "top"] | None = key("words")
    points: Numbers | None = key("numbers", "m", instead_of="file unit")
    file: File | None = key("path", instead_of="points")
    unit: Number | None = key("numbers", "m", instead_of="points")


@dataclass(kw_only=True, repr=False, eq=False)
class Image(Shape):
    """`[shape NAME]` with `type = image`. An object. A later shape covers an earlier one.

    material: What it is made of. Required.
    center: Its centre; the coordinates of a polygon, a layout or a mesh count from here. Default: `0, 0`.
    angle: Turns it anticlockwise about its centre, around z. Default: `0`.
    axis: 3-D: the axis of its `height`; its outline lies along the other two, in the order x, y, z. Default: `z`.
    rotate: 3-D: turns it about its centre, around x, then y, then z, after `angle` and `axis`. Default: `0, 0, 0`.
    repeat: The number of copies along x and y, and in 3-D optionally z. Default: `1, 1`.
    pitch: The step from one copy to the next along each of those axes.
    size: The whole lengths along x and y. Required.
    height: 3-D: the length along z of a flat shape, half above and half below its centre; 0 makes a sheet.
    file: A PNG: black is material, white or clear is none, grey is partly filled. Required.
    """

    type = "image"
    material: Name | None = key("text")
    center: Numbers | None = key("numbers", "m")
    angle: Number | None = key("numbers", "rad")
    axis: Literal["x", "y", "z"] | None = key("words")
    rotate: Numbers | None = key("numbers", "rad")
    repeat: Numbers | None = key("numbers", "")
    pitch: Numbers | None = key("numbers", "m")
    size: Numbers | None = key("numbers", "m")
    height: Number | None = key("numbers", "m")
    file: File | None = key("path")


@dataclass(kw_only=True, repr=False, eq=False)
class Sphere(Shape):
    """`[shape NAME]` with `type = sphere`. An object. A later shape covers an earlier one.

    material: What it is made of. Required.
    center: Its centre; the coordinates of a polygon, a layout or a mesh count from here. Default: `0, 0`.
    angle: Turns it anticlockwise about its centre, around z. Default: `0`.
    rotate: 3-D: turns it about its centre, around x, then y, then z, after `angle` and `axis`. Default: `0, 0, 0`.
    repeat: The number of copies along x and y, and in 3-D optionally z. Default: `1, 1`.
    pitch: The step from one copy to the next along each of those axes.
    radius: Half the diameter. Required.
    """

    type = "sphere"
    material: Name | None = key("text")
    center: Numbers | None = key("numbers", "m")
    angle: Number | None = key("numbers", "rad")
    rotate: Numbers | None = key("numbers", "rad")
    repeat: Numbers | None = key("numbers", "")
    pitch: Numbers | None = key("numbers", "m")
    radius: Number | None = key("numbers", "m")


@dataclass(kw_only=True, repr=False, eq=False)
class Layer(Shape):
    """`[shape NAME]` with `type = layer`. An object. A later shape covers an earlier one.

    material: What it is made of. Required.
    repeat: The number of copies along x and y, and in 3-D optionally z. Default: `1, 1`.
    pitch: The step from one copy to the next along each of those axes.
    axis: The axis across it: by default the last; along the others it is endless.
    from_: Where it begins along that axis: by default nowhere.
    to: Where it ends: by default nowhere.
    """

    type = "layer"
    material: Name | None = key("text")
    repeat: Numbers | None = key("numbers", "")
    pitch: Numbers | None = key("numbers", "m")
    axis: Literal["x", "y", "z"] | None = key("words")
    from_: Number | None = key("numbers", "m")
    to: Number | None = key("numbers", "m")


@dataclass(kw_only=True, repr=False, eq=False)
class Layout(Shape):
    """`[shape NAME]` with `type = layout`. An object. A later shape covers an earlier one.

    material: What it is made of. Required.
    center: Its centre; the coordinates of a polygon, a layout or a mesh count from here. Default: `0, 0`.
    angle: Turns it anticlockwise about its centre, around z. Default: `0`.
    repeat: The number of copies along x and y, and in 3-D optionally z. Default: `1, 1`.
    pitch: The step from one copy to the next along each of those axes.
    height: 3-D: the length along z of a flat shape, half above and half below its centre; 0 makes a sheet.
    sidewall: 3-D: the angle between its sides and its base; below 90° it is narrower at the top. Default: `90`.
    drawn_at: 3-D: the height at which slanted sidewalls have the outline that is given. Default: `middle`.
    file: A GDSII file. Required.
    layer: Layers and datatypes, as in `1/0` or `1/0, 2/0`; `1` takes all datatypes of layer 1. Required.
    cell: The cell to draw: by default the one top cell.
    """

    type = "layout"
    material: Name | None = key("text")
    center: Numbers | None = key("numbers", "m")
    angle: Number | None = key("numbers", "rad")
    repeat: Numbers | None = key("numbers", "")
    pitch: Numbers | None = key("numbers", "m")
    height: Number | None = key("numbers", "m")
    sidewall: Number | None = key("numbers", "rad")
    drawn_at: Literal["bottom", "middle", "top"] | None = key("words")
    file: File | None = key("path")
    layer: Text | None = key("text")
    cell: Text | None = key("text")


@dataclass(kw_only=True, repr=False, eq=False)
class Mesh(Shape):
    """`[shape NAME]` with `type = mesh`. An object. A later shape covers an earlier one.

    material: What it is made of. Required.
    center: Its centre; the coordinates of a polygon, a layout or a mesh count from here. Default: `0, 0`.
    angle: Turns it anticlockwise about its centre, around z. Default: `0`.
    rotate: 3-D: turns it about its centre, around x, then y, then z, after `angle` and `axis`. Default: `0, 0, 0`.
    repeat: The number of copies along x and y, and in 3-D optionally z. Default: `1, 1`.
    pitch: The step from one copy to the next along each of those axes.
    file: A closed surface in an STL, OBJ or PLY file; in 2-D it is cut at z = 0. Required.
    unit: What 1 in that file stands for, such as `mm`. Required.
    """

    type = "mesh"
    material: Name | None = key("text")
    center: Numbers | None = key("numbers", "m")
    angle: Number | None = key("numbers", "rad")
    rotate: Numbers | None = key("numbers", "rad")
    repeat: Numbers | None = key("numbers", "")
    pitch: Numbers | None = key("numbers", "m")
    file: File | None = key("path")
    unit: Number | None = key("numbers", "m")


@dataclass(kw_only=True, repr=False, eq=False)
class Voxels(Shape):
    """`[shape NAME]` with `type = voxels`. An object. A later shape covers an earlier one.

    center: Its centre; the coordinates of a polygon, a layout or a mesh count from here. Default: `0, 0`.
    angle: Turns it anticlockwise about its centre, around z. Default: `0`.
    rotate: 3-D: turns it about its centre, around x, then y, then z, after `angle` and `axis`. Default: `0, 0, 0`.
    repeat: The number of copies along x and y, and in 3-D optionally z. Default: `1, 1`.
    pitch: The step from one copy to the next along each of those axes.
    file: An array with the indices [x, y] or [x, y, z], in a `.npy` or an HDF5 file. Required.
    dataset: Its name in the HDF5 file: by default `data`.
    size: The lengths of the whole array. Required.
    materials: What 0, 1, ... stand for; -1 leaves what is there. Without it, the numbers are ε.
    """

    type = "voxels"
    center: Numbers | None = key("numbers", "m")
    angle: Number | None = key("numbers", "rad")
    rotate: Numbers | None = key("numbers", "rad")
    repeat: Numbers | None = key("numbers", "")
    pitch: Numbers | None = key("numbers", "m")
    file: File | None = key("path")
    dataset: Text | None = key("text")
    size: Numbers | None = key("numbers", "m")
    materials: Text | None = key("text")


@dataclass(kw_only=True, repr=False, eq=False)
class Wire(Shape):
    """`[shape NAME]` with `type = wire`. An object. A later shape covers an earlier one.

    center: Its centre; the coordinates of a polygon, a layout or a mesh count from here. Default: `0, 0`.
    repeat: The number of copies along x and y, and in 3-D optionally z. Default: `1, 1`.
    pitch: The step from one copy to the next along each of those axes.
    points: 3-D: its ends and bends, from `center`: `X1, Y1, Z1, X2, ...`. Required.
    radius: It may be far less than a cell. Required.
    material: A good conductor. Default: `pec`.
    """

    type = "wire"
    center: Numbers | None = key("numbers", "m")
    repeat: Numbers | None = key("numbers", "")
    pitch: Numbers | None = key("numbers", "m")
    points: Numbers | None = key("numbers", "m")
    radius: Number | None = key("numbers", "m")
    material: Name | None = key("text")


@dataclass(kw_only=True, repr=False, eq=False)
class Lumped(Shape):
    """`[shape NAME]` with `type = lumped`. An object. A later shape covers an earlier one.

    from_: One terminal. Required.
    to: The other; with `axis`, the opposite corner of a sheet or a box. Required.
    axis: That of its current, if `from` and `to` differ along several.
    resistance: Of its resistor, if it has one.
    inductance: Of its inductor.
    capacitance: Of its capacitor.
    circuit: How several of those are joined.
    """

    type = "lumped"
    from_: Numbers | None = key("numbers", "m")
    to: Numbers | None = key("numbers", "m")
    axis: Literal["x", "y", "z"] | None = key("words")
    resistance: Number | None = key("numbers", "ohm")
    inductance: Number | None = key("numbers", "H")
    capacitance: Number | None = key("numbers", "F")
    circuit: Literal["series", "parallel"] | None = key("words")


@dataclass(kw_only=True, repr=False, eq=False)
class Design(Shape):
    """`[shape NAME]` with `type = design`. An object. A later shape covers an earlier one.

    center: Its centre; the coordinates of a polygon, a layout or a mesh count from here. Default: `0, 0`.
    size: The whole lengths along x and y, and in 3-D z, along which its pattern is extruded. Required.
    materials: Those of the densities 0 and 1, as in `silica, silicon`. Required.
    pixel: About the width of its pixels, of which a whole number fill `size`.
    file: Its densities, with the indices [x, y], in a `.npy` file: by default all 0.5.
    feature: The smallest feature: the radius of the conic filter that the densities pass.
    sharpness: β of the projection after that, from 0 for none to 1000 for sharp faces: by default 8 with `feature`, and else 0.
    """

    type = "design"
    center: Numbers | None = key("numbers", "m")
    size: Numbers | None = key("numbers", "m")
    materials: Text | None = key("text")
    pixel: Number | None = key("numbers", "m")
    file: File | None = key("path")
    feature: Number | None = key("numbers", "m")
    sharpness: Number | None = key("numbers", "")


@dataclass(kw_only=True, repr=False, eq=False)
class Refine(NamedSection):
    """`[refine NAME]`. A region in which a graded grid has small cells.

    cell: The largest cell there: one length, or one for each axis. Required.
    size: The region's whole lengths.
    center: Its middle; by default the domain's.
    from_: One corner.
    to: The opposite corner.
    shape: The name of a shape, whose copies' bounds are the region.
    """

    kind = "refine"
    cell: Numbers | None = key("numbers", "m")
    size: Numbers | None = key("numbers", "m", instead_of="from_ to shape")
    center: Numbers | None = key("numbers", "m", instead_of="from_ to shape")
    from_: Numbers | None = key("numbers", "m", instead_of="size center shape")
    to: Numbers | None = key("numbers", "m", instead_of="size center shape")
    shape: Text | None = key("text", instead_of="size center from_ to")


class Source(NamedSection):
    """What drives the fields. Each type has a class of its own."""

    kind = "source"


@dataclass(kw_only=True, repr=False, eq=False)
class PointSource(Source):
    """`[source NAME]` with `type = point`. What drives the fields.

    waveform: By default `continuous` with `frequency`, `gaussian` with `band`, `file` with `file`.
    frequency: The carrier, or a radar pulse's peak; a Gaussian covers 0.75 to 1.25 times this.
    wavelength: `frequency`, as a length in vacuum.
    band: What a Gaussian pulse covers within 20 dB of its peak, in either order.
    file: A table with one `time_s,value` a row.
    amplitude: Point: A, in 3-D A m. Line: A/m, in 3-D A. Magnetic ones have V for A. Plane, beam: V/m. Mode: √(W/m), in 3-D √W. Default: `1`.
    delay: Starts the waveform later. Default: `0`.
    phase: The carrier's phase; waveforms without one take only multiples of 180°. Default: `0`.
    position: Where it is; for a beam, where its axis crosses its launch line or plane. Required.
    component: The field that it drives: by default `ez`, `hz` in TE, and along a line in 3-D.
    """

    type = "point"
    waveform: Literal["continuous", "gaussian", "ricker", "file", "gaussiandot", "gaussiandotnorm", "gaussiandotdot", "gaussiandotdotnorm", "gaussianprime", "gaussiandoubleprime", "gaussianbase", "sine", "contsine"] | None = key("words")
    frequency: Number | None = key("numbers", "Hz", instead_of="wavelength band file")
    wavelength: Number | None = key("numbers", "m", instead_of="frequency band file")
    band: Numbers | None = key("numbers", "Hz", instead_of="frequency wavelength file")
    file: File | None = key("path", instead_of="frequency wavelength band")
    amplitude: Number | None = key("numbers", "")
    delay: Number | None = key("numbers", "s")
    phase: Number | None = key("numbers", "rad")
    position: Numbers | None = key("numbers", "m")
    component: Literal["ex", "ey", "ez", "hx", "hy", "hz"] | None = key("words")


@dataclass(kw_only=True, repr=False, eq=False)
class LineSource(Source):
    """`[source NAME]` with `type = line`. What drives the fields.

    waveform: By default `continuous` with `frequency`, `gaussian` with `band`, `file` with `file`.
    frequency: The carrier, or a radar pulse's peak; a Gaussian covers 0.75 to 1.25 times this.
    wavelength: `frequency`, as a length in vacuum.
    band: What a Gaussian pulse covers within 20 dB of its peak, in either order.
    file: A table with one `time_s,value` a row.
    amplitude: Point: A, in 3-D A m. Line: A/m, in 3-D A. Magnetic ones have V for A. Plane, beam: V/m. Mode: √(W/m), in 3-D √W. Default: `1`.
    delay: Starts the waveform later. Default: `0`.
    phase: The carrier's phase; waveforms without one take only multiples of 180°. Default: `0`.
    component: The field that it drives: by default `ez`, `hz` in TE, and along a line in 3-D.
    from_: One end; a mode's line, or in 3-D rectangle, lies across an axis. Required.
    to: The other end, or the opposite corner. Required.
    """

    type = "line"
    waveform: Literal["continuous", "gaussian", "ricker", "file", "gaussiandot", "gaussiandotnorm", "gaussiandotdot", "gaussiandotdotnorm", "gaussianprime", "gaussiandoubleprime", "gaussianbase", "sine", "contsine"] | None = key("words")
    frequency: Number | None = key("numbers", "Hz", instead_of="wavelength band file")
    wavelength: Number | None = key("numbers", "m", instead_of="frequency band file")
    band: Numbers | None = key("numbers", "Hz", instead_of="frequency wavelength file")
    file: File | None = key("path", instead_of="frequency wavelength band")
    amplitude: Number | None = key("numbers", "")
    delay: Number | None = key("numbers", "s")
    phase: Number | None = key("numbers", "rad")
    component: Literal["ex", "ey", "ez", "hx", "hy", "hz"] | None = key("words")
    from_: Numbers | None = key("numbers", "m")
    to: Numbers | None = key("numbers", "m")


@dataclass(kw_only=True, repr=False, eq=False)
class PlaneSource(Source):
    """`[source NAME]` with `type = plane`. What drives the fields.

    waveform: By default `continuous` with `frequency`, `gaussian` with `band`, `file` with `file`.
    frequency: The carrier, or a radar pulse's peak; a Gaussian covers 0.75 to 1.25 times this.
    wavelength: `frequency`, as a length in vacuum.
    band: What a Gaussian pulse covers within 20 dB of its peak, in either order.
    file: A table with one `time_s,value` a row.
    amplitude: Point: A, in 3-D A m. Line: A/m, in 3-D A. Magnetic ones have V for A. Plane, beam: V/m. Mode: √(W/m), in 3-D √W. Default: `1`.
    delay: Starts the waveform later. Default: `0`.
    phase: The carrier's phase; waveforms without one take only multiples of 180°. Default: `0`.
    component: 3-D: the polarisation: by default `ez`, or `ex` for a wave along z.
    angle: The direction of travel, anticlockwise from +x. Default: `0`.
    elevation: 3-D: tilts the direction of travel from the x-y plane towards +z. Default: `0`.
    direction: The direction of travel, if it is along an axis.
    size: The total-field box: by default nearly the domain.
    center: The middle of that box: by default the domain's.
    """

    type = "plane"
    waveform: Literal["continuous", "gaussian", "ricker", "file", "gaussiandot", "gaussiandotnorm", "gaussiandotdot", "gaussiandotdotnorm", "gaussianprime", "gaussiandoubleprime", "gaussianbase", "sine", "contsine"] | None = key("words")
    frequency: Number | None = key("numbers", "Hz", instead_of="wavelength band file")
    wavelength: Number | None = key("numbers", "m", instead_of="frequency band file")
    band: Numbers | None = key("numbers", "Hz", instead_of="frequency wavelength file")
    file: File | None = key("path", instead_of="frequency wavelength band")
    amplitude: Number | None = key("numbers", "")
    delay: Number | None = key("numbers", "s")
    phase: Number | None = key("numbers", "rad")
    component: Literal["ex", "ey", "ez", "hx", "hy", "hz"] | None = key("words")
    angle: Number | None = key("numbers", "rad", instead_of="direction")
    elevation: Number | None = key("numbers", "rad", instead_of="direction")
    direction: Literal["+x", "-x", "+y", "-y", "+z", "-z"] | None = key("words", instead_of="angle elevation")
    size: Numbers | None = key("numbers", "m")
    center: Numbers | None = key("numbers", "m")


@dataclass(kw_only=True, repr=False, eq=False)
class BeamSource(Source):
    """`[source NAME]` with `type = beam`. What drives the fields.

    waveform: By default `continuous` with `frequency`, `gaussian` with `band`, `file` with `file`.
    frequency: The carrier, or a radar pulse's peak; a Gaussian covers 0.75 to 1.25 times this.
    wavelength: `frequency`, as a length in vacuum.
    band: What a Gaussian pulse covers within 20 dB of its peak, in either order.
    file: A table with one `time_s,value` a row.
    amplitude: Point: A, in 3-D A m. Line: A/m, in 3-D A. Magnetic ones have V for A. Plane, beam: V/m. Mode: √(W/m), in 3-D √W. Default: `1`.
    delay: Starts the waveform later. Default: `0`.
    phase: The carrier's phase; waveforms without one take only multiples of 180°. Default: `0`.
    position: Where it is; for a beam, where its axis crosses its launch line or plane. Required.
    component: 3-D: the polarisation: by default `ez`, or `ex` for a wave along z.
    angle: The direction of travel, anticlockwise from +x. Default: `0`.
    elevation: 3-D: tilts the direction of travel from the x-y plane towards +z. Default: `0`.
    direction: The direction of travel, if it is along an axis.
    waist: The radius at which the field falls to 1/e, at the focus. Required.
    focus: The distance from `position` to the waist. Default: `0`.
    normal: The axis across the launch line or plane. `auto`: in 2-D the beam's own, in 3-D the one nearest to it. Default: `auto`.
    """

    type = "beam"
    waveform: Literal["continuous", "gaussian", "ricker", "file", "gaussiandot", "gaussiandotnorm", "gaussiandotdot", "gaussiandotdotnorm", "gaussianprime", "gaussiandoubleprime", "gaussianbase", "sine", "contsine"] | None = key("words")
    frequency: Number | None = key("numbers", "Hz", instead_of="wavelength band file")
    wavelength: Number | None = key("numbers", "m", instead_of="frequency band file")
    band: Numbers | None = key("numbers", "Hz", instead_of="frequency wavelength file")
    file: File | None = key("path", instead_of="frequency wavelength band")
    amplitude: Number | None = key("numbers", "")
    delay: Number | None = key("numbers", "s")
    phase: Number | None = key("numbers", "rad")
    position: Numbers | None = key("numbers", "m")
    component: Literal["ex", "ey", "ez", "hx", "hy", "hz"] | None = key("words")
    angle: Number | None = key("numbers", "rad", instead_of="direction")
    elevation: Number | None = key("numbers", "rad", instead_of="direction")
    direction: Literal["+x", "-x", "+y", "-y", "+z", "-z"] | None = key("words", instead_of="angle elevation")
    waist: Number | None = key("numbers", "m")
    focus: Number | None = key("numbers", "m")
    normal: Literal["auto", "x", "y", "z"] | None = key("words")


@dataclass(kw_only=True, repr=False, eq=False)
class ModeSource(Source):
    """`[source NAME]` with `type = mode`. What drives the fields.

    waveform: By default `continuous` with `frequency`, `gaussian` with `band`, `file` with `file`.
    frequency: The carrier, or a radar pulse's peak; a Gaussian covers 0.75 to 1.25 times this.
    wavelength: `frequency`, as a length in vacuum.
    band: What a Gaussian pulse covers within 20 dB of its peak, in either order.
    file: A table with one `time_s,value` a row.
    amplitude: Point: A, in 3-D A m. Line: A/m, in 3-D A. Magnetic ones have V for A. Plane, beam: V/m. Mode: √(W/m), in 3-D √W. Default: `1`.
    delay: Starts the waveform later. Default: `0`.
    phase: The carrier's phase; waveforms without one take only multiples of 180°. Default: `0`.
    from_: One end; a mode's line, or in 3-D rectangle, lies across an axis. Required.
    to: The other end, or the opposite corner. Required.
    direction: Where the mode travels. Required.
    mode: 0 is the fundamental mode. Default: `0`.
    polarization: `mode` then counts only the modes of this polarisation.
    """

    type = "mode"
    waveform: Literal["continuous", "gaussian", "ricker", "file", "gaussiandot", "gaussiandotnorm", "gaussiandotdot", "gaussiandotdotnorm", "gaussianprime", "gaussiandoubleprime", "gaussianbase", "sine", "contsine"] | None = key("words")
    frequency: Number | None = key("numbers", "Hz", instead_of="wavelength band file")
    wavelength: Number | None = key("numbers", "m", instead_of="frequency band file")
    band: Numbers | None = key("numbers", "Hz", instead_of="frequency wavelength file")
    file: File | None = key("path", instead_of="frequency wavelength band")
    amplitude: Number | None = key("numbers", "")
    delay: Number | None = key("numbers", "s")
    phase: Number | None = key("numbers", "rad")
    from_: Numbers | None = key("numbers", "m")
    to: Numbers | None = key("numbers", "m")
    direction: Literal["+x", "-x", "+y", "-y", "+z", "-z"] | None = key("words")
    mode: Number | None = key("numbers", "")
    polarization: Literal["te", "tm"] | None = key("words")


class Monitor(NamedSection):
    """A measurement, whose files bear its name. Each type has a class of its own."""

    kind = "monitor"


@dataclass(kw_only=True, repr=False, eq=False)
class ProbeMonitor(Monitor):
    """`[monitor NAME]` with `type = probe`. A measurement, whose files bear its name.

    frequencies: The frequencies to measure at.
    wavelengths: `frequencies`, as a length in vacuum.
    frequency: The one frequency to measure at.
    wavelength: `frequency`, as a length in vacuum.
    band: The band to measure over: by default the sources'; `bands` needs it.
    count: How many evenly spaced frequencies: by default 101, 11 for modes, or 1 for a field or a sphere.
    position: Where it is. Required.
    """

    type = "probe"
    frequencies: Numbers | None = key("numbers", "Hz", instead_of="wavelengths frequency wavelength band count")
    wavelengths: Numbers | None = key("numbers", "m", instead_of="frequencies frequency wavelength band count")
    frequency: Number | None = key("numbers", "Hz", instead_of="wavelength frequencies wavelengths band count")
    wavelength: Number | None = key("numbers", "m", instead_of="frequency frequencies wavelengths band count")
    band: Numbers | None = key("numbers", "Hz", instead_of="frequencies wavelengths frequency wavelength")
    count: Number | None = key("numbers", "", instead_of="frequencies wavelengths frequency wavelength")
    position: Numbers | None = key("numbers", "m")


@dataclass(kw_only=True, repr=False, eq=False)
class FieldMonitor(Monitor):
    """`[monitor NAME]` with `type = field`. A measurement, whose files bear its name.

    frequencies: The frequencies to measure at.
    wavelengths: `frequencies`, as a length in vacuum.
    frequency: The one frequency to measure at.
    wavelength: `frequency`, as a length in vacuum.
    band: The band to measure over: by default the sources'; `bands` needs it.
    count: How many evenly spaced frequencies: by default 101, 11 for modes, or 1 for a field or a sphere.
    size: What to map: by default the domain; lengths of 0 make it a line or a slice.
    center: The middle of that area or box: by default the domain's.
    from_: One corner of what to map, or one end of a line along an axis.
    to: The opposite corner, or the other end.
    spacing: The distance between the map's points, rounded to whole cells: by default one cell.
    absorption: Also maps the absorbed power density, and plots that. Default: `off`.
    """

    type = "field"
    frequencies: Numbers | None = key("numbers", "Hz", instead_of="wavelengths frequency wavelength band count")
    wavelengths: Numbers | None = key("numbers", "m", instead_of="frequencies frequency wavelength band count")
    frequency: Number | None = key("numbers", "Hz", instead_of="wavelength frequencies wavelengths band count")
    wavelength: Number | None = key("numbers", "m", instead_of="frequency frequencies wavelengths band count")
    band: Numbers | None = key("numbers", "Hz", instead_of="frequencies wavelengths frequency wavelength")
    count: Number | None = key("numbers", "", instead_of="frequencies wavelengths frequency wavelength")
    size: Numbers | None = key("numbers", "m", instead_of="from_ to")
    center: Numbers | None = key("numbers", "m", instead_of="from_ to")
    from_: Numbers | None = key("numbers", "m", instead_of="size center")
    to: Numbers | None = key("numbers", "m", instead_of="size center")
    spacing: Number | None = key("numbers", "m")
    absorption: Literal["off", "on"] | bool | None = key("switch")


@dataclass(kw_only=True, repr=False, eq=False)
class FluxMonitor(Monitor):
    """`[monitor NAME]` with `type = flux`. A measurement, whose files bear its name.

    frequencies: The frequencies to measure at.
    wavelengths: `frequencies`, as a length in vacuum.
    frequency: The one frequency to measure at.
    wavelength: `frequency`, as a length in vacuum.
    band: The band to measure over: by default the sources'; `bands` needs it.
    count: How many evenly spaced frequencies: by default 101, 11 for modes, or 1 for a field or a sphere.
    size: A closed box, through which power counts outwards.
    center: The middle of that area or box: by default the domain's.
    sampling: `auto` skips sites of a large surface where its fields are smooth; `full` takes all. Default: `auto`.
    from_: One end of a line along x or y; in 3-D a corner of a rectangle across an axis.
    to: The other end, or the opposite corner.
    direction: The way in which power counts as positive: by default `+x`, `+y` or `+z`.
    """

    type = "flux"
    frequencies: Numbers | None = key("numbers", "Hz", instead_of="wavelengths frequency wavelength band count")
    wavelengths: Numbers | None = key("numbers", "m", instead_of="frequencies frequency wavelength band count")
    frequency: Number | None = key("numbers", "Hz", instead_of="wavelength frequencies wavelengths band count")
    wavelength: Number | None = key("numbers", "m", instead_of="frequency frequencies wavelengths band count")
    band: Numbers | None = key("numbers", "Hz", instead_of="frequencies wavelengths frequency wavelength")
    count: Number | None = key("numbers", "", instead_of="frequencies wavelengths frequency wavelength")
    size: Numbers | None = key("numbers", "m", instead_of="from_ to direction")
    center: Numbers | None = key("numbers", "m", instead_of="from_ to direction")
    sampling: Literal["auto", "full"] | None = key("words")
    from_: Numbers | None = key("numbers", "m", instead_of="size center")
    to: Numbers | None = key("numbers", "m", instead_of="size center")
    direction: Literal["+x", "-x", "+y", "-y", "+z", "-z"] | None = key("words", instead_of="size center")


@dataclass(kw_only=True, repr=False, eq=False)
class TransmissionMonitor(Monitor):
    """`[monitor NAME]` with `type = transmission`. A measurement, whose files bear its name.

    frequencies: The frequencies to measure at.
    wavelengths: `frequencies`, as a length in vacuum.
    frequency: The one frequency to measure at.
    wavelength: `frequency`, as a length in vacuum.
    band: The band to measure over: by default the sources'; `bands` needs it.
    count: How many evenly spaced frequencies: by default 101, 11 for modes, or 1 for a field or a sphere.
    sampling: `auto` skips sites of a large surface where its fields are smooth; `full` takes all. Default: `auto`.
    """

    type = "transmission"
    frequencies: Numbers | None = key("numbers", "Hz", instead_of="wavelengths frequency wavelength band count")
    wavelengths: Numbers | None = key("numbers", "m", instead_of="frequencies frequency wavelength band count")
    frequency: Number | None = key("numbers", "Hz", instead_of="wavelength frequencies wavelengths band count")
    wavelength: Number | None = key("numbers", "m", instead_of="frequency frequencies wavelengths band count")
    band: Numbers | None = key("numbers", "Hz", instead_of="frequencies wavelengths frequency wavelength")
    count: Number | None = key("numbers", "", instead_of="frequencies wavelengths frequency wavelength")
    sampling: Literal["auto", "full"] | None = key("words")


@dataclass(kw_only=True, repr=False, eq=False)
class ScatteringMonitor(Monitor):
    """`[monitor NAME]` with `type = scattering`. A measurement, whose files bear its name.

    frequencies: The frequencies to measure at.
    wavelengths: `frequencies`, as a length in vacuum.
    frequency: The one frequency to measure at.
    wavelength: `frequency`, as a length in vacuum.
    band: The band to measure over: by default the sources'; `bands` needs it.
    count: How many evenly spaced frequencies: by default 101, 11 for modes, or 1 for a field or a sphere.
    sampling: `auto` skips sites of a large surface where its fields are smooth; `full` takes all. Default: `auto`.
    """

    type = "scattering"
    frequencies: Numbers | None = key("numbers", "Hz", instead_of="wavelengths frequency wavelength band count")
    wavelengths: Numbers | None = key("numbers", "m", instead_of="frequencies frequency wavelength band count")
    frequency: Number | None = key("numbers", "Hz", instead_of="wavelength frequencies wavelengths band count")
    wavelength: Number | None = key("numbers", "m", instead_of="frequency frequencies wavelengths band count")
    band: Numbers | None = key("numbers", "Hz", instead_of="frequencies wavelengths frequency wavelength")
    count: Number | None = key("numbers", "", instead_of="frequencies wavelengths frequency wavelength")
    sampling: Literal["auto", "full"] | None = key("words")


@dataclass(kw_only=True, repr=False, eq=False)
class FarfieldMonitor(Monitor):
    """`[monitor NAME]` with `type = farfield`. A measurement, whose files bear its name.

    frequencies: The frequencies to measure at.
    wavelengths: `frequencies`, as a length in vacuum.
    frequency: The one frequency to measure at.
    wavelength: `frequency`, as a length in vacuum.
    band: The band to measure over: by default the sources'; `bands` needs it.
    count: How many evenly spaced frequencies: by default 101, 11 for modes, or 1 for a field or a sphere.
    sampling: `auto` skips sites of a large surface where its fields are smooth; `full` takes all. Default: `auto`.
    angles: How many evenly spaced directions in a circle, from 0°; for a sphere by default 120. Default: `360`.
    cut: 3-D: the plane of the directions, which turn from its first axis to its second, or the whole sphere. Default: `xy`.
    directions: `monostatic` takes only the direction back to the plane wave's source. Default: `all`.
    """

    type = "farfield"
    frequencies: Numbers | None = key("numbers", "Hz", instead_of="wavelengths frequency wavelength band count")
    wavelengths: Numbers | None = key("numbers", "m", instead_of="frequencies frequency wavelength band count")
    frequency: Number | None = key("numbers", "Hz", instead_of="wavelength frequencies wavelengths band count")
    wavelength: Number | None = key("numbers", "m", instead_of="frequency frequencies wavelengths band count")
    band: Numbers | None = key("numbers", "Hz", instead_of="frequencies wavelengths frequency wavelength")
    count: Number | None = key("numbers", "", instead_of="frequencies wavelengths frequency wavelength")
    sampling: Literal["auto", "full"] | None = key("words")
    angles: Number | None = key("numbers", "")
    cut: Literal["yz", "xz", "xy", "sphere"] | None = key("words")
    directions: Literal["all", "monostatic"] | None = key("words")


@dataclass(kw_only=True, repr=False, eq=False)
class PortMonitor(Monitor):
    """`[monitor NAME]` with `type = port`. A measurement, whose files bear its name.

    frequencies: The frequencies to measure at.
    wavelengths: `frequencies`, as a length in vacuum.
    frequency: The one frequency to measure at.
    wavelength: `frequency`, as a length in vacuum.
    band: The band to measure over: by default the sources'; `bands` needs it.
    count: How many evenly spaced frequencies: by default 101, 11 for modes, or 1 for a field or a sphere.
    from_: One end of a line along x or y; in 3-D a corner of a rectangle across an axis. Required.
    to: The other end, or the opposite corner. Required.
    direction: The way in which waves leave the device. Required.
    mode: 0 is the fundamental mode. Default: `0`.
    polarization: Counts only the modes of this polarisation.
    """

    type = "port"
    frequencies: Numbers | None = key("numbers", "Hz", instead_of="wavelengths frequency wavelength band count")
    wavelengths: Numbers | None = key("numbers", "m", instead_of="frequencies frequency wavelength band count")
    frequency: Number | None = key("numbers", "Hz", instead_of="wavelength frequencies wavelengths band count")
    wavelength: Number | None = key("numbers", "m", instead_of="frequency frequencies wavelengths band count")
    band: Numbers | None = key("numbers", "Hz", instead_of="frequencies wavelengths frequency wavelength")
    count: Number | None = key("numbers", "", instead_of="frequencies wavelengths frequency wavelength")
    from_: Numbers | None = key("numbers", "m")
    to: Numbers | None = key("numbers", "m")
    direction: Literal["+x", "-x", "+y", "-y", "+z", "-z"] | None = key("words")
    mode: Number | None = key("numbers", "")
    polarization: Literal["te", "tm"] | None = key("words")


@dataclass(kw_only=True, repr=False, eq=False)
class ResonanceMonitor(Monitor):
    """`[monitor NAME]` with `type = resonance`. A measurement, whose files bear its name.

    band: The band to measure over: by default the sources'; `bands` needs it.
    position: Where it is. Required.
    center: The middle of that area or box: by default the domain's.
    component: The field to analyse: by default the one that the first source drives.
    profiles: Also gives each mode's fields and volume. Default: `off`.
    count: With `profiles`: how many sums over the band the modes are separated from. Default: `24`.
    size: With `profiles`: what they cover, and the volume is taken over; by default the domain.
    """

    type = "resonance"
    band: Numbers | None = key("numbers", "Hz")
    position: Numbers | None = key("numbers", "m")
    center: Numbers | None = key("numbers", "m")
    component: Literal["ex", "ey", "ez", "hx", "hy", "hz"] | None = key("words")
    profiles: Literal["off", "on"] | bool | None = key("switch")
    count: Number | None = key("numbers", "")
    size: Numbers | None = key("numbers", "m")


@dataclass(kw_only=True, repr=False, eq=False)
class DiffractionMonitor(Monitor):
    """`[monitor NAME]` with `type = diffraction`. A measurement, whose files bear its name.

    frequencies: The frequencies to measure at.
    wavelengths: `frequencies`, as a length in vacuum.
    frequency: The one frequency to measure at.
    wavelength: `frequency`, as a length in vacuum.
    band: The band to measure over: by default the sources'; `bands` needs it.
    count: How many evenly spaced frequencies: by default 101, 11 for modes, or 1 for a field or a sphere.
    """

    type = "diffraction"
    frequencies: Numbers | None = key("numbers", "Hz", instead_of="wavelengths frequency wavelength band count")
    wavelengths: Numbers | None = key("numbers", "m", instead_of="frequencies frequency wavelength band count")
    frequency: Number | None = key("numbers", "Hz", instead_of="wavelength frequencies wavelengths band count")
    wavelength: Number | None = key("numbers", "m", instead_of="frequency frequencies wavelengths band count")
    band: Numbers | None = key("numbers", "Hz", instead_of="frequencies wavelengths frequency wavelength")
    count: Number | None = key("numbers", "", instead_of="frequencies wavelengths frequency wavelength")


@dataclass(kw_only=True, repr=False, eq=False)
class BandsMonitor(Monitor):
    """`[monitor NAME]` with `type = bands`. A measurement, whose files bear its name.

    band: The band to measure over: by default the sources'; `bands` needs it.
    path: Corners of the Brillouin zone, among `G`, `X`, `Y`, `Z`, `M`, `R` and `K`. Required.
    count: The points on each leg of the path, with its start. Default: `8`.
    """

    type = "bands"
    band: Numbers | None = key("numbers", "Hz")
    path: Text | None = key("text")
    count: Number | None = key("numbers", "")


@dataclass(kw_only=True, repr=False, eq=False)
class EmissionMonitor(Monitor):
    """`[monitor NAME]` with `type = emission`. A measurement, whose files bear its name.

    frequencies: The frequencies to measure at.
    wavelengths: `frequencies`, as a length in vacuum.
    frequency: The one frequency to measure at.
    wavelength: `frequency`, as a length in vacuum.
    band: The band to measure over: by default the sources'; `bands` needs it.
    count: How many evenly spaced frequencies: by default 101, 11 for modes, or 1 for a field or a sphere.
    """

    type = "emission"
    frequencies: Numbers | None = key("numbers", "Hz", instead_of="wavelengths frequency wavelength band count")
    wavelengths: Numbers | None = key("numbers", "m", instead_of="frequencies frequency wavelength band count")
    frequency: Number | None = key("numbers", "Hz", instead_of="wavelength frequencies wavelengths band count")
    wavelength: Number | None = key("numbers", "m", instead_of="frequency frequencies wavelengths band count")
    band: Numbers | None = key("numbers", "Hz", instead_of="frequencies wavelengths frequency wavelength")
    count: Number | None = key("numbers", "", instead_of="frequencies wavelengths frequency wavelength")


@dataclass(kw_only=True, repr=False, eq=False)
class ModesMonitor(Monitor):
    """`[monitor NAME]` with `type = modes`. A measurement, whose files bear its name.

    frequencies: The frequencies to measure at.
    wavelengths: `frequencies`, as a length in vacuum.
    frequency: The one frequency to measure at.
    wavelength: `frequency`, as a length in vacuum.
    band: The band to measure over: by default the sources'; `bands` needs it.
    count: How many evenly spaced frequencies: by default 101, 11 for modes, or 1 for a field or a sphere.
    from_: One end of a line along x or y; in 3-D a corner of a rectangle across an axis. Required.
    to: The other end, or the opposite corner. Required.
    modes: How many modes to find. Default: `1`.
    polarization: Counts only the modes of this polarisation.
    """

    type = "modes"
    frequencies: Numbers | None = key("numbers", "Hz", instead_of="wavelengths frequency wavelength band count")
    wavelengths: Numbers | None = key("numbers", "m", instead_of="frequencies frequency wavelength band count")
    frequency: Number | None = key("numbers", "Hz", instead_of="wavelength frequencies wavelengths band count")
    wavelength: Number | None = key("numbers", "m", instead_of="frequency frequencies wavelengths band count")
    band: Numbers | None = key("numbers", "Hz", instead_of="frequencies wavelengths frequency wavelength")
    count: Number | None = key("numbers", "", instead_of="frequencies wavelengths frequency wavelength")
    from_: Numbers | None = key("numbers", "m")
    to: Numbers | None = key("numbers", "m")
    modes: Number | None = key("numbers", "")
    polarization: Literal["te", "tm"] | None = key("words")


class Port(NamedSection):
    """A place that is both driven and measured. Ports count from 1, in the file's order. Each type has a class of its own."""

    kind = "port"


@dataclass(kw_only=True, repr=False, eq=False)
class ModePort(Port):
    """`[port NAME]` with `type = mode`. A place that is both driven and measured. Ports count from 1, in the file's order.

    from_: One end of a line along x or y; in 3-D a corner of a rectangle across an axis. Required.
    to: The other end, or the opposite corner. Required.
    direction: The way in which waves leave the device. Required.
    mode: 0 is the fundamental mode. Default: `0`.
    polarization: `mode` then counts only modes whose E lies mostly in the x-y plane (`te`), or along z.
    """

    type = "mode"
    from_: Numbers | None = key("numbers", "m")
    to: Numbers | None = key("numbers", "m")
    direction: Literal["+x", "-x", "+y", "-y", "+z", "-z"] | None = key("words")
    mode: Number | None = key("numbers", "")
    polarization: Literal["te", "tm"] | None = key("words")


@dataclass(kw_only=True, repr=False, eq=False)
class LumpedPort(Port):
    """`[port NAME]` with `type = lumped`. A place that is both driven and measured. Ports count from 1, in the file's order.

    from_: The negative terminal. Required.
    to: The positive one; with `axis`, the opposite corner of a sheet or a box. Required.
    axis: That of its current, if `from` and `to` differ along several.
    impedance: Of its source and its load, to which S refers. Default: `50 ohm`.
    """

    type = "lumped"
    from_: Numbers | None = key("numbers", "m")
    to: Numbers | None = key("numbers", "m")
    axis: Literal["x", "y", "z"] | None = key("words")
    impedance: Number | None = key("numbers", "ohm")


@dataclass(kw_only=True, repr=False, eq=False)
class Ports(Section):
    """`[ports]`. What all ports share.

    band: The band to measure over.
    count: How many evenly spaced frequencies: by default 101.
    frequencies: The frequencies to measure at.
    wavelengths: `frequencies`, as a length in vacuum.
    frequency: The one frequency to measure at.
    wavelength: `frequency`, as a length in vacuum.
    excite: `all`, or the names of the ports to excite, each of which takes a run. Default: `all`.
    """

    kind = "ports"
    band: Numbers | None = key("numbers", "Hz", instead_of="frequencies wavelengths frequency wavelength")
    count: Number | None = key("numbers", "", instead_of="frequencies wavelengths frequency wavelength")
    frequencies: Numbers | None = key("numbers", "Hz", instead_of="wavelengths band count frequency wavelength")
    wavelengths: Numbers | None = key("numbers", "m", instead_of="frequencies band count frequency wavelength")
    frequency: Number | None = key("numbers", "Hz", instead_of="wavelength band count frequencies wavelengths")
    wavelength: Number | None = key("numbers", "m", instead_of="frequency band count frequencies wavelengths")
    excite: Text | None = key("text")


@dataclass(kw_only=True, repr=False, eq=False)
class View(Section):
    """`[view]`. What the window, the frames and the film show.

    field: What is shown: by default `ez`, or `hz` in TE.
    colormap: `night` and `day` have zero in the middle; `auto` goes by the field. Default: `auto`.
    scale: How values map to colours. Default: `linear`.
    range: The value at full colour, in the field's SI unit. Default: `auto`.
    size: Width and height in pixels. Default: `1280, 720`.
    coarsen: Cells per side of the blocks that are reduced to one value. Default: `auto`.
    reduce: `peak` takes the largest magnitude, and keeps waves shorter than a block. Default: `mean`.
    rotate: Turns the picture anticlockwise. Default: `0`.
    spin: Is added to `rotate` with each frame, or in perspective to `azimuth`. Default: `0`.
    overlay: Outlines, sources, monitors, colour bar, scale bar and clock. Default: `on`.
    slice: 3-D: the axis across the slice, and its place on it: by default `z, 0`.
    projection: 3-D: one slice, the whole volume, or a slice across each axis. Default: `slice`.
    azimuth: In perspective: where the eye stands, from +x towards +y. Default: `-60 deg`.
    elevation: In perspective: how far the eye stands above the x-y plane. Default: `25 deg`.
    zoom: In perspective: how many times the domain's middle is enlarged. Default: `1`.
    cutaway: In perspective: what is left out before the `slice`, which then shows the field. Default: `off`.
    """

    kind = "view"
    field: Literal["ex", "ey", "ez", "hx", "hy", "hz", "dz", "intensity", "energy", "epsilon"] | None = key("words")
    colormap: Literal["auto", "night", "day", "inferno", "viridis", "gray"] | None = key("words")
    scale: Literal["linear", "db"] | None = key("words")
    range: Number | None = key("numbers", "")
    size: Numbers | None = key("numbers", "")
    coarsen: Number | None = key("numbers", "")
    reduce: Literal["mean", "peak"] | None = key("words")
    rotate: Number | None = key("numbers", "rad")
    spin: Number | None = key("numbers", "rad")
    overlay: Literal["off", "on"] | bool | None = key("switch")
    slice: Numbers | None = key("numbers", "m")
    projection: Literal["slice", "perspective", "three_slices"] | None = key("words")
    azimuth: Number | None = key("numbers", "rad")
    elevation: Number | None = key("numbers", "rad")
    zoom: Number | None = key("numbers", "")
    cutaway: Literal["off", "waves", "all"] | None = key("words")


@dataclass(kw_only=True, repr=False, eq=False)
class Output(Section):
    """`[output]`. What is saved besides the monitors' results.

    directory: Where results go: by default `output/NAME` in the working directory.
    frames: How many PNG frames, evenly spaced over the run.
    frame_every: The steps, or the duration, from one frame to the next.
    video: A film to write: `.mp4`, `.webm` or `.gif`.
    fps: The film's frames per second. Default: `30`.
    loop: Films whole periods of a steady wave, so that the clip repeats without a jump. Default: `off`.
    snapshots: How many full-resolution fields go into `results.h5`. Default: `0`.
    """

    kind = "output"
    directory: File | None = key("path")
    frames: Number | None = key("numbers", "", instead_of="frame_every")
    frame_every: Number | None = key("numbers", "", instead_of="frames")
    video: File | None = key("path")
    fps: Number | None = key("numbers", "")
    loop: Literal["off", "on"] | bool | None = key("switch")
    snapshots: Number | None = key("numbers", "")


@dataclass(kw_only=True, repr=False, eq=False)
class Sweep(Section):
    """`[sweep]`. Runs the scenario once for each value of a parameter.

    parameter: A name from `[params]`, or `off` for one run with the value given there. Required.
    from_: The first value.
    to: The last value.
    count: How many evenly spaced values.
    step: The distance between values, which go as far towards `to` as whole steps take them.
    values: The values, in any order.
    remove_background: Takes the mean of all traces off each one, in the picture of a radargram. Default: `off`.
    time_gain: Multiplies the picture of a radargram by the time to this power. Default: `0`.
    """

    kind = "sweep"
    parameter: Text | None = key("text")
    from_: Number | None = key("numbers", "", instead_of="values")
    to: Number | None = key("numbers", "", instead_of="values")
    count: Number | None = key("numbers", "", instead_of="step values")
    step: Number | None = key("numbers", "", instead_of="count values")
    values: Numbers | None = key("numbers", "", instead_of="from_ to count step")
    remove_background: Literal["off", "on"] | bool | None = key("switch")
    time_gain: Number | None = key("numbers", "")
