rules:
  - {queue: root.prod, guarantee: {at_least: 60%}}
  - {queue: root.analysts, guarantee: {at_least: 20%}}
  - {who: {groups: [analysts]}, queue: root.prod.*, submit: false}
goals:
  - {apps: nightly-*, finish_by: "06:00"}
  - {queue: root.analysts, wait: {p95: 1m}}
fixed:
  - root.prod.stream.*
