"""The Plan screen."""

from rocktui.tui.plan.plans import Plans
from rocktui.tui.plan.screen import PlanScreen

__all__ = ["PlanScreen", "Plans"]
