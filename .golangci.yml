version: "2"
linters:
  default: standard
  enable: [errorlint, gocritic, misspell, nolintlint, revive, unconvert, unparam]
  settings:
    misspell:
      locale: UK
      mode: restricted
  exclusions:
    presets: [std-error-handling]
    rules:
      # An obligation reads like its theorem when the proof's names stand bare.
      - path: yrc/lemmas/
        text: dot.imports
formatters:
  enable: [gofmt]
