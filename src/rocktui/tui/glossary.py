"""The field's words, as the screens use them. docs/glossary.md holds the same text."""

GLOSSARY = {
    "AFROC": "A curve of the share of lesions found against the share of negative cases with a "
    "false mark. The weighted form lets each positive case count once, however many lesions it "
    "has.",
    "AUC": "The area under the ROC curve: the chance that a positive case is rated more "
    "suspicious than a negative one, with ties counting half. Guessing gives 0.5 and a perfect "
    "test 1.",
    "Binormal model": "The assumption that some monotone transform makes the ratings normal in "
    "both classes. Its curve is a straight line on normal-deviate axes, with intercept a and "
    "slope b.",
    "Bootstrap": "Errors from repeating the analysis on many samples drawn, with replacement, "
    "from the cases at hand.",
    "Case": "One patient, image or specimen, with one truth.",
    "Cluster": "Cases that are not independent, such as the lesions or eyes of one patient.",
    "Confidence band": "The confidence intervals of a curve's points, joined. Each interval holds "
    "for its own point; the band does not hold for the whole curve at once.",
    "Cutoff": "The rating at or beyond which a case is called positive. Each cutoff gives one "
    "operating point.",
    "Degenerate data": "Ratings that horizontal and vertical segments fit exactly, so that a "
    "model has no finite best fit. It is common with few cases or few categories.",
    "Direction": "Whether larger or smaller ratings mean positive. It follows from what the test "
    "measures. Choosing it after seeing the area biases the area upward.",
    "Empirical curve": "The operating points of all cutoffs, joined by straight lines.",
    "Fixed and random": "A conclusion holds for new readers, or new cases, only if they are "
    "treated as random. Treated as fixed, it is about the very ones in the study.",
    "FPF": "The false-positive fraction: the share of negative cases called positive. It is 1 − "
    "specificity.",
    "FROC": "A curve of the share of lesions found against the mean number of false marks per "
    "image.",
    "Hook": "A stretch of a fitted binormal curve that dips under the diagonal. A proper model "
    "cannot hook.",
    "Index": "One number that sums up a curve, such as its area or its TPF at a stated FPF. "
    "Choose it, and its limits, before seeing the results.",
    "Jackknife": "Errors from repeating the analysis with each case left out in turn.",
    "Likelihood ratio": "How many times more common a result is in positive cases than in "
    "negative ones. It multiplies the odds of disease.",
    "LROC": "A curve of the share of positive cases both called and correctly located against FPF.",
    "Non-inferiority": "The claim that one treatment falls short of another by less than a margin "
    "that was stated beforehand.",
    "Operating point": "The FPF and TPF at one cutoff.",
    "Paired": "Treatments are paired when they were applied to the same cases, partly paired when "
    "they share only some, and unpaired when they share none.",
    "Partial area": "The area over a stated range of FPF, or to the right of the curve over a "
    "stated range of TPF.",
    "Predictive value": "The chance that a positive call (PPV) or a negative call (NPV) is right. "
    "It depends on how common the disease is.",
    "Proper model": "A model whose curve is concave, as an ideal observer's is.",
    "Rating": "A reader's or a test's measure of how suspicious a case is. Only the order of "
    "ratings matters, except to the normal model.",
    "Reader": "A person or an algorithm that rates cases.",
    "Reader study": "A study with several readers (MRMC). Its errors allow for both the readers "
    "and the cases being samples.",
    "ROC curve": "TPF against FPF as the cutoff moves from the strictest to the most lenient.",
    "TPF": "The true-positive fraction, or sensitivity: the share of positive cases called "
    "positive.",
    "Treatment": "A test, modality, marker or reading condition whose accuracy is measured.",
    "Truth": "What a case really is, by a reference standard: negative or positive.",
    "Truth-state run": "Neighbouring ratings that all belong to one class. Merging each run into "
    "a category leaves a maximum-likelihood fit unchanged.",
    "Verification bias": "The distortion that arises when the test's own result decides which "
    "cases get the reference standard.",
    "Youden's index": "Sensitivity + specificity − 1: an operating point's height above the "
    "diagonal.",
}
