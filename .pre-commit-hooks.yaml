# Objects count as present for each other, so the hooks check the whole repository. They always run, because deleting a
# file, or changing one of any type, can break a build. They report what is new since the last commit, or since the push.
- id: forecheck
  name: forecheck
  description: Checks the repository for Kubernetes installs that would fail. Builds forecheck with Cargo.
  language: rust
  entry: sh -c 'exec forecheck check . --base "${PRE_COMMIT_FROM_REF:-HEAD}" "$@"' forecheck
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: forecheck-system
  name: forecheck
  description: Checks the repository for Kubernetes installs that would fail. Runs the forecheck on your PATH.
  language: system
  entry: sh -c 'exec forecheck check . --base "${PRE_COMMIT_FROM_REF:-HEAD}" "$@"' forecheck
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
