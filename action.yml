name: forecheck
description: Checks Kubernetes manifests, kustomizations and charts for installs that would fail
inputs:
  paths:
    description: The files and folders to check, separated by white space
    default: .
  args:
    description: More options for `forecheck check`, separated by white space
    default: ""
  base:
    description: >-
      The Git revision whose findings are left out. With `auto` it is the target of a pull request or a merge queue, and
      with `none` all findings are reported
    default: auto
  download-url:
    description: A mirror's folder with the release's archive and SHA256SUMS
    default: ""
runs:
  using: composite
  steps:
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/release/action.sh"'
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_DOWNLOAD_URL: ${{ inputs.download-url }}
        INPUT_BASE: ${{ inputs.base }}
        TARGET_COMMIT: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
