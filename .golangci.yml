version: "2"
linters:
  enable: [lll]
  settings:
    lll:
      line-length: 120
      tab-width: 4
  exclusions:
    rules:
      # These packages are copied into generated output, and only the copies are called.
      - path: ^templates/[^/]+/
        linters: [unused]
issues:
  max-same-issues: 0
  max-issues-per-linter: 0
