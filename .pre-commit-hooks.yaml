- id: capsched
  name: capsched check
  description: Checks that Hadoop would accept the scheduler's configuration. Builds capsched when first used.
  entry: capsched-pre-commit
  language: python
  files: (^|/)(capacity-scheduler|yarn-site|core-site|resource-types)\.xml$
  require_serial: true

- id: capsched-system
  name: capsched check
  description: The same, with the capsched that is on the PATH.
  entry: packaging/capsched-pre-commit
  language: script
  files: (^|/)(capacity-scheduler|yarn-site|core-site|resource-types)\.xml$
  require_serial: true
