"""A hosted contest but for its pages: uploads, the ladder, and what is a contestant's own."""
