"""Seeded damage to valid files gives a study or an InputError, and nothing else."""

import csv
import io
import random
import zipfile

import polars
import pytest

import rocktui
from rocktui import examples, formats
from rocktui.engine.reading import Reading
from rocktui.formats import delimited

PIECES = [
    *b',;\t "\n\r*#-.0e%\0\xff',
    b"NA",
    b"inf",
    b"1e999",
    b"9" * 30,
    b"truth",
    b"\xe2\x80\x9c",
]
OPTIONS = [
    *[{}] * 12,
    *({"format": name} for name in ["labroc", "rockit", "labmrmc", "imrmc", "jafroc", "csv"]),
    *({"layout": name} for name in ["rows", "grouped", "counts"]),
    *({"truth_scale": name} for name in ["ordinal", "continuous", "nominal"]),
    *({name: "case"} for name in ["cluster", "subgroup", "covariates", "count", "ignore"]),
    *({name: "rating"} for name in ["reader", "located", "time", "truth", "case"]),
    {"decimal": "comma"},
    {"header_row": 0},
    {"separator": "space"},
    {"missing_values": ["0", "1"]},
    {"order": "a,1"},
    {"positive": "1"},
    {"paired": True},
]
TYPED = {
    "grouped": b"A - no;A - yes;B - no;B - yes\n1,5;2;3;4\n2;3;4;5,5\n3;4;;\n",
    "counts": b"rating,negative,positive\n1,9,1\n2,5,3\n3,0,8\nTotal,14,12\n",
    "long": b"reader,treatment,case,truth,rating\na,x,1,0,1\na,x,2,1,2\nb,x,1,0,3\nb,y,2,1,4\n",
    "marks": b"kind,case,lesion,rating\ntruth,1,0,\ntruth,2,1,\nmark,2,1,3\nmark,1,0,1\n",
    "imrmc": b"N0:1\nBEGIN DATA:\n-1,1,truth,0\n-1,2,truth,1\n1,1,A,0.5\n1,2,A,2\n",
    "labmrmc": b'Title\n1\n"A" "B"\nL S\n1 2 a\n*\n3 4 b\n*\n2\n1 # a\n*\n5 6 b\n*\n#\n',
}


def mutated(data, rng):
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(min(len(data), rng.choice([80, len(data)])) + 1)
        piece = rng.choice(PIECES)
        piece = bytes([piece]) if isinstance(piece, int) else piece
        lines = data.split(b"\n")
        line = rng.randrange(len(lines))
        data = rng.choice(
            [
                data[:at],
                data[:at] + piece + data[at:],
                data[:at] + piece + data[at + 1 :],
                data[:at] + data[at + rng.randint(1, 9) :],
                b"\n".join(lines[:line] + lines[line + 1 :]),
                b"\n".join([*lines[:line], rng.choice(lines), *lines[line:]]),
            ]
        )
    return data


def outcome(data, options):
    try:
        loaded = formats.Loaded("mutant", data, Reading(**options))
        loaded.preview()
        study = loaded.study()
    except rocktui.InputError as error:
        assert error.remedy and error.place.startswith("mutant")
        return "refused"
    assert study.read.any(axis=(0, 1)).all()
    assert dict(study.source.account)["cases analysed"] == len(study.truth)
    return "read"


@pytest.mark.parametrize("name", [*TYPED, *examples.DESCRIPTIONS])
def test_text(name, monkeypatch):
    data = TYPED.get(name) or examples.paths()[name].read_bytes()
    rng, seen = random.Random(name), set()
    for block in [delimited.BLOCK, len(data) // 3] * (100 if name in TYPED else 15):
        monkeypatch.setattr(delimited, "BLOCK", block)
        seen.add(outcome(mutated(data, rng), rng.choice(OPTIONS)))
    assert "refused" in seen and outcome(data, {}) == "read"


def test_workbooks(workbook):
    rng = random.Random(1)
    head = ["ReaderID", "ModalityID", "CaseID", "LesionID", "Rating"]
    books = [
        workbook(Data=list(csv.reader(io.StringIO(TYPED["long"].decode())))),
        workbook(
            Truth=[["CaseID", "LesionID", "Weight"], [1, 0, 0], [2, 1, 1]],
            TP=[head, [1, 1, 2, 1, 3]],
            FP=[head, [1, 1, 1, 0, 3], [1, 1, 2, 0, 3]],
        ),
    ]
    seen = set()
    for book in books * 100:
        packed = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(book)) as old, zipfile.ZipFile(packed, "w") as new:
            victim = rng.choice([name for name in old.namelist() if name.startswith("xl/")])
            for name in old.namelist():
                part = old.read(name)
                if name == victim:
                    part = mutated(part.replace(b"<c ", b"\n<c "), rng)
                new.writestr(name, part)
        seen |= {outcome(packed.getvalue(), {}), outcome(mutated(book, rng), {})}
    assert seen == {"read", "refused"}


def test_parquet():
    rng, data = random.Random(1), io.BytesIO()
    polars.read_csv(TYPED["long"]).write_parquet(data)
    assert outcome(data.getvalue(), {}) == "read"
    assert "refused" in {outcome(mutated(data.getvalue(), rng), {}) for _ in range(20)}
