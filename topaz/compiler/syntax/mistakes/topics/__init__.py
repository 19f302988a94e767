"""The rules, one module to a topic. `explain` lists them in the order in which they are tried."""
