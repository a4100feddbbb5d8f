"""The cutoff explorer, a tab of the Results screen."""

from rocktui.tui.cutoffs.tab import CutoffsTab

__all__ = ["CutoffsTab"]
