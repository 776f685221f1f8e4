"""New rows, read with the columns and words of an earlier table."""

import numpy as np
import pandas as pd
import pytest

import gdcourse as gd

pytestmark = pytest.mark.filterwarnings("error")
PENGUINS = gd.datasets.path("penguins")


@pytest.fixture(scope="module")
def penguins():
    return gd.read_table(PENGUINS, "body_mass_g", ["flipper_length_mm", "species", "sex"])


@pytest.mark.parametrize("source", [PENGUINS, pd.read_csv(PENGUINS)], ids=["file", "frame"])
@pytest.mark.parametrize("target", ["body_mass_g", "species", "sex"])
def test_a_table_like_itself_is_itself(source, target):
    data = gd.read_table(source, target, ["island", "bill_depth_mm"])
    again = gd.read_table(source, like=data)
    known = again.rows(~np.isnan(again.y))
    assert (known.x.tolist(), known.y.tolist()) == (data.x.tolist(), data.y.tolist())
    assert (again.feature_names, again.categories) == (data.feature_names, data.categories)


@pytest.mark.parametrize(
    "content",
    [
        "flipper_length_mm,species,sex\n220,Gentoo,male",
        "Sex;note;SPECIES;Flipper length mm\nMALE;big;Gentoo;220,0",
        "flipper_length_mm,species,sex,body_mass_g\n220,Gentoo,male,",
    ],
)
def test_one_new_row_is_predicted(read, penguins, content):
    new = read(content, None, like=penguins)
    assert (new.feature_names, new.target_name) == (penguins.feature_names, "body_mass_g")
    assert new.x.tolist() == [[220, 0, 1, 1]] and np.isnan(new.y).all()
    expected = -365.81745 + 20.024915 * 220 + 836.260008 + 530.381094
    assert gd.fit(penguins).predict(new.x) == pytest.approx([expected])


def test_only_a_missing_feature_drops_a_new_row(read, penguins):
    rows = "190,Adelie,female,3500\n191,Adelie,NA,3600\n192,Chinstrap,male,?"
    new = read("flipper_length_mm,species,sex,body_mass_g\n" + rows, None, like=penguins)
    assert (new.x[:, 0].tolist(), new.dropped) == ([190, 192], (3,))
    assert new.y == pytest.approx([3500, np.nan], nan_ok=True)


@pytest.mark.parametrize(
    ("feature", "content", "x"),
    [
        ("floor area", "floor area\n7\n\n1.5\n", [[7], [1.5]]),
        ("floor area", "floor area\n1,5\n7\n", [[1.5], [7]]),
        ("size", "size\nM\nS\nL\n", [[1, 0], [0, 1], [0, 0]]),
        ("doors", "doors\n2\n4\n", [[0, 0], [1, 0]]),
        ("pool", "pool,flat\nyes,1\n,2\n", [[1], [0]]),
    ],
)
def test_a_file_may_hold_one_feature_and_only_some_of_its_words(read, feature, content, x):
    old = "floor area,size,doors,pool,price\n50,S,2,Yes,1\n60,M,4,,5\n85,L,more,Yes,9"
    data = read(old, features=feature, words={"doors", "pool"} & {feature})
    assert read(content, None, like=data).x.tolist() == x


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("area,town\n5,Gent\n6,Spa", "line 3, column 'town', has 'Spa'.*only 'Gent', 'Huy'"),
        ("area,town\n5,GenT", "has 'GenT'"),
        ("area,price\n5,6", "no column 'town'"),
        ("area,town\nbig,Gent\nsmall,Huy", "line 2, column 'area', has 'big'"),
        ("area,town\n5 cm,Gent", "'area' has the unit cm, and in like= it has the unit m"),
        ("area,town\n5%,Gent", "has the unit %"),
    ],
)
def test_rows_that_the_model_cannot_take_are_refused(read, content, message):
    data = read("area,town,price\n1 m,Gent,2\n4 m,Huy,3", features=["area", "town"])
    with pytest.raises(ValueError, match=message):
        read(content, None, like=data)


def test_a_percentage_needs_its_sign_and_a_decimal_comma_is_remembered(read):
    data = read("share;area;price\n5%;1.250,5;1\n7%;950,5;4")
    with pytest.raises(ValueError, match="'share' has no unit"):
        read("share,area\n0.05,900", None, like=data)
    with pytest.raises(ValueError, match="1.25 with .* 1250 with"):
        read("share,area\n5%,1.250", None, like=data)


def test_a_fit_predicts_a_table_only_if_it_has_the_same_features(penguins):
    result = gd.fit(penguins)
    assert result.predict(penguins).tolist() == result.predict(penguins.x).tolist()
    with pytest.raises(ValueError, match="other features"):
        result.predict(gd.read_table(PENGUINS, "body_mass_g"))


def test_a_column_that_had_one_word_is_still_checked(read):
    data = read("area,town,price\n1,Gent,2\n4,Gent,3", features=["area", "town"])
    with pytest.raises(ValueError, match="'Spa'"):
        read("area,town\n5,Spa", None, like=data)


def test_bad_arguments_are_named(penguins):
    for options, message in [
        ({}, "target must name"),
        ({"like": gd.fit(penguins)}, "like must be a result of read_table"),
        ({"like": penguins, "features": "sex"}, "like= already sets"),
    ]:
        with pytest.raises(ValueError, match=message):
            gd.read_table(PENGUINS, **options)
    with pytest.raises(ValueError, match="path or a DataFrame; got dict"):
        gd.read_table({"sex": ["male"]}, like=penguins)
