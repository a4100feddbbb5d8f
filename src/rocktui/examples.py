"""The example files: installed beside the package, or in the checkout of an editable install."""

from pathlib import Path

DESCRIPTIONS = {
    "ratings.labroc": "one test, five categories",
    "partly-paired.rockit": "three tests, some cases not read in all",
    "readers.lrc": "a reader study: two treatments, five readers",
    "markers.csv": "three continuous markers, paired",
    "clustered.csv": "several vessels a patient (--cluster patient)",
    "marks.csv": "free-response marks by four readers",
    "located.csv": "LROC: ratings, and whether the lesion was found",
    "unverified.csv": "some cases have no truth (--unverified correct)",
    "follow-up.csv": "censored follow-up (--truth event --time years --horizon 3)",
    "ordinal.csv": "a graded truth (--truth-scale ordinal)",
    "continuous-truth.csv": "a measured truth (--truth-scale continuous)",
    "classes.csv": "three classes (--truth-scale nominal)",
    "covariates.csv": "a site and an age (--score marker --subgroup site, or --covariate age)",
}
"""All are simulated."""


def paths() -> dict[str, Path]:
    """Each example's path, by its file name."""
    package = Path(__file__).resolve().parent
    installed = package / "example_files"
    folder = installed if installed.is_dir() else package.parents[1] / "examples"
    return {name: folder / name for name in DESCRIPTIONS if (folder / name).is_file()}
