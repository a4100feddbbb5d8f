"""Whatever is written reads back as the same study, and whatever would not is refused."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal

import rocktui
from rocktui import InputError, Study, examples, formats
from rocktui.engine.reading import Reading

NAMES = ["CT", "MRI scan", "1", "10", "2", "L", "Dr. O'Neil", "a,b;c", "=1+1", "µ", "id", "NA", "*"]
NAMES += ["truth", "count", "-1 dose", "#2", "T4 - low"]
NUMBERS = st.floats(allow_nan=False) | st.integers(0, 3) | st.sampled_from([1.234, 1234])


def again(study, format):
    return formats.Loaded("again", formats.encode(study, format), Reading()).study()


@st.composite
def studies(draw, treatments=3, readers=3, missing=True, smaller=True, names=NAMES):
    t, r = (
        draw(st.lists(st.sampled_from(names), min_size=1, max_size=most, unique=True))
        for most in (treatments, readers)
    )
    sizes = draw(st.tuples(st.integers(1, 4), st.integers(1, 4)))
    shape = (sum(sizes), len(t), len(r))
    ratings = draw(arrays(float, shape, elements=NUMBERS))
    if missing:
        unread = draw(arrays(bool, shape))
        unread[0], unread[:, 0, 0] = False, False
        ratings[unread] = np.nan
    reverse = draw(st.lists(st.sampled_from(t), unique=True)) if smaller else []
    return Study.from_arrays(
        np.repeat([0, 1], sizes), ratings, treatments=t, readers=r, smaller=reverse
    )


def assert_same(found, study):
    if len(study.treatments) > 1:
        found = found.select(treatments=study.treatments)
    if len(study.readers) > 1:
        found = found.select(readers=study.readers)
    assert [name in found.smaller for name in found.treatments] == [
        name in study.smaller for name in study.treatments
    ]
    assert found.truth_scale == study.truth_scale
    for name in ["truth", "ratings", "clusters", "located", "time", "subgroups"]:
        assert_array_equal(getattr(found, name), getattr(study, name), name)
    for mine, theirs in zip(found.covariates.values(), study.covariates.values(), strict=True):
        assert_array_equal(mine, theirs)


@pytest.mark.parametrize(
    ("format", "strategy"),
    [
        ("labroc", studies(1, 1)),
        ("rockit", studies(readers=1)),
        ("labmrmc", studies(missing=False)),
        ("imrmc", studies(smaller=False, names=[name for name in NAMES if name != "truth"])),
        ("csv", studies()),
        ("csv", studies(readers=1)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@given(data=st.data())
def test_write_then_read(format, strategy, data):
    study = data.draw(strategy)
    found = again(study, format)
    assert found.source.format == format
    assert_same(found, study)


@given(studies(), st.integers(0, 2**16))
def test_csv_keeps_everything_about_a_case(study, seed):
    rng, count = np.random.default_rng(seed), len(study.truth)
    truth = np.where(np.arange(count) == 1, np.nan, study.truth)
    truth[[0, -1]] = 0, 1
    extras = {
        "truth": truth,
        "clusters": np.unique(rng.integers(3, size=count), return_inverse=True)[1],
        "time": rng.exponential(size=count),
        "subgroups": rng.choice(["north", "=south"], count),
        "covariates": {"rating": rng.normal(size=count), "CT": rng.choice(["f", "m"], count)},
    }
    study = replace(study, **{name: value for name, value in extras.items() if rng.random() < 0.6})
    if rng.random() < 0.4:
        found = (rng.random(study.ratings.shape) < 0.5) & study.read & (study.truth == 1)
        study = replace(study, located=found, time=None)
    assert_same(again(study, "csv"), study)


@pytest.mark.parametrize("name", examples.DESCRIPTIONS)
def test_every_example_reads_and_survives_csv(name):
    study = rocktui.read(examples.paths()[name])
    if name.endswith(".lrc"):
        study = replace(study, cases=None)
    assert_same(again(study, "csv"), study)


def test_marks_survive_csv_with_unread_cases_and_a_reader_who_marked_nothing(read):
    text = examples.paths()["marks.csv"].read_text() + "mark,R5,Aided,1,,,\n"
    study = read(text + "unread,R5,Unaided,70,,,\n")
    found = again(study, "csv")
    assert_same(found, study)
    for mine, theirs in zip(found.marks, study.marks, strict=True):
        assert_allclose(mine, theirs, rtol=1e-15)


@pytest.mark.parametrize(
    ("name", "format", "lost"),
    [
        ("markers.csv", "labroc", "3 treatments"),
        ("readers.lrc", "rockit", "5 readers"),
        ("partly-paired.rockit", "labmrmc", "unread cases"),
        ("clustered.csv", "rockit", "clusters"),
        ("marks.csv", "imrmc", "marks"),
        ("located.csv", "labroc", "located"),
        ("unverified.csv", "labroc", "unverified"),
        ("follow-up.csv", "rockit", "follow-up"),
        ("ordinal.csv", "rockit", "ordinal"),
        ("markers.csv", "parquet", "cannot be written"),
    ],
)
def test_loss_is_refused(name, format, lost):
    with pytest.raises(InputError, match=lost):
        formats.encode(rocktui.read(examples.paths()[name]), format)


def test_directions_and_names_that_would_change_are_refused():
    ratings = np.arange(8.0).reshape(4, 1, 2)
    for format, keywords in [
        ("imrmc", {"smaller": "1"}),
        ("imrmc", {"readers": ["-1", "2"]}),
        ("csv", {"readers": ["a", "A"]}),
        ("labmrmc", {"treatments": ['5" film']}),
    ]:
        with pytest.raises(InputError):
            formats.encode(Study.from_arrays([0, 0, 1, 1], ratings, **keywords), format)


def test_no_cell_is_a_formula():
    study = Study.from_arrays([0, 0, 1], {"=1+1": [1, 2, 3], "@x": [-1, 2, 3]})
    assert formats.encode(study, "csv").decode().splitlines()[:2] == ["truth,'=1+1,'@x", "0,1,-1"]


def test_write_goes_by_the_suffix_and_keeps_an_existing_file(tmp_path):
    study, path = rocktui.read(examples.paths()["readers.lrc"]), tmp_path / "copy.LRC.gz"
    formats.write(study, path)
    assert path.read_bytes()[:2] == b"\x1f\x8b"
    assert rocktui.read(path).cases.tolist() == study.cases.tolist()
    for target in [path, tmp_path / "copy.doc"]:
        with pytest.raises(InputError):
            formats.write(study, target)
    assert list(tmp_path.iterdir()) == [path]
