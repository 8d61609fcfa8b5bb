"""Nodes that are unhealthy, draining, silent or lost."""

from .kit import S4, S5, Outcome, app, files, job, load, node_event, scenario

SICK = {"n6": "UNHEALTHY", "n7": "DECOMMISSIONING"}

SCENARIOS = [
    scenario(
        "health-skipped",
        files([app("job", 7, 8)], SICK),
        "six run on n0 to n5; the total is 48",
        lambda o: o.nodes == {f"n{i}": 1 for i in range(6)} and o.total_vcores() == 48,
    ),
    scenario(
        "health-returns",
        files([app("job", 7, 8)], SICK, [node_event("n7", "RUNNING")]),
        "the seventh runs on n7; the total is 56",
        lambda o: o.within(7, S4 | {"n4", "n5", "n7"}) and o.total_vcores() == 56,
    ),
    scenario(
        "health-draining",
        files([load(n0=3), app("job", 64, 1, submit_ms=9000)], events=[node_event("n0", "DECOMMISSIONING")]),
        "n0 keeps its three and takes no more; the total is 59",
        lambda o: o.counts("load", "job") == (3, 56) and "n0" not in o.nodes and o.total_vcores() == 59,
    ),
    scenario(
        "health-silent",
        files([app("job", 8, 8)], {"n5": "SILENT"}),
        "seven run, none on n5; the total is 64",
        lambda o: o.within(7, (S4 | S5) - {"n5"}) and o.total_vcores() == 64,
    ),
    scenario(
        "health-lost",
        files([app("job", 1, 8, running_on=["n3"])], events=[node_event("n3", "LOST")]),
        "runs again, not on n3",
        lambda o: o.within(1, (S4 | S5) - {"n3"}),
    ),
    scenario(
        "health-blocks-rack",
        files([load(n2=1, n4=1, n6=1), job(2, 8, 1)], {"n1": "UNHEALTHY"}),
        "none placed",
        Outcome.waits,
    ),
    scenario(
        "health-frees-rack",
        files([load(n2=1, n4=1, n6=1), job(2, 8, 1)], {"n1": "UNHEALTHY"}, [node_event("n1", "RUNNING")]),
        "runs on n0 and n1",
        lambda o: o.nodes == {"n0": 1, "n1": 1},
    ),
]
