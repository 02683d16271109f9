"""The HTML report, from plain data."""

from .content import Lesson, Report, Table, Take, speed_trace
from .page import write_report

__all__ = ["Lesson", "Report", "Table", "Take", "speed_trace", "write_report"]
