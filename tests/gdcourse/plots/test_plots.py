"""Plots draw the right data, which nbval cannot see in a picture."""

import io
import warnings

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

import gdcourse as gd
from gdcourse import plots
from gdcourse.plots import style

THREE = gd.datasets.three_points()
LOSS = gd.LeastSquares(gd.models.linear, THREE.x, THREE.y)


def drawn(ax, label):
    [line] = [line for line in ax.lines if line.get_label() == label]
    return line.get_xydata()


def shown(ax):
    return ax._repr_mimebundle_()[0]


def test_a_fit_shows_the_data_the_line_and_each_residual():
    ax = plots.fit(THREE, [1, 1], earlier=[[0, 3]], residuals=True)
    assert drawn(ax, "data").tolist() == [[1, 3], [2, 5], [3, 7]]
    x, y = drawn(ax, "fit").T
    assert np.allclose(y, 1 + x) and x[0] <= 1 and x[-1] >= 3
    x, y = drawn(ax, "earlier fits").T
    assert np.allclose(y, 3 * x)
    segments = drawn(ax, "residuals")
    assert segments[::3].tolist() == [[1, 3], [2, 5], [3, 7]]
    assert segments[1::3].tolist() == [[1, 2], [2, 3], [3, 4]]


def test_a_curved_model_is_drawn_curved():
    x, y = drawn(plots.fit(gd.datasets.sine(), [2, 0.5], model=gd.models.sine), "fit").T
    assert len(x) > 100 and np.allclose(y, 2 * np.sin(0.5 * x))


@pytest.mark.parametrize("objective", [LOSS, lambda theta: theta[0] ** 2 + 3 * theta[1] + 9])
def test_each_contour_lies_at_its_own_height_and_higher_is_darker(objective):
    ax = plots.contour_map(objective, (-3, 5), (0, 4), numbered=False)
    shading, lines = ax.collections
    assert len(lines.levels) >= 6
    for level, contour in zip(lines.levels, lines.get_paths(), strict=True):
        heights = [objective(point) for point in contour.vertices[::10]]
        assert heights == pytest.approx([level] * len(heights), abs=0.01)
    assert (np.diff(shading.get_facecolor()[:, :3].sum(axis=1)) < 0).all()


def test_a_map_shows_its_paths_and_marks_and_keeps_its_limits_when_a_run_diverges():
    run = gd.descend(LOSS, [0, 1], 1.0, 200)
    ax = plots.contour_map(
        LOSS, (-3, 5), (0, 4), paths={"run": run.path}, minimum=[1, 2], truth=[0, 3], equal=True
    )
    assert np.array_equal(drawn(ax, "run"), run.path)
    assert drawn(ax, "minimum").tolist() == [[1, 2]]
    assert drawn(ax, "true value").tolist() == [[0, 3]]
    assert "run: (0, 1) to (off the scale, off the scale)" in shown(ax)["text/plain"]
    assert (ax.get_xlim(), ax.get_ylim(), ax.get_aspect()) == ((-3, 5), (0, 4), 1)


def test_a_path_has_a_ring_at_its_start_and_dots_only_if_it_is_short():
    route, ring = plots.path([[1, 2], [3, 4], [5, 6]]).lines
    assert ring.get_xydata().tolist() == [[1, 2]]
    assert route.get_marker() and not plots.path(np.ones((1000, 2))).lines[0].get_marker()


def test_a_constant_function_has_no_contours():
    assert not plots.contour_map(lambda theta: 1.0, (0, 1), (0, 1)).collections


def test_a_surface_and_a_plane_have_the_right_heights():
    ax = plots.surface(lambda theta: 10 + theta[0] + 100 * theta[1], (0, 1), (0, 2))
    assert ax.zz_dataLim.intervalx.tolist() == [10, 211]
    data = gd.datasets.plane()
    ax = plots.plane(data, [0, 100, 0])
    assert np.array_equal(ax.lines[0].get_data_3d(), [*data.x.T, data.y])
    assert ax.zz_dataLim.intervalx[1] == pytest.approx(100 * data.x[:, 0].max())


def test_arrows_have_their_true_direction_and_length():
    [arrows] = plots.arrows([[1, 2], [3, 4]], [[5, 6], [7, 8]]).collections
    assert arrows.get_offsets().tolist() == [[1, 2], [3, 4]]
    assert (arrows.U.tolist(), arrows.V.tolist()) == ([5, 7], [6, 8])
    assert (arrows.angles, arrows.scale_units, arrows.scale) == ("xy", "xy", 1)


def test_a_tangent_touches_its_function():
    ax = plots.tangent(1, height=1, slope=2, ax=plots.function(lambda t: t**2, (-2, 3)))
    x, y = ax.lines[0].get_xydata().T
    assert np.allclose(y, x**2)
    assert drawn(ax, "tangent").tolist() == [[-2, -5], [3, 5]]


def test_curves_take_shared_or_separate_positions_and_guides():
    ax = plots.curves([1, 2], {"a": [3, 4]}, "p", "q", theory={"t": [5, 6]}, at={"v": 1.5}, log="x")
    assert drawn(ax, "a").tolist() == [[1, 3], [2, 4]]
    assert drawn(ax, "t").tolist() == [[1, 5], [2, 6]]
    assert drawn(ax, "v")[:, 0].tolist() == [1.5, 1.5]
    assert (ax.get_xscale(), ax.get_yscale(), ax.get_xlabel()) == ("log", "linear", "p")
    ax = plots.curves({"a": [1], "b": [2]}, {"a": [3], "b": [4]}, "p", "q")
    assert drawn(ax, "b").tolist() == [[2, 4]]
    assert len({(line.get_color(), line.get_linestyle()) for line in ax.lines}) == 2


def test_losses_are_counted_from_step_0_and_from_the_minimum():
    ax = plots.losses({"run": [5, 3, 2]}, minimum=1)
    assert drawn(ax, "run").tolist() == [[0, 4], [1, 2], [2, 1]]
    assert ax.get_yscale() == "log"


def test_predictions_residuals_and_basins():
    ax = plots.predictions([1, 2], [3, 5], "mass")
    assert drawn(ax, "data").tolist() == [[3, 1], [5, 2]]
    assert ax.get_ylabel() == "predicted mass"
    assert np.allclose(*drawn(ax, "perfect prediction").T)
    assert drawn(plots.residuals([1, 2], [-3, 5], "x"), "data").tolist() == [[1, -3], [2, 5]]
    ax = plots.basins([[1, 2], [3, 4]], [False, True])
    assert drawn(ax, "finds the best fit").tolist() == [[3, 4]]


def test_each_feature_gets_a_panel_up_to_twelve():
    x, names = np.arange(30.0).reshape(2, 15), tuple("abcdefghijklmno")
    figure = plots.features(gd.datasets.Dataset(x, np.array([1, 2]), names)).figure
    assert [ax.get_xlabel() for ax in figure.axes] == list(names[:12])
    assert drawn(figure.axes[2], "data").tolist() == [[2, 1], [17, 2]]
    assert figure.get_suptitle() == "The first 12 of 15 features"


def test_one_panel_refuses_several_features():
    with pytest.raises(ValueError, match="plots.features"):
        plots.points(gd.datasets.plane())


def test_dollar_signs_stay_text():
    name = r"$\nosuchcommand$ in US$"  # As mathematics, this would raise.
    ax = plots.features(gd.datasets.Dataset(THREE.x, THREE.y, (name,), name))
    plots.curves(None, {name: [1, 2]}, name, name, title=name, ax=ax)
    assert name in shown(ax)["text/plain"]


def test_chinese_names_get_real_glyphs():
    if style.literal_text_properties("面")["fontfamily"] == ["DejaVu Sans"]:
        fonts = " ".join(font.name for font in mpl.font_manager.fontManager.ttflist)
        assert "CJK" not in fonts and "YaHei" not in fonts
        pytest.skip("no Chinese font is installed")
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph .* missing")
        shown(plots.features(gd.datasets.Dataset(THREE.x, THREE.y, ("面积",), "价格 (¥)")))


def test_a_panel_shows_its_whole_figure_sharply_with_one_legend():
    left, right = plots.panels(2)
    plots.fit(THREE, [1, 2], ax=left)
    plots.fit(THREE, [0, 0], ax=right)
    shown(left)
    data, metadata = right._repr_mimebundle_()
    assert Image.open(io.BytesIO(data["image/png"])).width > 1.5 * metadata["image/png"]["width"]
    [legend] = right.figure.legends
    assert [text.get_text() for text in legend.texts] == ["data", "fit"]
    assert data["text/plain"].count("data: (1, 3) to (3, 7)") == 2


def test_plots_draw_on_the_readers_axes_and_leave_their_settings_alone():
    before, own = mpl.rcParams.copy(), Figure().subplots()
    assert plots.fit(THREE, [1, 2], ax=own) is own
    shown(plots.points(THREE))
    assert mpl.rcParams.copy() == before


def test_a_plot_on_the_readers_own_axes_has_its_legend():
    own = Figure().subplots()
    assert plots.points(THREE, ax=own).get_legend() is None
    plots.fit(THREE, [1, 2], ax=own)
    plots.hypothesis(gd.models.linear, [0, 1], "$x$", ax=own)
    assert [text.get_text() for text in own.get_legend().texts] == ["data", "fit", "$x$"]
    assert not own.get_legend().texts[-1].get_parse_math()


def test_a_saved_figure_has_one_legend_and_the_readers_own_is_not_doubled():
    ax = plots.fit(THREE, [1, 2])
    ax.figure.savefig(io.BytesIO())
    assert len(ax.figure.legends) == 1
    ax.legend()
    ax.figure.savefig(io.BytesIO())
    assert not ax.figure.legends
