"""Files that Hadoop 3.1 to 3.3 mostly accept, each with a few of the things in which releases differ."""

from collections.abc import Callable
from random import Random

from ..cases import Files
from .draft import GPU, GROUPS, USERS, Draft
from .placement import add_acls

POLICIES = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.policy."


def name_of(path: str) -> str:
    return path.rsplit(".", 1)[-1]


def older_draft(rng: Random, mode: str, labels: float = 0, gpu: float = 0) -> Draft:
    """No two leaves share a name, though a parent may share one with any queue."""
    while True:
        made = Draft(rng, labels=rng.random() < labels, gpu=rng.random() < gpu, depth=2, with_default=True)
        names = [name_of(leaf) for leaf in made.leaves()]
        if len(set(names)) == len(names):
            made.assign(mode)
            return made


def lifetimes(made: Draft) -> None:
    for key in ["maximum-application-lifetime", "default-application-lifetime"] * 2:
        made.keys[f"{made.rng.choice(list(made.tree))}.{key}"] = made.rng.choice(["-1", "-5", "0", "60", "600"])


def root_label(made: Draft) -> None:
    for label in made.labels:
        key = made.rng.choice(["capacity", "maximum-capacity"])
        made.keys[f"root.accessible-node-labels.{label}.{key}"] = made.rng.choice(["0", "50", "100", "-1"])


def spelt_amounts(made: Draft) -> None:
    old, new = made.rng.choice([(",", ", "), ("memory=", "memory-mb="), ("=", " ="), ("[", "[ ")])
    for key, value in made.keys.items():
        if value.startswith("[") and made.rng.random() < 0.7:
            made.keys[key] = value.replace(old, new)


def nodes_without_gpus(made: Draft) -> None:
    for group in made.nodes:
        if made.rng.random() < 0.7:
            group["resources"].pop(GPU, None)


def late_key(made: Draft) -> None:
    key, values = made.rng.choice(
        [
            ("ordering-policy", ["fifo-with-partitions", "fifo-for-pending-apps", f"{POLICIES}FairOrderingPolicy"]),
            ("max-parallel-apps", ["5", "many"]),
            ("maximum-allocation", ["memory-mb=2048,vcores=1", "large"]),
            ("multi-node-sorting.policy", ["resource-based"]),
            ("reservable", ["true"]),
            ("auto-create-child-queue.enabled", ["true"]),
        ]
    )
    made.keys[f"{made.rng.choice(made.leaves())}.{key}"] = made.rng.choice(values)


TWISTS: list[Callable[[Draft], None]] = [lifetimes, root_label, spelt_amounts, nodes_without_gpus, late_key]


def trees(rng: Random) -> Files:
    made = older_draft(rng, rng.choice(["percent", "absolute"]), labels=0.3, gpu=0.3)
    made.add_limits()
    for twist in rng.sample(TWISTS, 2):
        twist(made)
    return made.files()


def placement(rng: Random) -> Files:
    made = older_draft(rng, "percent")
    leaves = made.leaves()
    auto = leaves.pop()
    made.keys |= {f"{auto}.auto-create-child-queue.enabled": "true", f"{auto}.leaf-queue-template.capacity": "20"}

    def spelt(path: str) -> str:
        return rng.choice([name_of(path)] * 4 + [path, ".".join(path.split(".")[-2:])])

    def target() -> str:
        variable = rng.choice(["%user", "%user", "%primary_group", "%secondary_group"])
        leaf = spelt(rng.choice(leaves))
        return rng.choice([leaf, leaf, variable, f"{spelt(auto)}.{rng.choice([variable, 'own'])}"])

    subjects = [f"u:{rng.choice(USERS)}", f"g:{rng.choice(GROUPS)}", f"g:{rng.choice(GROUPS)}", "u:%user"]
    made.keys["queue-mappings"] = ",".join(f"{who}:{target()}" for who in rng.sample(subjects, rng.randint(0, 3)))
    made.keys["queue-mappings-override.enable"] = rng.choice(["true", "false"])
    if rng.random() < 0.3:
        kinds = rng.sample(["user-group", "app-name"], rng.randint(1, 2))
        made.site["yarn.scheduler.queue-placement-rules"] = ",".join(kinds)
        by_name = [f"job:{spelt(rng.choice(leaves))}", "%application:%application", f"etl:{spelt(auto)}.own"]
        made.site["yarn.scheduler.queue-placement-rules.app-name"] = rng.choice(by_name)
    if rng.random() < 0.4:
        add_acls(made)
    submissions = [
        {
            "user": rng.choice([*USERS, "etl"]),
            "groups": rng.sample(GROUPS, rng.randint(1, 3)),
            "name": rng.choice(["etl", "job"]),
            "queue": rng.choice(["default"] * 3 + [spelt(rng.choice(list(made.tree)))] * 2 + ["own"]),
        }
        for _ in range(5)
    ]
    return {**made.files(), "submissions.json": submissions}


def refresh(rng: Random) -> Files:
    """A leaf goes, gets a child or moves, with a capacity of 0 so that the sums hold."""
    made = older_draft(rng, "percent")
    parents = [path for path, children in made.tree.items() if children]
    parent, name = rng.choice(parents), rng.choice(["spare"] * 3 + [name_of(rng.choice(parents))])
    leaf, siblings = f"{parent}.{name}", made.keys[f"{parent}.queues"]
    made.keys |= {f"{parent}.queues": f"{siblings},{name}", f"{leaf}.capacity": "0"}
    if rng.random() < 0.5:
        made.keys[f"{rng.choice([leaf, leaf, parent])}.state"] = "STOPPED"
    before = made.files("before/")
    change = rng.choice(["remove", "move", "nest", "allocation", "reassign"])
    if change in ("remove", "move"):
        made.keys[f"{parent}.queues"] = siblings
    if change == "move":
        made.keys[f"{rng.choice(parents)}.queues"] += f",{name}"
    elif change == "nest":
        made.keys[f"{leaf}.queues"] = rng.choice(["inner", name])
    elif change == "allocation":
        made.keys[f"{rng.choice([leaf, parent])}.maximum-allocation-mb"] = "2048"
    elif change == "reassign":
        made.assign(rng.choice(["percent", "absolute"]))
    if rng.random() < 0.4:
        made.keys[f"{leaf}.state"] = rng.choice(["STOPPED", "STOPPED", "RUNNING"])
    return {**before, **made.files()}
