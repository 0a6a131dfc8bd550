version: "2"
linters:
  default: standard
  enable: [exhaustive]
  settings:
    exhaustive:
      # Marked switches must name every kind of type, so that a new kind cannot be forgotten in one.
      explicit-exhaustive-switch: true
  exclusions:
    # Errors from closing, removing and printing have no remedy at the call.
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
