"""Words for the names of tables, columns and indices. A name not listed is shown as it is spelt."""

from rocktui.engine.catalog import INDICES

TITLES = {
    "account": "Cases and readings",
    "anova": "Analysis of variance",
    "best": "Best cutoffs",
    "boxes": "Ratings by class",
    "components": "Variance components",
    "directions": "Direction of the ratings",
    "empirical": "Empirical points",
    "fitted": "Fitted points",
    "averaged": "Reader-averaged points",
    "formulas": "The same plan under each variance formula",
    "tradeoff": "Readers against cases",
    "costs": "Best cutoff by cost ratio",
    "paired": "Paired comparisons",
    "measures": "Measures at the cutoff",
    "summary": "Curves",
    "means": "Means over readers",
    "models": "Models compared",
    "pairing": "Cases read in both treatments",
    "reader_differences": "Differences within each reader",
    "reader_tests": "Tests between readers",
    "readings": "Who read what",
    "size": "Sample size",
}
HEADINGS = {
    **{name: name for name in ["a", "b", "c", "d_a", "df", "df1", "df2", "p", "mu", "alpha"]},
    "p_adjusted": "p adj.",
    "p_noninferior": "p non-inferior",
    "log_likelihood": "Log-lik.",
    "lr_positive": "LR+",
    "lr_negative": "LR-",
    "lower_quartile": "Q1",
    "upper_quartile": "Q3",
    "minimum": "Min",
    "maximum": "Max",
    "chi2": "χ²",
    "chi2_df": "df",
    "chi2_p": "p of fit",
    "pretest": "Pre-test",
    "cost_ratio_to": "to",
    "r_hat": "R-hat",
    "ess": "Effective draws",
    "mcclish": "McClish",
    "r_negatives": "r negatives",
    "r_positives": "r positives",
}
_CAPITALS = {
    "auc",
    "roc",
    "se",
    "tp",
    "fp",
    "tn",
    "fn",
    "ppv",
    "npv",
    "fpf",
    "tpf",
    "fnf",
    "aic",
    "ms",
    "ss",
}


def heading(column: str) -> str:
    if column in HEADINGS:
        return HEADINGS[column]
    if column.startswith("se_"):
        return f"SE {column[3:]}"
    words = " ".join(word.upper() if word in _CAPITALS else word for word in column.split("_"))
    return words if words.startswith("p ") else words[:1].upper() + words[1:]


def title(table: str) -> str:
    return TITLES.get(table) or heading(table)


def index_title(index: str) -> str:
    """An index in words, followed by its spelling where that holds its arguments."""
    if (plain := index.removeprefix("adjusted-")) != index:
        return f"{index_title(plain)}, adjusted for covariates"
    name, _, arguments = index.partition(":")
    if name not in INDICES:
        return heading(index.replace("-", "_")) if not arguments else index
    return f"{INDICES[name].title} ({index})" if arguments else INDICES[name].title
