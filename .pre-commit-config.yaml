# The same checks as `make lint`, with the versions that constraints.txt pins.
repos:
  - repo: local
    hooks:
      - id: lint
        name: ruff, mypy and topaz fmt
        entry: make lint
        language: system
        pass_filenames: false
        files: \.(py|tpz|toml)$
