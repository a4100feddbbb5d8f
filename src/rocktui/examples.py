"""The example files: installed beside the package, or in the checkout of an editable install."""

from pathlib import Path

DESCRIPTIONS = {
    "ratings.labroc": "one test, five categories",
    "partly-paired.rockit": "three tests, some cases not read in all",
    "readers.lrc": "a reader study: two treatments, five readers",
    "markers.csv": "three continuous markers, paired",
    "clustered.csv": "several vessels a patient",
    "marks.csv": "free-response marks by four readers",
    "located.csv": "LROC: ratings, and whether the lesion was found",
    "unverified.csv": "some cases have no truth",
    "follow-up.csv": "censored follow-up",
    "ordinal.csv": "a graded truth",
    "continuous-truth.csv": "a measured truth",
    "classes.csv": "three classes",
    "covariates.csv": "a marker, with a site and an age",
}
"""All are simulated."""


def paths() -> dict[str, Path]:
    """Each example's path, by its file name."""
    package = Path(__file__).resolve().parent
    installed = package / "example_files"
    folder = installed if installed.is_dir() else package.parents[1] / "examples"
    return {name: folder / name for name in DESCRIPTIONS if (folder / name).is_file()}
