"""The HTML report, from plain data."""

from .content import Lesson, Report, Table, Take, largest_moves, speed_trace
from .junit import Verdict, write_junit
from .page import write_report

__all__ = [
    "Lesson",
    "Report",
    "Table",
    "Take",
    "Verdict",
    "largest_moves",
    "speed_trace",
    "write_junit",
    "write_report",
]
