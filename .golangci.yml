version: "2"

run:
  build-tags: [cluster, libfabric]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/ompi-go/ompi-go]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  exclusions:
    presets: [std-error-handling]
    rules:
      # The documentation shows examples as they stand, so they carry no nolint comments.
      - {path: 'example_\w*test\.go', linters: [errcheck], source: 'defer \w+\.Free\(\)'}
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
      allow-unused: true
    revive:
      rules:
        - name: context-as-argument
          arguments:
            - allowTypesBefore: "*testing.T,testing.TB"
        - name: error-strings
        - name: exported
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
    # Imports run one way: cmd, abi -> mpi -> components -> framework -> params, datatype, op -> mpierr.
    depguard:
      rules:
        mpierr:
          files: ["${base-path}/mpierr/**", "!$test"]
          list-mode: strict
          allow: [$gostd]
        leaves:
          files: ["${base-path}/params/**", "${base-path}/datatype/**", "${base-path}/op/**", "!$test"]
          list-mode: lax
          allow: [github.com/ompi-go/ompi-go/mpierr]
          deny:
            - {pkg: github.com/ompi-go/ompi-go/framework, desc: "params, datatype and op lie below framework"}
            - {pkg: github.com/ompi-go/ompi-go/components, desc: "params, datatype and op lie below components"}
            - {pkg: github.com/ompi-go/ompi-go/internal, desc: "params, datatype and op lie below the host"}
            - {pkg: github.com/ompi-go/ompi-go/mpi, desc: "params, datatype and op lie below mpi"}
        framework:
          # Only the test kits and the inside of a plugin reach up to the host.
          files: ["${base-path}/framework/**", "!$test", "!${base-path}/framework/*/*test/**", "!${base-path}/framework/plugin/**"]
          list-mode: lax
          allow: [github.com/ompi-go/ompi-go/mpierr, github.com/ompi-go/ompi-go/internal/base/sealed]
          deny:
            - {pkg: github.com/ompi-go/ompi-go/components, desc: "a contract knows no component"}
            - {pkg: github.com/ompi-go/ompi-go/internal, desc: "a contract knows no host"}
            - {pkg: github.com/ompi-go/ompi-go/mpi, desc: "framework lies below mpi"}
        components:
          files: ["${base-path}/components/*/**", "${base-path}/examples/plugins/**", "!$test", "!**/testdata/**"]
          list-mode: lax
          allow:
            - github.com/ompi-go/ompi-go/mpierr
            - github.com/ompi-go/ompi-go/components/btl/ofi/internal
            - github.com/ompi-go/ompi-go/components/btl/portals4/internal
            - github.com/ompi-go/ompi-go/components/btl/shm/internal
            - github.com/ompi-go/ompi-go/components/btl/tcp/internal
            - github.com/ompi-go/ompi-go/components/coll/internal
            - github.com/ompi-go/ompi-go/components/io/internal
            - github.com/ompi-go/ompi-go/components/osc/internal
          deny:
            - {pkg: github.com/ompi-go/ompi-go/components, desc: "a component imports no other component"}
            - {pkg: github.com/ompi-go/ompi-go/internal, desc: "a built-in component has only what a stranger's has"}
            - {pkg: github.com/ompi-go/ompi-go/mpi, desc: "components lie below mpi"}
        host:
          files: ["${base-path}/internal/**", "!$test", "!${base-path}/internal/testing/**", "!**/testdata/**"]
          list-mode: lax
          allow: [github.com/ompi-go/ompi-go/mpierr]
          deny:
            - {pkg: github.com/ompi-go/ompi-go/mpi, desc: "the host lies below mpi"}
