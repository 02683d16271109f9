"""Objects and task rules in physics."""

from .task import Task, TaskState, check_steps, task_steps

__all__ = ["Task", "TaskState", "check_steps", "task_steps"]
