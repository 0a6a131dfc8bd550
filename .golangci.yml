version: "2"
linters:
  default: standard
  enable: [exhaustive]
  settings:
    exhaustive:
      # A new kind of type must be handled, or passed over on purpose, in every switch on the kind.
      default-signifies-exhaustive: true
  exclusions:
    # Errors from closing, removing and printing have no remedy at the call.
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
