"""The HTML report, from plain data."""

from .content import Lesson, Report, Table, Take, speed_trace
from .junit import Verdict, write_junit
from .page import write_report

__all__ = [
    "Lesson",
    "Report",
    "Table",
    "Take",
    "Verdict",
    "speed_trace",
    "write_junit",
    "write_report",
]
