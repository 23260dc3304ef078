"""Each target as a line of a table: Cadre's figure, the best peer's on that line, and whether it is met."""
import math

from peer_system import FRAMEWORKS
from score import Score, duration

HEADINGS = ["Measure", "Cadre", "Best peer", "Ratio", "Target", "Met"]
OVERHEADS = {"start_ms": ("Start to first request", "ms", 20), "call_ms": ("Time per model call", "ms", 3),
             "peak_mib": ("Peak memory without the engine", "MiB", 3)}
Line = list[str]


def times_less(measure: str, ours: float, theirs: float, shown: tuple[str, str], wanted: int) -> Line:
    """A ratio against a peer with nothing right says nothing, and so is not counted as met."""
    if not math.isfinite(theirs):
        return [measure, *shown, "–", f"{wanted} times less", "–"]
    ratio = theirs / ours if ours else math.inf
    return [measure, *shown, f"{ratio:.1f}", f"{wanted} times less", "yes" if ratio >= wanted else "no"]


def share(measure: str, part: float, whole: float, percent: int, at_least: bool) -> list[Line]:
    if not whole:
        return []
    met = 100 * part >= percent * whole if at_least else 100 * part < percent * whole
    return [[measure, f"{part / whole:.1%} ({part:,.0f} of {whole:,.0f})", "", "",
             f"{'at least' if at_least else 'under'} {percent}%", "yes" if met else "no"]]


def per_right(measure: str, cadre: Score, peer: Score, wanted: int) -> Line:
    shown = duration(cadre.per_right), f"{duration(peer.per_right)} ({peer.name})"
    return times_less(measure, cadre.per_right, peer.per_right, shown, wanted)


def both_right(cadre: Score, peers: list[Score]) -> list[Line]:
    """Against the peer that comes closest."""
    pairs = [(cadre.on(tasks), peer.on(tasks)) for peer in peers
             if (tasks := cadre.having("right") & peer.having("right"))]
    if not pairs:
        return []
    ours, theirs = min(pairs, key=lambda pair: pair[1].seconds / pair[0].seconds)
    shown = duration(ours.seconds), f"{duration(theirs.seconds)} ({theirs.name})"
    measure = f"Time on the {ours.right} that both get right"
    return [times_less(measure, ours.seconds, theirs.seconds, shown, 3)]


def against_frameworks(cadre: Score, peers: list[Score]) -> list[Line]:
    if not peers:
        return []
    surest = min(peers, key=lambda peer: peer.failures)
    shown = str(cadre.failures), f"{surest.failures} ({surest.name})"
    return [per_right("Time per right answer", cadre, min(peers, key=lambda peer: peer.per_right), 3),
            *both_right(cadre, peers),
            times_less("Tasks not right", cadre.failures, surest.failures, shown, 2)]


def against_script(cadre: Score, script: Score, subject: str) -> list[Line]:
    ours = cadre.on(script.results)
    return [[f"Right, {subject}", ours.tally(), f"{script.tally()} ({script.name})", "", "more",
             "yes" if ours.right > script.right else "no"],
            per_right(f"Time per right answer, {subject}", ours, script, 2)] if script.results else []


def own(cadre: Score, sales: Score, dabench: Score) -> list[Line]:
    """A call that the cap cut short is not in the journal, so such tasks are left out of the time's share."""
    ended = cadre.on(set(cadre.results) - cadre.having("capped"))
    outside = max(0, ended.seconds - ended.total("engine_seconds"))
    return [*share("Sales tasks right", sales.right, len(sales.results), 90, True),
            *share("DABench questions right", dabench.right, len(dabench.results), 70, True),
            *share("Wrong results marked done", len(cadre.having("WRONG")), len(cadre.results), 5, False),
            *share("Tool calls valid at the first try", cadre.total("valid_first_tries"),
                   cadre.total("first_tries"), 99, True),
            *share("Prompt tokens computed twice in a turn", cadre.total("computed_twice"),
                   cadre.total("computed"), 5, False),
            *share("Seconds outside the engine", outside, ended.seconds, 2, False)]


def overhead(medians: dict[str, dict[str, float]]) -> list[Line]:
    lines = []
    for key, (measure, unit, wanted) in OVERHEADS.items():
        best = min(FRAMEWORKS, key=lambda name: medians[name][key])
        ours, theirs = medians["cadre"][key], medians[best][key]
        shown = f"{ours:,.1f} {unit}", f"{theirs:,.1f} {unit} ({best})"
        lines.append(times_less(f"{measure}, scripted model", ours, theirs, shown, wanted))
    return lines
