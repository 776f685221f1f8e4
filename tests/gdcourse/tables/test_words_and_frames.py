import dataclasses

import numpy as np
import pandas as pd
import pytest

import gdcourse as gd

pytestmark = pytest.mark.filterwarnings("error")

PENGUINS = gd.datasets.path("penguins")


def words_beside_numbers(words):
    return "kind,area,price\n" + "".join(f"{w},{i % 3},{i % 5}\n" for i, w in enumerate(words))


@pytest.mark.parametrize("source", [PENGUINS, pd.read_csv(PENGUINS)], ids=["file", "frame"])
def test_penguins_by_species_and_sex(source):
    data = gd.read_table(source, "body_mass_g", ["flipper_length_mm", "species", "sex"])
    assert data.feature_names[1:] == ("species=Chinstrap", "species=Gentoo", "sex=male")
    species = ("Adelie", "Chinstrap", "Gentoo")
    assert data.categories == {"species": species, "sex": ("female", "male")}
    theta = np.linalg.lstsq(np.c_[np.ones(333), data.x], data.y)[0]
    assert theta == pytest.approx([-365.81745, 20.024915, -87.634478, 836.260008, 530.381094])
    with pytest.raises(dataclasses.FrozenInstanceError):
        data.y = None


@pytest.mark.parametrize(
    ("words", "found", "dropped"),
    [
        (["b", " a", "b ", "", "a"], ("a", "b"), (5,)),
        (["Male", "male", "female", "male"], ("female", "male"), ()),
        (["Gent", "Gent.", "Ｇent", "Gent", "Spa"], ("Gent", "Spa"), ()),
        (["AA", "Aa", "aa"], ("AA", "Aa", "aa"), ()),
        (["None", "Stone", "NA", "-", "Na"], ("Na", "None", "Stone"), (4, 5)),
        (["+", "-", "+"], ("+", "-"), ()),
        (["True", "False", "", "TRUE"], ("False", "True"), (4,)),
        (["1st", "2nd", "1st", "2nd"], ("1st", "2nd"), ()),
    ],
)
def test_which_words_are_one_and_which_are_missing(read, words, found, dropped):
    data = read(words_beside_numbers(words), features=["kind", "area"])
    assert (data.categories, data.dropped) == ({"kind": found}, dropped)
    assert data.feature_names == (*(f"kind={word}" for word in found[1:]), "area")


def test_merged_spellings_are_reported_and_printed(read, capsys):
    data = read(words_beside_numbers(["male", "MALE", "male", "Male.", "x"]), features="kind")
    line = "In kind, read 'MALE' as 'male', 'Male.' as 'male'."
    assert line in data.report and capsys.readouterr().out == line + "\n"


@pytest.mark.parametrize(
    ("words", "found"),
    [
        (["1", "2", "more", "3", "1"], ("1", "2", "3", "more")),
        (["01", "1", "01"], ("01", "1")),
        (["AABB", "AaBb", "aabb"], ("AABB", "AaBb", "aabb")),
        (["Yes", "", "Yes"], ("(blank)", "Yes")),
    ],
)
@pytest.mark.parametrize("features", [None, ["kind", "area"]])
def test_words_takes_a_column_as_written(read, words, found, features):
    data = read(words_beside_numbers(words * 2), features=features, words="kind")
    assert (data.categories, data.dropped) == ({"kind": found}, ())
    assert data.x[:, data.feature_names.index(f"kind={found[-1]}")].tolist() == [
        word == found[-1] for word in words * 2
    ]


def test_a_target_of_several_words_is_numbered_and_cannot_be_fitted(read):
    data = read("a,y\n1,fox\n2,dog\n3,cat\n4,cat\n5,dog\n6,fox", "y")
    assert (data.y.tolist(), data.dropped) == ([2, 1, 0, 0, 1, 2], ())
    assert "In the target y, cat is 0, dog is 1, fox is 2." in repr(data)
    network = gd.Network([1, 3])
    assert network.loss(data.x, data.y)(np.zeros(network.n)) == pytest.approx(np.log(3))
    for each in data, data.rows([0, 1]):
        with pytest.raises(ValueError, match=r"'y' has 3 classes \(cat, dog, fox\)"):
            gd.fit(each)


def test_rows_of_words_are_not_taken_for_units_or_notes(read):
    rows = "no,XL\nyes,8\nno,M\nyes,\nyes,M\nno,"
    data = read("sold,self\n" + rows, "sold", "self", words="self")
    assert (data.y.tolist(), data.dropped) == ([0, 1, 0, 1, 1, 0], ())
    assert len(read("sold,self\n,M\n,XL", None, like=data).x) == 2


def test_a_word_goes_with_its_dropped_rows(read):
    data = read("kind,price\na,\nb,2\nc,5\nb,1", features="kind")
    assert (data.categories, data.x.tolist()) == ({"kind": ("b", "c")}, [[0], [1], [0]])


@pytest.mark.parametrize(
    ("one", "zero"),
    [
        ("Yes", "no"),
        ("True", "False"),
        ("ja", "nein"),
        ("spam", "ham"),
        ("yes", "zero"),
        ("+", "-"),
    ],
)
def test_a_target_of_two_words(read, one, zero):
    data = read(words_beside_numbers([one, zero, one]), "kind")
    assert data.y.tolist() == [1, 0, 1]
    assert f"In the target kind, {one} is 1 and {zero} is 0." in repr(data)


@pytest.mark.parametrize(
    ("words", "target", "message"),
    [
        ("aaa", "kind", "numbers, or at least two words"),
        ("aaa", "price", "no column can be a feature"),
        ("abcdefghijkl", "price", "and 7 more. The limit is 6 in 12 rows"),
        (["1", "2", "x", "y", "4"], "price", r"line 4.*'x'.*words=\['kind'\]"),
        (["AABB", "AaBb", "aabb"], "price", r"'AABB', 'AaBb', 'aabb'. If.*words=\['kind'\]"),
        (["RRYY", "rryy"], "price", "'RRYY', 'rryy'. If they are one word"),
        (["TSM0", "TSm0", "other"], "price", "'TSM0', 'TSm0'. If they are one word"),
        (["AB C", "A BC", "other"], "price", "'AB C', 'A BC'. If they are one word"),
        (["Yes", "", "yes", ""], "price", r"Does a blank mean no.*words=\['kind'\]"),
        (["Yes", "", "Yes", ""], "kind", "'Yes' or nothing"),
        (["1", "", "1", ""], "price", "Does a blank mean no"),
    ],
)
def test_words_that_make_no_categories_are_refused(read, words, target, message):
    with pytest.raises(ValueError, match=message):
        read(words_beside_numbers(words), target, "area" if target == "kind" else "kind")


def test_a_frame_of_any_types_is_read_and_left_alone(capsys):
    columns = {
        0: pd.array([1, None, 3, 4], "Int64"),
        "zone": pd.Categorical([7, 7, 9, 7], [5, 7, 9]),
        "sold": pd.array([True, False, False, True], "boolean"),
        "day": pd.date_range("2024-01-01", periods=4),
        "land": pd.array(["NA", "EU", "EU", "NA"], "string"),
        "spelt": ["1,5", 2, "2,5", 4.5],
        "price": np.float32([2, 4, 9, 3]),
    }
    frame = pd.DataFrame(columns).set_axis(["a", "a", None, 3])
    before = frame.copy()
    data = gd.read_table(frame, "price", [0, "zone", "sold", "land"])
    assert data.feature_names == ("0", "zone=9", "sold=True", "land=NA")
    assert data.x.tolist() == [[1, 0, 1, 1], [3, 1, 0, 0], [4, 0, 1, 1]]
    assert capsys.readouterr().out == "read_table kept 3 of 4 rows, and dropped row 1.\n"
    data = gd.read_table(frame, "price", skip=0)
    assert (data.x.tolist(), data.dropped) == ([[3, 2.5], [4, 4.5]], (0, 1))
    data.x[:], data.y[:] = 0, 0
    pd.testing.assert_frame_equal(frame, before)


def test_what_is_wrong_with_a_frame_is_named():
    frame = pd.DataFrame({"area": [1, np.inf], "price": [2, 3]})
    with pytest.raises(ValueError, match="row 1, column 'area', has 'inf'"):
        gd.read_table(frame, "price")
    with pytest.raises(ValueError, match="no rows"):
        gd.read_table(frame[:0], "price")
    with pytest.raises(ValueError, match="for files"):
        gd.read_table(frame, "price", header=1)
