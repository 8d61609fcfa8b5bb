"""Trees with one typing mistake each."""

from random import Random

from ..cases import DOMINANT, Files
from .draft import Draft, draft


def slip(made: Draft) -> None:
    """One thing that an admin types by mistake; Hadoop accepts some of them."""
    rng = made.rng
    queue = rng.choice(list(made.tree)[1:])
    parent, name = queue.rsplit(".", 1)
    siblings = made.keys[f"{parent}.queues"]
    mistakes = {
        f"{queue}.capacity": [
            "",
            "101",
            "-1",
            "-5",
            "50%",
            "5 0",
            "33,3",
            "2W",
            "2 w",
            "-2w",
            "10001w",
            "w",
            " 40 ",
            "1e1",
            "40f",
            "[memory=4Gi,vcores=2]",
            "[memory=4G, vcores=2]",
            "[memory-mb=4096,vcores=2]",
            "[memory=4096]",
            "[vcores=2]",
            "[memory=4096,vcores=2",
            "[]",
            "[memory=4096,gpu=1]",
            "[memory=50%,vcores=2w]",
            "[memory=1.5,vcores=0.5]",
            "${unset}",
        ],
        f"{queue}.maximum-capacity": ["0", "1", "120", "2w", "80%", "[memory=1,vcores=1]", "[memory=2w,vcores=2w]", ""],
        f"{queue}.accessible-node-labels.x.maximum-capacity": ["-1", "100"],
        f"{queue}.accessible-node-labels.x.capacity": ["-1", "0", "100"],
        f"{queue}.state": ["STOPPED", "stopped", "RUNNING", "DRAINING", "PAUSED"],
        f"{parent}.state": ["STOPPED"],
        f"{parent}.queues": [
            f"{siblings},extra",
            f"{siblings},{name}",
            f"{siblings},",
            siblings.replace(",", " , "),
            siblings.replace(",", " "),
            f"{siblings},a.b",
            f"{siblings},root",
            "",
            siblings.upper(),
        ],
        f"{queue}.accessible-node-labels": ["*", " ", "x", "x,y", "nosuch"],
        f"{queue}.default-node-label-expression": ["x", "nosuch", "x&&y"],
        f"{queue}.user-limit-factor": ["0", "-2", "two"],
        f"{queue}.minimum-user-limit-percent": ["0", "150", "12.5", "25%"],
        f"{queue}.user-settings.alice.weight": ["2", "-1", "200"],
        f"{queue}.maximum-allocation-mb": ["999999", "4g", "0"],
        f"{queue}.maximum-allocation": ["memory-mb=4096,vcores=2", "[memory=4096,vcores=2]"],
        f"{queue}.maximum-applications": ["-1", "0", "1.5", "10,000"],
        f"{queue}.maximum-am-resource-percent": ["20", "0", "20%"],
        f"{queue}.ordering-policy": ["fair", "FAIR", "fifo", "drf", "priority-utilization"],
        f"{queue}.priority": ["5", "high"],
        f"{queue}.maximum-application-lifetime": ["60", "1h"],
        f"{queue}.default-application-lifetime": ["600"],
        f"{queue}.auto-create-child-queue.enabled": ["true"],
        f"{queue}.auto-queue-creation-v2.enabled": ["true"],
        f"{queue}.acl_application_max_priority": ["[user=alice max_priority=3]", "[user=alice]"],
        "root.capacity": ["100", "90", "1w", "[memory=4096,vcores=4]"],
        "root.maximum-capacity": ["50", "100"],
        "resource-calculator": ["DominantResourceCalculator", DOMINANT.replace("Dominant", "Default"), f" {DOMINANT} "],
        "queue-mappings": [
            f"u:alice:{name}",
            "u:alice:nosuch",
            "u:alice",
            "x:alice:default",
            f"g:ops:{queue}",
            "u:%user:%user",
            f"u:%user:{queue}.%user",
        ],
        "legacy-queue-mode.enabled": ["false", "FALSE", "no"],
    }
    key = rng.choice([*mistakes, *[f"{queue}.capacity"] * 6, *[f"{parent}.queues"] * 2])
    made.keys[key] = rng.choice(mistakes[key])


def slips(rng: Random) -> Files:
    made = draft(rng, rng.choice(["percent", "percent", "weight", "absolute", "mixed"]))
    made.add_limits()
    slip(made)
    return made.files()
