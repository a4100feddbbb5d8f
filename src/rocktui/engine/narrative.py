"""The sentences of a methods paragraph that describe the design and the inference."""

from collections.abc import Collection

from rocktui.engine.catalog import MODELS
from rocktui.engine.design import Layout
from rocktui.engine.settings import Settings

_MRMC = {
    "or": "Obuchowski-Rockette method (Obuchowski 1995; Hillis 2007; Hillis 2014)",
    "dbm": "Dorfman-Berbaum-Metz method (Dorfman 1992; Hillis 2007)",
    "gallas": "one-shot method (Gallas 2006)",
}
_RANDOM = {"neither": "readers and cases", "readers": "cases", "cases": "readers"}
_INTERVALS = {
    "auto": "Wald intervals on the probit scale with t quantiles, widened for few cases",
    "logit": "Wald intervals on the logit scale",
    "wald": "Wald intervals",
}
_DELETION = {
    "keep": "",
    "pairwise": "Each difference rests on the readings made under both of its treatments.",
    "casewise": "Only cases with every reading were analysed.",
}


def errors(sentence: str, method: str, picks: dict[str, str]) -> str:
    """A method's sentence, which names its indices unless it was picked for them all."""
    own = [index for index, name in picks.items() if name == method]
    if len(own) == len(picks) or not sentence:
        return sentence
    return f"For {' and '.join(own)}, {sentence[0].lower()}{sentence[1:]}"


def inference(
    layout: Layout, settings: Settings, design: str, tables: Collection[str]
) -> list[str]:
    """Of what was done, given the names of the tables that came of it."""
    auto, model = settings.interval == "auto", MODELS[settings.model].load()
    errors, readers = settings.uncertainty != "none", "means" in tables
    compared = errors and ("differences" in tables or "contrasts" in tables)
    adjustment = {"holm-sidak": "Holm-Šidák", "bonferroni": "Bonferroni"}.get(settings.adjust)
    sentences = [
        (len(layout) > 1 and not settings.unpaired, f"The design is {design}."),
        (settings.unpaired, "The treatments were analysed as unpaired, ignoring any shared cases."),
        (True, _DELETION[settings.missing]),
        (
            settings.categories is not None,
            f"Ratings were merged into at most {settings.categories} categories by LABROC5 "
            "(Metz 1998a).",
        ),
        (
            settings.fill_empty is not None,
            f"Any degenerate table had {settings.fill_empty} added to its empty cells "
            "(Dorfman 1995).",
        ),
        (readers, f"The {_MRMC[settings.mrmc]} takes {_RANDOM[settings.fixed]} as random."),
        (
            readers and auto and settings.mrmc != "gallas" and settings.fixed != "cases",
            "Its degrees of freedom are reduced for the finite number of cases and for very few "
            "readers.",
        ),
        (
            settings.standalone is not None,
            f"Reader {settings.standalone} stands alone against the mean of the others.",
        ),
        (
            errors and not model.posterior,
            f"The {settings.level * 100:g}% intervals of estimates are "
            f"{_INTERVALS[settings.interval]}.",
        ),
        (
            errors and auto and model.concave and not readers,
            "Areas are tested against chance by the empirical area (DeLong 1988).",
        ),
        (
            compared and not readers,
            "Differences have "
            + (
                "t intervals and tests on Satterthwaite's df." if auto else "z intervals and tests."
            ),
        ),
        (
            compared and adjustment and len(layout.treatments) > 2,
            f"Adjusted p values of pairwise differences are {adjustment}.",
        ),
        (
            compared and settings.margin is not None,
            f"Non-inferiority is tested one-sided, with a margin of {settings.margin}.",
        ),
    ]
    return [sentence for applies, sentence in sentences if applies and sentence]
