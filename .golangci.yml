version: "2"
run:
  build-tags: [lab, tsclient]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
linters:
  enable: [errorlint, misspell, modernize, nolintlint, rowserrcheck, unconvert, wastedassign]
  settings:
    errcheck:
      exclude-functions:
        - (*github.com/itda-go/itda/types.Error).Fix # it changes and returns its receiver
    misspell:
      ignore-rules: [defualts, nmae, teh, successivo] # slips made on purpose, and an Italian word
    modernize:
      disable: [stringsbuilder, stringsseq] # they trade plain code for speed that nothing here needs
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
