name: fleetgate check
description: Annotate a pull request with the cluster's verdict on its manifests.
branding: {icon: shield, color: blue}

inputs:
  paths:
    description: Files and directories to judge, one on each line.
    default: .
  base:
    description: The commit that holds the earlier versions. If empty, every object is judged as a create.
    default: ${{ github.event.pull_request.base.sha }}
  crds:
    description: Files and directories of further CRDs and admission policies, one on each line.
  context:
    description: Files and directories of objects to read but not judge, one on each line.

runs:
  using: composite
  steps:
    - id: installed
      shell: bash
      run: if command -v fleetgate >/dev/null; then echo found=true >>"$GITHUB_OUTPUT"; fi
    - if: steps.installed.outputs.found != 'true'
      uses: actions/setup-go@v5
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - if: steps.installed.outputs.found != 'true'
      shell: bash
      run: |
        go -C "$GITHUB_ACTION_PATH" build -o "$RUNNER_TEMP/fleetgate/fleetgate" ./cmd/fleetgate
        echo "$RUNNER_TEMP/fleetgate" >>"$GITHUB_PATH"
    - shell: bash
      # Inputs travel in the environment, so that the shell never reads them as code.
      env:
        PATHS: ${{ inputs.paths }}
        BASE: ${{ inputs.base }}
        CRDS: ${{ inputs.crds }}
        CONTEXT: ${{ inputs.context }}
      run: |
        args=(check --output github)
        add() { while IFS= read -r line; do [ -z "$line" ] || args+=("$1$line"); done <<<"$2"; }
        if [ -n "$BASE" ]; then
          git cat-file -e "$BASE^{commit}" 2>/dev/null || git fetch --quiet --no-tags --depth 1 origin -- "$BASE"
          add --base= "$BASE"
        fi
        add --crds= "$CRDS"
        add --context= "$CONTEXT"
        args+=(--)
        add '' "$PATHS"
        fleetgate "${args[@]}"
