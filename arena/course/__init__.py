"""The people of a course: the roster, their hand-ins, their grades and their feedback."""
