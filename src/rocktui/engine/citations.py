"""The sources of the methods. A result's `methods` cite them by these labels."""

CITATIONS = {
    "DeLong 1988": "DeLong ER, DeLong DM, Clarke-Pearson DL. Biometrics 1988;44:837-845.",
    "Dorfman 1992": "Dorfman DD, Berbaum KS, Metz CE. Invest Radiol 1992;27:723-731.",
    "Efron 1993": "Efron B, Tibshirani R. An Introduction to the Bootstrap. Chapman & Hall, 1993.",
    "Gallas 2006": "Gallas BD. Acad Radiol 2006;13:353-362.",
    "Hanley 1982": "Hanley JA, McNeil BJ. Radiology 1982;143:29-36.",
    "Hillis 2007": "Hillis SL. Stat Med 2007;26:596-619.",
    "Hillis 2014": "Hillis SL. Stat Med 2014;33:330-360.",
    "Metz 1998a": "Metz CE, Herman BA, Shen JH. Stat Med 1998;17:1033-1053.",
    "Metz 1998b": "Metz CE, Herman BA, Roe CA. Med Decis Making 1998;18:110-121.",
    "Metz 1999": "Metz CE, Pan X. J Math Psychol 1999;43:1-33.",
    "Newcombe 2006": "Newcombe RG. Stat Med 2006;25:559-573.",
    "Obuchowski 1995": "Obuchowski NA, Rockette HE. Commun Stat Simul Comput 1995;24:285-308.",
    "Obuchowski 1997": "Obuchowski NA. Biometrics 1997;53:567-578.",
    "Pesce 2007": "Pesce LL, Metz CE. Acad Radiol 2007;14:814-829.",
    "Zhou 1996": "Zhou XH, Gatsonis CA. Stat Med 1996;15:1687-1693.",
}
