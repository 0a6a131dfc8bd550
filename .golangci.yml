version: "2"
linters:
  default: standard
  exclusions:
    # Errors from closing, removing and printing have no remedy at the call.
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
