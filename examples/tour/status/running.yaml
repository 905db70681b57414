# An executor claims the seed.
status:
  phase: Running
  executorID: copier-1
  targetFleetUID: uid-of-p-42
