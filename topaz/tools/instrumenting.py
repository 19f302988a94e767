"""Builds images of a program with instruments in it."""

from topaz.compiler import pipeline
from topaz.compiler.checker.sharpening import sharpened
from topaz.compiler.instruments import Step, instrument


class Instrumented:
    """The analysis must have no diagnostics, and is used up."""

    def __init__(self, analysis: pipeline.Analysis, engine: pipeline.Engine) -> None:
        assert analysis.facts
        # Sharpening checks the tree again, which cannot be done once it has instruments in it.
        self._analysis = analysis._replace(facts=sharpened(analysis.unit, analysis.facts))
        self._engine = engine
        self._steps: list[Step] = []

    def take(self, step: str, subjects: list[str]) -> None:
        assert self._analysis.facts
        self._steps.append((step, subjects))
        instrument(self._analysis.unit, self._analysis.facts, self._steps[-1:])

    def image(self) -> bytes:
        """With the steps taken so far."""
        if self._engine != "reference":
            return pipeline.build(self._analysis, self._engine)
        from topaz.compiler.evaluator import image_of

        return image_of(self._analysis.unit, self._steps)
