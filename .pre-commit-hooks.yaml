- id: topaz-check
  name: topaz check
  description: Report the mistakes in every Topaz file of the repository.
  entry: topaz check .
  language: python
  files: (\.tpz|(^|/)topaz\.(toml|lock))$
  # A change to one module can break those that import it, so the changed files alone are not enough.
  pass_filenames: false
- id: topaz-fmt
  name: topaz fmt
  description: Format the changed Topaz files.
  entry: topaz fmt
  language: python
  files: \.tpz$
  # A vendored file must keep its hash.
  exclude: (^|/)vendor/
  require_serial: true
