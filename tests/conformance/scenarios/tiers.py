"""Gangs and topology tiers."""

from .kit import RACKS, S4, S5, Outcome, app, files, job, load, scenario

SCENARIOS = [
    scenario("tier-pack-one-node", files([load(n0=2), job(2, 2, 1)]), "both on n0", lambda o: o.nodes == {"n0": 2}),
    scenario(
        "tier-spill-in-rack",
        files([load(n0=4), job(4, 2, 1)]),
        "two on n0, two on n1",
        lambda o: o.nodes == {"n0": 2, "n1": 2},
    ),
    scenario("tier-no-rack-fits", files([load(n0=4, n2=4, n4=4, n6=4), job(4, 4, 1)]), "none placed", Outcome.waits),
    scenario(
        "tier-minimum-fits",
        files([load(n0=4, n2=4, n4=4, n6=4), job(4, 4, 1, min=3)]),
        "three in one rack",
        lambda o: o.within(3, *RACKS),
    ),
    scenario("tier-fuller-spine", files([load(n4=2), job(5, 4, 2)]), "all in s5", lambda o: o.within(5, S5)),
    scenario("tier-no-spine-fits", files([load(n0=1, n4=1), job(4, 8, 2)]), "none placed", Outcome.waits),
    scenario(
        "tier-follow-anchor",
        files([load(n4=4, n5=4), job(4, 4, 3, ["n0", "n2"])]),
        "all in s4",
        lambda o: o.within(4, S4),
    ),
    scenario(
        "tier-most-own-containers",
        files([load(n5=4), job(4, 4, 3, ["n0", "n2", "n4"])]),
        "the last on n0 or n2",
        lambda o: o.nodes in ({"n0": 2, "n2": 1, "n4": 1}, {"n0": 1, "n2": 2, "n4": 1}),
    ),
    scenario(
        "tier-soft-one-spine", files([load(n0=1), job(4, 8, mode="soft")]), "all in s5", lambda o: o.within(4, S5)
    ),
    scenario(
        "tier-soft-spreads",
        files([load(n0=1, n4=1), job(4, 8, mode="soft")]),
        "three in one spine, one in the other",
        lambda o: sorted([o.inside(S4), o.inside(S5)]) == [1, 3],
    ),
    scenario(
        "tier-sums-prove-nothing",
        files([load(**{f"n{i}": 3 for i in range(8)}), job(3, 3, 1)]),
        "none placed: 10 units are free in each rack, but only two fit",
        Outcome.waits,
    ),
    scenario(
        "tier-subgroups",
        files([load(n0=3, n2=3, n4=6, n5=6, n6=6, n7=6), job(4, 3, 2, subgroup={"size": 2, "tier": 1})]),
        "two in s0, two in s1",
        lambda o: [o.inside(rack) for rack in RACKS] == [2, 2, 0, 0],
    ),
    scenario(
        "tier-by-name",
        files(
            [load(n4=2), app("job", 5, 4, gang={"mode": "hard", "tier": "spine"})],
            keys={"capsched.topology.tier-names": "rack,spine,pod"},
        ),
        "all in s5",
        lambda o: o.within(5, S5),
    ),
]
