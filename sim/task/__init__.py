"""Objects and task rules in physics."""
