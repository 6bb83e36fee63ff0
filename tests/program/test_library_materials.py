"""The built-in materials in whole runs: their loss, and their use far outside their bands."""

import exact
import pytest

MICROWAVES = """
[domain]
size = 0.3, 0.3 m
cell = 5 mm
[shape rod]
type = circle
radius = 40 mm
material = pec
[source s]
type = point
position = -0.1, 0 m
band = 1.5, 2.5 GHz
[monitor p]
type = probe
position = 0.1, 0 m
"""


# The indices are Green's (2008).
@pytest.mark.parametrize(
    "material, nanometres, index",
    [
        ("silicon_visible", 600, 3.94 + 0.019934j),
        ("silicon_near_infrared", 900, 3.614 + 0.0021701j),
    ],
)
def test_a_film_of_silicon_absorbs_as_published(fdtd, material, nanometres, index):
    run = fdtd(f"""
        [domain]\nsize = 700, 10 nm\ncell = 5 nm\nboundary_y = periodic
        [shape film]\ntype = rectangle\nsize = 500 nm, 1 m\nmaterial = {material}
        [source light]\ntype = plane\nband = {nanometres - 90}, {nanometres + 90} nm
        [monitor rt]\ntype = transmission\nwavelength = {nanometres} nm
    """)
    r, t = exact.layers_power(exact.C0 / nanometres * 1e9, [(index**2, 500e-9)])
    assert run.table("rt")["a"] == pytest.approx(1 - r - t, rel=0.17)


@pytest.mark.parametrize("metal", ["copper", "aluminium", "titanium", "silver_jc"])
def test_an_optical_metal_is_a_conductor_for_microwaves(fdtd, metal):
    run, perfect = fdtd(MICROWAVES, f"--set=shape.rod.material={metal}"), fdtd(MICROWAVES)
    field, wanted = run.table("p")["ez"], perfect.table("p")["ez"]
    assert 0 < abs(field - wanted).max() < 2e-3 * abs(wanted).max()
    assert metal in run.stderr


@pytest.mark.parametrize("use", ["shape.rod.material=silica", "domain.background=titanium"])
def test_an_optical_fit_that_would_set_the_time_step_is_refused(fdtd, use):
    stderr = fdtd(MICROWAVES, f"--set={use}", status=2).stderr
    assert f"'{use.split('=')[1]}' is valid from" in stderr and "time step" in stderr
    assert stderr.count("error:") == 1


def test_own_poles_that_set_the_time_step_are_named(fdtd):
    glass = "[material glass]\nlorentz = 1, 2 THz, 0\n[run]\nsteps = 9\n"
    stderr = fdtd(MICROWAVES + glass, "--set=shape.rod.material=glass").stderr
    assert "the poles of 'glass' make the time step 105 times shorter" in stderr
