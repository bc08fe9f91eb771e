"""Free text to acts."""
