- id: ripple-check
  name: ripple check
  description: Refuses a commit that breaks a use of what it changes. ripple must be on PATH.
  entry: ripple check
  language: system
  pass_filenames: false
  always_run: true # a commit that only deletes files can break others
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
