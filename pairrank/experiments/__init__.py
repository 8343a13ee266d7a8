"""What only the book calls: simulated results, measures of error, and the talk's theory."""
