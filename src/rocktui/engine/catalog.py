"""Every model, index and uncertainty method, by name. Adding one takes a line here.

Targets load on first use, so listing the names costs no import of NumPy.
"""

from importlib import import_module
from typing import Any, NamedTuple


class Entry(NamedTuple):
    """`target` is `module:name` within the engine."""

    title: str
    help: str
    target: str
    approach: str = ""
    """For a model: non-parametric, semi-parametric or parametric."""
    arguments: str = ""
    """For an index: its arguments as the option spells them, such as `LO:HI`."""
    example: str = ""
    """For an index: starting values of its arguments."""

    def load(self) -> Any:
        module, name = self.target.split(":")
        return getattr(import_module(f"rocktui.engine.{module}"), name)


# fmt: off
MODELS = {
    "empirical": Entry("Empirical", "Joins the observed operating points; assumes nothing about their shape.", "curves.empirical:Empirical", "non-parametric"),
    "binormal": Entry("Conventional binormal", "Two normal distributions after some monotone transform (CvBM, LABROC4). Can hook under the diagonal.", "curves.binormal:Binormal", "semi-parametric"),
    "proper": Entry("Proper binormal", "The binormal likelihood ratio as decision variable (PROPROC). Always concave.", "curves.proper:Proper", "semi-parametric"),
    "normal": Entry("Normal", "Takes the ratings themselves to be normal in each class.", "curves.normal:Normal", "parametric"),
    "contaminated": Entry("Contaminated binormal", "Some lesions are invisible and rate as negatives do. Always concave.", "curves.contaminated:Contaminated", "semi-parametric"),
    "bigamma": Entry("Bigamma", "Two gamma distributions of one shape after some monotone transform. Always concave.", "curves.bigamma:Bigamma", "semi-parametric"),
    "bayesian": Entry("Bayesian binormal", "The binormal model for rating data with weak priors. Usable on degenerate tables.", "curves.bayesian:Bayesian", "semi-parametric"),
    "swensson": Entry("Swensson's LROC", "Fits the ratings and the localizations together.", "curves.swensson:Swensson", "semi-parametric"),
}

INDICES = {
    "auc": Entry("Area under the curve", "The chance that a positive case is rated above a negative one.", "indices:auc"),
    "pauc-fpf": Entry("Partial area over FPF", "The area under the curve between two FPFs.", "indices:pauc_fpf", "", "LO:HI", "0:0.15"),
    "pauc-tpf": Entry("Partial area over TPF", "The area right of the curve between two TPFs.", "indices:pauc_tpf", "", "LO:HI", "0.85:1"),
    "tpf-at-fpf": Entry("TPF at an FPF", "Sensitivity where specificity is 1 − F.", "indices:tpf_at_fpf", "", "F", "0.15"),
    "fpf-at-tpf": Entry("FPF at a TPF", "One minus specificity where sensitivity is T.", "indices:fpf_at_tpf", "", "T", "0.85"),
    "utility": Entry("Utility", "The largest TPF − SLOPE × FPF on the curve; slope 1 gives Youden's index.", "indices:utility", "", "SLOPE", "1"),
    "sensitivity": Entry("Sensitivity at a cutoff", "The share of positive cases rated at or beyond the cutoff.", "indices:sensitivity", "", "CUTOFF", "1"),
    "specificity": Entry("Specificity at a cutoff", "The share of negative cases rated short of the cutoff.", "indices:specificity", "", "CUTOFF", "1"),
    "hand-till": Entry("Hand and Till's area", "The mean area over all pairs of several unordered classes.", "truths.classes:hand_till"),
    "wafroc": Entry("Weighted AFROC area", "Lesions against the highest false mark of negative cases; each case counts equally.", "localization:wafroc"),
    "afroc": Entry("AFROC area", "Lesions against the highest false mark of negative cases; each lesion counts equally.", "localization:afroc"),
    "froc-at": Entry("Lesion sensitivity at false marks", "The share of lesions found at N false marks per image.", "localization:froc_at", "", "N", "1"),
    "froc-mean": Entry("Mean lesion sensitivity", "The mean of froc-at over several rates, as detection challenges report it.", "localization:froc_mean", "", "N:…", "0.125:0.25:0.5:1:2:4:8"),
    "lroc-area": Entry("LROC area", "The chance that a positive case is located and rated above a negative one.", "localization:lroc_area"),
    "pcl-at-fpf": Entry("Correct localization at an FPF", "The share of positive cases both called and located where FPF is F.", "localization:pcl_at_fpf", "", "F", "0.15"),
}

UNCERTAINTIES = {
    "delong": Entry("DeLong", "From each case's placement; Zhou-Gatsonis when partly paired, Obuchowski's when clustered.", "covariance.delong:DeLong"),
    "gallas": Entry("Gallas", "The unbiased moment estimate for an empirical area.", "covariance.gallas:Gallas"),
    "hanley-mcneil": Entry("Hanley-McNeil", "From the area and the class sizes alone, for unpaired curves.", "covariance.hanley:HanleyMcNeil"),
    "information": Entry("Information matrix", "From each fit's own likelihood, by the delta method.", "covariance.information:Information"),
    "rockit": Entry("ROCKIT", "From a bivariate binormal fit of two paired or partly paired treatments.", "covariance.rockit:Rockit"),
    "jackknife": Entry("Jackknife", "Leaves out each case, or each cluster, in turn.", "covariance.jackknife:Jackknife"),
    "bootstrap": Entry("Bootstrap", "Resamples cases within class, or whole clusters.", "covariance.bootstrap:Bootstrap"),
    "none": Entry("None", "Estimates alone, without errors or tests.", "covariance.method:Method"),
}
# fmt: on
