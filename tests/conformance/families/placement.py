"""Mapping rules, ACLs and auto-creation, with submissions to try on them."""

import json
from random import Random

from ..cases import Files, Json
from .draft import GROUPS, USERS, Draft, draft


def json_rule(made: Draft, parents: list[str]) -> Json:
    rng = made.rng
    kind = rng.choice(["user", "user", "group", "application"])
    policy = rng.choice(
        [
            "specified",
            "reject",
            "defaultQueue",
            "user",
            "primaryGroup",
            "secondaryGroup",
            "primaryGroupUser",
            "secondaryGroupUser",
            "applicationName",
            "setDefaultQueue",
            "custom",
            "custom",
        ]
    )
    rule = {
        "type": kind,
        "policy": policy,
        "fallbackResult": rng.choice(["skip", "skip", "placeDefault", "reject"]),
        "matches": rng.choice(
            {"user": ["*", "*", *USERS], "group": GROUPS, "application": ["*", "etl", "report"]}[kind]
        ),
        "create": rng.random() < 0.7,
    }
    if policy == "custom":
        rule["customPlacement"] = rng.choice([*made.leaves(), f"{rng.choice(parents)}.%user", "root.%primary_group"])
    elif policy == "setDefaultQueue":
        rule["value"] = rng.choice(made.leaves())
    elif rng.random() < 0.7:
        rule["parentQueue"] = rng.choice(parents)
    return rule


def add_acls(made: Draft) -> None:
    rng = made.rng
    made.site["yarn.acl.enable"] = "true"
    made.site["yarn.admin.acl"] = "yarn"
    for path in made.tree:
        for acl in ["acl_submit_applications", "acl_administer_queue"]:
            if rng.random() < (0.85 if path == "root" else 0.5):
                values = [" "] if path == "root" else ["*", " ", "alice,bob", " ops", "carol ml,dev", "alice, bob"]
                made.keys[f"{path}.{acl}"] = rng.choice(values)


def placement(rng: Random) -> Files:
    flexible = rng.random() < 0.5
    made = draft(
        rng, "weight" if flexible else "percent", labels=False, gpu=False, depth=2, with_default=rng.random() < 0.85
    )
    leaves = made.leaves()
    auto = leaves.pop()
    if flexible:
        made.keys[f"{auto}.auto-queue-creation-v2.enabled"] = "true"
        if rng.random() < 0.4:
            made.keys[f"{auto}.auto-queue-creation-v2.leaf-template.acl_submit_applications"] = rng.choice(USERS)
    else:
        made.keys |= {f"{auto}.auto-create-child-queue.enabled": "true", f"{auto}.leaf-queue-template.capacity": "20"}
    parents = [auto, auto, *(path for path, children in made.tree.items() if children)]

    def target() -> str:
        leaf = rng.choice(leaves)
        return rng.choice([leaf, leaf, leaf.rsplit(".", 1)[1]])

    if rng.random() < 0.5:
        forms = [
            f"u:{rng.choice(USERS)}:{target()}",
            f"g:{rng.choice(GROUPS)}:{target()}",
            f"u:%user:{auto}.%user",
            "u:%user:%primary_group",
            "u:%user:%secondary_group",
            "u:%user:%primary_group.%user",
        ]
        made.keys["queue-mappings"] = ",".join(rng.sample(forms, rng.randint(0, 3)))
        made.keys["queue-mappings-override.enable"] = rng.choice(["true", "false"])
    else:
        made.keys["mapping-rule-format"] = "json"
        made.keys["mapping-rule-json"] = json.dumps(
            {"rules": [json_rule(made, parents) for _ in range(rng.randint(1, 4))]}
        )
    if rng.random() < 0.35:
        add_acls(made)
    if rng.random() < 0.2:
        made.keys[f"{rng.choice(leaves)}.state"] = "STOPPED"
    submissions = [
        {
            "user": rng.choice(USERS),
            "groups": rng.sample(GROUPS, rng.randint(1, 3)),
            "name": rng.choice(["etl", "report", "job"]),
            "queue": rng.choice(["default", "default", target(), target(), f"{auto}.new", rng.choice(parents)]),
        }
        for _ in range(4)
    ]
    return {**made.files(), "submissions.json": submissions}
