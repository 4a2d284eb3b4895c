version: "2"
linters:
  exclusions:
    rules:
      # Only their copies in out/ are called.
      - path: ^templates/(classic|suite|vec)/
        linters: [unused]
