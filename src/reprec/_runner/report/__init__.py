"""A run's report: what a paper's sections are made of, and the page that they go into."""

from reprec._runner.report.parts import Part, Plot, Section, Table
from reprec._runner.report.wide import with_intervals
from reprec._runner.run_folder import RunFolder

__all__ = ["Part", "Plot", "RunFolder", "Section", "Table", "with_intervals"]
