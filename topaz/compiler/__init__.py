"""Text to a runnable image. `pipeline` is the way in; this file stays empty because a worker imports `launch`."""
