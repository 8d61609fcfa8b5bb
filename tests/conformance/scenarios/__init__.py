"""Cases for what Hadoop does not do, each with its outcome stated instead of recorded."""

from . import admission, health, shares, tiers

SCENARIOS = [*tiers.SCENARIOS, *health.SCENARIOS, *admission.SCENARIOS, *shares.SCENARIOS]
