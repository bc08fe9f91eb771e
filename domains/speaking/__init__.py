"""Acts to text with spans, and template wording back to acts."""
