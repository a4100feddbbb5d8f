"""One way in to every kind of plan."""

from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any

from rocktui.engine.arrays import Progress, silent
from rocktui.engine.errors import InputError, listing
from rocktui.engine.planning.plans import PLANS, CurvePlan, Plan, ReaderPlan, SimulatedPlan
from rocktui.engine.result import Result
from rocktui.engine.study import Study

if TYPE_CHECKING:
    from rocktui.engine.planning.power import Maker


def size(
    plan: str | Plan,
    /,
    *,
    pilot: Study | None = None,
    executor: Executor | None = None,
    generator: "Maker | None" = None,
    progress: Progress = silent,
    **keywords: Any,
) -> Result:
    """Sample size or power, as `rocktui size PLAN` gives it; keywords are that command's options.

    `plan` is `auc`, `pauc`, `sensitivity`, `readers` or `simulated`. A `readers` plan may have a
    `pilot`. A `simulated` one may have an `executor` to run its trials, and a `generator` that
    makes each study from a NumPy random generator. Raising from `progress` cancels.
    """
    if isinstance(plan, Plan):
        plan = type(plan).of(plan, **keywords)
    elif plan in PLANS:
        plan = PLANS[plan].of(**keywords)
    else:
        raise InputError(f"There is no plan {plan!r}.", f"Choose from {listing(PLANS)}.")
    if pilot is not None and not (isinstance(plan, ReaderPlan) and isinstance(pilot, Study)):
        raise InputError("A pilot is a study, for a readers plan.", "Make one with rocktui.read.")
    if isinstance(plan, SimulatedPlan):
        from rocktui.engine.planning.power import plan_by_simulation

        return plan_by_simulation(plan, progress, executor, generator)
    if executor or generator:
        raise InputError("An executor or generator is for a simulated plan.", "Leave it out.")
    if isinstance(plan, CurvePlan):
        from rocktui.engine.planning.curves import plan_curves

        return plan_curves(plan)
    from rocktui.engine.planning.components import components
    from rocktui.engine.planning.readers import plan_readers

    assert isinstance(plan, ReaderPlan)
    return plan_readers(plan, components(plan, pilot, progress), pilot)
