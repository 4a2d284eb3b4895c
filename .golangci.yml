version: "2"
linters:
  exclusions:
    rules:
      # These packages are copied into generated output, and only the copies are called.
      - path: ^templates/[^/]+/
        linters: [unused]
issues:
  max-same-issues: 0
