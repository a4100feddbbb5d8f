"""The sources of the methods. A result's `methods` cite them by these labels."""

CITATIONS = {
    "Alonzo 2002": "Alonzo TA, Pepe MS. Distribution-free ROC analysis using binary regression "
    "techniques. Biostatistics 2002;3:421-432.",
    "Alonzo 2005": "Alonzo TA, Pepe MS. Assessing accuracy of a continuous screening test in the "
    "presence of verification bias. J R Stat Soc C 2005;54:173-190.",
    "Banerjee 2001": "Banerjee M, Wellner JA. Likelihood ratio tests for monotone functions. "
    "Ann Stat 2001;29:1699-1731.",
    "Bonett 2012": "Bonett DG, Price RM. Adjusted Wald confidence interval for a difference of "
    "binomial proportions based on paired data. J Educ Behav Stat 2012;37:479-488.",
    "Clopper 1934": "Clopper CJ, Pearson ES. The use of confidence or fiducial limits illustrated "
    "in the case of the binomial. Biometrika 1934;26:404-413.",
    "DeLong 1988": "DeLong ER, DeLong DM, Clarke-Pearson DL. Comparing the areas under two or more "
    "correlated receiver operating characteristic curves: a nonparametric approach. Biometrics "
    "1988;44:837-845.",
    "Donner 2012": "Donner A, Zou GY. Closed-form confidence intervals for functions of the normal "
    "mean and standard deviation. Stat Methods Med Res 2012;21:347-359.",
    "Dorfman 1992": "Dorfman DD, Berbaum KS, Metz CE. Receiver operating characteristic rating "
    "analysis: generalization to the population of readers and patients with the jackknife method. "
    "Invest Radiol 1992;27:723-731.",
    "Dorfman 1995": "Dorfman DD, Berbaum KS. Degeneracy and discrete receiver operating "
    "characteristic rating data. Acad Radiol 1995;2:907-915.",
    "Dorfman 1997": "Dorfman DD, Berbaum KS, Metz CE, et al. Proper receiver operating "
    "characteristic analysis: the bigamma model. Acad Radiol 1997;4:138-149.",
    "Dorfman 2000": "Dorfman DD, Berbaum KS. A contaminated binormal model for ROC data. Part II: "
    "a formal model. Acad Radiol 2000;7:427-437.",
    "Efron 1993": "Efron B, Tibshirani R. An Introduction to the Bootstrap. Chapman & Hall, 1993.",
    "Gallas 2006": "Gallas BD. One-shot estimate of MRMC variance: AUC. Acad Radiol "
    "2006;13:353-362.",
    "Hand 2001": "Hand DJ, Till RJ. A simple generalisation of the area under the ROC curve for "
    "multiple class classification problems. Mach Learn 2001;45:171-186.",
    "Hanley 1982": "Hanley JA, McNeil BJ. The meaning and use of the area under a receiver "
    "operating characteristic (ROC) curve. Radiology 1982;143:29-36.",
    "Hillis 2007": "Hillis SL. A comparison of denominator degrees of freedom methods for multiple "
    "observer ROC analysis. Stat Med 2007;26:596-619.",
    "Hillis 2011": "Hillis SL, Obuchowski NA, Berbaum KS. Power estimation for multireader ROC "
    "methods: an updated and unified approach. Acad Radiol 2011;18:129-142.",
    "Hillis 2014": "Hillis SL. A marginal-mean ANOVA approach for analyzing multireader multicase "
    "radiological imaging data. Stat Med 2014;33:330-360.",
    "Janes 2009": "Janes H, Pepe MS. Adjusting for covariate effects on classification accuracy "
    "using the covariate-adjusted receiver operating characteristic curve. Biometrika "
    "2009;96:371-382.",
    "Johnson 1999": "Johnson VE, Albert JH. Ordinal Data Modeling. Springer, 1999.",
    "Korn 1998": "Korn EL, Graubard BI. Confidence intervals for proportions with small expected "
    "number of positive counts estimated from survey data. Surv Methodol 1998;24:193-201.",
    "Leisenring 2000": "Leisenring W, Alonzo T, Pepe MS. Comparisons of predictive values of "
    "binary medical diagnostic tests for paired designs. Biometrics 2000;56:345-351.",
    "Metz 1998a": "Metz CE, Herman BA, Shen JH. Maximum likelihood estimation of receiver "
    "operating characteristic (ROC) curves from continuously-distributed data. Stat Med "
    "1998;17:1033-1053.",
    "Metz 1998b": "Metz CE, Herman BA, Roe CA. Statistical comparison of two ROC-curve estimates "
    "obtained from partially-paired datasets. Med Decis Making 1998;18:110-121.",
    "Metz 1999": "Metz CE, Pan X. 'Proper' binormal ROC curves: theory and maximum-likelihood "
    "estimation. J Math Psychol 1999;43:1-33.",
    "Newcombe 2006": "Newcombe RG. Confidence intervals for an effect size measure based on the "
    "Mann-Whitney statistic. Part 2: asymptotic methods and evaluation. Stat Med 2006;25:559-573.",
    "Obuchowski 1994": "Obuchowski NA. Computing sample size for receiver operating characteristic "
    "studies. Invest Radiol 1994;29:238-243.",
    "Obuchowski 1995": "Obuchowski NA, Rockette HE. Hypothesis testing of diagnostic accuracy for "
    "multiple readers and multiple tests: an ANOVA approach with dependent observations. Commun "
    "Stat Simul Comput 1995;24:285-308.",
    "Obuchowski 1997": "Obuchowski NA. Nonparametric analysis of clustered ROC curve data. "
    "Biometrics 1997;53:567-578.",
    "Obuchowski 1997b": "Obuchowski NA, McClish DK. Sample size determination for diagnostic "
    "accuracy studies involving binormal ROC curve indices. Stat Med 1997;16:1529-1542.",
    "Obuchowski 2005": "Obuchowski NA. Estimating and comparing diagnostic tests' accuracy when "
    "the gold standard is not binary. Acad Radiol 2005;12:1198-1204.",
    "Obuchowski 2006": "Obuchowski NA. An ROC-type measure of diagnostic accuracy when the gold "
    "standard is continuous-scale. Stat Med 2006;25:481-493.",
    "Pesce 2007": "Pesce LL, Metz CE. Reliable and computationally efficient maximum-likelihood "
    "estimation of 'proper' binormal ROC curves. Acad Radiol 2007;14:814-829.",
    "Roe 1997": "Roe CA, Metz CE. Dorfman-Berbaum-Metz method for statistical analysis of "
    "multireader, multimodality receiver operating characteristic data: validation with computer "
    "simulation. Acad Radiol 1997;4:298-303.",
    "Swensson 1996": "Swensson RG. Unified measurement of observer performance in detecting and "
    "localizing target objects on images. Med Phys 1996;23:1709-1725.",
    "Uno 2007": "Uno H, Cai T, Tian L, Wei LJ. Evaluating prediction rules for t-year survivors "
    "with censored regression models. J Am Stat Assoc 2007;102:527-537.",
    "Zhou 1996": "Zhou XH, Gatsonis CA. A simple method for comparing correlated ROC curves using "
    "incomplete data. Stat Med 1996;15:1687-1693.",
    "Zweig 1993": "Zweig MH, Campbell G. Receiver-operating characteristic (ROC) plots: a "
    "fundamental evaluation tool in clinical medicine. Clin Chem 1993;39:561-577.",
}
