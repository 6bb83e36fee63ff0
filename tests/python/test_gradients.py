"""Adjoint gradients against finite differences of whole runs, and against a closed form."""

import design_scenes as scenes
import libfdtd as fd
import numpy as np
import pytest
from libfdtd import nm, um

# The scenes are coarse, for speed.
pytestmark = pytest.mark.filterwarnings("ignore:.*(cells per wavelength|further into the cladding)")


def s_parameters(results):
    ports = results["ports"]
    weights = np.array([1, -2, 3])[: len(ports["s21"])]
    return (weights * abs(ports["s21"]) ** 2 + ports["s11"].real).sum()


def orders(results):
    own = results["orders"]
    return (own["t"] * (own["order"] + 0.3)).sum() + own["r"][2] + 1e-3 * own["t_phase_deg"][0]


def film(results):
    own = results["film"]
    return own["r"].sum() - own["a"][0] + 3 * own["t"][1] + 1e-3 * own["r_phase_deg"][0]


def fields(along_z, across):
    def objective(results):
        spot, picture = results["spot_spectrum"], results["map"]
        sizes = results["exit"]["power"], abs(spot[along_z]), abs(picture[across].sum())
        return sum(np.log(size).sum() for size in sizes) + np.angle(spot[across][0])

    return objective


def sections(results):
    own = results["sections"]
    return own["scattering"][0] + 2 * own["absorption"][1] + own["extinction"][2]


def first_order(results):
    own = results["orders"]
    return own["t"][own["order_1"] == 1].sum() + own["r_p"][1]


def filtered(scene, sharpness=None):
    scene["region"].feature, scene["region"].sharpness = 150 * nm, sharpness
    return scene


def of_crystal(scene):
    scene.add(fd.Material("crystal", index=(2.2, 2.8, 2.5)))
    scene["region"].materials = "air, crystal"
    return scene


def steady(scene):
    scene["lamp"].frequency = 1 * um
    for name in ("exit", "spot"):
        scene[name].frequencies = 1 * um
    scene["lamp"].waveform = "continuous"
    return scene


def with_two_designs(scene):
    own = {"size": (0.35, 1.1) * um, "pixel": 50 * nm, "materials": "air, resin"}
    halves = (fd.Design(f"half{k}", center=(0.35 * k - 0.175, 0) * um, **own) for k in (0, 1))
    return scene.replace("region", *halves)


def covered(scene):
    return scene.add(fd.Circle("post", center=(0.3, 0.4) * um, radius=0.2 * um, material="core"))


def wide_band(scene):
    scene["lamp"].frequency, scene["lamp"].waveform = 1.4 * um, "ricker"
    scene["spot"].frequencies = (0.9, 4) * um
    scene["exit"].frequencies = (1, 2, 3) * um
    scene["region"].pixel = 9 * nm
    return scene


def beside_metal(scene):
    return scene.add(fd.Circle("post", center=(0.1, 0.5) * um, radius=0.22 * um, material="pec"))


def lit_by_a_source(scene):
    scene["ports"].excite = None
    line = {"from_": (-0.8, -1) * um, "to": (-0.8, 1) * um, "direction": "+x"}
    return scene.add(fd.ModeSource("launch", band=(1.4, 1.7) * um, **line))


def with_all_ports(scene):
    scene["ports"].excite = "all"
    return scene


CASES = {
    "ports in TM": (scenes.guide, s_parameters),
    "ports in TE, filtered": (lambda: filtered(scenes.guide("te")), s_parameters),
    "graded": (lambda: filtered(scenes.guide("te", grid="graded", cell=90 * nm)), s_parameters),
    "a crystal": (lambda: of_crystal(filtered(scenes.guide("te"))), s_parameters),
    "under a curved shape": (lambda: covered(filtered(scenes.guide("te"))), s_parameters),
    "several excited ports": (
        lambda: with_all_ports(scenes.guide()),
        lambda results: s_parameters(results) + results["ports"]["s22"].imag.sum(),
    ),
    "ports that only receive": (
        lambda: lit_by_a_source(scenes.guide()),
        lambda results: results["right"]["s_db"].sum(),
    ),
    "orders in TM": (scenes.grating, orders),
    "orders in TE": (lambda: scenes.grating("te"), orders),
    "transmission": (lambda: scenes.grating("te"), film),
    "fields in TM": (scenes.lens, fields("ez", "hx")),
    "fields in TE": (lambda: scenes.lens("te"), fields("hz", "ex")),
    "a continuous wave": (lambda: steady(scenes.lens()), fields("ez", "hx")),
    "a Ricker pulse, tiny pixels": (lambda: wide_band(scenes.lens()), fields("ez", "hx")),
    "under a conductor": (lambda: beside_metal(scenes.lens("te")), fields("hz", "ex")),
    "two designs": (lambda: with_two_designs(scenes.lens("te")), fields("hz", "ex")),
    "scattering": (scenes.scatterer, sections),
    "a chip, mirrored in z": (lambda: scenes.chip(symmetry_z="pmc"), s_parameters),
    "orders in 3-D": (scenes.metasurface, first_order),
    "a lumped port": (scenes.antenna, lambda results: (abs(results["ports"]["s11"]) ** 2).sum()),
}


def value_at(problem, objective, densities):
    with fd.Simulation(problem.with_densities(densities)) as simulation:
        simulation.finish()
        return objective(simulation.results())


def assert_matches_differences(problem, objective, densities, noise, step=0.01):
    """The noise is added to the gradient's own direction, so that the derivative is far from 0."""
    _, gradient = problem.value_and_gradient(objective, densities)
    direction = noise + 0.1 * gradient / gradient.std()
    above, below = (value_at(problem, objective, densities + s * direction) for s in (step, -step))
    assert (gradient * direction).sum() == pytest.approx((above - below) / (2 * step), rel=0.005)


def noise_for(problem):
    return np.random.default_rng(2).uniform(-1, 1, problem.densities.shape)


@pytest.mark.parametrize("case", CASES)
def test_the_gradient_matches_finite_differences(case):
    scene, objective = CASES[case]
    problem = fd.DesignProblem(scene())
    assert_matches_differences(
        problem, objective, scenes.rough_densities(problem), noise_for(problem)
    )


def test_sharp_faces_have_a_gradient():
    problem = fd.DesignProblem(filtered(scenes.guide("te"), 1000))
    densities = scenes.rough_densities(problem) - 0.1
    assert_matches_differences(problem, s_parameters, densities, noise_for(problem), step=0.001)


@pytest.mark.parametrize("polarization, plane", [("tm", "pmc"), ("te", "pec")])
def test_a_mirror_plane_gives_the_symmetric_part_of_the_gradient(polarization, plane):
    whole, half = (
        fd.DesignProblem(filtered(scenes.guide(polarization, symmetry_y=kind)))
        for kind in ("none", plane)
    )
    rough = scenes.rough_densities(whole)
    densities = (rough + rough[:, ::-1]) / 2
    wanted, found = (own.value_and_gradient(s_parameters, densities)[1] for own in (whole, half))
    assert found == pytest.approx(wanted, abs=2e-3 * abs(wanted).max())
    with pytest.raises(
        fd.InputError, match="densities of design 'region' differ from their mirror"
    ):
        half.forward(rough)


def test_parts_and_plain_kernels_give_the_same_gradient():
    scene = filtered(scenes.guide("te"))
    problems = [fd.DesignProblem(scene, **own) for own in ({}, {"parts": 3}, {"kernels": "plain"})]
    densities = scenes.rough_densities(problems[0])
    first, *others = (own.value_and_gradient(s_parameters, densities)[1] for own in problems)
    assert first.any() and all(np.array_equal(first, other) for other in others)


def test_a_uniform_slab_has_the_derivative_of_airys_formula():
    thickness, wavelength = 0.31, 1.0
    scene = fd.Scene(
        fd.Domain(size=(2, 0.02) * um, cell=10 * nm, boundary_y="periodic"),
        fd.Material("dense", epsilon=5),
        fd.Design("slab", size=(thickness, 0.02) * um, pixel=10 * nm, materials="vacuum, dense"),
        fd.PlaneSource("light", band=(0.8, 1.3) * um),
        fd.TransmissionMonitor("film", frequencies=wavelength * um),
    )

    def airy(density):
        index = np.sqrt(1 + 4 * density)
        return 1 / (1 + ((index - 1 / index) / 2 * np.sin(2 * np.pi * index * thickness)) ** 2)

    problem = fd.DesignProblem(scene)
    value, gradient = problem.value_and_gradient(lambda r: r["film"]["t"][0], problem.densities)
    assert value == pytest.approx(airy(0.5), abs=2e-3)
    assert gradient.sum() == pytest.approx((airy(0.5001) - airy(0.4999)) / 2e-4, rel=0.01)


def test_many_close_frequencies_add_up_to_their_single_gradients():
    scene = scenes.guide()
    scene["ports"].frequencies = np.linspace(1.5, 1.6, 41) * um
    problem = fd.DesignProblem(scene)
    with problem.forward(scenes.rough_densities(problem)) as run:
        by_s21 = 2 * run.results["ports"]["s21"]
        together = run.gradient({"ports": {"s21": by_s21}})
        thirds = [by_s21 * (np.arange(41) // 14 == k) for k in range(3)]
        apart = sum(run.gradient({"ports": {"s21": third}}) for third in thirds)
    assert together == pytest.approx(apart, abs=3e-3 * abs(apart).max())


def test_jax_differentiates_it_with_and_without_jit():
    jax = pytest.importorskip("jax")
    problem = fd.DesignProblem(scenes.guide())
    densities = scenes.rough_densities(problem)
    value, wanted = problem.value_and_gradient(s_parameters, densities**2)
    simulate = problem.jax_function()
    function = jax.value_and_grad(lambda roots: s_parameters(simulate(roots**2)))
    for found, gradient in (function(densities), jax.jit(function)(densities)):
        assert found == pytest.approx(value, rel=1e-4)
        assert gradient == pytest.approx(2 * densities * wanted, abs=1e-3 * abs(wanted).max())


def changed(scene, name, **keys):
    for key, value in keys.items():
        setattr(scene[name], key, value)
    return scene


def with_far_field():
    scene = scenes.lens().remove("exit")
    return scene.add(fd.FarfieldMonitor("far", frequencies=1 * um))


REFUSED = {
    "port 'left' touches design 'region'": lambda: changed(
        scenes.guide(), "region", center=(-0.5, 0) * um
    ),
    "port 'right' touches design 'region'": lambda: changed(
        scenes.guide(), "region", center=(0.5, 0) * um
    ),
    "source 'lamp' touches design": lambda: changed(
        scenes.lens(), "lamp", position=(-0.33, 0) * um
    ),
    "probe 'spot' touches design": lambda: changed(scenes.lens(), "spot", position=(0.345, 0) * um),
    "reaches the open side -y": lambda: changed(scenes.lens(), "region", size=(0.7, 2) * um),
    "do not cover Bloch sides": lambda: changed(scenes.grating(), "light", angle=10 * fd.deg),
    "'pec' is a conductor": lambda: changed(scenes.lens(), "region", materials="air, pec"),
    "the same 'mu'": lambda: changed(scenes.lens(), "resin", mu=2),
    "501 frequencies": lambda: changed(scenes.guide(), "ports", band=(1.5, 1.6) * um, count=501),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_scene_that_the_method_does_not_cover_is_refused_by_name(cause):
    problem = fd.DesignProblem(REFUSED[cause]())
    with pytest.raises(fd.InputError, match=cause):
        problem.forward(problem.densities)


def test_a_result_without_a_gradient_is_refused_by_name():
    problem = fd.DesignProblem(with_far_field(), monitors="spot")
    with problem.forward(problem.densities) as run:
        for name, column, cause in [
            ("far", "value", "result 'far' has no gradient"),
            ("map", "ez", "result 'map' has no gradient in this run"),
            ("spot", "ez", "use 'spot_spectrum'"),
        ]:
            with pytest.raises(fd.InputError, match=cause):
                run.gradient({name: {column: 1}})
        with pytest.raises(fd.InputError, match="is not finite"):
            run.gradient({"spot_spectrum": {"ez": np.nan}})
        assert not run.gradient({}).any()
    with pytest.raises(fd.InputError, match="'sopt', but there is no such monitor"):
        fd.DesignProblem(scenes.lens(), monitors="sopt").forward(problem.densities)


def test_absorbed_power_is_refused():
    problem = fd.DesignProblem(changed(scenes.lens(), "map", absorption=True))
    with pytest.raises(fd.InputError, match="'absorbed_power' of result 'map' has no gradient"):
        problem.value_and_gradient(lambda r: r["map"]["absorbed_power"][0], problem.densities)


def test_a_run_that_is_cut_short_warns_of_its_gradient():
    problem = fd.DesignProblem(changed(scenes.lens(), "run", time=25 * fd.fs), monitors="exit")
    with pytest.warns(fd.FdtdWarning) as caught:
        problem.value_and_gradient(lambda results: results["exit"]["power"][1], problem.densities)
    assert any("gradient of design 'region' may be off" in str(own.message) for own in caught)
