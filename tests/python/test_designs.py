"""The design shape, its optimisation, and its export."""

import re
import shutil
from pathlib import Path

import design_scenes as scenes
import libfdtd as fd
import numpy as np
import pytest
from libfdtd import nm, um

ROOT = Path(__file__).resolve().parents[2]
gdstk = pytest.importorskip("gdstk")


def passed(results):
    return np.mean(abs(results["ports"]["s21"]) ** 2)


def gap(polarization="tm"):
    scene = scenes.guide(polarization)
    scene["region"].feature = 150 * nm
    return fd.DesignProblem(scene)


def disc(problem, center, radius):
    """Densities that fall through 1/2 on a circle, along a straight slope."""
    places = problem.read(problem.densities, "densities")["region"].coords
    distance = np.hypot(places["x_m"][:, None] - center[0], places["y_m"][None, :] - center[1])
    return np.clip(0.5 + (radius - distance) / 400e-9, 0, 1)


@pytest.mark.parametrize("center", [(0, 0), (0.013, -0.021)])
def test_a_sharp_design_scatters_as_the_cylinder_that_it_draws(center):
    scene = scenes.scatterer()
    scene["domain"].cell = 20 * nm
    scene["region"].size, scene["region"].pixel = (0.8, 0.8) * um, 20 * nm
    problem = fd.DesignProblem(scene)
    design = problem.with_densities(disc(problem, 1e-6 * np.array(center), 0.27e-6), 1000).run()
    scene.replace(
        "region", fd.Circle("rod", center=center * um, radius=0.27 * um, material="resin")
    )
    rod = scene.run()
    for column in ("scattering", "absorption"):
        assert design["sections"][column] == pytest.approx(rod["sections"][column], rel=0.015)


def test_the_filter_is_a_cone_of_the_features_radius_and_wraps_around_a_period():
    problem = fd.DesignProblem(scenes.grating())
    point = np.zeros(problem.densities.shape)
    point[4, 0] = 1
    cone = np.maximum(1 - 50 / 160 * np.hypot(*np.mgrid[-3:4, -3:4]), 0)
    found = np.roll(problem.read(point, "filtered")["region"], 3, axis=1)
    assert found[4, :7] == pytest.approx(cone[3] / cone.sum())
    assert not found[:, 7:].any()


def test_the_export_has_the_outline_in_its_place_and_the_same_results(tmp_path):
    scene = scenes.guide("te", cell=25 * nm)
    scene["region"].center = (0.05, -0.03) * um
    problem = fd.DesignProblem(scene)
    densities = disc(problem, (0.1e-6, 0.05e-6), 0.3e-6)
    with pytest.warns(fd.FdtdWarning, match="design 'region' is grey"):
        layout = problem.export_gds(densities, tmp_path / "disc.gds", layer=7)
    (polygon,) = gdstk.read_gds(tmp_path / "disc.gds").top_level()[0].polygons
    assert polygon.layer == 7
    assert np.hypot(*(polygon.points - (0.1, 0.05)).T) == pytest.approx(0.3, abs=0.003)
    design = problem.with_densities(densities, 1000).run()
    assert layout.run()["ports"]["s21"] == pytest.approx(design["ports"]["s21"], abs=0.03)


def test_a_3d_export_keeps_the_height(tmp_path):
    scene = scenes.chip()
    scene["region"].center = (0, 0, 0.1) * um
    problem = fd.DesignProblem(scene)
    layout = problem.export_gds(np.ones(problem.densities.shape), tmp_path / "full.gds")["region"]
    assert (layout.center[2], layout.height) == pytest.approx((0.1e-6, 0.22e-6))
    assert gdstk.read_gds(tmp_path / "full.gds").cells[0].area() == pytest.approx(0.5 * 0.7)


def test_the_export_warns_of_narrow_parts(tmp_path):
    problem = gap()
    densities = np.full(problem.densities.shape, 0.4)
    densities[11] = 0.8
    with pytest.warns(fd.FdtdWarning, match="1 parts or gaps narrower than 80% of its 'feature'"):
        problem.export_gds(densities, tmp_path / "line.gds")


@pytest.mark.filterwarnings("ignore:.*(narrower|grey)")
def test_a_symmetric_design_keeps_its_mirror_plane_as_a_layout(tmp_path):
    scene = gap("te").scene
    scene["domain"].symmetry_y = "pec"
    problem = fd.DesignProblem(scene)
    rough = scenes.rough_densities(problem) - 0.1
    layout = problem.export_gds((rough + rough[:, ::-1]) / 2, tmp_path / "even.gds")
    half = passed(layout.run())
    layout["domain"].symmetry_y = "none"
    assert half == pytest.approx(passed(layout.run()), abs=5e-3)


def test_a_design_of_metal_warns_where_e_crosses_its_faces():
    scene = scenes.scatterer()
    scene["region"].materials = "air, gold"
    with pytest.warns(fd.FdtdWarning) as caught, fd.Simulation(scene) as simulation:
        simulation.start()
    assert any("mixes the metal 'gold'" in str(own.message) for own in caught)


def test_an_objective_sees_results_as_a_run_gives_them():
    problem = fd.DesignProblem(scenes.lens())

    def weighted(results):
        power = results["exit"]["power"]
        return (power * power.coords["wavelength_m"]).sum()

    def through_xarray(results):
        own = results["exit"].to_xarray()
        return (own.power * own.wavelength_m).sum()

    first, second = (
        problem.value_and_gradient(f, problem.densities)[1] for f in (weighted, through_xarray)
    )
    assert first.any() and first == pytest.approx(second)
    for objective, cause in [
        (lambda r: r["spot"]["ez"][5], "spot_spectrum"),
        (lambda r: None, "one finite"),
    ]:
        with pytest.raises(fd.InputError, match=cause):
            problem.value_and_gradient(objective, problem.densities)


def test_the_penalty_has_its_derivative_and_spares_wide_features():
    from libfdtd._features import feature_penalty

    problem = gap()
    rough = problem.read(scenes.rough_densities(problem) - 0.1, "filtered")["region"]
    value, slopes = feature_penalty(rough, 150e-9)
    change = 1e-6 * np.random.default_rng(3).uniform(-1, 1, rough.shape)
    moved, _ = feature_penalty(fd.Array(rough + change, rough.dims, rough.coords), 150e-9)
    assert moved - value == pytest.approx((slopes * change).sum(), rel=1e-2)
    halves = np.zeros(rough.shape)
    halves[12:] = 1
    assert feature_penalty(problem.read(halves, "filtered")["region"], 150e-9)[0] < value / 1000


def test_an_optimisation_is_interrupted_resumed_filmed_and_saved(tmp_path):
    from PIL import Image

    problem, stages = gap(), [(8, 4), (1000, 4, 10)]

    def interrupt(_, share):
        if share > 0.7:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        problem.maximize(passed, stages=stages, folder=tmp_path, progress=interrupt)
    earlier = np.load(tmp_path / "design.npz")["history"]
    with pytest.raises(fd.InputError, match="holds a design already"):
        problem.maximize(passed, stages=stages, folder=tmp_path)
    with pytest.raises(fd.InputError, match="that of another scene"):
        gap("te").maximize(passed, stages=stages, folder=tmp_path, resume=True)
    best = problem.maximize(passed, stages=stages, folder=tmp_path, resume=True)
    assert len(earlier) == 6 and len(best.history) == 8 and list(best.history[:6]) == list(earlier)
    assert best.history[0] < 0.8 and best.value > 0.93
    assert passed(fd.run(tmp_path / "design.ini")) == pytest.approx(best.value, abs=1e-3)
    assert Image.open(tmp_path / "design.gif").n_frames == 8
    (tmp_path / "design.npz").unlink()
    with pytest.raises(fd.InputError, match="design.ini would be replaced"):
        problem.maximize(passed, stages=stages, folder=tmp_path)


@pytest.mark.parametrize(
    "keys, cause",
    [
        ({"file": np.full((23, 20), 1.5)}, r"pixel \[0, 0\] is 1.5; densities lie from 0 to 1"),
        ({"file": np.zeros((20, 23))}, r"shape \[20, 23\], but .* make \[x, y\] = \[23, 20\]"),
        ({"file": np.zeros((23, 20, 2))}, "a design is flat"),
        ({"pixel": None}, "needs 'pixel', or a 'file'"),
        ({"pixel": 0.01 * nm}, "more than the limit of 4000000"),
        ({"pixel": 1 * nm, "feature": 1 * um}, "more than the limit of 4000 million"),
        ({"feature": 30 * nm}, "would not reach past one pixel"),
        ({"materials": "core"}, "give two different ones"),
    ],
)
def test_a_faulty_design_is_refused(keys, cause):
    scene = scenes.guide()
    with pytest.raises(fd.InputError, match=cause):
        for key, value in keys.items():
            setattr(scene["region"], key, value)
        scene.run()


def test_densities_are_read_in_either_order_and_any_type():
    problem = gap()
    densities = scenes.rough_densities(problem) > 0.6
    for array in (np.asfortranarray(densities), densities.astype(">f4"), densities.astype(int)):
        problem.scene["region"].file = array
        assert np.array_equal(fd.DesignProblem(problem.scene).densities, densities)


def test_a_stored_optimisation_of_version_1_resumes(tmp_path):
    shutil.copy(ROOT / "tests/samples/design_1/design.npz", tmp_path)
    stored = np.load(tmp_path / "design.npz")["history"]
    best = gap().maximize(passed, stages=[(8, 4)], folder=tmp_path, resume=True)
    assert list(best.history[:3]) == list(stored)
    assert best.history[3] == pytest.approx(stored.max(), abs=0.01)


def test_the_manuals_examples_run_in_their_order(tmp_path, monkeypatch, capsys):
    pytest.importorskip("jax")
    monkeypatch.chdir(tmp_path)
    page, names = (ROOT / "docs/inverse-design.md").read_text(), {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    design, layout = map(float, capsys.readouterr().out.split())
    assert design > 0.9 and layout == pytest.approx(design, abs=0.01)
    assert names["same"] == pytest.approx(names["gradient"], abs=1e-6)
    assert names["by_logits"] == pytest.approx(names["gradient"] / 4, abs=1e-6)
