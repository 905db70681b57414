# Objects depend on each other, so the hook takes directories as args and not the changed files.
- id: fleetgate
  name: fleetgate check
  description: Refuse manifests that the cluster would refuse.
  language: golang
  entry: fleetgate check --base HEAD
  args: [.]
  pass_filenames: false
  # A commit that only removes a file must be judged too.
  always_run: true
- id: fleetgate-system
  name: fleetgate check
  description: The same, with the fleetgate that is on PATH.
  language: system
  entry: fleetgate check --base HEAD
  args: [.]
  pass_filenames: false
  always_run: true
