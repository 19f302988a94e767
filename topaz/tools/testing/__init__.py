"""The test runner, under both `topaz test` and the `topaz_test` tool.

`selection` chooses the files. `planning` finds a checked file's tests and builds it with instruments. `observing` runs
one test and says what happened, and `suite` judges that. Between the steps goes only the plain data of `model`, so the
tool can plan in a checker process and run in a confined worker, while the command does all in its own process.
"""
