"""Files as release 0.1.0 writes them. Users keep these, so add to the texts and never edit one."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

NAN = np.nan
TWO = {
    "treatments": ["CT", "=T4"],
    "smaller": frozenset(["=T4"]),
    "ratings": [[[1.5, 2, 2, 4]], [[9, NAN, 3, 1]]],
}
PANEL = {
    "truth": [0, 1],
    "treatments": ["CT", "MRI scan"],
    "readers": ["A", "B"],
    "ratings": [[[0, 4], [1, 5]], [[2, 6], [3, 7]]],
}
STORED = {
    "labroc": (
        "ROC study\nLarge\n1.5\n2\n*\n2\n4\n*\n",
        {"truth": [0, 0, 1, 1], "ratings": [[[1.5, 2, 2, 4]]]},
    ),
    "rockit": (
        'ROC study\n"CT" "=T4"\nLarge Small\n1.5 9\n2 #\n*\n2 3\n4 1\n*\n',
        TWO | {"truth": [0, 0, 1, 1]},
    ),
    "labmrmc": (
        'ROC study\nA\n"CT" "MRI scan"\nLarge Large\n0 2\n*\n4 6\n*\nB\n1 3\n*\n5 7\n*\n#\n',
        PANEL,
    ),
    "imrmc": (
        "ROC study\nN0:1\nN1:1\nNR:2\nNM:2\nBEGIN DATA:\n-1,1,truth,0\n-1,2,truth,1\n"
        "A,1,CT,0\nA,2,CT,4\nA,1,MRI scan,2\nA,2,MRI scan,6\n"
        "B,1,CT,1\nB,2,CT,5\nB,1,MRI scan,3\nB,2,MRI scan,7\n",
        PANEL,
    ),
    "long": (
        "reader,treatment,case,truth,rating\n"
        "A,CT,1,0,0\nA,CT,2,1,4\nA,MRI scan,1,0,2\nA,MRI scan,2,1,6\n"
        "B,CT,1,0,1\nB,CT,2,1,5\nB,MRI scan,1,0,3\nB,MRI scan,2,1,7\n",
        PANEL,
    ),
    "wide": (
        "# rocktui: --cluster cluster --smaller =T4 --time time --subgroup subgroup "
        "--covariate age\ntruth,CT,'=T4,cluster,time,subgroup,age\n"
        "0,1.5,9,1,1,n,50\n,2,,1,2,s,61\n1,2,3,2,3,n,47\n1,4,1,3,4,s,70\n",
        TWO
        | {
            "truth": [0, NAN, 1, 1],
            "clusters": [0, 0, 1, 2],
            "time": [1, 2, 3, 4],
            "subgroups": list("nsns"),
            "covariates": {"age": [50, 61, 47, 70]},
        },
    ),
    "ordinal": (
        "# rocktui: --truth-scale ordinal\ntruth,1\n0,1.5\n1,2\n2,2\n2,4\n",
        {"truth": [0, 1, 2, 2], "truth_scale": "ordinal", "ratings": [[[1.5, 2, 2, 4]]]},
    ),
}


@pytest.mark.parametrize(("text", "expected"), STORED.values(), ids=STORED)
def test_a_stored_study_opens_whole(read, text, expected):
    study = read(text)
    for name, value in expected.items():
        if name == "covariates":
            assert {key: list(column) for key, column in study.covariates.items()} == value
        else:
            assert_array_equal(getattr(study, name), value, name)
